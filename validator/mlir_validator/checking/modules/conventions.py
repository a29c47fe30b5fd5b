"""Relating two signatures of which the target's leaves some results in its memref arguments.

Such a result is either in an argument that the source has too, as after
`--drop-equivalent-buffer-results`, or in a new one at the end, as after
`--buffer-results-to-out-params`. The target does not say which, so there may be several readings.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from mlir_encodings.dialects.bufferization.conventions import (
    allocated,
    copied_into,
    is_plain_allocation,
    viewed_as,
)
from mlir_encodings.dialects.vector.conventions import halved, joined, split
from mlir_encodings.ir import (
    Attribute,
    Dictionary,
    FunctionType,
    MemRefType,
    Op,
    TensorType,
    Type,
    Value,
)
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import is_declaration, name_of, symbol_table
from mlir_validator.checking.modules.destinations import destinations_of_results
from mlir_validator.checking.modules.layouts import normalised
from mlir_validator.checking.modules.lowered import with_one_convention
from mlir_validator.checking.modules.readings import (
    Reading,
    attribute_groups,
    edited,
    exits_of,
    restated,
)
from mlir_validator.checking.obligations.problem import Function, fits_signature

_MOST_READINGS = 12
_APART = ("llvm.noalias", True)
_NOTHING = Dictionary(())

Places = tuple[int | None, ...]
"""For each result of the source, the target's argument that holds it. None if it is returned."""


def _fit(first: Sequence[Type], second: Sequence[Type]) -> bool:
    return fits_signature(FunctionType(tuple(first), ()), FunctionType(tuple(second), ()))


def _can_hold(argument: Type, result: Type) -> bool:
    if not (isinstance(argument, MemRefType) and isinstance(result, TensorType | MemRefType)):
        return False
    sizes = zip(argument.shape, result.shape, strict=False)
    is_alike = (argument.element, len(argument.shape)) == (result.element, len(result.shape))
    return is_alike and all(None in pair or pair[0] == pair[1] for pair in sizes)


def _holds_any(argument: Type, result: Type) -> bool:
    """Whether callers can pass a new buffer of the result's shape, whatever that is."""
    sizes = zip(getattr(argument, "shape", ()), getattr(result, "shape", ()), strict=False)
    return _can_hold(argument, result) and all(ours in (None, theirs) for ours, theirs in sizes)


def _placings(
    ours: FunctionType, theirs: FunctionType, homes: Sequence[Sequence[int]]
) -> Iterator[Places]:
    """`homes` are the arguments of both in which each result may be left."""
    dead_ends: set[tuple[int, int, int]] = set()

    def rest(at: int, kept: int, out: int) -> Iterator[Places]:
        if at == len(ours.results):
            yield from [()] * ((kept, out) == (len(theirs.results), len(theirs.inputs)))
            return
        if (at, kept, out) in dead_ends:
            return
        type, ways = ours.results[at], list[tuple[int | None, int, int]]()
        ways += [(None, kept + 1, out)] * _fit([type], theirs.results[kept : kept + 1])
        ways += [(home, kept, out) for home in homes[at] if _can_hold(theirs.inputs[home], type)]
        ways += [(out, kept, out + 1) for x in theirs.inputs[out : out + 1] if _holds_any(x, type)]
        dead_ends.add((at, kept, out))
        for place, *state in ways:
            for others in rest(at + 1, *state):
                dead_ends.discard((at, kept, out))
                yield (place, *others)

    if _fit(ours.inputs, theirs.inputs[: len(ours.inputs)]):
        yield from rest(0, 0, len(ours.inputs))


def _apart(function: Op, count: int, first: int) -> tuple[Dictionary, ...]:
    """The attributes of `count` arguments, with those from `first` on overlapping nothing."""
    return tuple(
        Dictionary(tuple(sorted(dict([*group.entries, _APART]).items()))) if at >= first else group
        for at, group in enumerate(attribute_groups(function, "arg_attrs", count))
    )


def _source_as(
    source: Function, inputs: Sequence[Type], places: Places, hoisted: Mapping[int, Op]
) -> Function:
    """The source, with the new arguments. It copies results there, or makes them there."""
    op, old = source.op, source.type
    outs = {
        at: Value(f"%result{at}", inputs[place])
        for at, place in enumerate(places)
        if place is not None and place >= len(old.inputs)
    }
    if not outs:
        return source
    kept = [at for at in range(len(places)) if at not in outs]
    edits: dict[Op, list[Op]] = {maker: [] for maker in hoisted.values()}
    for exit in exits_of(op):
        copied = (at for at in outs if at not in hoisted)
        edits[exit] = [copied_into(outs[at], exit.operands[at], exit.location) for at in copied]
        edits[exit].append(replace(exit, operands=tuple(exit.operands[at] for at in kept)))
    type = FunctionType(
        (*old.inputs, *(value.type for value in outs.values())),
        tuple(old.results[at] for at in kept),
    )
    of_results = attribute_groups(op, "res_attrs", len(places))
    new = with_attributes(
        op,
        {
            "function_type": type,
            "arg_attrs": _apart(op, len(inputs), len(old.inputs)),
            "res_attrs": tuple(of_results[at] for at in kept),
        },
    )
    uses = {maker.results[0]: outs[at] for at, maker in hoisted.items()}
    entry, *others = op.regions[0]
    new.regions = ((replace(entry, arguments=(*entry.arguments, *outs.values())), *others),)
    return restated(source, new, Edit(edits, uses))


def _target_as(target: Function, ours: FunctionType, places: Places) -> Function:
    """The target, which also returns each of the source's arguments that holds a result."""
    op, arguments = target.op, target.op.regions[0][0].arguments
    own = zip(
        target.type.results,
        attribute_groups(op, "res_attrs", len(target.type.results)),
        strict=True,
    )
    shown = [(at, x) for at, x in enumerate(places) if x is None or x < len(ours.inputs)]

    def view_of(at: int, place: int) -> tuple[Type, Dictionary]:
        result, argument = ours.results[at], arguments[place].type
        assert isinstance(result, TensorType | MemRefType) and isinstance(argument, MemRefType)
        is_memref = isinstance(result, MemRefType)
        return result if is_memref else replace(argument, shape=result.shape), _NOTHING

    results = [next(own) if place is None else view_of(at, place) for at, place in shown]
    edits: dict[Op, list[Op]] = {}
    for exit in exits_of(op):
        given, operands, casts = iter(exit.operands), [], []
        for (_, place), (type, _) in zip(shown, results, strict=True):
            operands.append(next(given) if place is None else arguments[place])
            if place is not None and arguments[place].type != type:
                operands[-1] = Value(arguments[place].name, type)
                casts.append(viewed_as(operands[-1], arguments[place], exit.location))
        edits[exit] = [*casts, replace(exit, operands=tuple(operands))]
    attributes: dict[str, Attribute] = {
        "function_type": FunctionType(target.type.inputs, tuple(type for type, _ in results)),
        "arg_attrs": _apart(op, len(arguments), len(ours.inputs)),
        "res_attrs": tuple(group for _, group in results),
    }
    return restated(target, with_attributes(op, attributes), Edit(edits))


def _hoistable(source: Function, inputs: Sequence[Type], places: Places) -> dict[int, Op]:
    """The allocations that the caller may make instead, by the result that each is."""
    [entry, *others] = source.op.regions[0]
    makers = {op.results[0]: op for op in entry.ops if is_plain_allocation(op)}
    returned = [x for exit in exits_of(source.op) for x in exit.operands if not others]
    return {
        at: makers[value]
        for at, (value, place) in enumerate(zip(returned, places, strict=False))
        if place is not None and place >= len(source.type.inputs)
        if value in makers and value.type == inputs[place] and returned.count(value) == 1
    }


def _notes(source: Function, places: Places) -> Iterator[str]:
    arguments = source.op.regions[0][0].arguments
    for at, place in enumerate(places):
        if place is not None and place < len(arguments):
            yield f"callers find result {at} in {arguments[place].name}"
        elif place is not None:
            yield f"callers pass a new buffer of the shape of result {at} as argument {place}"


def _candidates(source: Function, target: Function) -> list[Places]:
    """A tensor is left in an argument that it updates, unless the types allow just one reading."""
    ours, theirs = source.type, target.type
    found = _placings(ours, theirs, destinations_of_results(source.op))
    if likely := list(islice(found, _MOST_READINGS)):
        return likely
    anywhere = [range(len(ours.inputs))] * len(ours.results)
    possible = list(islice(_placings(ours, theirs, anywhere), 2))
    return possible if len(possible) == 1 else []


def with_out_parameters(ours: Op, theirs: Op) -> tuple[Op, Places] | None:
    """The source's declaration in the convention of the target's, if that has out-parameters."""
    old, new = (op.attribute("function_type", FunctionType) for op in (ours, theirs))
    found = list(islice(_placings(old, new, [()] * len(old.results)), 2))
    if len(found) != 1 or len(old.inputs) == len(new.inputs):
        return None
    moved = [old.results[at] for at, place in enumerate(found[0]) if place is not None]
    if not all(isinstance(type, MemRefType) and None not in type.shape for type in moved):
        return None
    kept = [at for at, place in enumerate(found[0]) if place is None]
    of_results = attribute_groups(ours, "res_attrs", len(old.results))
    attributes: dict[str, Attribute] = {
        "function_type": FunctionType((*old.inputs, *moved), tuple(old.results[at] for at in kept)),
        "arg_attrs": tuple(attribute_groups(ours, "arg_attrs", len(new.inputs))),
        "res_attrs": tuple(of_results[at] for at in kept),
    }
    return with_attributes(ours, attributes), found[0]


def _calling_alike(source: Function, target: Function) -> Reading:
    """The source allocates for each function outside that has out-parameters in the target."""
    table, declared = symbol_table(source.module), symbol_table(target.module).declarations
    edits, notes = dict[Op, list[Op]](), []
    for ours in filter(is_declaration, source.symbols):
        theirs = declared.get(table.paths[ours])
        if theirs is None or (changed := with_out_parameters(ours, theirs)) is None:
            continue
        edits[ours], places = [changed[0]], changed[1]
        notes.append(f"@{name_of(ours)} returned new buffers, and now fills those that it is given")
        for user in table.symbol_users():
            for call in (op for op, _ in table.uses(user) if table.callee(op, user) is ours):
                pairs = list(zip(call.results, places, strict=True))
                outs = [value for value, place in pairs if place is not None]
                new = with_attributes(call, {"res_attrs": None})
                new.operands += tuple(outs)
                new.results = tuple(value for value, place in pairs if place is None)
                edits[call] = [*(allocated(value, call.location) for value in outs), new]
    return Reading(edited(source, Edit(edits)) if edits else source, target, notes)


def _in_halves(source: Function, target: Function) -> Reading | None:
    """The target with the source's signature, if it has pairs of halves for wide integers."""
    ours, theirs = source.type, target.type
    pairs = list(
        zip((*ours.inputs, *ours.results), (*theirs.inputs, *theirs.results), strict=False)
    )
    counts = {(len(type.inputs), len(type.results)) for type in (ours, theirs)}
    if ours == theirs or len(counts) > 1 or any(b not in (a, halved(a)) for a, b in pairs):
        return None
    op, (entry, *others) = target.op, target.op.regions[0]
    arguments, first, edits = [], list[Op](), dict[Op, list[Op]]()
    for given, type in zip(entry.arguments, ours.inputs, strict=True):
        arguments.append(given if given.type == type else Value(given.name, type))
        first += split(given, arguments[-1], op.location) if given.type != type else []
    for exit in exits_of(op):
        results, edits[exit] = [], []
        for given, type in zip(exit.operands, ours.results, strict=True):
            results.append(given if given.type == type else Value(given.name, type))
            edits[exit] += joined(results[-1], given, exit.location) if given.type != type else []
        edits[exit].append(replace(exit, operands=tuple(results)))
    new = with_attributes(op, {"function_type": ours})
    new.regions = ((replace(entry, arguments=tuple(arguments), ops=[*first, *entry.ops]), *others),)
    note = "callers pass and get each wide integer as its low and its high half"
    return Reading(source, restated(target, new, Edit(edits)), [note])


def readings(source: Function, target: Function) -> Iterator[Reading]:
    """The target is right if it is in one of these. There is at least one."""
    for alike in with_one_convention(source, target):
        for reading in _before_lowering(alike.source, alike.target):
            yield replace(
                reading,
                notes=[*alike.notes, *reading.notes],
                only_proves=alike.only_proves,
                share=alike.share,
            )


def _before_lowering(source: Function, target: Function) -> Iterator[Reading]:
    if source.type.is_variadic != target.type.is_variadic:
        yield Reading(source, target)
        return
    if emulated := _in_halves(source, target):
        yield emulated
        return
    laid_out = normalised(source, target)
    plain = _calling_alike(laid_out.source, target := laid_out.target)
    plain = replace(plain, notes=[*laid_out.notes, *plain.notes])
    source, inputs = plain.source, target.type.inputs
    candidates = [] if fits_signature(source.type, target.type) else _candidates(source, target)
    for places in candidates:
        theirs, notes = _target_as(target, source.type, places), _notes(source, places)
        reading = Reading(_source_as(source, inputs, places, {}), theirs, [*plain.notes, *notes])
        yield reading
        if hoisted := _hoistable(source, inputs, places):
            yield replace(reading, source=_source_as(source, inputs, places, hoisted))
    if not candidates:
        yield plain

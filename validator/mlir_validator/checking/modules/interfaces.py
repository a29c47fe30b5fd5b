"""Comparing all that other code can reach in two modules, apart from the bodies of functions."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from mlir_encodings.dialects.shared.global_buffers import state_globals
from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.dialects.shared.support import means_something
from mlir_encodings.ir import (
    Elements,
    FloatType,
    FunctionType,
    MemRefType,
    Op,
    ScalarType,
    SymbolRef,
)
from mlir_encodings.ir.attributes import ELIDED, UNIT, is_elided
from mlir_encodings.ir.packed import Packed
from mlir_encodings.ir.symbols import (
    as_buffer,
    has_body,
    is_declaration,
    is_definition,
    is_less_visible,
    is_private,
    members,
    name_of,
    symbol_table,
)
from mlir_encodings.ir.traits import Call, FunctionLike, GetsGlobal, Global, Launches, Module
from mlir_encodings.ir.types import least_shape
from mlir_encodings.terms import ieee
from mlir_validator.checking.modules.conventions import with_out_parameters
from mlir_validator.checking.modules.layouts import declared_plainly
from mlir_validator.checking.modules.lowered import declared_alike
from mlir_validator.checking.modules.pairing import c_wrapper, counterparts, named_ops, wrapped_name
from mlir_validator.checking.modules.signatures import (
    Difference,
    attribute_differences,
    unbufferized,
)
from mlir_validator.checking.obligations.problem import (
    Function,
    fits_signature,
    unknown_to_lowering,
)
from mlir_validator.checking.obligations.sameness import Numbers, outline, same_op
from mlir_validator.verdicts.report import Counterexample, FunctionReport, Verdict

_OF_THE_MACHINE = ("dlti.", "llvm.", "offloadingHandler", "targets")
_CHANGES_CODE = re.compile(r"\b(flags|link)\b")
"""In the target that a module is to be compiled for."""
_LACKED = "the target lacks what an opaque op names"
_RUNTIME = re.compile(
    r"aligned_alloc|abort|free|malloc|mem(cpy|move|set|refCopy)|puts|print[A-Z]\w*"
)


def report_on(name: str, target: Op, differences: Iterable[Difference]) -> FunctionReport | None:
    """The report for the worst of `differences`, if there is one."""
    worst = max(differences, key=lambda each: each.is_wrong, default=None)
    if worst is None:
        return None
    place = target.location
    known = FunctionReport(
        name=name, verdict=Verdict.UNSUPPORTED, file=place.file or None, line=place.line or None
    )
    if not worst.is_wrong:
        reason = f"{place}: {worst.text}: what that means is not modelled"
        return replace(known, reason=reason, unsupported=worst.attribute or target.name)
    story = f"The interface of @{name} differs ({place}):\n  {worst.text}."
    found = Counterexample(
        failure="interface", arguments=(), story=story, op=target.name, line=known.line
    )
    return replace(known, verdict=Verdict.COUNTEREXAMPLE, method="interface", counterexample=found)


def _same_value(first: object, second: object) -> bool:
    if not (isinstance(first, Elements) and isinstance(second, Elements)) or first == second:
        return first == second
    count = math.prod(size or 0 for size in least_shape(first.type))
    format = first.type.element

    def plain(bits: int) -> int | None:
        is_nan = isinstance(format, FloatType) and math.isnan(ieee.from_bits(format, bits))
        return None if is_nan else bits

    if isinstance(first.values, Packed) and isinstance(second.values, Packed):
        places = first.values.differences(second.values)
        return all(plain(first.values[at]) == plain(second.values[at]) for at in places)
    ours, theirs = (
        (
            {at: plain(n) for at, n in (*enumerate(x.values), *x.exceptions)},
            [plain((*x.values, 0)[0])],
        )
        for x in (first, second)
    )
    listed = ours[0].keys() | theirs[0].keys()
    same_rest = len(listed) >= count or ours[1] == theirs[1]
    return same_rest and all(
        ours[0].get(at, ours[1][0]) == theirs[0].get(at, theirs[1][0])
        for at in listed
        if at < count
    )


def _of_global(source: Op, target: Op) -> Iterator[Difference]:
    first, second = as_buffer(source), as_buffer(target)
    if first is not None and second is not None:
        yield from _of_buffer(first, second, is_lowered=source.name != target.name)
    elif not same_op(source, target):
        yield Difference(f"a change from '{source.name}' to this '{target.name}'", False)
    else:
        yield from _elisions(target)


def _has_value(op: Op) -> bool:
    plain = as_buffer(op)
    return plain is not None and "initial_value" in plain.attributes


def _of_buffer(source: Op, target: Op, is_lowered: bool) -> Iterator[Difference]:
    ours, theirs = source.attributes, target.attributes
    if ours.get("type") != theirs.get("type"):
        yield Difference(
            f"its type is {ours.get('type')} in the source, and {theirs.get('type')} in the target",
            not is_lowered,
        )
    elif is_elided(ours.get("initial_value")) or is_elided(theirs.get("initial_value")):
        yield Difference(ELIDED, False)
    # What an uninitialised global holds may become anything.
    elif not _same_value(ours.get("initial_value"), theirs.get("initial_value")) and not (
        ours.get("initial_value") == UNIT and "initial_value" in theirs
    ):
        yield Difference("the target gives it another initial value")
    if theirs.get("constant") and not ours.get("constant"):
        yield Difference("the target makes it constant, and other code may write it")
    if ours.get("constant") and not theirs.get("constant"):
        yield Difference("the source promises that it is constant, and the target does not")
    for name in filter(means_something, ours | theirs):
        if ours.get(name) != theirs.get(name):
            yield Difference(f"the two differ in {name}", False, name)
    element = source.attribute("type", MemRefType).element
    natural = bytes_of(element) if isinstance(element, ScalarType) else 1
    first, second = (max(op.attribute("alignment", int, 1), natural) for op in (source, target))
    if (second < first) if "initial_value" in ours else (second > first):
        yield Difference(f"its alignment is {first} in the source, and {second} in the target")


def _is_lowered(*functions: Op) -> bool:
    return len({op.attribute("function_type", FunctionType).is_llvm for op in functions}) > 1


def _unknown_type(*functions: Op) -> str | None:
    """One of which it is not known what lowering makes."""
    signatures = (op.attribute("function_type", FunctionType) for op in functions)
    types = (x for each in signatures for x in (*each.inputs, *each.results))
    return next(filter(None, map(unknown_to_lowering, types)), None)


def _of_declaration(
    source: Op, target: Op, modules: tuple[Op, Op], may_alias: bool
) -> Iterator[Difference]:
    if not c_wrapper(modules[0], source) and _is_lowered(source, target):
        target = c_wrapper(modules[1], target) or target
    if not is_declaration(target) or (
        target.name != source.name and not _is_lowered(source, target)
    ):
        yield Difference(f"a change from a declaration to this '{target.name}'", False)
        return
    source, target = declared_alike(source, target, modules)
    if _is_lowered(source, target) and (part := _unknown_type(source, target)):
        yield Difference(f"a change of signature that involves the type {part}", False, part)
        return
    source = declared_plainly(source, target)
    source, _ = with_out_parameters(source, target) or (source, ())
    ours, theirs = (op.attribute("function_type", FunctionType) for op in (source, target))
    if not fits_signature(ours, theirs):
        yield Difference(f"it is declared as {ours} in the source, and as {theirs} in the target")
    elif not is_libm(name_of(source), ours):
        yield from attribute_differences(source, target, may_alias)
        yield from unbufferized(source, target)
    else:
        for name in ("arg_attrs", "res_attrs", "llvm.emit_c_interface", "func.varargs"):
            if source.attributes.get(name) != target.attributes.get(name):
                yield Difference(f"the two differ in {name}", False, name)


def _used(module: Op) -> set[Op | None]:
    table = symbol_table(module)
    return {
        table.named(reference, user)
        for user in table.symbol_users()
        for _, reference in table.references_in(user)
    }


def _dangling(module: Op) -> set[str]:
    """The names that it uses, and does not define."""
    table = symbol_table(module)
    return {
        reference.path[-1]
        for user in table.symbol_users()
        for _, reference in table.references_in(user)
        if table.named(reference, user) is None
    }


def _others(module: Op, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Op]]:
    """The ops that have no name, or that pass values, each with the path of its module."""
    for op in members(module):
        if op.has(Module):
            yield from _others(op, (*path, name_of(op)) if name_of(op) else path)
        elif not name_of(op) or op.results or op.operands:
            yield path, op


def _settings(module: Op, path: tuple[str, ...] = ()) -> Iterator[tuple[str, object, object]]:
    """What each module says of the machine, and whether it is hidden."""
    for name, value in module.attributes.items():
        if name.startswith(_OF_THE_MACHINE) or (name == "sym_visibility" and value != "public"):
            yield name, value, path
    for op in members(module):
        if op.has(Module):
            yield from _settings(op, (*path, name_of(op)) if name_of(op) else path)


def _named_by_opaque_ops(module: Op) -> set[Op]:
    """What an op without a model may use, and all that that uses."""
    table, found = symbol_table(module), set[Op]()

    pending = [
        symbol
        for user in table.symbol_users()
        for op, symbol in table.uses(user)
        if not (user.has(FunctionLike) and (op.has(Call) or op.has(GetsGlobal)))
    ]
    while pending:
        if (symbol := pending.pop()) not in found:
            found.add(symbol)
            pending += [named for _, named in table.uses(symbol)]
    return found


def _elisions(*ops: Op) -> list[Difference]:
    """For ops that are compared as they stand."""
    values = (tuple(inner.attributes.values()) for op in ops for inner in op.walk())
    return [Difference(ELIDED, False)] if any(map(is_elided, values)) else []


def _of_the_rest(source: Op, target: Op) -> Iterator[FunctionReport | None]:
    # One may use the results of another, so they share their numbers.
    numbers: tuple[Numbers, Numbers] = {}, {}
    for ours, theirs in zip_longest(_others(source), _others(target)):
        _, op = theirs or ours
        is_same = ours and theirs and ours[0] == theirs[0]
        if not (is_same and [*outline(ours[1], numbers[0])] == [*outline(op, numbers[1])]):
            change = f"a change to '{op.name}' outside of any function"
            yield report_on(op.name, op, [Difference(change, False)])
            return
        yield report_on(op.name, op, _elisions(op))
    old = {*_settings(source)}
    for name, value, path in old ^ {*_settings(target)}:
        is_new = all((name, path) != (key, at) for key, _, at in old)
        if name == "targets" and is_new and not _CHANGES_CODE.search(repr(value)):
            continue
        yield report_on(
            name,
            target,
            [Difference(f"a change to the module's attribute '{name}'", False, name)],
        )
        return


def _has_one_type(first: Op, second: Op) -> bool:
    return first.attributes.get("function_type") == second.attributes.get("function_type")


def _of_symbols(
    source: Op, target: Op, may_alias: bool, only: Collection[Op] | None
) -> Iterator[FunctionReport | None]:
    used, exposed = _used(target), _named_by_opaque_ops(source)
    dangling = _dangling(target) if exposed else set()
    for name, ours, theirs in counterparts(named_ops(source), named_ops(target)):
        differences: Iterable[Difference] = ()
        if only is not None and ours not in only:
            continue
        if is_private(ours) and ours in exposed and theirs is None and name_of(ours) in dangling:
            differences = [Difference(_LACKED, False)]
        elif theirs and symbol_table(source).paths[ours] != symbol_table(target).paths[theirs]:
            differences = [Difference("a symbol whose name only looks like the source's", False)]
        elif ours.has(Global):
            if not is_private(ours) and (theirs is None or is_less_visible(theirs, ours)):
                reason = f"{ours.location}: the target has no public global @{name}"
                yield FunctionReport(name=name, verdict=Verdict.ERROR, reason=reason)
                continue
            is_external = not _has_value(ours) and theirs in used
            if theirs is not None and (is_external or ours in exposed or not is_private(ours)):
                differences = _of_global(ours, theirs)
            elif theirs and not (is_private(theirs) or theirs.attributes.get("constant")):
                differences = [Difference("a private global that the target makes public", False)]
            elif theirs in used and theirs and not _has_value(theirs):
                differences = [Difference("a private global that the target only declares", False)]
        elif ours.has(FunctionLike):
            if theirs is not None and theirs in used and not has_body(ours):
                differences = _of_declaration(ours, theirs, (source, target), may_alias)
            elif ours in exposed and has_body(ours) and theirs is None:
                differences = [Difference(_LACKED, False)]
            elif ours in exposed and theirs and not _has_one_type(ours, theirs):
                differences = [Difference("another type for what an opaque op names", False)]
        elif theirs is None and not is_private(ours):
            differences = [Difference(f"the target lacks this '{ours.name}'", False)]
        elif theirs is not None and not same_op(ours, theirs):
            differences = [Difference(f"a change to '{ours.name}'", False)]
        elif theirs is not None:
            differences = _elisions(theirs)
        yield report_on(name, theirs or ours, differences)


def _new(source: Op, target: Op) -> dict[str, Op]:
    paired = {theirs for _, _, theirs in counterparts(named_ops(source), named_ops(target))}
    return {name: op for name, op in named_ops(target).items() if op not in paired}


def _is_exported(function: Op) -> bool:
    return not is_private(function) or "llvm.emit_c_interface" in function.attributes


def _of_new_functions(source: Op, target: Op) -> Iterator[FunctionReport | None]:
    """One that only the target has, or offers, may still change what the others do."""
    table = symbol_table(source)
    ours = {op for op in table.paths if op.has(Global) and is_private(op)}
    hidden = {str(SymbolRef(table.paths[op])) for op in ours} & state_globals(target)
    for name, old, op in counterparts(named_ops(source), named_ops(target)):
        is_opened = op and is_definition(op) and _is_exported(op) and not _is_exported(old)
        if op and is_opened and hidden & Function(target, op).globals:
            change = "making a function public that uses a private global"
            yield report_on(name, op, [Difference(change, False)])
    for name, op in _new(source, target).items():
        if not op.has(FunctionLike) and has_body(op):
            yield report_on(
                name, op, [Difference(f"a new '{op.name}', which a call may reach", False)]
            )
        if op.has(Global) and _RUNTIME.fullmatch(name_of(op)):
            change = "a new global with the name of a function that lowered ops call"
            yield report_on(name, op, [Difference(change, False)])
        wrapped = named_ops(source).get(name.replace(name_of(op), wrapped_name(op)))
        if not is_definition(op) or (wrapped and is_definition(wrapped)):
            continue
        function, problem = Function(target, op), None
        if is_libm(name_of(op), function.type) or _RUNTIME.fullmatch(name_of(op)):
            problem = "a new function with the name of one that lowered ops call"
        elif _is_exported(op) and hidden & function.globals:
            problem = "a new public function that uses a private global"
        yield report_on(name, op, [Difference(problem, False)] if problem else [])


def interface_reports(
    source: Op, target: Op, may_alias: bool, only: Collection[Op] | None = None
) -> list[FunctionReport]:
    """One for each difference. With `only`, just for those symbols of the source."""
    reports = [*_of_symbols(source, target, may_alias, only), *_of_the_rest(source, target)]
    reports += _of_new_functions(source, target)
    return [report for report in reports if report is not None]


def new_symbols(source: Op, target: Op) -> list[str]:
    """Warnings for what only the target offers, which there is nothing to compare with."""
    table = symbol_table(target)
    uses = (use for user in table.symbol_users() for use in table.uses(user))
    launched = {kernel for op, kernel in uses if op.has(Launches)}
    return [
        f"only the target has the public @{name}, so it was not compared with anything"
        for name, op in _new(source, target).items()
        if not is_private(op) and (has_body(op) or not op.regions) and op not in launched
    ]

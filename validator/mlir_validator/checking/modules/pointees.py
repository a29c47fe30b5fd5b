"""Passing each pointer as the allocation that it is in and an offset, or else as a token."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mlir_encodings.dialects import raw
from mlir_encodings.dialects.llvm.memory.data_layout import WORD, size_of
from mlir_encodings.dialects.llvm.memory.flow import Carrier, derived
from mlir_encodings.dialects.llvm.memory.layout_strings import has_usual_layout
from mlir_encodings.dialects.llvm.memory.runtime import meaning_of
from mlir_encodings.dialects.llvm.memory.shaping import accessed_types, cell_for, cell_of_allocation
from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.errors import Location
from mlir_encodings.ir import (
    ArrayType,
    FunctionType,
    IntegerType,
    MemRefType,
    Op,
    PointerType,
    ScalarType,
    StructType,
    Type,
    Value,
    VectorType,
)
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import as_buffer, has_body, is_declaration, symbol_table
from mlir_encodings.ir.traits import (
    Allocates,
    Call,
    Converts,
    FunctionLike,
)
from mlir_encodings.ir.types import TokenType
from mlir_encodings.values.pointers import holds_pointers
from mlir_validator.checking.modules.adapting import (
    Adapter,
    Carried,
    with_outer_declarations,
    with_outer_signature,
)
from mlir_validator.checking.modules.readings import Reading, edited, exits_of
from mlir_validator.checking.obligations.problem import Function

_KNOWN = (
    *raw.MARKS, "llvm.noalias", "llvm.nocapture", "llvm.nofree", "llvm.readnone", "llvm.readonly",
    "llvm.writeonly",
)  # fmt: skip
_KEYS = ("arg_attrs", "res_attrs")
Elements = tuple[list[ScalarType], list[ScalarType]]
"""For each argument and each result, what it points at if it is a pointer."""


def _type(function: Op) -> FunctionType:
    return function.attribute("function_type", FunctionType)


class ByPointees(Adapter):
    def __init__(self, function: Op, elements: Elements) -> None:
        inner, is_defined = _type(function), has_body(function)
        sides = zip(
            (inner.inputs, inner.results), elements, (is_defined, not is_defined), strict=True
        )
        self._forms = [
            [
                raw.parts_of(element, is_incoming) if isinstance(type, PointerType) else (type,)
                for type, element in zip(types, own, strict=True)
            ]
            for types, own, is_incoming in sides
        ]
        inputs, results = (tuple(x for form in side for x in form) for side in self._forms)
        super().__init__(function, FunctionType(inputs, results))

    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        first, second = (
            [[at] * (not part) for at, form in enumerate(side) for part in range(len(form))]
            for side in self._forms
        )
        return [*first], [*second]

    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        return [
            x
            for value, form in zip(inner, self._forms[0], strict=True)
            for x in _parts(value, form)
        ]

    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        return self._carried(0, values, place, inward)

    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        return self._carried(1, values, place, inward)

    def _carried(
        self, side: int, values: Sequence[Value], place: Location, inward: bool
    ) -> Carried:
        ops, given, rest = list[Op](), list[Value](), iter(values)
        types = (self.inner_type.inputs, self.inner_type.results)[side]
        marks = signature_attributes(self.function, _KEYS[side])
        for at, (type, form) in enumerate(zip(types, self._forms[side], strict=True)):
            parts = list(islice(rest, len(form) if inward else 1))
            if len(form) == 1:
                given += parts
            elif inward:
                own = {name: marks[at, name] for name in raw.MARKS if (at, name) in marks}
                given.append(Value(parts[0].name, type))
                ops.append(raw.joining(given[-1], parts, own, place))
            else:
                given += _parts(parts[0], form)
                ops.append(raw.splitting(parts[0], given[-len(form) :], place))
        return ops, given


def _parts(value: Value, form: Sequence[Type]) -> list[Value]:
    suffixes = ("", ".position", ".is_allocated")
    return [Value(value.name + suffix, type) for suffix, type in zip(suffixes, form, strict=False)]


def _element(module: Op, roots: list[Carrier]) -> ScalarType:
    """No wider than the alignment that the accesses count on, since overlap is by elements."""
    carriers = derived(module, roots)
    cell = cell_for(carriers)
    size, accesses = size_of(cell), accessed_types(carriers)
    least = min((op.attribute("alignment", int, 0) or size for _, op in accesses), default=size)
    return cell if cell == WORD or least >= size else IntegerType(8 * least)


def _calls(function: Function, callee: Op) -> list[tuple[Op, Op]]:
    table = symbol_table(function.module)
    users = table.reachable(function.op)
    return [
        (user, op) for user in users for op, x in table.uses(user) if x is callee and op.has(Call)
    ]


def _origins(function: Function) -> Iterator[tuple[Carrier, ScalarType]]:
    """Where pointers come from, each with the elements that its buffer gets."""
    module, table = function.module, symbol_table(function.module)
    for value in function.op.regions[0][0].arguments:
        if isinstance(value.type, PointerType):
            yield (function.op, value, ()), _element(module, [(function.op, value, ())])
    for user in table.reachable(function.op):
        named = dict(table.uses(user))
        for op in (op for op in user.walk() if op.results and holds_pointers(op.results[0].type)):
            root, plain = (user, op.results[0], ()), as_buffer(named[op]) if op in named else None
            viewed = (
                plain.attributes["type"]
                if plain
                else op.operands[0].type
                if op.has(Converts)
                else None
            )
            if isinstance(viewed, MemRefType) and isinstance(viewed.element, ScalarType):
                paths = [(0,), (1,)] if isinstance(op.results[0].type, StructType) else [()]
                yield from (((user, op.results[0], path), viewed.element) for path in paths)
            elif op.has(Allocates) or (op in named and is_declaration(named[op])):
                yield root, cell_of_allocation(module, user, op)


def _elements(function: Function, op: Op) -> Elements:
    """For the function itself, or for a declaration that it calls."""
    module = function.module
    pointees: dict[Value, ScalarType] = {}
    for root, cell in _origins(function):
        pointees |= {x: cell for _, x, path in derived(module, [root]) if not path}
    calls = _calls(function, op)
    if has_body(op):
        sides = [op.regions[0][0].arguments], [exit.operands for exit in exits_of(op)]
    else:
        sides = [call.operands for _, call in calls], [call.results for _, call in calls]
    first, second = (
        [
            next((pointees[each[at]] for each in side if each[at] in pointees), IntegerType(8))
            for at in range(len(types))
        ]
        for side, types in zip(sides, (_type(op).inputs, _type(op).results), strict=True)
    )
    return first, second


def _has_pointers(function: Op) -> bool:
    return any(map(holds_pointers, (*_type(function).inputs, *_type(function).results)))


def _is_plain(function: Op, elements: Elements) -> bool:
    """Whether its pointers are of numbers, with attributes that have a model."""
    type = _type(function)
    for key, types, own in zip(_KEYS, (type.inputs, type.results), elements, strict=True):
        pointers = [at for at, each in enumerate(types) if holds_pointers(each)]
        names = {name for at, name in signature_attributes(function, key) if at in pointers}
        if any(name.startswith("llvm.") and name not in _KNOWN for name in names):
            return False
        if any(not isinstance(types[at], PointerType) or own[at] == WORD for at in pointers):
            return False
    return not type.is_variadic


def _crossings(function: Function, source: Op) -> dict[tuple[str, ...], Op]:
    paths = symbol_table(function.module).paths
    declared = (op for op in function.symbols if is_declaration(op) and not meaning_of(op, source))
    found = {paths[op]: op for op in declared if _has_pointers(op)}
    return found | ({(): function.op} if _has_pointers(function.op) else {})


def by_pointees(source: Function, target: Function) -> Reading | None:
    """None if some pointer that crosses cannot be passed so, or memory has another layout."""
    if not (has_usual_layout(source.module) and has_usual_layout(target.module)):
        return None
    sides = [(side, _crossings(side, source.module)) for side in (source, target)]
    elements: dict[tuple[str, ...], tuple[FunctionType, Elements]] = {}
    for side, crossings in sides:
        for path, op in crossings.items():
            if path not in elements:
                elements[path] = _type(op), _elements(side, op)
            if elements[path][0] != _type(op) or not _is_plain(op, elements[path][1]):
                return None
    restated = []
    for side, crossings in sides:
        adapters = {op: ByPointees(op, elements[path][1]) for path, op in crossings.items() if path}
        side = with_outer_declarations(side, adapters)
        if () in crossings:
            side = with_outer_signature(side, ByPointees(side.op, elements[()][1]))
        restated.append(side)
    return Reading(restated[0], restated[1])


def _as_token(type: Type) -> Type:
    match type:
        case PointerType():
            return TokenType(64, text=type.text)
        case ArrayType() | VectorType() | MemRefType():
            return replace(type, element=_as_token(type.element))
        case StructType():
            return replace(type, fields=tuple(map(_as_token, type.fields)))
    return type


def with_tokens(function: Function) -> Function:
    """Its pointers are only passed on, and each op that looks at one has no model.

    A cast there and back is none.
    """
    users = symbol_table(function.module).symbol_users()
    ops = [op for user in users if user.has(FunctionLike) for op in user.walk()]
    edits, uses = dict[Op, list[Op]](), dict[Value, Value]()
    casts = {
        op.results[0]: op
        for op in ops
        if op.has(Converts) and len(op.operands) == len(op.results) == 1
    }
    for value, op in casts.items():
        first = casts.get(op.operands[0])
        if first is not None and first.operands[0].type == value.type:
            uses[value] = first.operands[0]
    needed = {x for op in ops if uses.keys().isdisjoint(op.results) for x in op.operands}
    needed.update(uses.values())
    for op in ops:
        if (
            op.results
            and op.results[0] in casts
            and (op.results[0] in uses or op.results[0] not in needed)
        ):
            edits[op] = []
        elif op.has(FunctionLike):
            type = _type(op)
            inputs, results = (tuple(map(_as_token, x)) for x in (type.inputs, type.results))
            new = replace(type, inputs=inputs, results=results)
            edits[op] = [with_attributes(op, {"function_type": new})]
        elif raw.looks_at_pointers(op):
            edits[op] = [raw.on_tokens(op)]
    return edited(function, Edit(edits, uses, _as_token))

"""A witness's inputs and choices as JSON, and back, trusting nothing that is read."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, cast

from mlir_encodings.assumptions import SIZE_LIMIT
from mlir_encodings.dialects.shared.effects import AFTER_A_CALL
from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import FLOAT_TYPES, INDEX, FloatType, IntegerType, MemRefType, ScalarType
from mlir_encodings.machine.escapes import POSITIONS
from mlir_encodings.machine.inputs import VSCALE, Cell, Contents, Inputs, Position, Special
from mlir_encodings.terms import Term
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.checking.obligations.arguments import argument_shape
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.overlap.pool import Overlap
from mlir_validator.checking.replay.callers import Call
from mlir_validator.checking.replay.machine import Orders
from mlir_validator.checking.replay.whole import Witness
from mlir_validator.verdicts.codec import decoded
from mlir_validator.verdicts.report import Number

T = TypeVar("T")
Value = int | float | Literal["poison", "nan", "inf", "-inf"]

_WORDS: dict[str, Cell] = {
    "poison": Special.POISON, "nan": math.nan, "inf": math.inf, "-inf": -math.inf,
}  # fmt: skip
_OTHER_ZERO = "other zero"
_NAMED_TYPES: dict[str, ScalarType] = {"index": INDEX, **FLOAT_TYPES}
_WRITTEN_GLOBAL = re.compile(r"(@\S+) after ")
_WRITTEN_EARLIER = re.compile(r"an earlier operand (\d+) (\(\w+, rank \d+\)) after ")


class _Exception(TypedDict):
    index: Position
    value: Value


class _Contents(TypedDict):
    fill: Value
    exceptions: list[_Exception]


class _Order(TypedDict):
    turn: int
    order: Position


class _Focus(TypedDict):
    output: str
    index: Position


class _Overlap(TypedDict):
    buffers: list[str]
    cell: str


class _Format1(TypedDict):
    sizes: dict[str, int]
    contents: dict[str, _Contents]
    aliases: dict[str, str]
    orders: list[_Order]
    other_zero: bool
    focus: _Focus | None


class _Format2(_Format1):
    constant: list[str]
    overlap: _Overlap | None
    calls: tuple[Call, ...]
    on_arrays: NotRequired[bool]


def cell_to_json(cell: Cell | str) -> Number:
    if isinstance(cell, Special):
        return cell.value
    return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell


def _contents_to_json(contents: Contents, type: ScalarType | None) -> dict[str, Any]:
    def value(cell: Cell) -> Number:
        if type is None or isinstance(type, FloatType) or isinstance(cell, Special):
            return cell_to_json(cell)
        return wrapped(int(cell), type.width)

    entries = sorted(contents.entries.items())
    exceptions = [{"index": list(index), "value": value(cell)} for index, cell in entries]
    return {"fill": value(contents.fill), "exceptions": exceptions}


def sizes_in(problem: Problem, inputs: Inputs) -> dict[str, int]:
    """vscale is told even where it is 1."""
    return ({VSCALE: inputs.vscale.low} if problem.is_scalable else {}) | inputs.sizes


def witness_to_json(witness: Witness, problem: Problem) -> dict[str, Any]:
    inputs, focus, overlap = witness.inputs, witness.focus, problem.storage
    types = {
        parameter.name: declared_type(parameter.source_type) for parameter in problem.parameters
    }
    sizes = sizes_in(problem, inputs)
    return {
        # A solver's model also has values for its own variables, which no run reads.
        "sizes": {name: n for name, n in sorted(sizes.items()) if abs(n) < SIZE_LIMIT},
        "contents": {
            name: _contents_to_json(inputs.contents[name], types.get(name))
            for name in sorted(inputs.contents)
        },
        "aliases": dict(sorted(inputs.aliases.items())),
        "orders": [
            {"turn": turn, "order": list(order)}
            for turn, order in sorted(witness.orders.chosen.items())
        ],
        "other_zero": witness.orders.policy == _OTHER_ZERO,
        "focus": focus and {"output": focus[0], "index": list(focus[1])},
        "constant": sorted(problem.constant),
        "overlap": {"buffers": sorted(overlap.names), "cell": str(overlap.cell)}
        if isinstance(overlap, Overlap)
        else None,
        "calls": [asdict(call) for call in witness.calls],
    } | ({"on_arrays": True} if witness.on_arrays else {})


def damaged(file: str, problem: object) -> InvalidInput:
    return InvalidInput(f"the witness is damaged: {str(problem)[:400]}", Location(file))


def part_of_witness(data: object, kind: type[T], file: str, path: str = "") -> T:
    try:
        return decoded(data, kind)
    except ValueError as error:
        raise damaged(file, str(error).replace("`$", f"`${path}")) from None


def _fits(cell: Cell, type: ScalarType, in_range: bool) -> bool:
    if isinstance(cell, Special):
        return True
    if isinstance(type, FloatType):
        if isinstance(cell, float) and not math.isfinite(cell):
            return type.has_nan if math.isnan(cell) else type.has_infinity
        return isinstance(cell, float) or cell.bit_length() < 1024
    whole = isinstance(cell, int) or cell.is_integer()
    return whole and (not in_range or type.minimum <= cell < 1 << type.width)


class _ReadInputs(Inputs):
    """Inputs from a file. Only a run tells which type or range most of them must have."""

    def __init__(self, data: _Format2, file: str) -> None:
        contents = {name: _contents(each) for name, each in data["contents"].items()}
        super().__init__(data["sizes"], contents, True, data["aliases"])
        self._file, self._checked = file, set[tuple[str, ScalarType]]()
        for name in self.sizes:
            self.size(name, 1 if name == VSCALE else 0 if ".dim" in name else 1 - SIZE_LIMIT)

    def check(self, name: str, type: ScalarType, rank: int, in_range: bool = False) -> None:
        if (name, type) in self._checked or name not in self.contents:
            return
        self._checked.add((name, type))
        contents, place = self.contents[name], f"'witness.contents.{name}'"
        for cell in (contents.fill, *contents.entries.values()):
            if not _fits(cell, type, in_range):
                raise damaged(
                    self._file, f"{place} holds {cell!s:.40}, which is not a value of {type}"
                )
        if in_range and any(len(position) != rank for position in contents.entries):
            raise damaged(self._file, f"{place} has an index that does not have {rank} part(s)")

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        self.check(self.aliases.get(name, name), type, len(index))
        return super().element(name, type, index)

    def size(self, name: str, low: int = 0, high: int = SIZE_LIMIT - 1) -> Term:
        if not low <= self.sizes.get(name, low) <= high:
            raise damaged(self._file, f"'witness.sizes.{name}' must be within {low}..{high}")
        return super().size(name, low, high)


def _contents(data: _Contents) -> Contents:
    def cell(value: Value) -> Cell:
        return _WORDS[value] if isinstance(value, str) else value

    entries = {each["index"]: cell(each["value"]) for each in data["exceptions"]}
    return Contents(cell(data["fill"]), entries)


def _overlap(data: _Overlap, file: str) -> Overlap:
    cell = data["cell"]
    if not (integer := re.fullmatch(r"(i|si|ui)([1-9]\d{0,3})", cell)) and cell not in _NAMED_TYPES:
        raise damaged(file, "'witness.overlap.cell' must be an integer or float type")
    type = IntegerType(int(integer[2]), cast(Any, integer[1])) if integer else _NAMED_TYPES[cell]
    return Overlap(frozenset(data["buffers"]), type)


def witness_from_json(
    written: Mapping[str, Any], file: str, problem: Problem
) -> tuple[Problem, Witness]:
    """The inverse of `witness_to_json`. Call it inside a term scope."""
    # A report holds a witness too, with no format of its own.
    if "overlap" in written:
        data = part_of_witness(written, _Format2, file, ".witness")
    else:
        data = _from_format_1(part_of_witness(written, _Format1, file, ".witness"), problem)
    inputs, focus = _ReadInputs(data, file), data["focus"]
    for parameter in problem.parameters:
        name, type = parameter.name, parameter.source_type
        inputs.check(name, declared_type(type), len(argument_shape(inputs, name, type)), True)
    chosen = {each["turn"]: each["order"] for each in data["orders"]}
    if any(turn < 0 or sorted(order) != [*range(len(order))] for turn, order in chosen.items()):
        raise damaged(file, "each of 'witness.orders' must be a permutation, at a turn from 0")
    problem = replace(problem, constant=frozenset(data["constant"]))
    if data["overlap"]:
        problem = replace(problem, storage=_overlap(data["overlap"], file))
    orders = Orders(chosen, _OTHER_ZERO if data["other_zero"] else "recorded")
    element = (focus["output"], focus["index"]) if focus else None
    return problem, Witness(inputs, orders, element, data["calls"], data.get("on_arrays", False))


def _from_format_1(data: _Format1, problem: Problem) -> _Format2:
    """Format 1 named what a call writes after the call, and under `may_alias` put all memref
    arguments in one memory. It has no witness in which those differ in their element types.
    """
    shared = {
        each.name: declared_type(each.source_type)
        for each in problem.parameters
        if isinstance(each.source_type, MemRefType) and isinstance(each.target_type, MemRefType)
    }
    overlap = None
    if shared and problem.semantics.may_alias:
        overlap = _Overlap(buffers=[*shared], cell=str(next(iter(shared.values()))))
    merged: dict[str, _Contents] = {}
    for old_name, cells in data["contents"].items():
        name, exceptions = _renamed_write(old_name, cells["exceptions"])
        merged.setdefault(name, {"fill": cells["fill"], "exceptions": []})
        merged[name]["exceptions"] += exceptions
    return {
        **data,
        "contents": merged,
        "constant": [],
        "overlap": overlap,
        "calls": (),
        "on_arrays": False,
    }


def _renamed_write(name: str, exceptions: list[_Exception]) -> tuple[str, list[_Exception]]:
    if found := _WRITTEN_GLOBAL.match(name):
        return f"{found[1]} {AFTER_A_CALL}", exceptions
    found = _WRITTEN_EARLIER.match(name)
    if not found or any(len(each["index"]) < 2 for each in exceptions):
        return name, exceptions
    moved = []
    for each in exceptions:
        call, earlier, *rest = each["index"]
        index = (call, earlier * POSITIONS + int(found[1]) + 1, *rest)
        moved.append(_Exception(index=index, value=each["value"]))
    return f"an escaped buffer {found[2]} {AFTER_A_CALL}", moved

"""A witness's inputs and choices as JSON, and back, trusting nothing that is read."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar, cast, get_args

from mlir_encodings.assumptions import SIZE_LIMIT
from mlir_encodings.dialects.shared.effects import AFTER_A_CALL
from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import FLOAT_TYPES, INDEX, FloatType, IntegerType, MemRefType, ScalarType
from mlir_encodings.machine.escapes import POSITIONS
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Position, Special
from mlir_encodings.terms import Term
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.obligations.arguments import argument_shape
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.overlap.pool import Overlap
from mlir_validator.checking.replay.callers import Call, Time
from mlir_validator.checking.replay.machine import Orders
from mlir_validator.checking.replay.whole import Witness
from mlir_validator.verdicts.report import Number

T = TypeVar("T")

_WORDS: dict[str, Cell] = {
    "poison": Special.POISON, "nan": math.nan, "inf": math.inf, "-inf": -math.inf,
}  # fmt: skip
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "an integer", bool: "a boolean"}
_OTHER_ZERO = "other zero"
_NAMED_TYPES: dict[str, ScalarType] = {"index": INDEX, **FLOAT_TYPES}
_WRITTEN_GLOBAL = re.compile(r"(@\S+) after ")
_WRITTEN_EARLIER = re.compile(r"an earlier operand (\d+) (\(\w+, rank \d+\)) after ")


def cell_to_json(cell: Cell) -> Number:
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


def witness_to_json(witness: Witness, problem: Problem) -> dict[str, Any]:
    inputs, focus, overlap = witness.inputs, witness.focus, problem.storage
    types = {parameter.name: scalar_type(parameter.source_type) for parameter in problem.parameters}
    return {
        # A solver's model also has values for its own variables, which no run reads.
        "sizes": {name: n for name, n in sorted(inputs.sizes.items()) if abs(n) < SIZE_LIMIT},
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
    }


@dataclass(frozen=True)
class Field:
    """A part of a witness file, which knows its own place for the sake of errors."""

    data: object
    file: str
    path: str = ""

    def wrong(self, problem: str) -> InvalidInput:
        what = f"'{self.path[:200]}'" if self.path else "its content"
        return InvalidInput(f"the witness is damaged: {what} {problem}", Location(self.file))

    def of(self, kind: type[T]) -> T:
        if not isinstance(self.data, kind) or (kind is int and isinstance(self.data, bool)):
            raise self.wrong(f"must be {_KINDS[kind]}")
        return self.data

    def __getitem__(self, name: str) -> "Field":
        member = Field(self.of(dict).get(name), self.file, f"{self.path}.{name}".lstrip("."))
        if name not in self.of(dict):
            raise member.wrong("is missing")
        return member

    def members(self) -> dict[str, "Field"]:
        return {name: self[name] for name in self.of(dict)}

    def parts(self) -> list["Field"]:
        parts = enumerate(self.of(list))
        return [Field(part, self.file, f"{self.path}[{at}]") for at, part in parts]

    def integers(self) -> Position:
        return tuple(part.of(int) for part in self.parts())

    def size(self, signed: bool = False) -> int:
        if not (1 - SIZE_LIMIT if signed else 0) <= self.of(int) < SIZE_LIMIT:
            raise self.wrong(
                "must be below 2^48" if signed else "must be at least 0, and below 2^48"
            )
        return self.of(int)

    def cell(self) -> Cell:
        if isinstance(self.data, str) and self.data in _WORDS:
            return _WORDS[self.data]
        if isinstance(self.data, bool) or not isinstance(self.data, int | float):
            raise self.wrong('must be a number, "poison", "nan", "inf" or "-inf"')
        return self.data


def _fits(cell: Cell, type: ScalarType, in_range: bool) -> bool:
    if isinstance(cell, Special):
        return True
    if isinstance(type, FloatType):
        return isinstance(cell, float) or cell.bit_length() < 1024
    whole = isinstance(cell, int) or cell.is_integer()
    return whole and (not in_range or type.minimum <= cell < 1 << type.width)


class _ReadInputs(Inputs):
    """Inputs from a file. Only a run tells which type or range most of them must have."""

    def __init__(self, field: Field) -> None:
        sizes = {
            name: size.size(signed=".dim" not in name)
            for name, size in field["sizes"].members().items()
        }
        contents = {name: _contents(each) for name, each in field["contents"].members().items()}
        aliases = {name: other.of(str) for name, other in field["aliases"].members().items()}
        super().__init__(sizes, contents, True, aliases)
        self._field, self._checked = field, set[tuple[str, ScalarType]]()

    def check(self, name: str, type: ScalarType, rank: int, in_range: bool = False) -> None:
        if (name, type) in self._checked or name not in self.contents:
            return
        self._checked.add((name, type))
        contents, field = self.contents[name], self._field["contents"][name]
        for cell in (contents.fill, *contents.entries.values()):
            if not _fits(cell, type, in_range):
                raise field.wrong(f"holds {str(cell)[:40]}, which is not a value of {type}")
        if in_range and any(len(position) != rank for position in contents.entries):
            raise field.wrong(f"has an index that does not have {rank} part(s)")

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        self.check(self.aliases.get(name, name), type, len(index))
        return super().element(name, type, index)

    def size(self, name: str, low: int = 0, high: int = SIZE_LIMIT - 1) -> Term:
        if not low <= self.sizes.get(name, low) <= high:
            raise self._field["sizes"][name].wrong(f"must be within {low}..{high}")
        return super().size(name, low, high)


def _contents(field: Field) -> Contents:
    entries = {e["index"].integers(): e["value"].cell() for e in field["exceptions"].parts()}
    return Contents(field["fill"].cell(), entries)


def _orders(field: Field) -> Mapping[int, Position]:
    chosen = {}
    for entry in field.parts():
        order = chosen[entry["turn"].size()] = entry["order"].integers()
        if sorted(order) != list(range(len(order))):
            raise entry["order"].wrong("must be a permutation of 0, 1, 2, ...")
    return chosen


def _overlap(field: Field) -> Overlap:
    cell = field["cell"].of(str)
    if not (integer := re.fullmatch(r"(i|si|ui)([1-9]\d{0,3})", cell)) and cell not in _NAMED_TYPES:
        raise field["cell"].wrong("must be an integer or float type")
    type = IntegerType(int(integer[2]), cast(Any, integer[1])) if integer else _NAMED_TYPES[cell]
    return Overlap(frozenset(name.of(str) for name in field["buffers"].parts()), type)


def _call(field: Field) -> Call:
    if field["when"].of(str) not in get_args(Time):
        raise field["when"].wrong('must be "before", "during" or "after"')
    return Call(cast(Time, field["when"].data), field["function"].of(str), field["fill"].of(int))


def witness_from_json(field: Field, problem: Problem) -> tuple[Problem, Witness]:
    """The inverse of `witness_to_json`. Call it inside a term scope."""
    inputs, focus = _ReadInputs(field), field["focus"]
    for parameter in problem.parameters:
        name, type = parameter.name, parameter.source_type
        inputs.check(name, scalar_type(type), len(argument_shape(inputs, name, type)), True)
    policy = _OTHER_ZERO if field["other_zero"].of(bool) else "recorded"
    element = None if focus.data is None else (focus["output"].of(str), focus["index"].integers())
    problem = replace(
        problem, constant=frozenset(name.of(str) for name in field["constant"].parts())
    )
    if field["overlap"].data is not None:
        problem = replace(problem, storage=_overlap(field["overlap"]))
    orders, calls = (
        Orders(dict(_orders(field["orders"])), policy),
        map(_call, field["calls"].parts()),
    )
    return problem, Witness(inputs, orders, element, tuple(calls))


def from_format_1(witness: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    """Format 1 put all memref arguments in one memory under `may_alias`, and named what a call
    writes after the call.
    """
    shared = [
        p
        for p in problem.parameters
        if isinstance(p.source_type, MemRefType) and isinstance(p.target_type, MemRefType)
    ]
    overlap = None
    if shared and problem.semantics.may_alias:
        overlap = {
            "buffers": [p.name for p in shared],
            "cell": str(scalar_type(shared[0].source_type)),
        }
    migrated = {"constant": [], "overlap": overlap, "calls": [], **witness}
    if isinstance(contents := witness.get("contents"), dict):
        migrated["contents"] = merged = dict[str, Any]()
        for name, cells in contents.items():
            new = _renamed_write(name, cells)
            known = merged.setdefault(*new)
            if known is not new[1]:
                known["exceptions"] = [*known["exceptions"], *new[1]["exceptions"]]
    return migrated


def _renamed_write(name: str, cells: Any) -> tuple[str, Any]:
    try:
        if found := _WRITTEN_GLOBAL.match(name):
            return f"{found[1]} {AFTER_A_CALL}", {**cells, "exceptions": list(cells["exceptions"])}
        if found := _WRITTEN_EARLIER.match(name):
            moved = [
                {
                    **each,
                    "index": [
                        each["index"][0],
                        each["index"][1] * POSITIONS + int(found[1]) + 1,
                        *each["index"][2:],
                    ],
                }
                for each in cells["exceptions"]
            ]
            return f"an escaped buffer {found[2]} {AFTER_A_CALL}", {**cells, "exceptions": moved}
    except (LookupError, TypeError):
        pass  # Reading it will say what is damaged.
    return name, cells

"""A witness's inputs and choices as JSON, and back, trusting nothing that is read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mlir_encodings.assumptions import SIZE_LIMIT
from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.inputs import Cell, Contents, Inputs, Position, Special
from mlir_encodings.ir import FloatType, ScalarType
from mlir_encodings.terms import Term
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.typing_rules import scalar_type
from mlir_encodings.values import Scalar
from mlir_validator.engines.arguments import argument_shape
from mlir_validator.engines.problem import Problem
from mlir_validator.engines.replay.machines import Orders
from mlir_validator.engines.replay.whole import Witness
from mlir_validator.report import Number

T = TypeVar("T")

_WORDS: dict[str, Cell] = {
    "poison": Special.POISON, "nan": math.nan, "inf": math.inf, "-inf": -math.inf,
}  # fmt: skip
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "an integer", bool: "a boolean"}
_OTHER_ZERO = "other zero"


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
    inputs, focus = witness.inputs, witness.focus
    types = {parameter.name: scalar_type(parameter.source_type) for parameter in problem.parameters}
    return {
        # A solver's model also has values for its own variables, which no run reads.
        "sizes": {name: n for name, n in sorted(inputs.sizes.items()) if 0 <= n < SIZE_LIMIT},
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

    def size(self) -> int:
        if not 0 <= self.of(int) < SIZE_LIMIT:
            raise self.wrong("must be at least 0, and below 2^48")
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
        sizes = {name: size.size() for name, size in field["sizes"].members().items()}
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


def witness_from_json(field: Field, problem: Problem) -> Witness:
    """The inverse of `witness_to_json`. Call it inside a term scope."""
    inputs, focus = _ReadInputs(field), field["focus"]
    for parameter in problem.parameters:
        name, type = parameter.name, parameter.source_type
        inputs.check(name, scalar_type(type), len(argument_shape(inputs, name, type)), True)
    policy = _OTHER_ZERO if field["other_zero"].of(bool) else "recorded"
    element = None if focus.data is None else (focus["output"].of(str), focus["index"].integers())
    return Witness(inputs, Orders(dict(_orders(field["orders"])), policy), element)

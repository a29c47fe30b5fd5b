"""Elements, which are values with their poison, and the arrays that they are read from.

Choices between elements stay choices, and are not split into a value and a poison part. The
prover reads from them which iteration wrote what.
"""

from collections.abc import Callable, Sequence
from dataclasses import field
from functools import cached_property
from itertools import islice
from typing import Any

from mlir_encodings.ir import ComplexType, FloatType, ScalarType
from mlir_encodings.ir.packed import Packed
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import complexes, ieee
from mlir_encodings.terms.booleans import ite
from mlir_encodings.terms.core import (
    BOOL,
    COMPOUND,
    FALSE,
    INT,
    KINDS,
    ElementSort,
    Kind,
    Term,
    element_sort,
    fresh_name,
    make,
    name_of,
    remembered,
    scoped,
)
from mlir_encodings.terms.floats import literal
from mlir_encodings.terms.integers import wrapped

_FEW_PLACES = 16
UNSPECIFIED = "unspecified"
"""Starts the names of the arrays that fill fresh allocations. They hold no poison."""


@dataclass(frozen=True)
class Table:
    """The bit patterns of a constant: `values` in order, or one fill value with exceptions."""

    type: ScalarType
    values: Sequence[int]
    exceptions: tuple[tuple[int, int], ...] = ()

    @cached_property
    def _hash(self) -> int:
        return hash((self.values, self.exceptions))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def entries(self) -> dict[int, int]:
        """The positions that do not hold `values[0]`."""
        listed = dict(enumerate(self.values)) | dict(self.exceptions)
        return {position: bits for position, bits in listed.items() if bits != self.values[0]}

    @property
    def size(self) -> int:
        """How many `entries` it has, at most."""
        return len(self.values if isinstance(self.values, Packed) else self.entries)

    @cached_property
    def _exceptions(self) -> dict[int, int]:
        return dict(self.exceptions)

    def at(self, position: int) -> int | float:
        listed = self.values[position if 0 <= position < len(self.values) else 0]
        return decode(self.type, self._exceptions.get(position, listed))


@dataclass(frozen=True)
class Combiner:
    """A binary op that folds one more term into an accumulator, and its any-order closed form."""

    name: str
    flags: frozenset[str]
    apply: Callable[..., Term] = field(compare=False)
    """(accumulator, term) to the new accumulator, all elements. The op's choices follow them."""


def decode(type: ScalarType, bits: int) -> int | float:
    """The value of a bit pattern. Integers are always held as signed."""
    if isinstance(type, ComplexType):
        return complexes.to_bits(type.part, *complexes.from_bits(type.part, bits))
    return ieee.from_bits(type, bits) if isinstance(type, FloatType) else wrapped(bits, type.width)


def type_of(element: Term) -> ScalarType:
    if not isinstance(element.sort, ElementSort):
        raise TypeError("expected an element")
    return element.sort.type


def pack(type: ScalarType, value: Term, poison: Term) -> Term:
    halves = (value.kind, poison.kind) == ("value", "poison") and value.args == poison.args
    if halves and type_of(value.args[0]) == type:
        return value.args[0]
    return make("pack", element_sort(type), (value, poison))


def _value_inside(element: Term) -> Term:
    if element.kind == "combine":
        return value_of(element.data.apply(*element.args))
    return ite(element.args[0], value_of(element.args[1]), value_of(element.args[2]))


def _poison_inside(element: Term) -> Term:
    if element.kind == "combine":
        return poison_of(element.data.apply(*element.args))
    return ite(element.args[0], poison_of(element.args[1]), poison_of(element.args[2]))


def value_of(element: Term) -> Term:
    if element.kind == "pack":
        return element.args[0]
    if element.kind in ("combine", "ite"):
        return remembered(_value_inside, element)
    type = type_of(element)
    if isinstance(type, FloatType):
        return make("value", type, (element,))
    return make("value", INT, (element,), None, type.minimum, type.maximum)


def poison_of(element: Term) -> Term:
    if element.kind == "pack":
        return element.args[1]
    if element.kind in ("combine", "ite"):
        return remembered(_poison_inside, element)
    if is_unwritten(element):
        return FALSE
    return make("poison", BOOL, (element,))


def state(type: ScalarType, hint: str = "acc") -> Term:
    """A fresh element variable, such as the accumulator of a fold."""
    return make("state", element_sort(type), (), (fresh_name(hint),))


def array(name: str, type: ScalarType, rank: int) -> Term:
    """The unknown function `name` from indices to elements."""
    return make("array", COMPOUND, (), (name, type, rank))


def is_unspecified(symbol: Term) -> bool:
    return symbol.kind == "array" and name_of(symbol).startswith(UNSPECIFIED)


def is_unwritten(element: Term) -> bool:
    return element.kind == "read" and is_unspecified(element.args[0])


def read(source: Term, index: Sequence[Term]) -> Term:
    return make("read", element_sort(source.data[1]), (source, *index))


def _nearest(table: Table, values: Packed) -> tuple[Table, list[int]] | None:
    """An earlier table from which it differs in few places, and those."""
    known: dict[Table, tuple[Table, list[int]] | None] = scoped((table.type, len(values)))
    if table not in known:
        found = None
        for other in (each for each, base in known.items() if base is None):
            assert isinstance(other.values, Packed)
            places = list(islice(values.differences(other.values), _FEW_PLACES + 1))
            if len(places) <= _FEW_PLACES:
                found = other, places
                break
        known[table] = found
    return known[table]


def look_up(table: Table, position: Term) -> Term:
    """The value at a flat position of a constant. Outside it, that is any value."""
    sort = table.type if isinstance(table.type, FloatType) else INT
    if position.kind == "int" or not table.size:
        return literal(sort, table.at(position.low))
    if isinstance(table.values, Packed) and (near := _nearest(table, table.values)):
        # A solver knows nothing of a large table. This way it sees where two differ.
        found = look_up(near[0], position)
        for at in near[1]:
            found = ite(position.eq(at), literal(sort, table.at(at)), found)
        return found
    if isinstance(table.type, FloatType):
        return make("table", sort, (position,), table)
    return make("table", sort, (position,), table, table.type.minimum, table.type.maximum)


def combine(combiner: Combiner, accumulator: Term, term: Term, *choices: Term) -> Term:
    """One step of a reduction. It keeps its parts for as long as the accumulator is a state."""
    if accumulator.kind != "state":
        return combiner.apply(accumulator, term, *choices)
    return make("combine", accumulator.sort, (accumulator, term, *choices), combiner)


def _evaluate_combine(term: Term, values: Sequence[Any]) -> tuple[Any, bool]:
    raise TypeError("a reduction step has a value only inside its fold")


def defined_element(type: ScalarType, value: int | float) -> Term:
    return pack(type, literal(type if isinstance(type, FloatType) else INT, value), FALSE)


KINDS.update(
    pack=Kind(lambda term, args: pack(type_of(term), *args), lambda _, values: tuple(values)),
    value=Kind(lambda _, args: value_of(*args), lambda _, values: values[0][0]),
    poison=Kind(lambda _, args: poison_of(*args), lambda _, values: values[0][1]),
    read=Kind(
        lambda _, args: read(args[0], args[1:]), lambda _, values: values[0](tuple(values[1:]))
    ),
    table=Kind(
        lambda term, args: look_up(term.data, args[0]), lambda term, values: term.data.at(values[0])
    ),
    combine=Kind(lambda term, args: combine(term.data, *args), _evaluate_combine),
)

"""Which sizes a bounded check covers: all small ones, and both sides of each tile boundary."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mlir_encodings.ir import AffineBinary, AffineMap, IntegerType, Op
from mlir_encodings.ir.traits import Constant
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Special
from mlir_encodings.terms import TRUE, Term, all_of, in_order, integer
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.rewriting import substitute
from mlir_validator.checking.solving.solver import Model, Solver, Status

_LARGEST_TILE = 256
_MOST_TILES = 6


def _numbers(attribute: object) -> Iterator[int]:
    if isinstance(attribute, int):
        yield abs(attribute)
    elif isinstance(attribute, AffineBinary):
        yield from _numbers((attribute.left, attribute.right))
    elif isinstance(attribute, AffineMap | tuple):
        for part in attribute.results if isinstance(attribute, AffineMap) else attribute:
            yield from _numbers(part)


def tile_sizes(ops: Iterable[Op]) -> list[int]:
    """The constants that might be tile sizes."""
    return [n for n in constants_in(ops) if n <= _LARGEST_TILE][:_MOST_TILES]


def constants_in(ops: Iterable[Op]) -> list[int]:
    """The magnitudes above 1 of the integers in `ops`, the steps of loops first."""
    ops = list(ops)
    constants = {op.results[0]: op.attributes.get("value") for op in ops if op.has(Constant)}
    steps = [constants.get(value) for op in ops if op.regions for value in op.operands]
    found = _numbers(
        (
            *steps,
            *(
                value
                for op in ops
                for name, value in op.attributes.items()
                if name != "operandSegmentSizes"
            ),
        )
    )
    return [n for n in dict.fromkeys(found) if n > 1]


def extents_at(shape: Sequence[Term], sizes: Mapping[str, int]) -> list[int]:
    """A guess at `shape` under `sizes`, with no empty axis."""
    unknown = [symbol for size in shape for symbol in size.free if symbol.kind == "variable"]
    known = {symbol: integer(sizes.get(name_of(symbol), 0)) for symbol in unknown}
    return [max(substitute(size, known).low, 1) for size in shape]


def least_model(solver: Solver, formula: Term, sizes: Sequence[Term]) -> Model | None:
    """A model of `formula` in which the magnitudes of `sizes` are small, the first ones most."""

    def within(terms: Sequence[Term], limit: int) -> Term:
        return all_of((term <= limit) & (term >= -limit) for term in terms)

    def attempt(extra: Term) -> Model | None:
        return solver.check(formula & extra, "aiming the search", model=True).model

    if solver.check(formula, "aiming the search", model=True).status is Status.IMPOSSIBLE:
        return None
    for term in sizes:
        high = next(
            (n for n in (0, 1, 2, 4, 16, 256, 2**13, 2**20) if attempt(within([term], n))), None
        )
        low = 0 if not high else high // 256 if high > 16 else high // 4
        while high is not None and high > low + 1 and high > 2:
            middle = (low + high) // 2
            low, high = (low, middle) if attempt(within([term], middle)) else (middle, high)
        formula &= TRUE if high is None else within([term], high)
    return attempt(TRUE)


@dataclass(frozen=True)
class Knob:
    """One thing to give values: dimensions that must be equal, or an integer input."""

    symbols: tuple[Term, ...]

    @property
    def name(self) -> str:
        return name_of(self.symbols[0])

    @property
    def type(self) -> IntegerType | None:
        return self.symbols[0].data[1] if self.symbols[0].kind == "array" else None

    def allows(self, value: int) -> bool:
        if self.type is None:
            return self.symbols[0].low <= value <= self.symbols[0].high
        return self.type.minimum <= value <= self.type.maximum

    def up_to(self, bound: int) -> list[Cell]:
        values = [
            value for value in sorted(range(-bound, bound + 1), key=abs) if self.allows(value)
        ]
        return [*values, *([Special.POISON] if self.type else [])]


Case = tuple[Cell, ...]


class SizeSpace:
    """The assignments of the dynamic sizes on which the source may be defined."""

    def __init__(self, symbols: Iterable[Term], facts: Sequence[Term], solver: Solver) -> None:
        """`facts` hold wherever the source is defined, so other sizes need no check."""
        groups = {symbol: [symbol] for symbol in in_order(symbols)}
        sizes = {symbol for symbol in groups if symbol.kind == "variable"}
        usable = [fact for fact in facts if fact.free and fact.free <= sizes]
        for difference in (fact.args[0] for fact in usable if fact.kind == "zero"):
            if difference.data == (0, (1, -1)) and sizes.issuperset(difference.args):
                first, second = (groups[symbol] for symbol in difference.args)
                first += second if first is not second else []
                groups.update(dict.fromkeys(first, first))
        self.knobs = list(dict.fromkeys(Knob(in_order(group)) for group in groups.values()))
        self._facts, self._solver = all_of(usable), solver
        self._evaluate = Evaluator([self._facts])

    def inputs(self, case: Case) -> Inputs:
        inputs = Inputs()
        for knob, value in zip(self.knobs, case, strict=True):
            for symbol in knob.symbols:
                if knob.type is None and isinstance(value, int):
                    inputs.sizes[name_of(symbol)] = value
                else:
                    inputs.contents[name_of(symbol)] = Contents(0, {(): value})
        return inputs

    def _possible(self, case: Case) -> bool:
        values = {
            s: value for knob, value in zip(self.knobs, case, strict=True) for s in knob.symbols
        }
        return bool(self._evaluate(values.__getitem__)[0])

    def count_up_to(self, bound: int) -> int:
        return math.prod(len(knob.up_to(bound)) for knob in self.knobs)

    def up_to(self, bound: int) -> list[Case]:
        cases = filter(self._possible, itertools.product(*(k.up_to(bound) for k in self.knobs)))
        return sorted(cases, key=lambda case: sum(abs(v) for v in case if isinstance(v, int)))

    @property
    def exhausting_bound(self) -> int | None:
        """A bound under which there is every case, if the knobs are all narrow integers."""
        widths = [knob.type.width if knob.type else 64 for knob in self.knobs]
        return 1 << max(widths, default=1) - 1 if sum(widths) <= 8 else None

    def boundaries(self, tiles: Sequence[int]) -> Iterator[Case]:
        """Each knob in turn on both sides of each tile boundary, and then all of them at once."""
        edges = sorted({n for t in tiles for n in (t - 1, t, t + 1, 2 * t, 2 * t + 1)})
        for position, knob in enumerate(self.knobs):
            limits = (knob.type.minimum, knob.type.maximum) if knob.type else ()
            ends = [n for limit in limits for n in (limit, limit - 1, limit + 1)]
            for value in filter(knob.allows, [*edges, *(-n for n in edges[:4]), *ends]):
                if (case := self.with_knob(position, value)) is not None:
                    yield case
        for tile in tiles:
            case = (tile + 1,) * len(self.knobs)
            if all(knob.allows(tile + 1) for knob in self.knobs) and self._possible(case):
                yield case

    def around(self, value: int) -> Case | None:
        """A case with every knob at `value` or, if the source allows none, with the first."""
        case = tuple(value if knob.allows(value) else 1 for knob in self.knobs)
        return case if self._possible(case) else self.with_knob(0, value) if self.knobs else None

    def with_knob(self, position: int, value: int) -> Case | None:
        """A case with one knob at `value`, and the others small but not empty."""
        for other in (2, 1):
            rest = [other if knob.allows(other) else 0 for knob in self.knobs]
            if self._possible(case := (*rest[:position], value, *rest[position + 1 :])):
                return case
        sizes = [knob.symbols[0] for knob in self.knobs if knob.type is None]
        wanted = all_of(size > 0 for size in sizes) & self._facts
        if self.knobs[position].type is None:
            wanted &= self.knobs[position].symbols[0].eq(value)
        if (model := least_model(self._solver, wanted, sizes)) is None:
            return None
        rest = [model.variables.get(knob.name, int(knob.allows(1))) for knob in self.knobs]
        return (*rest[:position], value, *rest[position + 1 :])

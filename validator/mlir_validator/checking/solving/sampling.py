"""Refuting by running: trying boundary values on a formula that says "the target is wrong"."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, cast

from mlir_encodings.dialects.shared.effects import NEVER_RETURNS
from mlir_encodings.ir import ComplexType, FloatType, ScalarType
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Position, Special
from mlir_encodings.terms import Term, complexes, ieee
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.solving.budget import Deadline

Draw = Callable[[ScalarType], Cell]
_MOST_CONSTANTS = 16


def fitted(type: ScalarType, value: float) -> Cell:
    if isinstance(type, FloatType):
        return ieee.round_to(type, float(value if type.has_nan or value == value else 0))
    if isinstance(type, ComplexType):
        return complexes.to_bits(type.part, value, value - 1 if value else 0)
    return wrapped(int(value), type.width)


def _drawn(draw: Draw, type: ScalarType) -> Cell:
    if not isinstance(type, ComplexType):
        return draw(type)
    real, imaginary = (cast(float, draw(type.part)) for _ in range(2))
    return complexes.to_bits(type.part, real, imaginary)


@cache
def boundary_values(type: ScalarType) -> list[Cell]:
    if isinstance(type, FloatType):
        unit = 2.0 ** (1 - type.precision)
        extremes = [
            ieee.largest(type),
            ieee.smallest(type),
            2.0**type.precision,
            1 + unit,
            unit / 2,
        ]
        finite = [0.0, 1.0, 2.0, 3.0, 0.5, 0.1, 1 / 3, math.inf, *extremes]
        return [
            fitted(type, math.nan),
            *(fitted(type, sign * x) for x in finite for sign in (1, -1)),
        ]
    half = 1 << type.width // 2
    powers = [type.maximum, type.maximum // 2 + 1, half, half // 2, half - 1, 2, 1]
    return [0, type.minimum, *(fitted(type, sign * x) for x in powers for sign in (1, -1))]


class Formula:
    """A formula without folds, ready to be evaluated on many inputs."""

    def __init__(self, formula: Term, also: Sequence[Term] = ()) -> None:
        """The inputs that `also` reads are drawn as well."""
        self._evaluate = Evaluator([formula, *also])
        self.size, self.evaluated = self._evaluate.size, 0
        nodes = list(subterms([formula]))
        sums = [term.data[0] for term in nodes if term.kind == "sum"]
        literals = [literal_value(term) for term in nodes if term.kind in ("int", "float")]
        numbers = [
            n for n in dict.fromkeys([*sums, *literals]) if math.isfinite(min(abs(n), 1e300))
        ]
        self.constants = sorted(numbers, key=abs)[-_MOST_CONSTANTS:]
        self.variables = [term for term in nodes if term.kind == "variable"]

    def holds_on(self, inputs: Inputs, draw: Draw | None = None) -> bool:
        """Elements that `inputs` does not list are drawn, if `draw` is given, and added to it."""

        def value_of(symbol: Term) -> Any:
            name = name_of(symbol)
            if symbol.kind == "variable":
                return inputs.sizes.get(name, min(max(0, symbol.low), symbol.high))
            if symbol.kind == "state":
                return fitted(symbol.sort.type, 0), False  # type: ignore[union-attr]
            type, contents = symbol.data[1], inputs.contents.setdefault(name, Contents())

            def element(position: Position) -> tuple[Cell, bool]:
                if draw is not None and position not in contents.entries:
                    contents.entries[position] = _drawn(draw, type)
                cell = contents.at(position)
                if isinstance(cell, Special):
                    return fitted(type, 0), True
                return float(cell) if isinstance(type, FloatType) else cell, False

            return element

        self.evaluated += self.size
        return bool(self._evaluate(value_of)[0])


def _draws(generator: random.Random, constants: Sequence[float]) -> Iterator[Draw]:
    """Ways to fill an input, friendliest first."""

    def among(*values: float) -> Draw:
        return lambda type: fitted(type, generator.choice(values))

    def boundary(type: ScalarType) -> Cell:
        if constants and generator.random() < 0.2:
            near = generator.choice(constants) * generator.choice((1, -1))
            return fitted(type, max(min(near, 2**1000), -(2**1000)) + generator.choice((-1, 0, 1)))
        return generator.choice(boundary_values(type))

    def anything(type: ScalarType) -> Cell:
        if isinstance(type, FloatType):
            return fitted(type, generator.gauss(0, 1) * 4 ** generator.randrange(6))
        return fitted(
            type,
            generator.getrandbits(generator.randint(1, type.width)) * generator.choice((1, -1)),
        )

    def mixed(rare: Draw, usual: Draw, share: float) -> Draw:
        return lambda type: (rare if generator.random() < share else usual)(type)

    def uniform() -> Draw:
        share = generator.random()
        return lambda type: boundary_values(type)[int(share * len(boundary_values(type)))]

    small = among(*range(-4, 8))
    yield from (among(1, 2, 3), among(0), among(1), small, among(-1, -2), among(-0.0), among(0, 1))
    while True:
        yield from (boundary, small, anything, uniform(), mixed(boundary, small, 0.5))
        for usual in (among(0), among(1), among(0, 1)):
            yield mixed(boundary, usual, generator.choice((0.05, 0.2, 0.5)))
        yield mixed(uniform(), mixed(uniform(), among(0, 0, 1), 0.4), 0.4)


def samples(
    formula: Formula, fixed: Inputs, count: int, deadline: Deadline, every: bool = False
) -> Iterator[Inputs]:
    """Of `count` inputs that extend `fixed`, those that satisfy `formula`, or `every` one."""
    generator = random.Random(0)
    for _, draw in zip(range(count), _draws(generator, formula.constants), strict=False):
        deadline.check()
        inputs = completed(fixed)
        for variable in formula.variables:
            value = generator.choice((0, 1, 2, 3, generator.randrange(16)))
            if name_of(variable) == NEVER_RETURNS and generator.random() < 0.6:
                value = 0
            inputs.sizes[name_of(variable)] = min(max(value, variable.low), variable.high)
        if formula.holds_on(inputs, draw) or every:
            yield inputs


def completed(fixed: Inputs) -> Inputs:
    """A concrete copy of `fixed`, in which what was symbolic is not listed."""
    contents = {
        name: Contents(
            0 if old.fill is Special.SYMBOLIC else old.fill,
            {at: cell for at, cell in old.entries.items() if cell is not Special.SYMBOLIC},
        )
        for name, old in fixed.contents.items()
    }
    return replace(fixed, sizes=dict(fixed.sizes), contents=contents, concrete=True)

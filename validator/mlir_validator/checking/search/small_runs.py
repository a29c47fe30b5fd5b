"""Running both programs at small sizes, which a local search makes fit what the source needs.

The solver is slow to find sizes that multiply or divide one another, and a grid over many is vast.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from mlir_encodings.ir import IntegerType
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import Term, conjuncts, in_order
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import array
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.replay.drawing import try_drawn
from mlir_validator.checking.solving.budget import Budget, Deadline

_FEW_KNOBS = 3
_RUNS = 24
_RUN_WORK, _WORK = 1_500, 10_000
_EVALUATED_NODES = 120_000
_MOST_REPAIRS = 30
_USUAL, _SMALL = (1, 2, 2, 3, 3, 4, 0, -1), (*range(13), -1, -2, 16)
_VALUES = (1, 2, 3, 4, 5, 6, 7)


def _range(symbol: Term) -> tuple[int, int]:
    if symbol.kind == "variable":
        return symbol.low, symbol.high
    return symbol.data[1].minimum, symbol.data[1].maximum


def _is_nonlinear(term: Term) -> bool:
    divides = term.kind in ("div", "mod", "quot", "rem")
    return term.kind == "product" or (divides and term.args[1].kind != "int")


class _Walk:
    """Draws values, and changes one at a time until the conditions hold."""

    def __init__(self, knobs: Sequence[Term], deadline: Deadline) -> None:
        self._knobs, self._deadline, self._random = knobs, deadline, random.Random(0)
        self._values: dict[Term, int] = {}
        self._evaluators: dict[Term, Evaluator] = {}
        self.evaluated = 0

    def _value_of(self, symbol: Term) -> Any:
        value = self._values[symbol]
        return value if symbol.kind == "variable" else lambda _: (value, False)

    def _holds(self, condition: Term) -> bool:
        if condition not in self._evaluators:
            self._evaluators[condition] = Evaluator([condition])
        self.evaluated += self._evaluators[condition].size
        return bool(self._evaluators[condition](self._value_of)[0])

    def _draw(self, symbol: Term) -> int:
        low, high = _range(symbol)
        return min(max(self._random.choice(_USUAL), low), high)

    def inputs(self, conditions: Sequence[Term]) -> Inputs | None:
        symbols = in_order({*self._knobs, *(s for each in conditions for s in each.free)})
        self._values = {symbol: self._draw(symbol) for symbol in symbols}
        for _ in range(_MOST_REPAIRS):
            self._deadline.check()
            if not (broken := [each for each in conditions if not self._holds(each)]):
                sizes = {name_of(s): self._values[s] for s in self._knobs if s.kind == "variable"}
                rest = (s for s in self._knobs if s.kind != "variable")
                return Inputs(sizes, {name_of(s): Contents(0, {(): self._values[s]}) for s in rest})
            if self.evaluated > _EVALUATED_NODES:
                break
            self._repair(self._random.choice(broken))
        return None

    def _repair(self, condition: Term) -> None:
        symbols = list(in_order(condition.free))
        for symbol in self._random.sample(symbols, len(symbols)):
            (low, high), before = _range(symbol), self._values[symbol]
            extremes = (high // 2 + 1, high, low) * (symbol.kind != "variable")
            for value in (*self._random.sample(_SMALL, len(_SMALL)), *extremes):
                self._values[symbol] = value
                if low <= value <= high and self._holds(condition):
                    return
            self._values[symbol] = before
        symbol = self._random.choice(symbols)
        self._values[symbol] = self._draw(symbol)


def _about(knobs: Sequence[Term], formula: Term) -> Iterator[Term]:
    """The parts of `formula` that speak only of sizes, indices and integer arguments."""
    for part in conjuncts(formula):
        is_plain = all(symbol.kind == "variable" or symbol in knobs for symbol in part.free)
        if (
            part.free
            and is_plain
            and all(t.kind not in ("fold", "choice") for t in subterms([part]))
        ):
            yield part


def search_small_runs(problem: Problem, mismatch: Mismatch, deadline: Deadline) -> None:
    """Raises `Refuted` if the target fails on one. Every other run aims at the failed check."""
    types = {parameter.name: parameter.source_type for parameter in problem.parameters}
    scalars = [array(name, t, 0) for name, t in types.items() if isinstance(t, IntegerType)]
    knobs = [*dynamic_sizes(problem), *scalars]
    aimed = list(_about(knobs, mismatch.facts.example_of(mismatch.failure)))
    if len(knobs) <= _FEW_KNOBS and not any(map(_is_nonlinear, subterms(aimed))):
        return
    anywhere = [
        part
        for fact in mismatch.facts.known
        for part in _about(knobs, fact)
        if part.free.issubset(knobs)
    ]
    walk, left = _Walk(knobs, deadline), _WORK
    for run in range(_RUNS):
        if left <= 0 or walk.evaluated > _EVALUATED_NODES:
            return
        if (inputs := walk.inputs(aimed if run % 2 else anywhere)) is not None:
            budget = Budget(deadline, _RUN_WORK)
            try_drawn(problem, inputs, _VALUES, budget, run)
            left -= min(budget.spent, budget.limit)

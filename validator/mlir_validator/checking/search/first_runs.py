"""Running both programs between the steps of slower engines, so that no cheap answer waits."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import Term
from mlir_encodings.terms.core import name_of
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.drawing import try_drawn
from mlir_validator.checking.search.on_arrays import is_large, search_on_arrays
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver

_HEAD_START = 1.5
"""Seconds of processor time. Most proofs need less, and then cost nothing more."""
_PAUSE = 3
"""After each run, the other engines get so many times as long."""
_LONG = 200
_WORK_PER_OP = 40
_SMALL_SIZE = 2
_DRAWS = (3, 5, 7, 11), range(-99, 100), (0, 1, -1, 2)
"""No product of the first ones wraps to zero."""


class FirstRuns:
    """Runs of a program that is long, or whose arrays are large. Any may raise `Refuted`."""

    def __init__(self, problem: Problem, facts: Sequence[Term], solver: Solver) -> None:
        self.is_long = _length(problem) > _LONG
        self._solver, self._runs = solver, _runs(problem, facts, solver)
        self._due = time.thread_time() + _HEAD_START

    def cancel(self) -> None:
        self._runs = iter(())

    def run_one(self) -> bool:
        """False if there is none left."""
        self._due, started = float("inf"), time.thread_time()
        if next(self._runs, False) is False:
            return False
        self._due = (now := time.thread_time()) + _PAUSE * (now - started)
        return True

    def run_all(self) -> None:
        while self.run_one():
            pass

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """With the solver's queries. Before a long one, a run need not wait for its turn."""

        def take_turn(is_long: bool) -> None:
            if self._due < (float("inf") if is_long else time.thread_time()):
                self.run_one()

        self._solver.before_query = take_turn
        try:
            yield
        finally:
            self._solver.before_query = None


def _length(problem: Problem) -> int:
    return len(problem.source.ops) + len(problem.target.ops)


def _runs(problem: Problem, facts: Sequence[Term], solver: Solver) -> Iterator[None]:
    if is_large(problem):
        yield from search_on_arrays(problem, facts, solver)
    elif (count := _length(problem)) > _LONG:
        sizes = Inputs({name_of(size): _SMALL_SIZE for size in dynamic_sizes(problem)})
        for values in _DRAWS:
            try_drawn(problem, sizes, values, Budget(solver.deadline, _WORK_PER_OP * count))
            yield

"""The prover, with floats compared by their normal forms as reals."""

from __future__ import annotations

from contextlib import suppress

from mlir_encodings.assumptions import REALS
from mlir_encodings.ir import FloatType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import TRUE, Term
from mlir_encodings.terms.elements import type_of
from mlir_encodings.values.windows import within
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.comparison import Comparison, Goal
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.matching import FoldMatch
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.prover.rules import RULES, cases_on_indices
from mlir_validator.checking.reals.folds import solve
from mlir_validator.checking.reals.reading import Reader, has_floats
from mlir_validator.checking.reals.running import Runs, run_as_reals
from mlir_validator.checking.reals.sums import Sums
from mlir_validator.checking.reals.values import Arithmetic, Value
from mlir_validator.checking.solving.budget import Budget, TooMuchWork
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.definitions import Definition
from mlir_validator.checking.symbolic.facts import Facts

_WORK = 150_000
_MOST_UNFOLDED = 60


class RealProver(Prover):
    """With `pairs_results`, it takes a long chain of ops a step at a time, and so sees less."""

    def __init__(self, problem: Problem, runs: Runs, pairs_results: bool) -> None:
        super().__init__(problem, *runs)
        self._pairs_results = pairs_results
        self.comparison = Comparison(
            self.proof, (cases_on_indices, self._as_reals, *RULES), FoldMatch
        )

    def sweep(self) -> None:
        if self._pairs_results:
            super().sweep()

    def _read(self, algebra: Sums, term: Term, is_source: bool) -> Value:
        return Reader(Arithmetic(algebra), is_source, solve, frozenset(self.unfold.opaque))(term)

    def _agree(self, source: Definition, target: Definition, body: Term, facts: Facts) -> bool:
        """A paired result is read as an unknown real, so it must be finite."""
        algebra = _algebra(facts.given(within(target.index, target.shape)))
        with suppress(OutOfReach):
            is_finite = algebra.holds(self._read(algebra, body, False).is_finite)
            return is_finite and super()._agree(source, target, body, facts)
        return False

    def _as_reals(self, goal: Goal) -> bool:
        """Two elements agree as reals if their difference has the normal form 0.

        Sound because each law of the normal form holds where its operands are defined, and the
        target is shown to be defined wherever the source is.
        """
        if not has_floats(*goal.terms):
            return False
        algebra = _algebra(goal.facts)
        for source, target in zip(goal.sources, goal.targets, strict=True):
            try:
                ours, theirs = self._read(algebra, source, True), self._read(algebra, target, False)
                flaw = _flaw(algebra, ours, theirs, isinstance(type_of(source), FloatType))
            except OutOfReach as error:
                flaw = (
                    "the normal forms are too large"
                    if isinstance(error, TooMuchWork)
                    else error.message
                )
            if flaw:
                raise Mismatch(flaw, goal.facts, TRUE, goal.terms)
        self.proof.assumptions.add(REALS)
        self.proof.note(lambda: "as reals, both have the same normal form")
        return True


def _algebra(facts: Facts) -> Sums:
    return Sums(Budget(facts.solver.deadline, _WORK), facts)


def _flaw(algebra: Sums, ours: Value, theirs: Value, is_float: bool) -> str | None:
    is_free = ours.is_undefined | ours.is_poison
    if algebra.holds(ours.is_undefined) and not algebra.holds(ours.is_poison):
        return "the source is never a real number"
    same_kind = ours.is_bottom.eq(theirs.is_bottom) & ours.is_top.eq(theirs.is_top)
    if is_float:
        is_same = algebra.vanishes(algebra.minus(ours.term, theirs.term), is_free | ~ours.is_finite)
    else:
        is_same = algebra.holds(is_free | ours.term.eq(theirs.term))
    if not (is_same and algebra.holds(is_free | same_kind)):
        return "an element has another normal form than the source's"
    if not algebra.holds(is_free | ~(theirs.is_undefined | theirs.is_poison)):
        return "the target may be poison or not a real number, as after a division by zero"
    return None


def prove_as_reals(problem: Problem, solver: Solver) -> Prover:
    """Raise `Mismatch` or `OutOfReach` unless there is a proof."""
    runs = run_as_reals(problem, Inputs(), solver)
    whole, stepwise = (RealProver(problem, runs, pairs_results) for pairs_results in (False, True))
    is_short = len(runs[0].machine.definitions) <= _MOST_UNFOLDED
    failure = None
    for prover in (whole, stepwise) if is_short else (stepwise,):
        if (mismatch := prover.proof.attempt(prover.prove)) is None:
            return prover
        failure = failure or mismatch
    assert failure is not None
    raise failure

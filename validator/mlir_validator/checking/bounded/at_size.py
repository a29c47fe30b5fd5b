"""Checking one assignment of the sizes, for all values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from mlir_encodings.assumptions import SHARED_CONTENTS
from mlir_encodings.dialects.shared.effects import NEVER_RETURNS
from mlir_encodings.machine import OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import FALSE, Term, any_of
from mlir_encodings.terms.rewriting import replace_terms, subterms
from mlir_validator.checking.bounded.choices import Choices, row_major
from mlir_validator.checking.bounded.unrolled import Unrolled, unroll
from mlir_validator.checking.contents import (
    Unpaired,
    allocations_in,
    pair_allocations,
)
from mlir_validator.checking.findings import UNCONFIRMED, Findings
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness, replay
from mlir_validator.checking.solving.budget import Budget, TimedOut
from mlir_validator.checking.solving.sampling import Formula, completed, samples
from mlir_validator.checking.solving.shrinking import SHRINKING_SHARE, shrink
from mlir_validator.checking.solving.solver import Model, Solver, Status
from mlir_validator.checking.unrolling import RUNS_ON, UnrollingMachine

_EVALUATIONS = 250_000
"""How many nodes sampling may evaluate, and shrinking too."""
_MOST_SAMPLES = 1500
_FIRST_SAMPLES = 4
_MOST_REPLAYS = 8
_MOST_UNPAIRED = 4
_SHRINKING_WORK = 20_000
_SPARE_WORK = 1_000


def with_model(fixed: Inputs, model: Model) -> Inputs:
    inputs = completed(fixed)
    inputs.sizes |= model.variables
    for name, contents in model.contents.items():
        inputs.contents.setdefault(name, Contents()).entries.update(contents.entries)
    return inputs


def tries_for(formula: Formula) -> int:
    return max(8, min(_MOST_SAMPLES, _EVALUATIONS // max(formula.size, 1)))


def _is_unmodelled(violation: Violation) -> bool:
    return violation.kind is ViolationKind.APPROXIMATED and violation.reason != RUNS_ON


class SizeCheck:
    """Both programs unrolled at one size. Any call, the first too, may raise `Refuted`."""

    def __init__(
        self, problem: Problem, fixed: Inputs, solver: Solver, budget: Budget, findings: Findings
    ) -> None:
        self._problem, self.fixed, self._solver, self._findings = problem, fixed, solver, findings
        self._work = budget.limit
        self.is_cut = False
        """Whether some loop of the source was followed for only a few trips."""
        self.open: list[tuple[str, Term]] = []
        """The obligations that have not been shown to hold."""
        self.obstacle = ""
        self._formula: Formula | None = None
        self._unpaired = 0
        """How many replays failed only by fresh contents that the programs do not share."""
        source = unroll(problem, fixed, budget, is_source=True)
        self.is_defined = source.results is not None
        if not self.is_defined:
            findings.note_traces(source, source)  # With overlap it may have no UB.
            if _is_unmodelled(last := source.machine.violations[-1]):
                raise OutOfReach(last.reason, last.op.location)
            return
        self._unrolled = self._against_target(source, budget)
        if any(
            violation.reason == RUNS_ON for violation in self._unrolled.target.machine.violations
        ):
            self._work = budget.spent  # Or one replay that runs on would take all the time.
        kinds = {term.kind for term in subterms(self._unrolled.target_terms)}
        self._has_choices = not kinds.isdisjoint(("fold", "choice"))
        if "fold" in kinds:
            # Most faults show at once, and settling the orders is slow.
            self._try_samples(_FIRST_SAMPLES)
        choices = Choices(problem.semantics, solver)
        obligations = self._unrolled.failures(choices.resolve)
        self.open = [(name, obligations.defined & bad) for name, bad in obligations.failures]
        self.obstacle = next(self._obstacles(obligations.defined), "")
        cut = any_of(h.condition for h in source.machine.violations if h.reason == RUNS_ON)
        self.is_cut = not solver.holds(~row_major([cut])[0], "the source's loops end")
        findings.assumptions |= choices.assumptions | source.machine.assumed
        findings.note_traces(source, self._unrolled.target)

    def _against_target(self, source: Trace[UnrollingMachine], budget: Budget) -> Unrolled:
        """Both runs, with fresh contents shared if the source computes with them."""
        problem, fixed = self._problem, self.fixed
        unrolled = Unrolled(problem, source, unroll(problem, fixed, budget, is_source=False))
        if not (ours := allocations_in(unrolled.source_terms)):
            return unrolled
        pairs = pair_allocations(ours, allocations_in(unrolled.target_terms))
        self.fixed = replace(fixed, aliases=pairs)
        self._findings.assumptions.add(SHARED_CONTENTS)
        return Unrolled(problem, source, unroll(problem, self.fixed, budget, is_source=False))

    def _obstacles(self, defined: Term) -> Iterator[str]:
        """Why meeting the obligations would not show that the target is right."""
        holds, violations = self._solver.holds, self._unrolled.source.machine.violations
        for op, matters in self._unrolled.target.machine.order_sensitive.items():
            if not holds(~(defined & matters), "the order does not matter"):
                yield (
                    f"'{op.name}' at line {op.location.line} of the target may "
                    "visit its points in any order, and they affect one another"
                )
        for position, violation in enumerate(violations):
            if _is_unmodelled(violation):
                earlier = any_of(other.condition for other in violations[:position])
                if not holds(row_major([violation.condition.implies(earlier)])[0], "faithful"):
                    yield f"the source cannot be followed: {violation.reason}"
        for condition in self._unrolled.unsure:
            if not holds(defined.implies(condition.claim), condition.broken):
                yield (
                    f"in the target, {condition.broken}"
                    if condition.violation
                    else condition.broken
                )

    @property
    def evaluated(self) -> int:
        """How many nodes sampling has evaluated."""
        return self._formula.evaluated if self._formula else 0

    @property
    def holds(self) -> bool:
        return not self.open and not self.obstacle

    @property
    def formula(self) -> Formula:
        """True, as a rule, where the target is wrong. It guides a search, and a replay decides."""
        if self._formula is None:
            plain = self._unrolled.failures(lambda s, t: (row_major(s), row_major(t)))
            unseen = row_major(self._unrolled.target_elements) if plain.broken is FALSE else ()
            self._formula = Formula(plain.broken, unseen)
        return self._formula

    def _try_samples(self, count: int) -> None:
        found = samples(self.formula, self.fixed, count, self._solver.deadline)
        for inputs in islice(found, _MOST_REPLAYS):
            self._confirm(inputs)

    def sample(self, hints: Iterable[Inputs] = (), share: float = 1) -> None:
        if self.holds:
            return
        self._try_samples(max(8, int(share * tries_for(self.formula))))
        if self.obstacle or self._has_choices:
            # The formula knows one order of the target. A replay tries others.
            for inputs in samples(self.formula, self.fixed, 4, self._solver.deadline, every=True):
                self._confirm(inputs)
        for inputs in hints:
            self._confirm(replace(inputs, aliases=self.fixed.aliases))

    def solve(self, effort: int) -> None:
        """Close what obligations the solver can, up to the first that it cannot."""
        while self.open:
            name, bad = self.open[0]
            answer = self._solver.check(bad, name, effort, model=True)
            if answer.status is Status.IMPOSSIBLE:
                del self.open[0]
                continue
            if answer.model is not None:
                poisons = [
                    t for t in subterms([bad]) if t.kind == "poison" and t.args[0].kind == "read"
                ]
                [plain] = replace_terms([bad], dict.fromkeys(poisons, FALSE))
                nicer = self._solver.check(plain, name, effort, model=True).model
                for model in filter(None, (nicer, answer.model)):
                    self._confirm(with_model(self.fixed, model))
            if answer.status is Status.POSSIBLE:
                if self._unpaired:
                    raise Unpaired
                self._findings.warnings[UNCONFIRMED] = None
                self.obstacle = (
                    self.obstacle or f"the check of {name} failed on an input that did not replay"
                )
                del self.open[0]
            return

    def _confirm(self, inputs: Inputs) -> None:
        problem, deadline = self._problem, self._solver.deadline

        def run(inputs: Inputs, budget: Budget | None = None) -> Replayed | None:
            try:
                # A simpler input may send a loop on and on, and is then not worth waiting for.
                budget = budget or Budget(soon, 4 * first.spent + _SPARE_WORK)
                return replay(problem, Witness(inputs), budget, explore=True)
            except Unpaired:
                self._unpaired += budget is first
            except (OutOfReach, TimedOut):
                pass
            return None

        first = Budget(deadline, 4 * self._work + _SHRINKING_WORK)
        if (best := run(inputs, first)) is None:
            deadline.check()
            if self._unpaired >= _MOST_UNPAIRED:
                raise Unpaired
            return
        soon = deadline.share(SHRINKING_SHARE)
        if NEVER_RETURNS in inputs.sizes:
            sizes = {name: size for name, size in inputs.sizes.items() if name != NEVER_RETURNS}
            if (plainer := run(returning := replace(inputs, sizes=sizes))) is not None:
                inputs, best = returning, plainer
        if self.formula.holds_on(inputs):
            smaller = shrink(inputs, self.formula.holds_on, tries_for(self.formula))
            if (
                confirmed := run(smaller)
            ) is not None and confirmed.failure.kind == best.failure.kind:
                raise Refuted(confirmed)
        shared, kind = Budget(soon, _SHRINKING_WORK), best.failure.kind

        def fails(inputs: Inputs) -> bool:
            found = run(inputs, shared)
            return found is not None and found.failure.kind == kind

        raise Refuted(run(shrink(inputs, fails, _MOST_SAMPLES)) or best)

"""Checking one assignment of the sizes, for all values."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

from mlir_encodings.assumptions import SHARED_CONTENTS
from mlir_encodings.inputs import Contents, Inputs
from mlir_encodings.machine import HazardKind, OutOfReach
from mlir_encodings.terms import FALSE, Term, any_of
from mlir_encodings.terms.rewriting import replace_terms, subterms
from mlir_validator.engines.bounded.choices import Choices, row_major
from mlir_validator.engines.bounded.obligations import Unrolled, unroll
from mlir_validator.engines.budget import Budget
from mlir_validator.engines.contents import allocations_in, merged_allocations, pair_allocations
from mlir_validator.engines.problem import Problem
from mlir_validator.engines.replay.whole import Refuted, Replayed, Witness, replay
from mlir_validator.engines.sampling import Formula, completed, samples
from mlir_validator.engines.shrinking import shrink
from mlir_validator.engines.solver import Model, Solver, Status
from mlir_validator.engines.unrolling import RUNS_ON

_EVALUATIONS = 250_000
"""How many nodes sampling may evaluate, and shrinking too."""
_MOST_SAMPLES = 1500
_MOST_REPLAYS = 8
_SHRINKING_WORK = 20_000
_SPARE_WORK = 1_000


@dataclass
class Findings:
    """What the engines learn on the way to a verdict."""

    assumptions: set[str] = field(default_factory=set)
    warnings: dict[str, None] = field(default_factory=dict)


def with_model(fixed: Inputs, model: Model) -> Inputs:
    inputs = completed(fixed)
    inputs.sizes |= model.variables
    for name, contents in model.contents.items():
        inputs.contents.setdefault(name, Contents()).entries.update(contents.entries)
    return inputs


def tries_for(formula: Formula) -> int:
    return max(8, min(_MOST_SAMPLES, _EVALUATIONS // max(formula.size, 1)))


class SizeCheck:
    """Both programs unrolled at one size. Its methods raise `Refuted` on a counterexample."""

    def __init__(
        self, problem: Problem, fixed: Inputs, solver: Solver, budget: Budget, findings: Findings
    ) -> None:
        self._problem, self.fixed, self._solver, self._findings = problem, fixed, solver, findings
        self._work = budget.limit
        source = unroll(problem, fixed, budget, is_source=True)
        self.is_defined = source.results is not None
        hazards = source.machine.hazards
        beyond = [hazard for hazard in hazards if hazard.kind is HazardKind.BEYOND]
        unmodelled = [hazard for hazard in beyond if hazard.reason != RUNS_ON]
        if not self.is_defined and hazards[-1] in unmodelled:
            raise OutOfReach(hazards[-1].reason, hazards[-1].op.location)
        self.is_cut = False
        """Whether some loop of the source was followed for only a few trips."""
        self.open: list[tuple[str, Term]] = []
        """The obligations that have not been shown to hold."""
        self.obstacle = ""
        self._formula: Formula | None = None
        if not self.is_defined:
            return
        self._unrolled = Unrolled(source, unroll(problem, fixed, budget, is_source=False))
        if ours := allocations_in(self._unrolled.source_terms):
            pairs = pair_allocations(ours, allocations_in(self._unrolled.target_terms))
            shared = replace(fixed, aliases=pairs)
            self._unrolled = Unrolled(source, unroll(problem, shared, budget, is_source=False))
            self.fixed = replace(fixed, aliases=merged_allocations(ours, pairs))
            findings.assumptions.add(SHARED_CONTENTS)
        if any(hazard.reason == RUNS_ON for hazard in self._unrolled.target.machine.hazards):
            self._work = budget.spent  # Or one replay that runs on would take all the time.
        choices = Choices(problem.rules, solver)
        obligations = self._unrolled.obligations(choices.settle)
        self.open = [(name, obligations.defined & bad) for name, bad in obligations.failures]
        for hazard in unmodelled:
            earlier = any_of(other.condition for other in hazards[: hazards.index(hazard)])
            if not solver.holds(row_major([hazard.condition.implies(earlier)])[0], "faithful"):
                self.obstacle = f"the source cannot be followed: {hazard.reason}"
                break
        cut = any_of(hazard.condition for hazard in beyond if hazard.reason == RUNS_ON)
        self.is_cut = not solver.holds(~row_major([cut])[0], "the source's loops end")
        findings.assumptions |= choices.assumptions | source.machine.assumed
        for demand in self._unrolled.unsure:
            unmet = obligations.defined & ~demand.condition
            if (
                not self.obstacle
                and solver.check(unmet, demand.broken).status is not Status.IMPOSSIBLE
            ):
                self.obstacle = demand.broken
        sensitive = [
            op
            for op, matters in self._unrolled.target.machine.order_sensitive.items()
            if not solver.holds(~(obligations.defined & matters), "the order does not matter")
        ]
        if sensitive:
            self.obstacle = (
                f"'{sensitive[0].name}' at line {sensitive[0].location.line} of the target may "
                "visit its points in any order, and they affect one another"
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
            plain = self._unrolled.obligations(lambda s, t: (row_major(s), row_major(t)))
            unseen = row_major(self._unrolled.target_elements) if plain.broken is FALSE else ()
            self._formula = Formula(plain.broken, unseen)
        return self._formula

    def sample(self, hints: Iterable[Inputs] = (), share: float = 1) -> None:
        if self.holds:
            return
        deadline = self._solver.deadline
        found = samples(
            self.formula, self.fixed, max(8, int(share * tries_for(self.formula))), deadline
        )
        for inputs in islice(found, _MOST_REPLAYS):
            self._confirm(inputs)
        if self.obstacle or any(
            t.kind in ("fold", "relaxed") for t in subterms(self._unrolled.target_terms)
        ):
            # The formula knows one order of the target. A replay tries others.
            for inputs in samples(self.formula, self.fixed, 4, deadline, every=True):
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
                self._findings.warnings[
                    "the solver found an input that a replay did not confirm"
                ] = None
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
                budget = budget or Budget(deadline, 4 * first.spent + _SPARE_WORK)
                return replay(problem, Witness(inputs), budget, explore=True)
            except OutOfReach:
                return None

        first = Budget(deadline, 4 * self._work + _SHRINKING_WORK)
        if (best := run(inputs, first)) is None:
            return
        if self.formula.holds_on(inputs):
            smaller = shrink(inputs, self.formula.holds_on, tries_for(self.formula))
            if (
                confirmed := run(smaller)
            ) is not None and confirmed.failure.kind == best.failure.kind:
                raise Refuted(confirmed)
        shared, kind = Budget(deadline, _SHRINKING_WORK), best.failure.kind

        def fails(inputs: Inputs) -> bool:
            found = run(inputs, shared)
            return found is not None and found.failure.kind == kind

        raise Refuted(run(shrink(inputs, fails, _MOST_SAMPLES)) or best)

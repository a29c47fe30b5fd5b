"""The proof that a target refines its source at every size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.ir import I1
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Violation, ViolationKind
from mlir_encodings.terms import FALSE, INT, ZERO, Term, elements
from mlir_encodings.terms.choices import has_choices
from mlir_encodings.terms.printing import show
from mlir_encodings.terms.rewriting import Substitution, outer_folds, subterms
from mlir_encodings.values.windows import Index, fresh_index, same_index, within
from mlir_validator.checking.obligations.listing import (
    Output,
    conditions_in,
    obligations,
    outputs_in,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import never_written_as_poison, tells_nans_apart
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.prover.comparison import Comparison
from mlir_validator.checking.prover.goals import Mismatch, Picks, Proof
from mlir_validator.checking.prover.lockstep import in_step, require_steps
from mlir_validator.checking.prover.matching import FoldMatch
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.prover.rules import RULES
from mlir_validator.checking.prover.summarising import ProvingMachine
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.stepping.cuts import Moment
from mlir_validator.checking.stepping.induction import Induction
from mlir_validator.checking.symbolic.definitions import Definition, Unfolding
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.instances import with_own_names

_MOST_TRACED = 16
_MOST_SAVED = 8
_MOST_CANDIDATES = 3
_FURTHEST_CANDIDATE = 64


def facts_of(source: ProvingMachine, unfold: Unfolding, until: Moment | None = None) -> Facts:
    """That the source has no UB. In a loop without a summary, that is said of one iteration."""
    facts = source.facts.common(until.facts) if until else source.facts
    stepped = {name for each in source.loops.recurrences for name in each.loop.variables}
    states = {
        a for each in source.loops.recurrences for t in each.tracks for a in (t.during, t.after)
    }
    known, absent = list(map(unfold, facts.known)), []
    for violation in source.violations[: until.violations if until else None]:
        if violation.variables and source.unknowns.isdisjoint(violation.condition.free):
            violation = violation.map(unfold)
            if states.isdisjoint(violation.condition.free):
                absent.append(with_own_names(violation))
            others = tuple(name for name in violation.variables if name not in stepped)
            if not others:
                known.append(~violation.condition)
            elif others != violation.variables:
                absent.append(with_own_names(replace(violation, variables=others)))
    return replace(facts, known=tuple(known), absent=tuple(absent))


@dataclass(frozen=True)
class Followed:
    """One symbolic element of an output, on both sides."""

    output: Output
    index: Index
    source: Term
    target: Term
    facts: Facts


class Prover:
    """Proves the obligations of two symbolic traces, one after another."""

    def __init__(
        self,
        problem: Problem,
        source: Trace[ProvingMachine],
        target: Trace[ProvingMachine],
        match: type[FoldMatch] = FoldMatch,
    ) -> None:
        self.source, self.target, self.proof = source, target, Proof(problem.semantics)
        self.proof.keeps_nans = tells_nans_apart(target.machine)
        is_defined = source.results is not None
        self._obligations = obligations(problem, source, target) if is_defined else []
        self.unfold = Unfolding([*source.machine.definitions, *target.machine.definitions])
        self.comparison = Comparison(self.proof, RULES, match)
        self._swept: tuple[Picks, set[str]] | None = None
        self._recurrences = source.machine.loops.recurrences, target.machine.loops.recurrences
        self._induction: Induction | None = None
        if source.results is None or target.results is None:
            return
        self.unfold.rename = in_step(*self._recurrences)
        if problem.plan is not None:
            self.proof.may_break_ties = False  # One tie before a loop must serve all its trips.
            self._induction = Induction(
                (source.machine.loops.cutter.cuts, target.machine.loops.cutter.cuts),
                problem.plan,
                [*source.machine.definitions, *target.machine.definitions],
                partial(facts_of, source.machine),
                partial(Comparison, self.proof, RULES, match),
            )

    def facts(self) -> Facts:
        """That the source has no UB, with its named results unfolded as they now are."""
        if self._induction is not None:
            return self._induction.facts()
        return facts_of(self.source.machine, self.unfold)

    def followed(self) -> list[Followed]:
        found, facts = [], self.facts()
        for output in outputs_in(self._obligations):
            index = fresh_index(output.source.shape, "j")
            where = output.happens & within(index, output.source.shape) & output.compared(index)
            if where is not FALSE:
                under = facts.given(self.unfold(where))
                source, target = (
                    self.unfold(side.at(index).element) for side in (output.source, output.target)
                )
                source, target = self.unfold.aligned(source, target)
                source = never_written_as_poison(Pruner(under)(source))
                found.append(Followed(output, index, source, target, under))
        return found

    def prove(self) -> None:
        """Raise `Mismatch` unless the target refines the source."""
        if self.source.results is None:
            return
        if self._induction is not None:
            self._induction.establish()
            self.unfold, self._swept = self._induction.unfold, ({}, set())
        if self._swept is None:
            self.sweep()
            self._swept = dict(self.proof.picks), set(self.proof.assumptions)
        # What the sweep equated outlives a failed attempt, and so must what it rests on.
        self.proof.picks |= self._swept[0]
        self.proof.assumptions |= self._swept[1]
        facts = self.facts()
        for ours, theirs in zip(*self._recurrences, strict=False):
            require_steps(ours, theirs, self.unfold, self.comparison, facts)
        conditions = conditions_in(self._obligations)
        self._require_no_ub(facts)
        for condition in (each for each in conditions if not each.violation):
            self.comparison.require_claim(self.unfold(condition.claim), facts, condition.broken)
        for element in self.followed():
            self.proof.note(partial(_heading, element.output.name, element.index))
            try:
                self.require_output(element)
            except Mismatch as mismatch:
                mismatch.output = element.output.name, element.index
                raise

    def require_output(self, element: Followed) -> None:
        """Nothing reads the bits of an output. Those of a fold within it may be read."""
        keeps_nans, sides = self.proof.keeps_nans, (element.source, element.target)
        self.proof.keeps_nans = keeps_nans and bool(outer_folds(sides))
        try:
            self.comparison.require(sides[:1], sides[1:], element.facts)
        finally:
            self.proof.keeps_nans = keeps_nans

    def over_inputs(self, mismatch: Mismatch) -> Mismatch:
        """`mismatch`, with the names that the proof stopped at traced back to the inputs."""
        if 0 < len(self.unfold.opaque) <= _MOST_TRACED:
            unfold = Unfolding(self.source.machine.definitions)
            mismatch.focus = tuple(map(unfold, mismatch.focus))
        return mismatch

    def _require_no_ub(self, facts: Facts) -> None:
        """Up to each cut, the target may rest only on what the source has done by then."""
        ours, theirs, done = self.source.machine.violations, self.target.violations, 0
        for sources, targets, so_far in self._induction.stretches() if self._induction else ():
            self._rule_out(theirs[done:targets], ours[:sources], so_far)
            done = targets
        self._rule_out(theirs[done:], ours, facts)
        self.proof.note(
            lambda: f"the target has no UB: {len(theirs)} conditions hold where the source's do"
        )

    def _rule_out(
        self, violations: Sequence[Violation], sources: Sequence[Violation], facts: Facts
    ) -> None:
        sources = [each for each in sources if not each.variables]
        ours = {self.unfold(each.condition) for each in sources}
        for violation in {violation.condition: violation for violation in violations}.values():
            condition = self.unfold(violation.condition)
            purpose = f"no UB at line {violation.op.location.line}"
            inner = [name for name in violation.variables if self.unfold.rename(name) is name]
            if condition in ours or facts.proves(~condition, purpose, self.proof.effort, inner):
                continue
            if not self._like_the_sources(violation, sources, facts):
                what = (
                    "may have UB" if violation.kind is ViolationKind.UB else "is not fully modelled"
                )
                reason = violation.reason.format(*map(_detail, violation.details))
                place = f"'{violation.op.name}' at line {violation.op.location.line}"
                raise ViolationRemains(f"{place} {what}: {reason}", facts, condition, violation)

    def _like_the_sources(
        self, violation: Violation, sources: Sequence[Violation], facts: Facts
    ) -> bool:
        """Whether a violation about a fold or a choice is one that the source has too."""
        condition = self.unfold(violation.condition)
        if not outer_folds([condition]) and not has_choices([condition]):
            return False
        for own in (*facts.absent, *(each.map(self.unfold) for each in sources)):
            is_alike = own.op.name == violation.op.name or own.reason == violation.reason
            if not is_alike or len(own.variables) != len(violation.variables):
                continue
            pairs = list(zip(own.variables, violation.variables, strict=True))
            if all(ours.low <= theirs.low and theirs.high <= ours.high for ours, theirs in pairs):
                # "Poison if the violation occurs" turns implication into refinement.
                ours = _poison_if(Substitution(dict(pairs))(own.condition))
                step = partial(self.comparison.require, (ours,), (_poison_if(condition),), facts)
                if self.proof.attempt(step) is None:
                    return True
        return False

    def sweep(self) -> None:
        """Pair the named results of both sides, from the first on, and stop unfolding those."""
        pending = self._live_sources()
        facts = self.source.machine.facts
        for target in self._worth_pairing():
            body = self.unfold.read(target.array, target.index)
            if not reads_data(body) or body.kind == "read":
                continue
            for source in self._candidates(pending, target, body):
                if self._agree(source, target, body, facts):
                    self.unfold.equate(target.array, source.array)
                    pending.remove(source)
                    break

    def _live_sources(self) -> list[Definition]:
        """Fusion leaves dead copies behind, which must not take the place of the live ones."""
        machine, outputs = self.source.machine, outputs_in(self._obligations)
        terms = [each.source.at(fresh_index(each.source.shape, "j")).element for each in outputs]
        terms += [each.condition for each in machine.violations]
        terms += [x for r in self._recurrences[0] for t in r.tracks for x in (t.initial, t.new)]
        used = {symbol for term in terms for symbol in term.free}
        for definition in reversed(machine.definitions):
            used.update(definition.element.free if definition.array in used else ())
        return [definition for definition in machine.definitions if definition.array in used]

    def _worth_pairing(self) -> list[Definition]:
        """The target's results that something later computes with."""
        machine = self.target.machine
        users = [d.element for d in machine.definitions] + [h.condition for h in machine.violations]
        used = {symbol for term in users for symbol in term.free}
        return [definition for definition in machine.definitions if definition.array in used]

    def _candidates(
        self, sources: Sequence[Definition], target: Definition, body: Term
    ) -> list[Definition]:
        """The source's results that are computed from the same things by much the same ops."""
        scored = []
        for source in sources:
            if source.array.data[1:] != target.array.data[1:]:
                continue
            if not self.unfold.can_align(source.array, target.array):
                continue
            ours = self.unfold.read(source.array, source.index)
            profile, wanted = map(_profile, self.unfold.aligned(ours, body))
            distance = (profile - wanted).total() + (wanted - profile).total()
            # A target's op may be just a step on the way to what the source does in one.
            scored += [(distance, source)] * (distance <= _MOST_SAVED or not wanted <= profile)
            if distance == 0 or profile.total() > 2 * wanted.total() + 8:
                break
            if len(scored) >= _FURTHEST_CANDIDATE:
                break
        scored.sort(key=lambda pair: pair[0])
        return [source for _, source in scored[:_MOST_CANDIDATES]]

    def _agree(self, source: Definition, target: Definition, body: Term, facts: Facts) -> bool:
        if not facts.holds(same_index(source.shape, target.shape), "two results have one shape"):
            return False
        ours, body = self.unfold.aligned(self.unfold.read(source.array, target.index), body)
        under = facts.given(within(target.index, target.shape))

        def step() -> None:
            name = f"{show(target.array)} at line {target.op.location.line}"
            self.proof.note(
                partial(_heading, name, target.index, f"the source's {show(source.array)}")
            )
            self.comparison.require((ours,), (body,), under)

        return self.proof.attempt(step) is None


class ViolationRemains(Mismatch):
    """A condition for UB in the target was not ruled out."""

    def __init__(self, reason: str, facts: Facts, condition: Term, violation: Violation) -> None:
        super().__init__(reason, facts, condition, (condition,))
        self.violation = violation


def _detail(detail: object) -> str:
    if isinstance(detail, tuple | list):
        return f"[{', '.join(map(_detail, detail))}]"
    return str(detail)


def _heading(name: str, index: Index, other: str = "the source's") -> str:
    element = f", element [{', '.join(map(show, index))}]," if index else ""
    return f"{name}{element} refines {other}"


def _poison_if(condition: Term) -> Term:
    return elements.pack(I1, ZERO, condition)


def _profile(element: Term) -> Counter[str]:
    """How many operations of each kind compute `element` from data."""
    nodes = subterms([element], lambda term: term.kind not in ("read", "poison", "choice"))
    kinds = ("wrap", "product", "min", "max", "fold", "read")
    return Counter(
        term.kind
        for term in nodes
        if reads_data(term)
        and (term.kind in kinds or (term.kind[0] == "f" and term.sort is not INT))
    )

"""From a problem to a verdict: try the proof, follow up its failure, then fall back to bounds."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from mlir_encodings.assumptions import NO_ALIASING, REALS, SHARED_CONTENTS
from mlir_encodings.ir.traits import Operator
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.machine.violations import RepeatedEffect
from mlir_encodings.terms.printing import show
from mlir_validator.checking.atomics import lost_atomicity
from mlir_validator.checking.bounded.check import SECOND_CHECK_SHARE, BoundedCheck
from mlir_validator.checking.contents import Unpaired, allocations_in, pair_allocations
from mlir_validator.checking.diagnostics import (
    dropped_assertions,
    is_float,
    new_fusing,
    order_dependence,
    rests_on_bits,
    vacuity,
)
from mlir_validator.checking.exhaustive.candidates import may_be_of_one_float
from mlir_validator.checking.findings import UNCONFIRMED, Decision, Findings
from mlir_validator.checking.nests.screening import may_be_nests, reads_what_it_writes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.sameness import same_program
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.options import Method
from mlir_validator.checking.overlap.extension import WithOverlap
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.picks import ChoosesAgain
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.prover.summarising import (
    ProvingMachine,
    Summarising,
    run_source,
    run_target,
)
from mlir_validator.checking.read_only import doubtful_write, with_constant_arguments
from mlir_validator.checking.replay.whole import Refuted
from mlir_validator.checking.search.far_inputs import search_layouts, search_long_runs
from mlir_validator.checking.search.first_runs import FirstRuns
from mlir_validator.checking.search.guided import GuidedSearch
from mlir_validator.checking.search.lookups import rests_on_index_data, try_zeros
from mlir_validator.checking.search.small_runs import search_small_runs
from mlir_validator.checking.search.tolerances import WITHIN_TOLERANCE, beyond_tolerances
from mlir_validator.checking.search.usual_vscale import at_usual_vscale
from mlir_validator.checking.solving.budget import TimedOut
from mlir_validator.checking.solving.evidence import Unasked
from mlir_validator.checking.solving.solver import THOROUGH, Solver
from mlir_validator.checking.stepping.induction import OtherLoops
from mlir_validator.checking.stepping.proof import has_loops, prove_by_stepping
from mlir_validator.checking.symbolic.loops import CannotSummarise
from mlir_validator.checking.symbolic.machine import source_machine
from mlir_validator.checking.timeline.proof import prove_by_timeline
from mlir_validator.verdicts.report import TIME_RAN_OUT

if TYPE_CHECKING:
    from mlir_validator.checking.nests.attempt import NestAttempt

UNCHANGED = "the transform changed nothing in this function"
COMPUTES_WITH_CONTENTS = (
    "the source computes with the unspecified contents of a fresh allocation, which the target's "
    "corresponding allocation is taken to share"
)
_ROUNDS_TWICE = "a repeated float reduction may round otherwise, but for --order sequential"
_NO_TIMELINE = "no proof for all sizes, with calls or opaque ops in a loop"
_MAY_BE_VACUOUS = "there was no time left to see whether the source is ever defined"
_UNLIMITED_WORK = 10**8


class Decider:
    """Runs the engines on one problem, the cheapest way to an answer first."""

    def __init__(self, problem: Problem, solver: Solver, method: Method, explain: bool) -> None:
        self._problem, self._solver, self._method, self._explain = problem, solver, method, explain
        self._may_run = method in ("auto", "run") and not problem.semantics.as_reals
        self._findings = Findings()
        self._machine = source_machine(problem, Inputs(), solver, Summarising)
        self._source: Trace[ProvingMachine] | None = None
        self._tried: list[str] = []
        """What each engine said when it gave up."""
        self._mismatch: Mismatch | None = None
        self._prover: Prover | None = None
        self._nests: NestAttempt | None = None
        self._repeats_effects = False
        """Whether a loop of either program has calls or opaque ops in it."""
        self._apart: Decision | None = None
        """What holds while no buffers overlap."""
        self._holds_as_reals = False

    def decide(self, runs_first: bool = False) -> Decision:
        """With `runs_first`, a proof is known to be unlikely."""
        unchanged = same_program(self._problem.source, self._problem.target)
        self._findings.warnings.update({UNCHANGED: None} if unchanged else {})
        try:
            decision = self._within_tolerances(unchanged and self._method == "auto", runs_first)
        except Refuted as refuted:
            self._findings.assumptions &= {SHARED_CONTENTS}
            self._findings.assumptions.update([REALS] * self._problem.semantics.as_reals)
            self._findings.warnings.pop(UNCONFIRMED, None)
            found = self._nests.explained(refuted.replayed) if self._nests else refuted.replayed
            decision = Decision("counterexample", "run", replayed=found)
            decision.without_overlap = self._apart.verdict if self._apart else None
        except TimedOut:
            decision = Decision("unknown", reason="; ".join([*self._tried, TIME_RAN_OUT]))
            if unchanged and self._method == "auto":
                decision, self._findings.warnings[_MAY_BE_VACUOUS] = self._identity(), None
        with suppress(TimedOut):
            self._diagnose(decision)
        if self._problem.semantics.as_reals and not (unchanged or self._holds_as_reals):
            self._findings.warnings.update(dict.fromkeys(rests_on_bits(self._problem, decision)))
        decision.worst_error = self._findings.worst_error
        decision.assumptions = sorted(self._findings.assumptions)
        decision.warnings = list(self._findings.warnings)
        decision.proof *= self._explain
        return decision

    def _within_tolerances(self, unchanged: bool, runs_first: bool) -> Decision:
        try:
            self._apart = self._decide(unchanged, runs_first)
            self._apart = self._unless_a_write_is_in_doubt(self._apart) or self._apart
            decision = self._with_overlap().extend(self._apart)
            return self._unless_vacuous(decision) or decision
        except Refuted as refuted:
            usual = at_usual_vscale(refuted.replayed, self._solver)
            found = beyond_tolerances(usual, self._machine.facts.known, self._solver)
            if found is None:
                return Decision("unknown", reason=WITHIN_TOLERANCE)
            raise Refuted(found) from None

    def _diagnose(self, decision: Decision) -> None:
        warnings = self._findings.warnings
        if SHARED_CONTENTS in self._findings.assumptions:
            warnings[COMPUTES_WITH_CONTENTS] = None
        if decision.verdict in ("proved", "bounded"):
            warnings.update(dict.fromkeys(dropped_assertions(self._problem, self._machine)))
        if decision.verdict == "unknown":
            warnings.update(dict.fromkeys(new_fusing(self._problem)))
        warnings.update(dict.fromkeys(order_dependence(self._problem, self._machine)))

    def _unless_a_write_is_in_doubt(self, decision: Decision) -> Decision | None:
        if decision.verdict not in ("proved", "bounded"):
            return None
        reason = lost_atomicity(self._problem, *self._findings.touched)
        if reason is None and self._findings.writes is not None:
            reason = doubtful_write(self._problem, *self._findings.writes, self._solver)
        return Decision("unknown", reason=reason) if reason else None

    def _unless_vacuous(self, decision: Decision) -> Decision | None:
        is_proved = decision.verdict == "proved"
        try:
            reason = vacuity(self._problem, self._source, self._solver) if is_proved else None
        except TimedOut:
            self._findings.warnings[_MAY_BE_VACUOUS] = reason = None
        return replace(decision, verdict="vacuous", reason=reason) if reason else None

    def _with_overlap(self) -> WithOverlap:
        return WithOverlap(self._problem, self._machine, self._findings, self._method, self._tried)

    def _decide(self, unchanged: bool, runs_first: bool) -> Decision:
        if runs_first and self._may_run:
            FirstRuns(self._problem, (), self._solver).run_one()
        try:
            self._source = run(self._machine, self._problem)
        except OutOfReach as error:
            self._gave_up(error, "source")
        if unchanged:
            return self._identity()
        self._problem = with_constant_arguments(self._problem, self._source)
        runs = FirstRuns(self._problem, self._machine.facts.known, self._solver)
        if not self._may_run:
            runs.cancel()
        with runs.taking_turns():
            return self._by_engines(runs)

    def _identity(self) -> Decision:
        self._solver.note_unasked(Unasked.IDENTITY)
        return Decision("proved", "identity", proof=["both are the same program"])

    def _by_engines(self, runs: FirstRuns) -> Decision:
        may_prove = self._method in ("auto", "prove")
        if may_prove and (decision := self._by_any_rule()):
            return decision
        if self._method == "prove":
            decision = self._prove_by_stepping() or self._last_try()
            return decision or Decision("unknown", "prove", "; ".join(self._tried))
        has_tolerance = self._problem.semantics.ulps is not None
        if has_tolerance and (decision := self._by_every_input()):
            return decision
        if runs.is_long:
            runs.run_all()
        # A mismatch says where to look for a fault, which is cheaper than another proof.
        is_guided = self._mismatch is not None
        if may_prove and not is_guided and (decision := self._prove_by_stepping()):
            return decision
        if self._nests is not None and reads_what_it_writes(self._problem):
            self._nests.refute(is_thorough=True)
        if self._prover is not None and self._mismatch is not None:
            self._search_near(self._prover.over_inputs(self._mismatch))
        elif self._method == "auto" and rests_on_index_data(self._machine.violations):
            try_zeros(self._problem, self._solver)
        runs.run_all()
        if self._nests is not None and not reads_what_it_writes(self._problem):
            self._nests.refute(is_thorough=True)
        if not has_tolerance and (decision := self._by_every_input()):
            return decision
        return (self._prove_by_stepping() if is_guided else None) or self._bounded()

    def _by_any_rule(self) -> Decision | None:
        """Following one element seldom gets far in a loop that reads what it writes."""
        rules = [self._prove, self._prove_by_timeline]
        if may_be_nests(self._problem):
            turn = 0 if reads_what_it_writes(self._problem) else len(rules)
            rules.insert(turn, self._prove_nests)
        rules[:0] = [self._prove_as_reals] * self._problem.semantics.as_reals
        return next(filter(None, (rule() for rule in rules)), None)

    def _prove_as_reals(self) -> Decision | None:
        from mlir_validator.checking.reals.proof import prove_as_reals

        try:
            prover = prove_as_reals(self._problem, self._solver)
        except (Mismatch, OutOfReach) as error:
            self._tried.append(f"no proof as reals: {_obstacle(error)}")
        else:
            self._holds_as_reals = True
            self._solver.note_unasked(Unasked.REALS)
            return self._proved(prover)
        if self._method == "auto":
            from mlir_validator.checking.reals.witnesses import search_as_reals

            search_as_reals(self._problem, self._machine.facts)
        return None

    def _by_every_input(self) -> Decision | None:
        """For a result that depends on one small float."""
        prover, mismatch = self._prover, self._mismatch
        if not (prover and mismatch and self._method == "auto"):
            return None
        if not may_be_of_one_float(self._problem, prover, mismatch):
            return None
        from mlir_validator.checking.exhaustive.proof import SweepingProver

        # Without a tolerance, the solver is often far quicker than 2^32 tries.
        for is_thorough in (False, True) if self._problem.semantics.ulps is None else (True,):
            sweeper = SweepingProver(self._problem, prover, self._findings, is_thorough)
            with suppress(OutOfReach):
                if sweeper.proof.attempt(sweeper.prove) is None:
                    self._solver.note_unasked(Unasked.SWEEP)
                    return replace(self._proved(sweeper), method="exhaustive")
            if not sweeper.was_cut_short:
                break
            if not is_thorough and (decision := self._last_try()):
                return decision
        self._tried += sweeper.flaws
        return None

    def _prove_nests(self) -> Decision | None:
        from mlir_validator.checking.nests.attempt import NestAttempt

        self._nests = NestAttempt(self._problem, self._solver)
        decision = self._nests.prove(self._findings)
        if self._nests.reason is not None:
            self._tried.append(f"no proof by last writes: {self._nests.reason}")
            if self._method == "auto" and reads_what_it_writes(self._problem):
                self._nests.refute(is_thorough=False)
        if decision is not None:
            self._solver.note_unasked(Unasked.ISL)
        return decision

    def _search_near(self, mismatch: Mismatch) -> None:
        search_small_runs(self._problem, mismatch, self._solver.deadline)
        try:
            GuidedSearch(self._problem, mismatch, self._solver).search(self._findings)
        except Refuted as found:
            if found.replayed.witness.has_poison:
                self._glance_without_poison()
            raise

    def _glance_without_poison(self) -> None:
        """A test can show a fault only on arguments that are not poison."""
        try:
            with suppress(OutOfReach, TimedOut):
                self._bounded_check().glance()
        except Refuted as refuted:
            if not refuted.replayed.witness.has_poison:
                raise

    def _bounded_check(self) -> BoundedCheck:
        facts = self._machine.facts.known
        return BoundedCheck(self._problem, self._solver, self._findings, facts)

    def _gave_up(self, error: OutOfReach, side: str) -> None:
        if isinstance(error, RepeatedEffect):
            self._repeats_effects = True
            return
        line = f" at line {error.location.line} of the {side}" if error.location else ""
        subject = f"the loop{line} " if isinstance(error, CannotSummarise) else ""
        self._tried.append(
            f"no proof for all sizes: {subject}{error.message}{'' if subject else line}"
        )

    def _prove(self) -> Decision | None:
        if self._source is None:
            return None
        try:
            self._prover = Prover(
                self._problem, self._source, run_target(self._problem, self._source)
            )
            if (decision := self._attempt(self._prover)) is not None:
                return decision
            decision = self._prove_with_shared_contents(self._prover)
        except Unpaired:
            decision = None
        except OutOfReach as error:
            ours = any(error is each.obstacle for each in self._machine.loops.recurrences)
            self._gave_up(error, "source" if ours else "target")
            return None
        if decision is None and self._mismatch is not None:
            self._tried.append(f"no proof for all sizes: {self._mismatch.reason}")
            self._tried += [_ROUNDS_TWICE] * self._may_round_twice()
        return decision

    def _prove_by_timeline(self) -> Decision | None:
        """For loops with effects. Such a proof holds however the buffers overlap."""
        if not self._repeats_effects:
            return None
        try:
            prover = prove_by_timeline(self._problem, self._solver)
        except (Mismatch, OutOfReach) as error:
            self._tried.append(f"{_NO_TIMELINE}: {_obstacle(error)}")
            return None
        return self._proved_by(prover)

    def _prove_by_stepping(self) -> Decision | None:
        """For loops that take the same trips in both programs, whatever their form."""

        def prove(problem: Problem) -> Prover:
            if not self._repeats_effects:
                try:
                    source = run_source(problem, Inputs(), self._solver)
                    prover = Prover(problem, source, run_target(problem, source))
                    prover.prove()
                    return prover
                except RepeatedEffect:
                    self._repeats_effects = True
            return prove_by_timeline(problem, self._solver)

        if not (has_loops(self._problem.source) and has_loops(self._problem.target)):
            return None
        is_summarised = self._prover is not None and not self._machine.loops.recurrences
        modes = (True,) if is_summarised else (True, False)
        try:
            return self._proved_by(prove_by_stepping(self._problem, prove, modes))
        except (OtherLoops, OutOfReach):
            return None
        except Mismatch as mismatch:
            self._tried += [f"none trip by trip: {mismatch.reason}"] * (not is_summarised)
            return None

    def _proved_by(self, prover: Prover) -> Decision:
        self._source, self._machine = prover.source, prover.source.machine
        self._findings.assumptions = self._machine.assumed | prover.proof.assumptions
        self._findings.interfering = {}
        self._findings.note_traces(prover.source, prover.target)
        if self._machine.outside.timeline is not None:
            self._findings.interfering = {}
            self._findings.assumptions.discard(NO_ALIASING)
        return Decision("proved", "prove", proof=_explanation(prover) if self._explain else [])

    def _attempt(self, prover: Prover) -> Decision | None:
        self._mismatch = prover.proof.attempt(prover.prove)
        return self._proved(prover) if self._mismatch is None else None

    def _proved(self, prover: Prover) -> Decision:
        machine = prover.source.machine
        shared = {SHARED_CONTENTS} if machine.inputs.aliases else set()
        self._findings.assumptions = machine.assumed | shared | prover.proof.assumptions
        self._findings.interfering = {}
        self._findings.note_traces(prover.source, prover.target)
        return Decision("proved", "prove", proof=_explanation(prover) if self._explain else [])

    def _prove_with_shared_contents(self, first: Prover) -> Decision | None:
        followed, (source, target) = first.followed(), (first.source, first.target)
        ours, theirs = (
            [first.unfold(h.condition) for h in r.machine.violations] for r in (source, target)
        )
        if not (allocations := allocations_in([*ours, *(element.source for element in followed)])):
            return None
        theirs += [Pruner(element.facts)(element.target) for element in followed]
        self._machine.inputs.aliases = pair_allocations(allocations, allocations_in(theirs))
        self._prover = Prover(self._problem, source, run_target(self._problem, source))
        return self._attempt(self._prover)

    def _may_round_twice(self) -> bool:
        """Whether the target repeats a float reduction. No solver proves or refutes that."""
        if not isinstance(self._mismatch, ChoosesAgain) or self._problem.semantics.strict_float:
            return False
        op = self._machine.choices.sites.get(self._mismatch.site)
        operators = {each.trait(Operator) for each in op.walk() if is_float(each)} if op else set()
        return not operators.isdisjoint({Operator("+"), Operator("*")})

    def _last_try(self) -> Decision | None:
        """The proof again, with more effort for the queries about values."""
        if self._prover is None or self._mismatch is None or self._may_round_twice():
            return None
        self._prover.proof.effort = THOROUGH
        with suppress(OutOfReach):
            return self._attempt(self._prover)
        return None

    def _bounded(self) -> Decision:
        check = self._bounded_check()
        check.only_sample = self._method == "run" or self._may_round_twice()
        if self._method == "bounded":
            check.static_work = _UNLIMITED_WORK
        try:
            coverage = check.run()
        except OutOfReach as error:
            self._tried.append(f"no bounded result: {error}")
            self._search_further()
            return self._last_try() or Decision("unknown", reason="; ".join(self._tried))
        if coverage.complete:
            line = f"both were unrolled, and compared for all values at {coverage.description}"
            return Decision("proved", "bounded", proof=[line])
        with suppress(TimedOut):
            if (decision := self._last_try()) is not None:
                return decision
            self._search_further()
        reason = "; ".join([f"holds for all values at {coverage.description}", *self._tried])
        return Decision("bounded", "bounded", reason)

    def _search_further(self) -> None:
        """Raise `Refuted` if the target fails where the bounded check did not look."""
        facts, findings = self._machine.facts.known, self._findings
        search_layouts(self._problem, findings.layouts, facts, self._solver)
        if findings.groupings:
            check = self._bounded_check()
            check.pinned, check.work_share = (
                {site: Contents(1) for site in findings.groupings},
                SECOND_CHECK_SHARE,
            )
            with suppress(OutOfReach):
                check.run()
        search_long_runs(self._problem, facts, self._solver)


def _obstacle(error: Mismatch | OutOfReach) -> str:
    reason = error.reason if isinstance(error, Mismatch) else error.message
    return "a loop " * isinstance(error, CannotSummarise) + reason


def _explanation(prover: Prover) -> list[str]:
    summaries = [
        f"{side}: after '{note.op.name}' at line {note.op.location.line}, "
        f"{note.name}[{', '.join(map(show, note.index))}] = {show(note.element)}"
        for side, run in (("source", prover.source), ("target", prover.target))
        for note in run.machine.loops.notes
    ]
    return summaries + [line() for line in prover.proof.lines]

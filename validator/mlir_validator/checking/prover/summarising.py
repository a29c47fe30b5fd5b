"""The prover's way with a loop: a fold for each element, or else a recurrence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Launches, ParallelLoop
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Order, OutOfReach, Range, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, LoopStep, LoopTest
from mlir_encodings.machine.ways import Stage, Ways
from mlir_encodings.terms import (
    Term,
)
from mlir_encodings.terms.folds import Piece
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.prover.counters import close_counters
from mlir_validator.checking.prover.elimination import eliminate
from mlir_validator.checking.prover.framing import frame_in
from mlir_validator.checking.prover.lockstep import Recurrence, Track
from mlir_validator.checking.prover.summaries import Summary
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.stepping.carrying import has_moved
from mlir_validator.checking.stepping.cuts import Cutter
from mlir_validator.checking.symbolic.counting import Counting, unknown_like
from mlir_validator.checking.symbolic.loops import (
    BodyRun,
    CannotSummarise,
    Loops,
    Slot,
    unchanged_reads,
    unknown_tensor,
)
from mlir_validator.checking.symbolic.machine import SymbolicMachine, source_machine, target_machine


@dataclass(frozen=True)
class LoopNote:
    """A loop's summary, for `--explain`."""

    op: Op
    name: str
    index: Index
    element: Term


class Summarising(Loops):
    """Summarises each loop. One that has no summary is left for `lockstep` to prove."""

    def __init__(self, m: SymbolicMachine[Loops]) -> None:
        super().__init__(m)
        self.notes: list[LoopNote] = []
        self.recurrences: list[Recurrence] = []
        """The loops that have no summary, inner ones first."""
        self.absorbed: list[Violation] = []
        """Those that are not among the machine's, since they are part of a history."""
        self.may_defer = False
        """Whether a summary may leave a check for the UB conditions, as a target's may."""
        self.counting, self.cutter = Counting(m), Cutter(m)

    def kept(self) -> int:
        return len(self.recurrences)

    @property
    def is_rough(self) -> bool:
        return self.counting.on_trial

    def counted(self, carried: Sequence[Data], test: LoopTest, body: LoopStep) -> list[Data] | None:
        return self.counting.run(carried, test, body)

    def stepped(
        self, carried: Sequence[Data], stages: tuple[Stage, Stage], usual: Callable[[], object]
    ) -> Ways | None:
        return None if self.counting.on_trial else self.cutter.run(carried, stages, usual)

    def narrowed(self, piece: Piece, outer: frozenset[Term]) -> Piece:
        piece = eliminate(piece, self.m.here, outer)
        return replace(piece, declared=bool(piece.variables))

    def run(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data]:
        if self.counting.on_trial:
            return list(map(unknown_like, carried))
        return super().run(ranges, carried, body, order)

    def close(self, run: BodyRun) -> dict[Slot, Tensor]:
        m = self.m
        frame = frame_in(run, frozenset(m.variables), m.here) if m.variables else None
        if frame is None or self.kept() != run.first_inner or self._steers(frame.whole, run):
            return self._close(run)
        part = frame.narrow(run.slots)
        finals = self._close(run)
        return finals | {frame.whole: frame.around(finals[part])}

    def _steers(self, slot: Slot, run: BodyRun) -> bool:
        """Whether the loop's UB or its accesses depend on what the slot holds."""
        terms = [each.condition for each in self.m.violations[run.first_violation :]]
        terms += [
            x for each in self.m.memory.accesses or () for x in (each.guard, *(each.index or ()))
        ]
        return any(slot.array in term.free for term in terms)

    def _close(self, run: BodyRun) -> dict[Slot, Tensor]:
        loop = run.loop
        # What an inner loop without a summary leaves looks the same in each iteration, and is not.
        steady = self.kept() == run.first_inner
        counted = len(loop.ranges) == 1 and loop.order is Order.SEQUENTIAL and steady
        finals = close_counters(run.slots, loop.ranges[0], loop.point[0]) if counted else {}
        try:
            if not steady:
                raise self.recurrences[-1].obstacle
            summary = Summary(loop, run.slots, self.m.here, self.may_defer)
        except CannotSummarise as obstacle:
            return finals | self.without_summary(run, obstacle)
        return finals | self._summarise(run, summary)

    def without_summary(self, run: BodyRun, obstacle: CannotSummarise) -> dict[Slot, Tensor]:
        """Leave the loop's states unknown."""
        if self.m.is_pure or run.outer_accesses is not None or run.loop.order is Order.PARALLEL:
            raise obstacle
        if self.cutter.plan is not None:
            raise obstacle
        m, inner, violations = self.m, run.first_inner, run.first_violation
        tracks = {slot: Track.of(slot) for slot in run.slots if slot.new is not None}
        self.recurrences.append(Recurrence(run.loop, m.path, tuple(tracks.values()), obstacle))
        resolve = unchanged_reads(run.slots)
        self.recurrences[inner:] = [each.map(resolve) for each in self.recurrences[inner:]]
        m.violations[violations:] = [each.map(resolve) for each in m.violations[violations:]]
        self.hides_choices = True
        return {slot: unknown_tensor(track.after, slot.initial) for slot, track in tracks.items()}

    def _summarise(self, run: BodyRun, summary: Summary) -> dict[Slot, Tensor]:
        loop, first_violation = run.loop, run.first_violation
        self.m.unknowns.update(summary.changed)
        self.m.violations[first_violation:] = [
            replace(
                violation.map(summary.at_iteration),
                condition=summary.at_iteration(violation.condition, True),
            )
            for violation in self.m.violations[first_violation:]
        ]
        for slot, clash in summary.clashes():
            reason = "an iteration may read an element of {} that an earlier one wrote"
            inside, condition = (*self.m.variables, *loop.variables), self.m.path & clash
            self.m.violations.append(
                Violation(
                    ViolationKind.APPROXIMATED, condition, loop.op, reason, (slot.name,), inside
                )
            )
        self.find_races(run, summary.at_iteration)
        return {slot: self._summarised(slot, term) for slot, term in summary.results().items()}

    def _summarised(self, slot: Slot, element: Term) -> Tensor:
        self.notes.append(LoopNote(self.m.op, slot.name, slot.index, element))
        if not slot.index:
            return Tensor.splat((), Scalar.of(element))
        return self.m.named(slot.initial.shape, slot.index, element)


ProvingMachine = SymbolicMachine[Summarising]


def run_source(
    problem: Problem,
    inputs: Inputs,
    solver: Solver,
    loops: Callable[[SymbolicMachine[Loops]], Summarising] = Summarising,
) -> Trace[ProvingMachine]:
    inputs.aliases |= problem.plan.aliases if problem.plan else {}
    return _run(source_machine(problem, inputs, solver, loops), problem)


def run_target(problem: Problem, source: Trace[ProvingMachine]) -> Trace[ProvingMachine]:
    machine = target_machine(problem, source.machine)
    machine.loops.may_defer = not (source.machine.loops.recurrences or problem.plan)
    return _run(machine, problem)


def _run(m: ProvingMachine, problem: Problem) -> Trace[ProvingMachine]:
    m.prefers_guesses = not (m.is_source or problem.source.has_addresses)
    m.steps_loops, m.loops.cutter.plan = problem.plan is not None, problem.plan
    if m.is_source and problem.plan is not None and problem.plan.cuts_all:
        m.orders_threads = not any(
            x.has(ParallelLoop) or x.has(Launches) for x in problem.target.ops
        )
    trace = run(m, problem)
    if m.memory.pointers and has_moved(m):
        raise OutOfReach("the address of a carried buffer may be compared")
    return trace

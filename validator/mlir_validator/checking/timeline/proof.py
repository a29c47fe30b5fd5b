"""The proof that two programs have the same effects and stores, in loops of any trip count."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, Term, all_of
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.overlap.history import with_history
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.prover.summarising import ProvingMachine, run_source, run_target
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.timeline.events import Events, Foresight
from mlir_validator.checking.timeline.loops import TimelineLoops
from mlir_validator.checking.timeline.matching import TimelineMatch

Run = Trace[ProvingMachine]


def prove_by_timeline(problem: Problem, solver: Solver) -> Prover:
    """If the target's history refines the source's, so do its effects, its memory and its UB.

    Sound because that holds for all the unknown functions, so also for these: a history is how
    many of the source's events have happened, or a value of its own once a run has strayed from
    them; answers, loads and halting are as in the source's run; and only the operand at fault, if
    any, is watched. The source's history is then never poison, and the target's must equal it.

    Raises `Mismatch` or `OutOfReach` if there is no proof.
    """
    foresight = Foresight()
    problem = replace(problem, storage=partial(_events, foresight))
    prover = _prover(problem, solver, foresight, uses_source_ub=True)
    try:
        prover.prove()
    except Mismatch:
        if not _loops(prover.source.machine).has_source_ub:
            raise
        prover = _prover(problem, solver, foresight, uses_source_ub=False)
        prover.prove()
    return prover


def _loops(m: Machine) -> TimelineLoops:
    return cast(TimelineLoops, cast(ProvingMachine, m).loops)


def _events(foresight: Foresight, m: Machine) -> Events:
    return Events(foresight, _loops(m).leave_prefix, m)


def _prover(problem: Problem, solver: Solver, foresight: Foresight, uses_source_ub: bool) -> Prover:
    for watches in False, True:
        kind = partial(TimelineLoops, watches=watches, uses_source_ub=uses_source_ub)
        source = _foreseen(partial(run_source, problem, Inputs(), solver, kind), foresight)
        source, fails = _cut_to_prefix(source)
        target = _foreseen(partial(run_target, problem, source), foresight)
        if not _loops(target.machine).has_threads:
            break
    prover = Prover(problem, _finished(source, fails), _finished(target, fails), TimelineMatch)
    prover.proof.may_break_ties = False  # One run of the source must serve whatever is watched.
    return prover


def _foreseen(run: Callable[[], Run], foresight: Foresight) -> Run:
    while True:
        known, trace = len(foresight), run()
        if len(foresight) == known:
            return trace


def _cut_to_prefix(source: Run) -> tuple[Run, Term]:
    """The run with only the facts that hold if it halts, and when the others fail."""
    m, prefix = source.machine, _loops(source.machine).prefix
    if prefix is None:
        return source, FALSE
    later = all_of(fact for fact in m.facts.known if fact not in prefix.facts.known)
    m.facts, m.violations = prefix.facts, m.violations[: prefix.violations]
    return replace(source, violations=tuple(m.violations)), ~later


def _finished(trace: Run, fails: Term) -> Run:
    """The history always counts. The results count only unless `fails`."""
    m, events = trace.machine, cast(Events, trace.machine.memory.storage)
    for buffer in m.memory.externals.values():
        if buffer.observed and (buffer.is_private or not events.is_shared(buffer)):
            raise OutOfReach(f"an effect may change {buffer.name}", m.op.location)
    if m.memory.pointers:
        raise OutOfReach("addresses are compared", m.op.location)
    for at, handed in trace.handed.items():
        if any(events.has_own_identity(place.buffer) for place in handed.memref.places):
            events.show(f"result {at}", handed.memref)
    return with_history(replace(trace, halted=fails, memory=()))

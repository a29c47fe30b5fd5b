"""The proof that two programs have the same effects and stores, in loops of any trip count."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from mlir_encodings.assumptions import SHARED_CONTENTS
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, Term, all_of
from mlir_encodings.values.windows import fresh_index
from mlir_validator.checking.contents import Unpaired, allocations_in, pair_allocations
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.overlap.history import with_history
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
    attempt = partial(_prover, replace(problem, storage=partial(_events, foresight)), solver)
    first = attempt(foresight, Inputs(), uses_source_ub=True)
    if (failure := first.proof.attempt(first.prove)) is None:
        return first
    ours, theirs = map(_allocations, (first.source, first.target))
    retries = [(Inputs(), False)] * _loops(first.source.machine).has_source_ub
    with suppress(Unpaired):
        retries += [(Inputs(aliases=pair_allocations(ours, theirs)), True)] * bool(ours)
    for inputs, uses_source_ub in retries:
        prover = attempt(foresight, inputs, uses_source_ub)
        if prover.proof.attempt(prover.prove) is None:
            prover.proof.assumptions.update([SHARED_CONTENTS] * bool(inputs.aliases))
            return prover
    raise failure


def _allocations(trace: Run) -> list[Term]:
    """The unspecified contents that the run computes with, or carries through a loop."""
    m = trace.machine
    terms = [each.element for each in m.definitions]
    terms += [t for each in m.loops.recurrences for x in each.tracks for t in (x.initial, x.new)]
    tensors = [*(trace.results or ()), *(tensor for _, tensor in trace.observations)]
    return allocations_in([*terms, *(x.at(fresh_index(x.shape, "j")).element for x in tensors)])


def _loops(m: Machine) -> TimelineLoops:
    return cast(TimelineLoops, cast(ProvingMachine, m).loops)


def _events(foresight: Foresight, m: Machine) -> Events:
    return Events(foresight, _loops(m).leave_prefix, m)


def _prover(
    problem: Problem, solver: Solver, foresight: Foresight, inputs: Inputs, uses_source_ub: bool
) -> Prover:
    for watches in False, True:
        kind = partial(TimelineLoops, watches=watches, uses_source_ub=uses_source_ub)
        source = _foreseen(partial(run_source, problem, inputs, solver, kind), foresight)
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

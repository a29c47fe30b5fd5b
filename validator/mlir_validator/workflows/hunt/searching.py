"""What a worker does with one batch: compile, validate, and narrow down what fails."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, CompilerFailure
from mlir_validator.pipelines.steps import Step, run_steps
from mlir_validator.verdicts.report import has_disagreement
from mlir_validator.workflows.hunt.causes import Cause, Example, Kind
from mlir_validator.workflows.hunt.choices import Twist
from mlir_validator.workflows.hunt.steering import changes_of, most_novel
from mlir_validator.workflows.hunt.trials import BATCH_SIZE, Batch, Trial

_COMPILER_SECONDS = 20.0
_CANDIDATES = 3 * BATCH_SIZE
"""Compiling is cheap, so a batch compiles this many trials and validates the most novel."""
_FAILING: dict[str, Kind] = {
    "counterexample": "miscompile",
    "crashed": "crash",
    "hung": "crash",
    "error": "error",
}
OUR_BUG = "a bug in mlir-validator"


class OutOfTime(Exception):
    """The hunt ended while a batch was under way."""


@dataclass(frozen=True)
class Outcome:
    name: str
    """A verdict, or how the compiler failed."""
    detail: str = ""


@dataclass
class Searched:
    outcomes: Counter[str] = field(default_factory=Counter)
    sightings: list[tuple[Cause, Example | None]] = field(default_factory=list)
    """One for each failure. A known cause comes without an example."""
    changes: set[str] = field(default_factory=set)
    """The ops and pairs of ops that the trials showed the step to change."""


@dataclass(frozen=True, kw_only=True)
class Search:
    number: int
    seed: int
    compilers: tuple[Compiler, ...]
    options: Options
    known: tuple[Cause, ...]
    seen: frozenset[str]
    """What earlier batches showed this one's step to change."""
    ends: float
    """On the wall clock, which processes share."""

    def __call__(self) -> Searched | None:
        """None if the time ran out."""
        # Naming the frames of a crash takes LLVM longer than the rest of the batch.
        os.environ.setdefault("LLVM_DISABLE_SYMBOLIZATION", "1")
        batch = Batch.numbered(self.number, self.seed, self.compilers)
        try:
            return search(batch, self.known, self.options, self.ends, self.seen)
        except OutOfTime:
            return None


def search(
    batch: Batch, known: Sequence[Cause], options: Options, ends: float, seen: Collection[str] = ()
) -> Searched:
    searched, known = Searched(), list(known)
    trials = [batch.trial(position) for position in range(_CANDIDATES)]
    steps = _compiled(batch.compiler, trials, ends)
    changes = [changes_of(step) for step in steps]
    for position in most_novel(changes, seen, BATCH_SIZE):
        outcome = _outcome_in_time(steps[position], options, ends)
        searched.changes |= changes[position]
        searched.outcomes[outcome.name] += 1
        if outcome.name not in _FAILING:
            continue
        suspect = _cause(batch, trials[position], outcome)
        alike = (each for each in known if each.step == suspect.step and each.explains(suspect))
        if cause := next(alike, None):
            searched.sightings.append((cause, None))
            continue
        trial, outcome = _narrowed(batch, position, outcome, options, ends)
        known.append(_cause(batch, trial, outcome))
        example = Example(
            text=trial.text.content,
            arguments=trial.transform.arguments,
            failure=outcome.detail,
            precondition=trial.broken_precondition,
        )
        searched.sightings.append((known[-1], example))
    return searched


def outcomes_of(
    compiler: Compiler, trials: Sequence[Trial], options: Options, ends: float
) -> Iterator[Outcome]:
    return (_outcome_in_time(step, options, ends) for step in _compiled(compiler, trials, ends))


def _compiled(compiler: Compiler, trials: Sequence[Trial], ends: float) -> list[Step]:
    """It takes one call to compile the trials that share their passes, and one to read all."""
    inputs = [(trial.text, trial.transform) for trial in trials]
    return run_steps(compiler, inputs, min(_COMPILER_SECONDS, _time_left(ends)))


def _outcome_in_time(step: Step, options: Options, ends: float) -> Outcome:
    outcome = _outcome(step, replace(options, timeout=min(options.timeout, _time_left(ends))))
    _time_left(ends)  # Else a check that was cut short would count as done.
    return outcome


def _time_left(ends: float) -> float:
    if (left := ends - time.time()) <= 0:
        raise OutOfTime
    return left


def _outcome(step: Step, options: Options) -> Outcome:
    if isinstance(failure := step.target, CompilerFailure):
        if failure.kind == "missing":
            raise InvalidInput(failure.message)
        return Outcome(failure.kind, failure.message)
    report = step.validate(options)
    if has_disagreement(report.functions):
        return Outcome(OUR_BUG, report.reason or "")
    failures = (each.counterexample.failure for each in report.functions if each.counterexample)
    return Outcome(report.verdict.value, next(failures, report.reason or ""))


def _narrowed(
    batch: Batch, position: int, outcome: Outcome, options: Options, ends: float
) -> tuple[Trial, Outcome]:
    """The trial with every twist left out that its failure can do without."""
    trial, left_out = batch.trial(position), frozenset[Twist]()
    if outcome.name == "hung":  # Each attempt could take the whole time limit.
        return trial, outcome

    def still_failing(cuts: list[frozenset[Twist]]) -> Iterator[tuple[frozenset[Twist], Outcome]]:
        plainer = [batch.trial(position, left_out | cut) for cut in cuts]
        results = outcomes_of(batch.compiler, plainer, options, ends)
        return (each for each in zip(cuts, results, strict=True) if each[1].name == outcome.name)

    while spare := list(still_failing([frozenset([twist]) for twist in trial.twists])):
        together = [frozenset[Twist]().union(*(cut for cut, _ in spare))] if spare[1:] else []
        cut, outcome = next(still_failing(together), spare[-1])
        left_out |= cut
        trial = batch.trial(position, left_out)
    return trial, outcome


def _cause(batch: Batch, trial: Trial, outcome: Outcome) -> Cause:
    kind = _FAILING[outcome.name]
    return Cause(
        kind="unsound schedule" if kind == "miscompile" and trial.broken_precondition else kind,
        tool=batch.compiler.name,
        step=trial.last_step.name,
        kin=trial.last_step.kin or trial.last_step.name,
        family=batch.plan.family,
        needs=() if outcome.name == "hung" else tuple(sorted(trial.traits)),
    )

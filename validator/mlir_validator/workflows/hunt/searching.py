"""What a worker does with one batch: compile, validate, and narrow down what fails."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, CompilerFailure
from mlir_validator.pipelines.steps import Step, run_steps
from mlir_validator.verdicts.report import has_disagreement
from mlir_validator.workflows.hunt.causes import Cause, Example, Kind
from mlir_validator.workflows.hunt.choices import Twist
from mlir_validator.workflows.hunt.trials import BATCH_SIZE, Batch, Trial

_COMPILER_SECONDS = 20.0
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


@dataclass(frozen=True, kw_only=True)
class Search:
    number: int
    seed: int
    compilers: tuple[Compiler, ...]
    options: Options
    known: tuple[Cause, ...]
    ends: float
    """On the wall clock, which processes share."""

    def __call__(self) -> Searched | None:
        """None if the time ran out."""
        # Naming the frames of a crash takes LLVM longer than the rest of the batch.
        os.environ.setdefault("LLVM_DISABLE_SYMBOLIZATION", "1")
        batch = Batch.numbered(self.number, self.seed, self.compilers)
        try:
            return search(batch, self.known, self.options, self.ends)
        except OutOfTime:
            return None


def search(batch: Batch, known: Sequence[Cause], options: Options, ends: float) -> Searched:
    searched, known = Searched(), list(known)
    trials = [batch.trial(position) for position in range(BATCH_SIZE)]
    for position, outcome in enumerate(outcomes_of(batch.compiler, trials, options, ends)):
        searched.outcomes[outcome.name] += 1
        if outcome.name not in _FAILING:
            continue
        suspect = _cause(batch, trials[position], outcome)
        seen = (each for each in known if each.step == suspect.step and each.explains(suspect))
        if cause := next(seen, None):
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
    """It takes one call to compile the trials that share their passes, and one to read all."""
    inputs = [(trial.text, trial.transform) for trial in trials]
    for step in run_steps(compiler, inputs, min(_COMPILER_SECONDS, _time_left(ends))):
        outcome = _outcome(step, replace(options, timeout=min(options.timeout, _time_left(ends))))
        _time_left(ends)  # Else a check that was cut short would count as done.
        yield outcome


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

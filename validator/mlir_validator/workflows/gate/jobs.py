"""What the workers do. A job carries its texts, so a worker needs no access to the corpus."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.modules.outlines import fault_of, same_module
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, CompilerFailure, Transform
from mlir_validator.pipelines.chains import Chain, run_chain
from mlir_validator.pipelines.steps import Step, compile_all, read_steps
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.gate import Status
from mlir_validator.verdicts.report import (
    INTERNAL_ERROR,
    NO_MEMORY,
    TIME_RAN_OUT,
    FunctionReport,
    Report,
    Verdict,
    has_disagreement,
)

_PASSING_TROUBLES = (TIME_RAN_OUT, NO_MEMORY, INTERNAL_ERROR)
"""In the reason for a verdict that another run may better."""
BATCH_SECONDS = 10
"""After this long a worker hands back what it has, to be cached and shown."""


@dataclass(frozen=True)
class Answer:
    """A job's result: a `target` or a `report`, or else a `status` that says why there is none."""

    seconds: float = 0.0
    status: Status = Status.VALIDATED
    target: str | None = None
    report: Report | None = None
    message: str | None = None
    faults: Mapping[str, str] | None = None
    is_same: bool = False
    """Whether the two programs differ in nothing but lines and the names of values."""
    chain: Chain | None = None
    """The programs on the way to `target`, if each pass is to be validated."""
    repeatable: bool = False
    """Whether it may be cached: only the programs and the options had a say."""
    cached: bool = False


@dataclass(frozen=True)
class Compilation:
    key: str
    source: Text
    compiler: Compiler
    transform: Transform
    timeout: float
    each_pass: bool = False


@dataclass(frozen=True)
class Validation:
    key: str
    source: Text
    target: Text
    reader: tuple[str, ...] | None
    options: Options
    skip_unchanged: bool
    check: Check | None = None
    """In place of the usual one. Its `repr` is in the key."""


Check = Callable[[Validation, Step], Answer]


def compile_batch(jobs: Sequence[Compilation]) -> list[Answer]:
    """The jobs have one compiler and one timeout."""
    first, started = jobs[0], time.monotonic()
    inputs = [(job.source, job.transform) for job in jobs]
    outputs = compile_all(first.compiler, inputs, first.timeout)
    chains = [
        run_chain(job.compiler, job.source, job.transform, output, job.timeout)
        if job.each_pass and isinstance(output, Text)
        else None
        for job, output in zip(jobs, outputs, strict=True)
    ]
    seconds = (time.monotonic() - started) / len(jobs)
    return [
        Answer(seconds, target=output.content, chain=chain)
        if isinstance(output, Text)
        else _failure(output, seconds)
        for output, chain in zip(outputs, chains, strict=True)
    ]


def _failure(failure: CompilerFailure, seconds: float) -> Answer:
    status = Status.DOES_NOT_APPLY if failure.kind == "refused" else Status.COMPILER_CRASHED
    return Answer(seconds, status, message=str(failure))


def validate_batch(jobs: Sequence[Validation]) -> list[Answer]:
    """The jobs have one reader. Slow ones may leave the later ones unanswered."""
    started = time.monotonic()
    steps = read_steps([(job.source, job.target) for job in jobs], jobs[0].reader)
    reading = (time.monotonic() - started) / len(jobs)
    answers, started = [], time.monotonic()
    for job, step in zip(jobs, steps, strict=True):
        began = time.monotonic()
        answer = (job.check or check)(job, step)
        answers.append(replace(answer, seconds=reading + time.monotonic() - began))
        if time.monotonic() - started > BATCH_SECONDS:
            break
    return answers


def check(job: Validation, step: Step) -> Answer:
    report, source, target = step.validate(job.options), step.source, step.target
    if not isinstance(source, Program) or not isinstance(target, Program):
        return Answer(report=report)
    if has_disagreement(report.functions):
        return Answer(report=report)
    if job.skip_unchanged and _is_unchanged(source, target, report):
        return Answer(status=Status.UNCHANGED, repeatable=True)
    faults = {
        function.name: fault_of(function.name, source.module, target.module)
        for function in report.functions
        if function.verdict == Verdict.COUNTEREXAMPLE
    }
    repeatable = _is_repeatable(report, job.options)
    is_same = not job.skip_unchanged and same_module(source.module, target.module)
    return Answer(report=report, faults=faults or None, is_same=is_same, repeatable=repeatable)


def _is_unchanged(source: Program, target: Program, report: Report) -> bool:
    """The report has a say, since the bodies may be the same while a global is not."""
    if report.verdict in (Verdict.ERROR, Verdict.COUNTEREXAMPLE):
        return False
    untouched = all(function.method == "identity" for function in report.functions)
    return (untouched and report.verdict == Verdict.PROVED) or same_module(
        source.module, target.module
    )


def _is_repeatable(report: Report, options: Options) -> bool:
    """An error may be the reader's, which is not in the cache's key."""
    parts: list[Report | FunctionReport] = [report, *report.functions]
    reasons = " ".join(part.reason or "" for part in parts)
    return not (
        report.verdict == Verdict.ERROR
        or any(function.seconds >= 0.99 * options.timeout for function in report.functions)
        or any(words in reasons for words in _PASSING_TROUBLES)
    )

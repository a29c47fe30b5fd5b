"""From entries to results, in two stages: compile by transform, then validate by kernel."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.audit import second_solver
from mlir_validator.checking.options import Options
from mlir_validator.compilers.arguments import split_marker
from mlir_validator.compilers.builtin import validator_command
from mlir_validator.compilers.interface import LEAST_COMPILER_SECONDS
from mlir_validator.pipelines.chains import Chain
from mlir_validator.pipelines.steps import most_functions
from mlir_validator.syntax import Text, load_text
from mlir_validator.syntax.tools import normalisers
from mlir_validator.system.batches import run_batched
from mlir_validator.system.workers import Pool, WorkerFailure
from mlir_validator.verdicts.codec import decoded, encoded
from mlir_validator.verdicts.gate import EntryResult, Status
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.gate import jobs
from mlir_validator.workflows.gate.cache import Cache, key_of, validator_fingerprint
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.entry_options import flags_of
from mlir_validator.workflows.gate.jobs import Answer, Check, Compilation, Validation
from mlir_validator.workflows.gate.pipeline_checks import PipelineCheck, check_pipelines
from mlir_validator.workflows.gate.progress import progress_bar
from mlir_validator.workflows.gate.split_kernels import ByChunk
from mlir_validator.workflows.gate.toolbox import Tool, Toolbox

Job = TypeVar("Job", Compilation, Validation)

_LARGEST_BATCH = 32
_SPARE_SECONDS = 60.0
"""For a worker to start and to read its batch, on a loaded machine."""


@dataclass(frozen=True)
class Output:
    """An entry with its target, or with the reason that it has none."""

    entry: Entry
    tool: Tool | None
    source: Text | None
    answer: Answer


class Runner:
    """Nothing tells all that a compiler depends on, so it runs every time, and on this machine."""

    def __init__(
        self, own: Pool, pool: Pool, cache: Cache, options: Options, progress: bool = False
    ) -> None:
        self._own, self._pool, self._cache = own, pool, cache
        self._options, self._progress = options, progress
        self._texts: dict[Path, Text] = {}

    def compile(self, entries: Sequence[Entry], toolbox: Toolbox) -> list[Output]:
        planned = [self._plan(entry, toolbox.for_entry(entry)) for entry in entries]
        wanted = [job for _, job in planned if job]
        slowest = max((job.timeout for job in wanted), default=0)
        answers = self._answer(
            "compiling",
            self._own,
            Cache(None),
            jobs.compile_batch,
            wanted,
            kind=lambda job: (job.compiler, job.transform, job.timeout),
            # Each call of the compiler has its own limit, and a pipeline makes many.
            time_limit=None if any(j.each_pass for j in wanted) else _SPARE_SECONDS + 3 * slowest,
            lost=Status.COMPILER_CRASHED,
        )
        return [
            replace(output, answer=answers[job.key]) if job else output for output, job in planned
        ]

    def validate(self, outputs: Sequence[Output], check: Check | None = None) -> list[EntryResult]:
        planned = [self._validation(output, check) for output in outputs]
        pipelines = {
            at: self._pipeline(output, chain)
            for at, output in enumerate(outputs)
            if (chain := output.answer.chain)
        }
        answers = iter(self.answers([job for job in planned if job]))
        found = {at: next(answers) for at, job in enumerate(planned) if job}
        check_pipelines(list(pipelines.values()), self.job, self.answers)
        found |= {at: pipeline.answer() for at, pipeline in pipelines.items()}
        return [self._result(output, found.get(at)) for at, output in enumerate(outputs)]

    def job(
        self,
        source: Text,
        target: Text,
        reader: tuple[str, ...] | None,
        options: Options,
        skip_unchanged: bool = False,
        check: Check | None = None,
    ) -> Validation:
        validator = self._validator, options.cross_check and second_solver.version()
        key = key_of("verdict", validator, source, target, options, skip_unchanged, check)
        return Validation(key, source, target, reader, options, skip_unchanged, check)

    def answers(self, wanted: Sequence[Validation]) -> list[Answer]:
        """In the order of `wanted`, from the cache or else in parallel."""
        answers = self._answer(
            "validating",
            self._pool,
            self._cache,
            jobs.validate_batch,
            sorted(wanted, key=lambda job: job.source.name),
            kind=lambda job: job.reader,
            time_limit=_SPARE_SECONDS
            + jobs.BATCH_SECONDS
            + max(map(_most_seconds, wanted), default=0),
            lost=Status.WORKER_FAILED,
        )
        return [answers[job.key] for job in wanted]

    def _pipeline(self, output: Output, chain: Chain) -> PipelineCheck:
        entry, reader = output.entry, output.tool.reader if output.tool else None
        arguments = entry.transform.arguments if entry.transform else ()
        return PipelineCheck(chain, reader, entry.options(self._options), arguments)

    @cached_property
    def _validator(self) -> str:
        return key_of(
            validator_fingerprint(), [os.path.realpath(tool[0]) for tool in normalisers()]
        )

    def _load(self, path: Path) -> Text:
        if path not in self._texts:
            self._texts[path] = load_text(path)
        return self._texts[path]

    def _plan(self, entry: Entry, tool: Tool | None) -> tuple[Output, Compilation | None]:
        try:
            source = entry.text or self._load(entry.source)
            target = self._load(entry.target).content if entry.target else None
        except InvalidInput as error:
            report = Report(verdict=Verdict.ERROR, reason=str(error))
            return Output(entry, tool, None, Answer(report=report)), None
        output = Output(entry, tool, source, Answer(target=target))
        if tool is None or entry.transform is None:
            return output, None
        transform = entry.transform
        timeout = max(entry.options(self._options).timeout, LEAST_COMPILER_SECONDS)
        key = key_of(tool.flags, transform, source, timeout, entry.each_pass)
        return output, Compilation(key, source, tool.compiler, transform, timeout, entry.each_pass)

    def _validation(self, output: Output, check: Check | None) -> Validation | None:
        entry, source, answer = output.entry, output.source, output.answer
        if source is None or answer.chain or answer.status == Status.COMPILER_CRASHED:
            return None
        # A refused kernel is still read, since a mistake in it must not pass for a refusal.
        target = source
        if answer.target is not None:
            target = Text(str(entry.target or f"{source.name} (transformed)"), answer.target)
        reader = output.tool.reader if output.tool else None
        options = entry.options(self._options)
        if not check and entry.transform and (marker := split_marker(entry.transform.arguments)):
            check = ByChunk(marker)
        return self.job(source, target, reader, options, output.tool is not None, check)

    def _answer(
        self,
        title: str,
        pool: Pool,
        cache: Cache,
        function: Callable[[Sequence[Job]], list[Answer]],
        wanted: Sequence[Job],
        kind: Callable[[Job], Hashable],
        time_limit: float | None,
        lost: Status,
    ) -> dict[str, Answer]:
        """The answer for each key, from the cache or else from a worker."""
        uses = Counter(job.key for job in wanted)
        kept = {key: cache.get(key) for key in uses}
        answers = {key: decoded(data, Answer) for key, data in kept.items() if data}
        missing = list({job.key: job for job in wanted if job.key not in answers}.values())
        done = sum(uses[key] for key in answers)
        with progress_bar(title, done, len(wanted), self._progress) as advance:
            for job, answer in run_batched(
                lambda batches: pool.run(function, batches, time_limit),
                missing,
                _LARGEST_BATCH,
                kind,
                pool.jobs,
            ):
                if isinstance(answer, WorkerFailure):
                    answer = Answer(status=lost, message=answer.message)
                if answer.repeatable:
                    cache.put(job.key, encoded(replace(answer, cached=True)))
                answers[job.key] = answer
                advance(uses[job.key])
        return answers

    def _result(self, output: Output, validated: Answer | None) -> EntryResult:
        entry, compiled = output.entry, output.answer
        answer = validated or compiled
        erred = answer.report is not None and answer.report.verdict == Verdict.ERROR
        if compiled.status == Status.DOES_NOT_APPLY and not erred:
            answer = compiled
        compiler = output.tool.title if output.tool else None
        report = answer.report and replace(answer.report, compiler=compiler)
        wrong = report is not None and report.verdict in (Verdict.COUNTEREXAMPLE, Verdict.ERROR)
        return EntryResult(
            id=entry.id,
            kernel=entry.kernel,
            transform=entry.transform_name,
            source=str(entry.source),
            status=answer.status,
            compiler=compiler,
            report=report,
            message=answer.message,
            faults=answer.faults,
            target=compiled.target if wrong else None,
            command=_command(entry, output.tool, entry.options(self._options)),
            seconds=round(compiled.seconds + (validated.seconds if validated else 0), 4),
            cached=answer.cached,
        )


def _most_seconds(job: Validation) -> float:
    return job.options.timeout * max(1, most_functions(job.source.content))


def _command(entry: Entry, tool: Tool | None, options: Options) -> tuple[str, ...]:
    source, flags = str(entry.source), flags_of(options)
    if tool is None or entry.transform is None:
        return ("mlir-validate", "pair", source, str(entry.target), *flags)
    command = "pipeline" if entry.each_pass else "run"
    return tuple(validator_command(source, [*tool.flags, *flags], entry.transform, command))

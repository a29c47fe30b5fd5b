"""A suite, run as a gate is: by its workers, with its cache, against its baseline."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlir_validator.compilers import Compiler, Transform
from mlir_validator.compilers.external import INTERPRETER
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.transform import only_schedule, without_schedule
from mlir_validator.verdicts.gate import EntryResult, GateReport, Shard, Status
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.gate.baseline import BASELINE, Baseline
from mlir_validator.workflows.gate.entries import DEFAULT_TOOL, Entry
from mlir_validator.workflows.gate.entry_options import flags_of
from mlir_validator.workflows.gate.gate import selected, share_of
from mlir_validator.workflows.gate.jobs import Answer
from mlir_validator.workflows.gate.ledger import Ledger
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.runner import Output, Runner
from mlir_validator.workflows.gate.toolbox import Toolbox
from mlir_validator.workflows.lit.checking import STATUSES, ChunkCheck
from mlir_validator.workflows.lit.entries import entries_of, root_of, scope_of
from mlir_validator.workflows.lit.plans import Settings
from mlir_validator.workflows.lit.results import ChunkResult, SuiteReport
from mlir_validator.workflows.lit.skips import Skip, Why
from mlir_validator.workflows.lit.suite import Chunk, chunks_of

_REJECTED = "the tool rejects it, as the RUN line allows"


class Suite(Ledger):
    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        baseline: Path | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self._paths = paths
        self._items, root = list(chunks_of(paths, settings)), root_of(paths)
        chunks = [item for item in self._items if isinstance(item, Chunk)]
        entries = list(entries_of(chunks, root))
        self._chunks = {entry.id: chunk for entry, chunk in zip(entries, chunks, strict=True)}
        own = Baseline(baseline or root / BASELINE, scope=tuple(scope_of(paths, root)))
        super().__init__(sorted(entries, key=lambda entry: entry.id), [own], options)

    @property
    def files(self) -> set[Path]:
        """What a report must not be written over."""
        places = [item.place if isinstance(item, Chunk) else item for item in self._items]
        names = {name for place in places for name in (place.test, place.source) if name}
        return {*map(Path, names), *(each.path for each in self.baselines)}

    def run(
        self,
        compiler: Compiler,
        resources: Resources,
        flags: Sequence[str] = (),
        only: Sequence[str] = (),
        shard: Shard | None = None,
    ) -> tuple[SuiteReport, GateReport]:
        """`flags` are those that say how to read the suite, for checking one chunk again."""
        started = time.monotonic()
        compiler.require()  # A tool that is missing is one error, not one for each chunk.
        chosen = selected(self.entries, only) if self.entries else []
        own = share_of(chosen, shard)
        toolbox = Toolbox(own, {DEFAULT_TOOL: compiler.name})
        with resources.runner(self._options, toolbox.tools) as runner:
            results = runner.validate(self._compiled(own, runner, toolbox), ChunkCheck(compiler))
        flags = [*flags, *flags_of(self._options)]
        results = [replace(each, command=self._command(each.id, flags)) for each in results]
        report = self._report(results, chosen, shard, started)
        chunks = self._in_order(results, shard, with_skips=not only)
        return SuiteReport(chunks=chunks, compiler=compiler.title, seconds=report.seconds), report

    def _compiled(self, entries: Sequence[Entry], runner: Runner, toolbox: Toolbox) -> list[Output]:
        """A round for each call of the tool in the longest pipe."""
        done: dict[str, Output] = {}
        left, number = list(entries), 0
        while left:
            calls = [self._call(entry, number, done.get(entry.id)) for entry in left]
            done |= {output.entry.id: output for output in runner.compile(calls, toolbox)}
            number += 1
            left = [
                entry
                for entry in left
                if done[entry.id].answer.target
                and number < len(self._chunks[entry.id].place.stages)
            ]
        return [self._output(done[entry.id]) for entry in entries]

    def _call(self, entry: Entry, number: int, earlier: Output | None) -> Entry:
        """A compiler runs any schedule that it finds and drops it, so each call gets it or not."""
        chunk = self._chunks[entry.id]
        stage, content = chunk.place.stages[number], chunk.text.content
        is_scheduled = INTERPRETER in " ".join(stage)
        name = chunk.text.name + " (transformed)" * number
        if earlier:
            content = (earlier.answer.target or "") + only_schedule(content) * is_scheduled
        elif not is_scheduled:
            content = without_schedule(content, keep_lines=True)
        return replace(entry, text=Text(name, content), transform=Transform(stage))

    def _output(self, last: Output) -> Output:
        """A test is meant to compile, so here a refusal is an error."""
        chunk, answer = self._chunks[last.entry.id], last.answer
        if answer.target is not None:
            return replace(last, source=chunk.text)
        if answer.status == Status.DOES_NOT_APPLY:
            # Only the tests of a tool built on MLIR mark the chunks that are to be rejected.
            if chunk.expects_diagnostics and not (last.tool and last.tool.reader):
                answer = replace(answer, message=_REJECTED)
            else:
                report = Report(verdict=Verdict.ERROR, reason=answer.message)
                answer = Answer(answer.seconds, report=report)
        return replace(last, source=None, answer=answer)

    def _command(self, name: str, flags: Sequence[str]) -> tuple[str, ...]:
        return ("mlir-validate", "lit", *self._paths, "--only", name, *flags)

    def _in_order(
        self, results: Sequence[EntryResult], shard: Shard | None, with_skips: bool
    ) -> tuple[ChunkResult, ...]:
        ran = {self._chunks[result.id]: result for result in results}
        skips = [at for at, item in enumerate(self._items) if not isinstance(item, Chunk)]
        shown = set(share_of(skips, shard) if with_skips else ())
        return tuple(
            _chunk_result(item.place, ran[item]) if isinstance(item, Chunk) else item
            for at, item in enumerate(self._items)
            if at in shown or (isinstance(item, Chunk) and item in ran)
        )


def _chunk_result(place: ChunkResult, result: EntryResult) -> ChunkResult:
    place = replace(place, id=result.id, cached=result.cached or None)
    skips = {status: why for why, status in STATUSES.items()}
    if result.status in skips:
        why = Why.EXPECTS_FAILURE if result.message == _REJECTED else skips[result.status]
        return place.skipping(Skip(why, result.message or ""))
    verdict = Verdict.UNKNOWN if result.status == Status.WORKER_FAILED else Verdict.ERROR
    return replace(place, report=result.report or Report(verdict=verdict, reason=result.message))

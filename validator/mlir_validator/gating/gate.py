"""The gate: run a corpus, and judge each result against the baseline."""

import time
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.compilers.fingerprints import hash_files
from mlir_validator.gating.baseline import Baseline, usual_baselines
from mlir_validator.gating.cache import key_of
from mlir_validator.gating.corpus import load_corpus
from mlir_validator.gating.entries import Entry
from mlir_validator.gating.resources import Resources
from mlir_validator.gating.results import EntryResult, GateReport, Shard
from mlir_validator.gating.standings import judged
from mlir_validator.gating.toolbox import Toolbox, commands_by_name
from mlir_validator.options import Options
from mlir_validator.report import Verdict
from mlir_validator.version import VERSION


class Gate:
    """A corpus and its baseline. Without `baseline`, each corpus's own is used if it has one."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        baseline: str | Path | None = None,
        options: Options | None = None,
    ) -> None:
        self.entries = load_corpus(paths)
        self.baselines = [Baseline(Path(baseline))] if baseline else usual_baselines(paths)
        self._options = options or Options()
        self._read_baselines()

    def run(
        self,
        resources: Resources,
        tools: Sequence[str] = (),
        only: Sequence[str] = (),
        shard: Shard | None = None,
    ) -> GateReport:
        """`tools` are as `--tool` takes them, and `only` are patterns of ids."""
        started = time.monotonic()
        chosen = selected(self.entries, only)
        own = chosen[shard.index - 1 :: shard.count] if shard else chosen
        toolbox = Toolbox(own, commands_by_name(tools, self.entries))
        with resources.runner(self._options, toolbox.tools) as runner:
            results = runner.validate(runner.compile(own, toolbox))
        report = GateReport(
            entries=tuple(results),
            seconds=round(time.monotonic() - started, 2),
            validator=VERSION,
            corpus=self._hash(chosen),
            shard=shard,
        )
        return self._judged(report)

    def accept(self, report: GateReport, reason: str | None = None) -> GateReport:
        """Writes `report` into the baseline, and judges it again. `reason` is for new bugs."""
        reasons = {
            entry.id: why
            for entry in self.entries
            if (why := (entry.why if entry.expect == Verdict.COUNTEREXAMPLE else None) or reason)
        }
        for baseline in self.baselines:
            baseline.update(report.entries, {entry.id for entry in self.entries}, reasons)
        self._read_baselines()
        return self._judged(report)

    def _read_baselines(self) -> None:
        present = [baseline for baseline in self.baselines if baseline.path.exists()]
        self.has_baseline = bool(present)
        self._records = {name: record for each in present for name, record in each.read().items()}

    def _judged(self, report: GateReport) -> GateReport:
        entries = {entry.id: entry for entry in self.entries}

        def judge(result: EntryResult) -> EntryResult:
            entry, record = entries[result.id], self._records.get(result.id)
            strict = entry.options(self._options).require_proof
            return judged(result, entry, record, strict, self.has_baseline)

        removed = tuple(sorted(self._records.keys() - entries.keys()))
        return replace(report, entries=tuple(map(judge, report.entries)), removed=removed)

    def _hash(self, entries: Sequence[Entry]) -> str:
        """It leaves out paths and the memory limit, which differ from one machine to the next."""
        files = {path for entry in entries for path in (entry.source, entry.target) if path}
        transforms = [
            (each.arguments, each.schedule and each.schedule.content)
            for each in dict.fromkeys(entry.transform for entry in entries)
            if each
        ]
        names = [(entry.id, entry.overrides) for entry in entries]
        options = replace(self._options, memory_limit=Options.memory_limit)
        return key_of(hash_files(files), transforms, names, options)[:16]


def selected(entries: Sequence[Entry], patterns: Sequence[str]) -> list[Entry]:
    """The entries whose id is, or matches, any of `patterns`. All, if there is none."""
    chosen: set[str] = set()
    for pattern in patterns:
        ids = {each.id for each in entries if each.id == pattern or fnmatchcase(each.id, pattern)}
        if not ids:
            raise InvalidInput(f"no entry matches '{pattern}'; ids look like '{entries[0].id}'")
        chosen |= ids
    return [entry for entry in entries if not patterns or entry.id in chosen]

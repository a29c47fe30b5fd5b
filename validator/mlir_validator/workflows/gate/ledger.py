"""Entries and their baselines: how a run stands, and accepting it."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlir_validator.checking.options import Options
from mlir_validator.verdicts.gate import EntryResult, GateReport, Shard, Standing
from mlir_validator.verdicts.report import UNFINISHED_CROSS_CHECK, Verdict, has_disagreement
from mlir_validator.version import VERSION
from mlir_validator.workflows.gate.baseline import Baseline
from mlir_validator.workflows.gate.cache import hash_files, key_of
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.standings import judged


class Ledger:
    """`options` are fields of `Options`. Only a `require_proof` among them outranks a baseline."""

    def __init__(
        self,
        entries: Sequence[Entry],
        baselines: Sequence[Baseline],
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.entries, self.baselines, self._given = entries, baselines, dict(options or {})
        self._options = Options(**self._given)
        self._read_baselines()

    def unpinned(self, report: GateReport) -> list[str]:
        """The known bugs of `report` that would cover another fault just as well."""
        known = (each.id for each in report.entries if each.standing == Standing.KNOWN_BUG)
        return [id for id in known if id in self._records and not self._records[id].is_pinned]

    def accept(self, report: GateReport, reason: str | None = None) -> GateReport:
        """Writes `report` into the baseline, and judges it again. `reason` is for new bugs."""
        reasons = {
            entry.id: why
            for entry in self.entries
            if (why := (entry.why if entry.expect == Verdict.COUNTEREXAMPLE else None) or reason)
        }
        results = [each for each in report.entries if not _is_withdrawn(each)]
        for baseline in self.baselines:
            baseline.update(results, {entry.id for entry in self.entries}, reasons)
        self._read_baselines()
        return self._judged(report)

    def _report(
        self,
        results: Sequence[EntryResult],
        chosen: Sequence[Entry],
        shard: Shard | None,
        started: float,
        idle: Collection[str] = (),
    ) -> GateReport:
        """`chosen` are the entries of all shards together."""
        report = GateReport(
            entries=tuple(results),
            seconds=round(time.monotonic() - started, 2),
            validator=VERSION,
            corpus=self._hash(chosen),
            shard=shard,
        )
        return self._judged(report, idle)

    def _read_baselines(self) -> None:
        present = [baseline for baseline in self.baselines if baseline.path.exists()]
        self.has_baseline = bool(present)
        self._records = {name: record for each in present for name, record in each.read().items()}

    def _judged(self, report: GateReport, idle: Collection[str] = ()) -> GateReport:
        entries = {entry.id: entry for entry in self.entries}

        def judge(result: EntryResult) -> EntryResult:
            entry, record = entries[result.id], self._records.get(result.id)
            strict = (self._given | dict(entry.overrides)).get("require_proof")
            result = judged(result, entry, record, strict, self.has_baseline)
            if result.id in idle and not result.fails:
                note = f"the transform {entry.transform_name} applies to no kernel"
                return replace(result, standing=Standing.UNEXPECTED, note=note)
            return result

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
        names = [(entry.id, entry.overrides, entry.each_pass) for entry in entries]
        options = replace(self._options, memory_limit=Options.memory_limit)
        strict = self._given.get("require_proof")
        return key_of(hash_files(files), transforms, names, options, strict)[:16]


def _is_withdrawn(result: EntryResult) -> bool:
    """A baseline serves runs with `--cross-check` and without, so it learns nothing of that."""
    reasons = (function.reason or "" for function in result.functions)
    return has_disagreement(result.functions) or any(UNFINISHED_CROSS_CHECK in x for x in reasons)

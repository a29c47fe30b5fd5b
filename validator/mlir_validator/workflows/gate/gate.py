"""The gate: run a corpus, and judge each result against the baseline."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Options
from mlir_validator.verdicts.gate import EntryResult, GateReport, Shard, Standing
from mlir_validator.verdicts.report import Verdict
from mlir_validator.version import VERSION
from mlir_validator.workflows.gate.baseline import named_baseline, usual_baselines
from mlir_validator.workflows.gate.cache import hash_files, key_of
from mlir_validator.workflows.gate.corpus import CASE, MANIFEST, load_corpus
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.runner import Runner
from mlir_validator.workflows.gate.standings import IDLE, judged
from mlir_validator.workflows.gate.toolbox import Toolbox, commands_by_name


class Gate:
    """A corpus and its baseline. Without `baseline`, each corpus's own is used if it has one.

    `options` are fields of `Options`. Only if they give `require_proof` does it outrank a baseline.
    """

    def __init__(
        self,
        paths: Sequence[str | Path],
        baseline: str | Path | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.entries = load_corpus(paths)
        ids = [entry.id for entry in self.entries]
        self.baselines = (
            [named_baseline(Path(baseline), paths, ids)] if baseline else usual_baselines(paths)
        )
        self._paths, self._given = paths, dict(options or {})
        self._options = Options(**self._given)
        self._read_baselines()

    @property
    def files(self) -> set[Path]:
        """What a report must not be written over."""
        files = {each.path for each in self.baselines}
        files |= {Path(path, name) for path in self._paths for name in ("", MANIFEST)}
        for entry in self.entries:
            files |= {entry.source, entry.target or entry.source, entry.source.with_name(CASE)}
            if entry.transform and entry.transform.schedule:
                files.add(Path(entry.transform.schedule.name))
        return files

    def unpinned(self, report: GateReport) -> list[str]:
        """The known bugs of `report` that would cover another fault just as well."""
        known = (each.id for each in report.entries if each.standing == Standing.KNOWN_BUG)
        return [id for id in known if id in self._records and not self._records[id].is_pinned]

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
            idle = self._of_idle_transforms(results, runner, toolbox)
        report = GateReport(
            entries=tuple(results),
            seconds=round(time.monotonic() - started, 2),
            validator=VERSION,
            corpus=self._hash(chosen),
            shard=shard,
        )
        return self._judged(report, idle)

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

    def _of_idle_transforms(
        self, results: Sequence[EntryResult], runner: Runner, toolbox: Toolbox
    ) -> set[str]:
        """The ids, not on record so, whose transform changes no kernel, as if it were misspelt.

        Where a shard or a selection cannot tell, the transform's other kernels are run too.
        """
        groups: dict[object, list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault((entry.transform_name, entry.tool, entry.transform), []).append(entry)
        outcomes, idle = {result.id: result.outcome for result in results}, set[str]()
        recorded = {name: record.outcome for name, record in self._records.items()}
        for group in groups.values():
            ran = {entry.id: outcomes[entry.id] for entry in group if entry.id in outcomes}
            news = {name for name, outcome in ran.items() if recorded.get(name) != outcome}
            if news and IDLE.issuperset(ran.values()):
                rest = [entry for entry in group if entry.id not in ran]
                others = runner.validate(runner.compile(rest, toolbox)) if rest else []
                idle |= news if all(each.outcome in IDLE for each in others) else set()
        return idle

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
        names = [(entry.id, entry.overrides) for entry in entries]
        options = replace(self._options, memory_limit=Options.memory_limit)
        strict = self._given.get("require_proof")
        return key_of(hash_files(files), transforms, names, options, strict)[:16]


def selected(entries: Sequence[Entry], patterns: Sequence[str]) -> list[Entry]:
    """The entries whose id is, or matches, any of `patterns`. All, if there is none."""
    chosen: set[str] = set()
    for pattern in patterns:
        ids = {each.id for each in entries if each.id == pattern or fnmatchcase(each.id, pattern)}
        if not ids:
            raise InvalidInput(f"no entry matches '{pattern}'; ids look like '{entries[0].id}'")
        chosen |= ids
    return [entry for entry in entries if not patterns or entry.id in chosen]

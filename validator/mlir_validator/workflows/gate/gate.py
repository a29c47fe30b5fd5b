"""The gate: run a corpus, and judge each result against the baseline."""

import time
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

from mlir_encodings.errors import InvalidInput
from mlir_validator.verdicts.gate import EntryResult, GateReport, Shard
from mlir_validator.workflows.gate.baseline import named_baseline, usual_baselines
from mlir_validator.workflows.gate.corpus import CASE, MANIFEST, load_corpus
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.ledger import Ledger
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.runner import Runner
from mlir_validator.workflows.gate.standings import IDLE
from mlir_validator.workflows.gate.toolbox import Toolbox, commands_by_name

T = TypeVar("T")


class Gate(Ledger):
    """A corpus and its baseline. Without `baseline`, each corpus's own is used if it has one."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        baseline: str | Path | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        entries = load_corpus(paths)
        ids = [entry.id for entry in entries]
        own = [named_baseline(Path(baseline), paths, ids)] if baseline else usual_baselines(paths)
        super().__init__(entries, own, options)
        self._paths = paths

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
        own = share_of(chosen, shard)
        toolbox = Toolbox(own, commands_by_name(tools, self.entries))
        with resources.runner(self._options, toolbox.tools) as runner:
            results = runner.validate(runner.compile(own, toolbox))
            idle = self._of_idle_transforms(results, runner, toolbox)
        return self._report(results, chosen, shard, started, idle)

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


def selected(entries: Sequence[Entry], patterns: Sequence[str]) -> list[Entry]:
    """The entries whose id is, or matches, any of `patterns`. All, if there is none."""
    chosen: set[str] = set()
    for pattern in patterns:
        ids = {each.id for each in entries if each.id == pattern or fnmatchcase(each.id, pattern)}
        if not ids:
            raise InvalidInput(f"no entry matches '{pattern}'; ids look like '{entries[0].id}'")
        chosen |= ids
    return [entry for entry in entries if not patterns or entry.id in chosen]


def share_of(items: Sequence[T], shard: Shard | None) -> Sequence[T]:
    return items[shard.index - 1 :: shard.count] if shard else items

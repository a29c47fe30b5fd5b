"""Joining the reports of a gate's shards."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.verdicts.gate import EntryResult, GateReport, Shard
from mlir_validator.workflows.gate.documents import load_json

_WHOLE = Shard(1, 1)
_MOST_NAMED = 20


def load_report(path: Path) -> GateReport:
    try:
        return GateReport.from_json(load_json(path).values)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(str(error), Location(str(path))) from None


def _require_one_compiler(entries: Sequence[EntryResult]) -> None:
    """Its path may differ from one machine to the next, but not its version."""
    first: dict[str | None, str] = {}
    for entry in entries:
        if entry.compiler:
            other = first.setdefault(entry.transform, entry.compiler)
            if other.partition(" (")[2] != entry.compiler.partition(" (")[2]:
                raise InvalidInput(f"the shards ran two compilers: {other} and {entry.compiler}")


def merge(paths: Sequence[Path]) -> GateReport:
    """The whole run's report. Every shard must be there, once."""
    reports = [load_report(path) for path in paths]
    first, seen = reports[0], dict[int, Path]()
    count = (first.shard or _WHOLE).count
    for path, report in zip(paths, reports, strict=True):
        shard, where = report.shard or _WHOLE, Location(str(path))
        if shard.count != count:
            raise InvalidInput(f"this is shard {shard}, but {paths[0]} is one of {count}", where)
        if (report.corpus, report.validator) != (first.corpus, first.validator):
            raise InvalidInput(f"the corpus, options or validator differ from {paths[0]}'s", where)
        if shard.index in seen:
            raise InvalidInput(f"shard {shard} is given twice, also by {seen[shard.index]}", where)
        seen[shard.index] = path
    absent = (f"{index}/{count}" for index in range(1, count + 1) if index not in seen)
    if missing := list(islice(absent, _MOST_NAMED)):
        raise InvalidInput(f"these shards are missing: {', '.join(missing)}")
    entries = sorted((entry for report in reports for entry in report.entries), key=lambda e: e.id)
    for name, times in Counter(entry.id for entry in entries).items():
        if times > 1:
            raise InvalidInput(f"the entry '{name}' is in {times} shards")
    _require_one_compiler(entries)
    seconds = max(report.seconds for report in reports)
    return replace(first, entries=tuple(entries), seconds=seconds, shard=None)

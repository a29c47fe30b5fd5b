"""`baseline.toml`: each entry's accepted outcome, a line each, and a reason for each known bug."""

import fcntl
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_validator.files import write_atomically
from mlir_validator.gating.corpus import folder_of, prefixes_of
from mlir_validator.gating.documents import Table, load_toml
from mlir_validator.gating.results import OUTCOMES, EntryResult
from mlir_validator.gating.standings import Record
from mlir_validator.report import Verdict, worst

FORMAT = 1
BASELINE = "baseline.toml"
UNEXPLAINED = "not explained yet"
_HEADER = "# `mlir-validate gate --update-baseline` rewrites this file, and keeps the reasons."


@dataclass(frozen=True)
class Baseline:
    """A file, which speaks of the entries whose ids start with `prefix`, and leaves that out."""

    path: Path
    prefix: str = ""

    def read(self) -> dict[str, Record]:
        return {self.prefix + name: record for name, record in read_baseline(self.path).items()}

    def update(
        self, results: Sequence[EntryResult], corpus: Collection[str], reasons: Mapping[str, str]
    ) -> None:
        """Records `results`, and keeps what it has of the other ids of the `corpus`.

        A known bug keeps its reason. `reasons` are for the new ones.
        """
        with _locked(self.path.parent):
            records = self.read() if self.path.exists() else {}
            for result in results:
                if result.id.startswith(self.prefix):
                    record, earlier = Record.of(result), records.get(result.id)
                    reason = (earlier and earlier.reason) or reasons.get(result.id, UNEXPLAINED)
                    records[result.id] = replace(record, reason=reason if record.has_bug else None)
            kept = {n.removeprefix(self.prefix): r for n, r in records.items() if n in corpus}
            write_atomically(self.path, baseline_text(kept))


def usual_baselines(paths: Sequence[str | Path]) -> list[Baseline]:
    """Each corpus's own, even if it is absent. `nightly.toml` has `nightly.baseline.toml`."""
    return [
        Baseline(
            folder_of(path) / (BASELINE if _is_whole(path) else f"{path.stem}.{BASELINE}"), prefix
        )
        for path, prefix in prefixes_of(paths).items()
    ]


def _is_whole(path: Path) -> bool:
    return path.is_dir() or path.stem == "corpus"


def read_baseline(path: Path) -> dict[str, Record]:
    document = load_toml(path)
    document.require_format(FORMAT)
    document.allow("format", "known_bugs", "entries")
    entries, bugs = document.table("entries"), document.table("known_bugs")
    records = {name: _record(entries, name) for name in entries.values}
    for name in bugs.values:
        record = records.get(name, Record(Verdict.COUNTEREXAMPLE))
        if not record.has_bug:
            raise entries.error(f"'{name}' is a known bug too; remove one of its lines", name)
        records[name] = replace(record, reason=bugs.string(name))
    for name, record in records.items():
        if record.has_bug and not record.reason:
            raise entries.error(f"'{name}' needs a reason, under [known_bugs]", name)
    return records


def _record(entries: Table, name: str) -> Record:
    if not isinstance(entries.values[name], dict) or not entries.values[name]:
        return Record(entries.choice(name, OUTCOMES) or "")
    table, verdicts = entries.table(name), list(map(str, Verdict))
    functions = {function: table.choice(function, verdicts) or "" for function in table.values}
    return Record(str(worst(map(Verdict, functions.values()))), functions)


def baseline_text(records: Mapping[str, Record]) -> str:
    bugs, entries = [], []
    for name, record in sorted(records.items()):
        if record.reason:
            bugs.append(f"{_quoted(name)} = {_quoted(record.reason)}")
        if record.functions:
            pairs = (f"{_quoted(f)} = {_quoted(v)}" for f, v in sorted(record.functions.items()))
            entries.append(f"{_quoted(name)} = {{ {', '.join(pairs)} }}")
        elif not record.reason:
            entries.append(f"{_quoted(name)} = {_quoted(record.outcome)}")
    lines = [_HEADER, f"format = {FORMAT}", "", "[known_bugs]", *bugs, "", "[entries]", *entries]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    plain = re.sub(r'["\\]', r"\\\g<0>", text.encode(errors="replace").decode())
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda match: f"\\u{ord(match[0]):04x}", plain) + '"'


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Shards may update one baseline at once. The file gets replaced, so its folder is locked."""
    descriptor = None
    with suppress(OSError):  # If the folder is at fault, writing will say so.
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)

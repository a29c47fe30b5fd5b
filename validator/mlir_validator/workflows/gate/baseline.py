"""`baseline.toml`: each entry's accepted outcome, a line each, and each known bug's fault."""

import fcntl
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.files import read_text, write_atomically
from mlir_validator.verdicts.gate import OUTCOMES, EntryResult, Status
from mlir_validator.verdicts.report import Verdict, worst
from mlir_validator.workflows.gate.comments import Comments, Key
from mlir_validator.workflows.gate.corpus import folder_of, prefixes_of
from mlir_validator.workflows.gate.documents import Table, load_toml
from mlir_validator.workflows.gate.records import ANY_FAULT, UNEXPLAINED, Record

FORMAT = 1
BASELINE = "baseline.toml"
_HEADER = "# `mlir-validate gate --update-baseline` rewrites this file, and keeps the reasons."


@dataclass(frozen=True)
class Baseline:
    """A file, which speaks of the entries whose ids start with `prefix`, and leaves that out."""

    path: Path
    prefix: str = ""
    folder: str = ""
    """What the file puts before these ids, if it was written for more corpora than this one."""
    is_own: bool = True
    """False if it may speak of other corpora too."""
    scope: tuple[str, ...] = ("",)
    """It speaks only of the ids that start with one of these, and leaves other lines alone."""

    def read(self) -> dict[str, Record]:
        return {
            self.prefix + name.removeprefix(self.folder): record
            for name, record in read_baseline(self.path).items()
            if name.startswith(self.folder) and name.startswith(self.scope)
        }

    def update(
        self, results: Sequence[EntryResult], corpus: Collection[str], reasons: Mapping[str, str]
    ) -> None:
        """Records `results`. Of the `corpus`'s ids, it forgets only plain ones that are gone.

        `reasons` are for new bugs. One that no longer applies stays, as a comment.
        """
        names = {
            each: self.folder + each.removeprefix(self.prefix)
            for each in corpus
            if each.startswith(self.prefix)
        }
        present, folders = set(names.values()), set(map(_top_folder, names.values()))
        with _locked(self.path.parent):
            exists = self.path.exists()
            comments = Comments.of(read_text(self.path) if exists else _HEADER + "\nformat = 1")
            records = {
                name: record
                for name, record in (read_baseline(self.path) if exists else {}).items()
                if name in present
                or record.has_bug
                or not name.startswith(self.scope)
                or not (self.is_own or _top_folder(name) in folders)
            }
            for result in (each for each in results if each.id in names):
                name = names[result.id]
                earlier = records.get(name, Record(Status.UNCHANGED))
                records[name] = earlier.updated(result, reasons.get(result.id))
                reason = earlier.reason or UNEXPLAINED
                if reason != UNEXPLAINED and reason not in (records[name].reason or ""):
                    retired = f"# Mended: {_quoted(name)} = {_quoted(reason)}"
                    comments.above.setdefault((), []).append(retired)
            write_atomically(self.path, baseline_text(records, comments))


def _top_folder(name: str) -> str:
    """With several corpora, that of the entry's own."""
    return name.partition("/")[0] if "/" in name else ""


def named_baseline(path: Path, paths: Sequence[str | Path], ids: Collection[str]) -> Baseline:
    """The file of `--baseline`, in which a corpus that now runs alone may go by its folder."""
    (first, prefix), *_ = prefixes_of(paths).items()
    records = read_baseline(path) if path.exists() and not prefix else {}
    if records.keys().isdisjoint(ids):
        for folder in (f"{first.as_posix()}/", f"{folder_of(first).resolve().name}/"):
            if any(folder + each in records for each in ids):
                return Baseline(path, folder=folder, is_own=False)
    return Baseline(path, is_own=False)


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
    document.allow("format", "known_bugs", "faults", "entries")
    entries, bugs, faults = map(document.table, ("entries", "known_bugs", "faults"))
    records = {name: _record(entries, name) for name in entries.values}
    for name in bugs.values:
        record = records.get(name, Record(Verdict.COUNTEREXAMPLE))
        if record.outcome == Verdict.PROVED:
            raise entries.error(f"'{name}' is a known bug too; remove one of its lines", name)
        wrong = [each for each, was in record.functions.items() if was == Verdict.COUNTEREXAMPLE]
        pinned = faults.table(name) if name in faults.values else None
        known = dict.fromkeys(wrong, ANY_FAULT)
        known |= {each: pinned.string(each) for each in pinned.values} if pinned else {}
        records[name] = replace(record, reason=bugs.string(name), faults=known)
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


def baseline_text(records: Mapping[str, Record], comments: Comments) -> str:
    tables: dict[str, dict[str, str]] = {"known_bugs": {}, "faults": {}, "entries": {}}
    for name, record in sorted(records.items()):
        if record.reason:
            tables["known_bugs"][name] = _quoted(record.reason)
        if record.faults:
            tables["faults"][name] = _inline(record.faults)
        if record.functions:
            tables["entries"][name] = _inline(record.functions)
        elif record.outcome != Verdict.COUNTEREXAMPLE:
            tables["entries"][name] = _quoted(record.outcome)
    lines: dict[Key, str] = {("format",): f"format = {FORMAT}"}
    for table, values in tables.items():
        if values or table != "faults":
            lines[table,] = f"[{table}]"
            lines |= {(table, name): f"{_quoted(name)} = {each}" for name, each in values.items()}
    return "".join(f"{line}\n" for line in comments.around(lines))


def _inline(values: Mapping[str, str]) -> str:
    pairs = (f"{_quoted(key)} = {_quoted(value)}" for key, value in sorted(values.items()))
    return f"{{ {', '.join(pairs)} }}"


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

"""What every format says about a gate and its entries, as plain text."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import DECIDED, EntryResult, GateReport, Standing, counted

_MOST_NAMES = 8
MEANINGS = {
    Standing.NEW_BUG: "A counterexample that the baseline does not record.",
    Standing.BROKEN: "An error or a crash that the baseline does not record.",
    Standing.LOST_GROUND: "Less is known of the entry than the baseline records.",
    Standing.UNEXPECTED: "Not the expected verdict, no proof, or a transform that never applies.",
    Standing.KNOWN_BUG: "A bug that the baseline records.",
    Standing.MENDED: "A bug in the baseline that no longer shows.",
    Standing.IMPROVED: "More is known of the entry than the baseline records.",
    Standing.NEW_ENTRY: "An entry that the baseline does not have.",
    Standing.OK: "As expected.",
}
WITHOUT_BASELINE = {
    Standing.NEW_BUG: "A counterexample.",
    Standing.BROKEN: "An error or a crash.",
    Standing.UNEXPECTED: "No proof.",
}


def meaning(standing: Standing, report: GateReport) -> str:
    return (MEANINGS if report.HAS_BASELINE else MEANINGS | WITHOUT_BASELINE)[standing]


def words(name: str) -> str:
    """An outcome or a standing, for people."""
    return name.replace("-", " ")


def conclusion(report: GateReport) -> str:
    subject = f"Shard {report.shard}" if report.shard else report.SUBJECT
    return (
        f"{subject} passes" if report.passed else f"{subject} fails: {', '.join(report.failures)}"
    )


def circumstances(report: GateReport) -> str:
    compilers = sorted({entry.compiler for entry in report.entries if entry.compiler})
    size = f"{counted(len(report.entries), *report.NOUNS)} in {report.seconds:,.1f} s"
    return printable(" · ".join([size, *compilers, f"mlir-validator {report.validator}"]))


def by_standing(report: GateReport) -> list[EntryResult]:
    """The most urgent first, since formats with a limit drop the rest."""
    order = list(Standing)
    return sorted(report.entries, key=lambda entry: order.index(entry.standing))


def fails_as_a_whole(report: GateReport) -> bool:
    """Whether the gate fails although no entry does, as when nothing was validated."""
    return not report.passed and not any(entry.fails for entry in report.entries)


def is_skipped(entry: EntryResult) -> bool:
    """Whether a test runner should count `entry` neither as a failure nor as a pass."""
    return not entry.fails and (
        entry.standing == Standing.KNOWN_BUG or entry.outcome not in DECIDED
    )


def headline(entry: EntryResult) -> str:
    """Such as "lost ground: unknown (was proved, is now unknown)"."""
    standing = "" if entry.standing == Standing.OK else f"{words(entry.standing)}: "
    note = f" ({entry.note})" if entry.note else ""
    where = f" in {names}" if (names := culprit_names(entry)) else ""
    return printable(" ".join(f"{standing}{words(entry.outcome)}{where}{note}".split()))


def culprit_names(entry: EntryResult) -> str:
    """The functions that have the entry's outcome, if it has several to choose from."""
    names = [f"@{each.name}" for each in entry.culprits if each.verdict == entry.outcome]
    more = f" and {len(names) - _MOST_NAMES:,} more" if names[_MOST_NAMES:] else ""
    return ", ".join(names[:_MOST_NAMES]) + more if entry.functions[1:] else ""


def story(entry: EntryResult, limit: int) -> str:
    """The details, clipped to `limit` characters, and how to see them again."""
    command = entry.command and f"To check it alone: {command_line(entry)}"
    return "\n\n".join(part for part in (details(entry, limit), command) if part)


def details(entry: EntryResult, limit: int) -> str:
    """The functions share `limit`, so that one long story hides no other."""
    accounts = entry.accounts
    if len(entry.details) > limit:
        share = limit // min(len(accounts), _MOST_NAMES) - 2
        accounts = [clipped(account, share) for account in accounts]
    return clipped("\n\n".join(accounts), limit)


def command_line(entry: EntryResult) -> str:
    return printable(shlex.join(entry.command))


def clipped(text: str, limit: int) -> str:
    """Printable, and at most `limit` long. The middle goes, since a story ends with its point."""
    text, gap = printable(text.strip("\n")), "\n[… shortened …]\n"
    if len(text) <= limit:
        return text
    half = max(1, (limit - len(gap)) // 2)
    # The end starts a line of its own, so it must not start like a CI command.
    return text[:half] + gap + re.sub(r"^[\s:]+", "", text[-half:])


@dataclass(frozen=True)
class Place:
    path: Path
    """Relative to the repository's root, if it lies under it."""
    line: int


def places_of(entry: EntryResult) -> dict[str, Place]:
    """Where in its source each culprit is, the worst first. With none, each function."""
    functions = entry.culprits or entry.functions
    source, path = os.path.abspath(entry.source), _path_of(entry)
    return {
        function.name: Place(path, function.line)
        for function in sorted(functions, key=lambda each: each.verdict != entry.outcome)
        if function.line and os.path.abspath(function.file or "") == source
    }


def place_of(entry: EntryResult) -> Place:
    """That of the entry's worst function, or else the source's first line."""
    return next(iter(places_of(entry).values()), None) or Place(_path_of(entry), 1)


def _path_of(entry: EntryResult) -> Path:
    source = os.path.abspath(entry.source)
    # GitHub shows nothing on a symbolic link, so the file behind it is named.
    root = Path(os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or "."))
    path = Path(source)
    with suppress(ValueError):  # A name that no file can have.
        path = Path(os.path.realpath(source))
    return path.relative_to(root) if path.is_relative_to(root) else path

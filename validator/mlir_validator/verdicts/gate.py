"""What a gate found, as typed objects and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, ClassVar

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.verdicts.codec import decoded, encoded, require_every_field
from mlir_validator.verdicts.report import (
    SHORT_OF_PROOF,
    FunctionReport,
    Report,
    Verdict,
    cross_check_json,
)

FORMAT = 1
FIXED = "pair"
"""The transform's name for an entry whose target is a file."""
NOTHING_VALIDATED = "nothing was validated"
DECIDED = frozenset({Verdict.PROVED, *SHORT_OF_PROOF, Verdict.COUNTEREXAMPLE})


class Status(StrEnum):
    """How far an entry got. Only a `VALIDATED` one has a report."""

    VALIDATED = "validated"
    UNCHANGED = "unchanged"
    DOES_NOT_APPLY = "does-not-apply"
    COMPILER_CRASHED = "compiler-crashed"
    """Or hung."""
    WORKER_FAILED = "worker-failed"
    """The validator's process crashed, hung or ran out of memory."""


class Standing(StrEnum):
    """An entry against the baseline and its own `expect`. The first four fail the gate."""

    NEW_BUG = "new-bug"
    BROKEN = "broken"
    """An error or a crash that the baseline does not record."""
    LOST_GROUND = "lost-ground"
    UNEXPECTED = "unexpected"
    """Not what `expect` asks for, no proof, or a transform that applies to no kernel."""
    KNOWN_BUG = "known-bug"
    MENDED = "mended"
    IMPROVED = "improved"
    NEW_ENTRY = "new-entry"
    OK = "ok"

    @property
    def fails(self) -> bool:
        return self in _FAILURES


OUTCOMES = (*map(str, reversed(Verdict)), *(str(s) for s in Status if s != Status.VALIDATED))
"""Every value of `EntryResult.outcome`."""


@dataclass(frozen=True, kw_only=True)
class EntryResult:
    DERIVED: ClassVar = ("outcome",)

    id: str
    kernel: str
    transform: str
    source: str
    """The source's path, as given on the command line."""
    status: Status
    compiler: str | None = None
    """With its version. A fixed pair has none."""
    report: Report | None = None
    message: str | None = None
    """Why there is no report: what the compiler said, or how the worker ended."""
    faults: Mapping[str, str] | None = None
    """For each function with a counterexample, a digest of how it is wrong."""
    target: str | None = None
    """The target's text, kept when the verdict is `counterexample` or `error`."""
    command: tuple[str, ...] = ()
    """The `mlir-validate` command that checks this entry alone."""
    seconds: float = 0.0
    """What compiling and validating took, the latter in an earlier run if `cached`."""
    cached: bool = False
    """Whether the verdict came from the cache."""
    standing: Standing = Standing.OK
    baseline: str | None = None
    """The outcome that the baseline records."""
    note: str | None = None
    """Why it stands so: a known bug's reason, or such as "was proved, is now unknown"."""

    @property
    def outcome(self) -> str:
        """The verdict if there is one, or else the status: one of `OUTCOMES`."""
        return str(self.report.verdict if self.report else self.status)

    @property
    def functions(self) -> tuple[FunctionReport, ...]:
        return self.report.functions if self.report else ()

    @property
    def fails(self) -> bool:
        return self.standing.fails

    @property
    def culprits(self) -> list[FunctionReport]:
        """The functions that are refuted, or else keep the entry from a better outcome."""
        blamed = {Verdict.COUNTEREXAMPLE, self.outcome} - {Verdict.PROVED}
        return [function for function in self.functions if function.verdict in blamed]

    @property
    def accounts(self) -> list[str]:
        """Each culprit's story or reason, under its name if there is more than one function."""
        if self.report is None:
            return [self.message or ""]
        accounts = []
        for function in self.culprits:
            found = function.counterexample
            name = f"@{function.name}: {function.verdict}" if self.functions[1:] else ""
            text = found.story if found else function.reason or ""
            accounts.append(("\n" if found else ": ").join(filter(None, [name, text])))
        return list(filter(None, accounts)) or [self.report.reason or ""]

    @property
    def details(self) -> str:
        """Maybe nothing."""
        return "\n\n".join(self.accounts)

    def to_json(self) -> dict[str, Any]:
        return encoded(self)


@dataclass(frozen=True)
class Shard:
    """Part `index` of `count`, counted from 1."""

    index: int
    count: int

    def __post_init__(self) -> None:
        if not 1 <= self.index <= self.count:
            raise ValueError("a shard is I/N, with I from 1 to N")

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass(frozen=True, kw_only=True)
class GateReport:
    SUBJECT: ClassVar[str] = "The gate"
    NOUNS: ClassVar[tuple[str, str]] = ("entry", "entries")
    HAS_BASELINE: ClassVar[bool] = True
    """These word the reports, which other commands write too."""

    seconds: float = 0.0
    """By the clock. Of merged shards, the longest."""
    validator: str = ""
    """The version of mlir-validator."""
    corpus: str = ""
    """A hash of the whole corpus and its options: shards that belong together share it."""
    shard: Shard | None = None
    removed: tuple[str, ...] = ()
    """Ids that the baseline has, and the corpus no longer."""
    entries: tuple[EntryResult, ...]
    """Sorted by id."""

    @property
    def functions(self) -> list[FunctionReport]:
        return [function for entry in self.entries for function in entry.functions]

    @property
    def outcomes(self) -> dict[str, int]:
        """How many entries have each outcome that occurs, in the order of `OUTCOMES`."""
        counts = Counter(entry.outcome for entry in self.entries)
        return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}

    @property
    def standings(self) -> dict[Standing, int]:
        counts = Counter(entry.standing for entry in self.entries)
        return {standing: counts[standing] for standing in Standing if counts[standing]}

    @property
    def failures(self) -> list[str]:
        """Why the gate fails, a short phrase for each reason. None if it passes."""
        reasons = [
            counted(count, *_FAILURES[standing])
            for standing, count in self.standings.items()
            if standing.fails
        ]
        # One shard of several may fairly have nothing to decide; the merged report may not.
        if self.shard and self.shard.count > 1:
            return reasons
        return reasons + [NOTHING_VALIDATED] * DECIDED.isdisjoint(self.outcomes)

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_json(self) -> dict[str, Any]:
        summary = {
            "format": FORMAT,
            "passed": self.passed,
            "failures": self.failures,
            "outcomes": self.outcomes,
            "standings": self.standings,
            **cross_check_json(self.functions),
        }
        return encoded(summary | vars(self))

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> GateReport:
        """The inverse of `to_json`. It raises `ValueError` on anything else."""
        if not isinstance(data, Mapping) or data.get("format") != FORMAT or "entries" not in data:
            raise ValueError(f"not a gate's report of format {FORMAT}")
        try:
            require_every_field(data, GateReport)
            report = decoded(data, GateReport)
            # By default an entry would pass.
            if not all("standing" in entry for entry in data["entries"]):
                raise ValueError("an entry has no 'standing'")
        except ValueError as error:
            raise ValueError(f"not a well-formed report: {error}") from error
        return report


_FAILURES = {
    Standing.NEW_BUG: ("new bug", "new bugs"),
    Standing.BROKEN: ("entry is broken", "entries are broken"),
    Standing.LOST_GROUND: ("entry lost ground", "entries lost ground"),
    Standing.UNEXPECTED: ("unexpected verdict", "unexpected verdicts"),
}


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"

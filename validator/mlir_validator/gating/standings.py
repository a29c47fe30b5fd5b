"""How a result stands against an earlier one, and against what its entry expects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mlir_validator.gating.entries import Entry
from mlir_validator.gating.results import EntryResult, Standing, Status
from mlir_validator.report import Verdict

BROKEN = frozenset({Verdict.ERROR, Status.COMPILER_CRASHED, Status.WORKER_FAILED})
UNDECIDED = frozenset({Verdict.UNKNOWN, Verdict.UNSUPPORTED})
IDLE = frozenset({Status.UNCHANGED, Status.DOES_NOT_APPLY})
_RIGHT = frozenset({Verdict.PROVED, Verdict.BOUNDED})
_GROUND: dict[str, int] = {Verdict.PROVED: 3, Verdict.BOUNDED: 2} | dict.fromkeys(UNDECIDED, 1)
_GRAVEST_FIRST = list(Standing)


@dataclass(frozen=True)
class Record:
    """What is remembered of a result."""

    outcome: str
    functions: Mapping[str, str] = field(default_factory=dict)
    """Each function's verdict, if they differ or several are wrong: no bug may hide another."""
    reason: str | None = None
    """Why a counterexample is put up with."""

    @staticmethod
    def of(result: EntryResult) -> Record:
        reports = result.report.functions if result.report else ()
        functions = {function.name: str(function.verdict) for function in reports}
        apart = len(set(functions.values())) > 1 or _bugs(result) > 1
        return Record(result.outcome, functions if apart else {})

    @property
    def has_bug(self) -> bool:
        return Verdict.COUNTEREXAMPLE in (self.outcome, *self.functions.values())


def _bugs(result: EntryResult) -> int:
    reports = result.report.functions if result.report else ()
    return sum(function.verdict == Verdict.COUNTEREXAMPLE for function in reports)


def change(before: str, now: str) -> Standing:
    """The standing of the outcome `now`, where `before` is on record."""
    if now == Verdict.COUNTEREXAMPLE:
        return Standing.KNOWN_BUG if before == now else Standing.NEW_BUG
    if now in BROKEN:
        return Standing.OK if before == now else Standing.BROKEN
    if before == Verdict.COUNTEREXAMPLE:
        # Refusing a transform mends it, but a bug that we lost sight of is not gone.
        return Standing.LOST_GROUND if now in UNDECIDED else Standing.MENDED
    gain = _GROUND.get(now, 0) - _GROUND.get(before, 0)
    if gain < 0:
        return Standing.LOST_GROUND
    return Standing.IMPROVED if before in BROKEN or (gain and now in _RIGHT) else Standing.OK


def against(record: Record, result: EntryResult) -> tuple[Standing, str | None]:
    """The gravest change of any function, and a note on it."""
    if record.has_bug and not record.functions and (bugs := _bugs(result)) > 1:
        return Standing.NEW_BUG, f"{bugs} functions are wrong, and one is on record"
    steps = [("", record.outcome, result.outcome)]
    reports = result.report.functions if result.report else ()
    if (record.functions and reports) or len({function.verdict for function in reports}) > 1:
        steps = [
            (f"@{f.name} ", record.functions.get(f.name, _otherwise(record)), str(f.verdict))
            for f in reports
        ]
    elif record.functions and not reports:
        steps = [(f"@{name} ", was, result.outcome) for name, was in record.functions.items()]
    who, before, now = min(steps, key=lambda step: _GRAVEST_FIRST.index(change(*step[1:])))
    standing = change(before, now)
    if standing == Standing.KNOWN_BUG:
        return standing, record.reason
    return standing, None if before == now else f"{who}was {before}, is now {now}"


def _otherwise(record: Record) -> str:
    """The earlier outcome of a function that the record does not name."""
    return Status.UNCHANGED if record.functions else record.outcome


def judged(
    result: EntryResult,
    entry: Entry,
    record: Record | None,
    require_proof: bool,
    has_baseline: bool,
) -> EntryResult:
    now = result.outcome
    if record is not None:
        standing, note = against(record, result)
    elif now == entry.expect:
        standing = Standing.KNOWN_BUG if now == Verdict.COUNTEREXAMPLE else Standing.OK
        note = entry.why
    else:
        standing, note = against(Record(Status.UNCHANGED), result)[0], None
        if not standing.fails:
            standing = Standing.NEW_ENTRY if has_baseline else Standing.OK
    if not standing.fails and (wish := _unmet_wish(entry, now, record, require_proof)):
        standing, note = Standing.UNEXPECTED, f"{wish}, but is {now}"
    recorded = record.outcome if record else None
    return replace(result, standing=standing, note=note, baseline=recorded)


def _unmet_wish(entry: Entry, now: str, record: Record | None, require_proof: bool) -> str | None:
    if entry.expect not in (None, now):
        # A baseline may put up with a miss, but never with a proof of a pair known to be wrong.
        unsound = entry.expect == Verdict.COUNTEREXAMPLE and now == Verdict.PROVED
        if unsound or record is None or record.outcome == entry.expect:
            return f"expected {entry.expect}"
    if require_proof and entry.expect is None and now in (Verdict.BOUNDED, *UNDECIDED):
        return "a proof is required"
    return None

"""How a result stands against an earlier one, and against what its entry expects."""

from collections.abc import Iterator
from dataclasses import replace

from mlir_validator.verdicts.gate import EntryResult, Standing, Status
from mlir_validator.verdicts.report import SHORT_OF_PROOF, Verdict, has_disagreement
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.records import Record

BROKEN = frozenset({Verdict.ERROR, Status.COMPILER_CRASHED, Status.WORKER_FAILED})
UNDECIDED = frozenset({Verdict.UNKNOWN, Verdict.UNSUPPORTED})
UNPROVED = SHORT_OF_PROOF | UNDECIDED
IDLE = frozenset({Status.UNCHANGED, Status.DOES_NOT_APPLY})
_RIGHT = frozenset({Verdict.PROVED, Verdict.BOUNDED})
_GROUND: dict[str, int] = {Verdict.PROVED: 4, Verdict.VACUOUS: 3, Verdict.BOUNDED: 2}
_GROUND |= dict.fromkeys(UNDECIDED, 1)
_GRAVEST_FIRST = list(Standing)
_OUR_BUG: str | None = "the cross-check found a bug in mlir-validator"


def change(before: str, now: str) -> Standing:
    """The standing of the outcome `now`, where `before` is on record. Faults are not looked at."""
    if now == Verdict.COUNTEREXAMPLE:
        return Standing.KNOWN_BUG if before == now else Standing.NEW_BUG
    if now in BROKEN:
        return Standing.OK if before == now else Standing.BROKEN
    if before == Verdict.COUNTEREXAMPLE:
        # Refusing a transform mends it, but a bug that we lost sight of is not gone.
        lost = now in UNDECIDED or now == Verdict.VACUOUS
        return Standing.LOST_GROUND if lost else Standing.MENDED
    gain = _GROUND.get(now, 0) - _GROUND.get(before, 0)
    if gain < 0:
        return Standing.LOST_GROUND
    return Standing.IMPROVED if before in BROKEN or (gain and now in _RIGHT) else Standing.OK


def steps(record: Record, result: EntryResult) -> list[tuple[str, str, str]]:
    """Each function's name, its outcome on record, and its outcome now. The whole has no name."""
    if result.functions:
        return [(f.name, record.outcome_of(f.name), str(f.verdict)) for f in result.functions]
    earlier = record.functions or {"": record.outcome}
    return [(name, before, result.outcome) for name, before in earlier.items()]


def against(record: Record, result: EntryResult) -> tuple[Standing, str | None]:
    """The gravest change of any function, and a note on it."""
    return min(_changes(record, result), key=lambda each: _GRAVEST_FIRST.index(each[0]))


def _changes(record: Record, result: EntryResult) -> Iterator[tuple[Standing, str | None]]:
    all_steps, reports = steps(record, result), {each.name: each for each in result.functions}
    for name, before, now in all_steps:
        who = f"@{name} " * (len(all_steps) > 1)
        if now == Verdict.COUNTEREXAMPLE and record.covers(reports[name], result):
            yield Standing.KNOWN_BUG, record.reason
        elif now == before == Verdict.COUNTEREXAMPLE and record.faults:
            yield Standing.NEW_BUG, f"@{name} is wrong in another way than is on record"
        elif now == before == Verdict.COUNTEREXAMPLE:
            yield Standing.NEW_BUG, f"@{name} is wrong, and the known bug names no function"
        else:
            yield change(before, now), None if before == now else f"{who}was {before}, is now {now}"
    # A global or a declaration has a report only while it is wrong.
    if (record.outcome, result.outcome) == (Verdict.COUNTEREXAMPLE, Verdict.PROVED):
        yield Standing.MENDED, f"was {record.outcome}, is now {result.outcome}"


def judged(
    result: EntryResult,
    entry: Entry,
    record: Record | None,
    require_proof: bool | None,
    has_baseline: bool,
) -> EntryResult:
    """If the user does not say, a proof is required wherever the record accepts no less."""
    now = result.outcome
    if has_disagreement(result.functions):
        standing, note = Standing.BROKEN, _OUR_BUG
    elif record is not None:
        standing, note = against(record, result)
    elif now == entry.expect:
        standing = Standing.KNOWN_BUG if now == Verdict.COUNTEREXAMPLE else Standing.OK
        note = entry.why
    else:
        standing, note = against(Record(Status.UNCHANGED), result)[0], None
        if not standing.fails:
            standing = Standing.NEW_ENTRY if has_baseline else Standing.OK
    if not standing.fails and (wish := _unmet_wish(entry, result, record, require_proof)):
        standing, note = Standing.UNEXPECTED, wish
    recorded = record.outcome if record else None
    return replace(result, standing=standing, note=note, baseline=recorded)


def _unmet_wish(
    entry: Entry, result: EntryResult, record: Record | None, require_proof: bool | None
) -> str | None:
    if entry.expect == result.outcome:
        return None
    if entry.expect is not None:
        # A baseline may put up with a miss, but never with a proof of a pair known to be wrong.
        unsound = entry.expect == Verdict.COUNTEREXAMPLE and result.outcome == Verdict.PROVED
        if unsound or record is None or record.outcome == entry.expect:
            return f"expected {entry.expect}, but is {result.outcome}"
    if require_proof is False:
        return None
    insists = require_proof and entry.expect is None
    for name, before, now in steps(record or Record(Status.UNCHANGED), result):
        if now in UNPROVED and (insists or before not in UNPROVED):
            return f"a proof is required, but {f'@{name} ' * bool(name)}is {now}"
    return None

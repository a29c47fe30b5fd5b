"""What a change to a compiler broke or mended: only outputs that differ are validated."""

from __future__ import annotations

import time
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.chains import Link
from mlir_validator.verdicts.gate import EntryResult, Standing, Status
from mlir_validator.verdicts.report import (
    SHORT_OF_PROOF,
    FunctionReport,
    Verdict,
    cross_check_json,
    has_disagreement,
)
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.records import Record
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.runner import Output
from mlir_validator.workflows.gate.standings import (
    BROKEN,
    IDLE,
    UNDECIDED,
    UNPROVED,
    against,
    steps,
)
from mlir_validator.workflows.gate.standings import change as standing_of
from mlir_validator.workflows.gate.toolbox import Toolbox, commands_by_name

FORMAT = 1


class Change(StrEnum):
    """From the gravest."""

    NEWLY_BROKEN = "newly-broken"
    NEWLY_UNDECIDED = "newly-undecided"
    NO_LONGER_APPLIES = "no-longer-applies"
    NEWLY_MENDED = "newly-mended"
    STILL_BROKEN = "still-broken"
    STILL_UNDECIDED = "still-undecided"
    FINE = "fine"


@dataclass(frozen=True)
class Difference:
    change: Change
    base: EntryResult
    head: EntryResult


@dataclass(frozen=True, kw_only=True)
class Comparison:
    base: str
    head: str
    """The compilers, with their versions."""
    differences: tuple[Difference, ...]
    same: int
    """Entries for which both print the same, or both fail alike."""
    seconds: float

    def with_change(self, change: Change) -> list[Difference]:
        return [each for each in self.differences if each.change == change]

    @property
    def functions(self) -> list[FunctionReport]:
        return [
            f for each in self.differences for f in (*each.base.functions, *each.head.functions)
        ]

    def exit_code(self) -> int:
        if self.with_change(Change.NEWLY_BROKEN):
            return 1
        lost = self.with_change(Change.NEWLY_UNDECIDED) + self.with_change(Change.NO_LONGER_APPLIES)
        return 3 if lost else 0

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "base": self.base,
            "head": self.head,
            "same": self.same,
            "changes": {str(change): len(self.with_change(change)) for change in Change},
            "seconds": self.seconds,
            **cross_check_json(self.functions),
            "differences": [
                {"id": each.head.id, "change": str(each.change)}
                | {"base": _side(each.base), "head": _side(each.head)}
                for each in self.differences
            ],
        }


def _side(result: EntryResult) -> dict[str, Any]:
    return {name: value for name, value in result.to_json().items() if name != "standing"}


def compare(
    entries: Sequence[Entry],
    base: Sequence[str],
    head: Sequence[str],
    options: Options,
    resources: Resources,
) -> Comparison:
    """`base` and `head` are as `--tool` takes them. Entries of other tools are left out."""
    started = time.monotonic()
    sides = commands_by_name(base, entries, head), commands_by_name(head, entries, base)
    if sides[0].keys() != sides[1].keys():
        raise InvalidInput("--base and --head must name the same tools")
    entries = [entry for entry in entries if entry.tool in sides[0]]
    if not entries:
        raise InvalidInput(
            f"nothing to compare: no entry here is compiled by {', '.join(sides[0])}"
        )
    old, new = (Toolbox(entries, commands) for commands in sides)
    with resources.runner(options, old.tools + new.tools) as runner:
        pairs = list(zip(runner.compile(entries, old), runner.compile(entries, new), strict=True))
        _require_output(pairs)
        pairs = [pair for pair in pairs if _differ(*pair)]
        results = runner.validate([each for pair in pairs for each in pair])
    differences = tuple(
        Difference(_change(before, now, output.entry.options(options).require_proof), before, now)
        for (output, _), before, now in zip(pairs, results[::2], results[1::2], strict=True)
    )
    return Comparison(
        base=", ".join(dict.fromkeys(tool.title for tool in old.tools)),
        head=", ".join(dict.fromkeys(tool.title for tool in new.tools)),
        differences=differences,
        same=len(entries) - len(differences),
        seconds=round(time.monotonic() - started, 2),
    )


def _require_output(pairs: Sequence[tuple[Output, Output]]) -> None:
    """A check that compared nothing, or skipped a file that it cannot read, must not pass."""
    for _, output in pairs:
        if output.answer.report:
            raise InvalidInput(output.answer.report.reason or "")
    if all(output.answer.target is None for pair in pairs for output in pair):
        first = pairs[0][1]
        raise InvalidInput(
            f"neither compiler transformed anything. For {first.entry.id}: {first.answer.message}"
        )


def _differ(base: Output, head: Output) -> bool:
    ours, theirs = (
        (each.status, each.target, each.chain and [_program(link) for link in each.chain.links])
        for each in (base.answer, head.answer)
    )
    return ours != theirs


def _program(link: Link) -> str | None:
    """Why there is none would name the compiler."""
    return link.output if isinstance(link.output, str) else None


def _change(base: EntryResult, head: EntryResult, require_proof: bool) -> Change:
    standing, _ = against(Record.of(base), head)
    before, now = base.outcome, head.outcome
    open_outcomes = {*(UNPROVED if require_proof else UNDECIDED), Status.WORKER_FAILED}
    # That our own worker failed is no evidence against the compiler.
    if standing in (Standing.NEW_BUG, Standing.BROKEN) and now != Status.WORKER_FAILED:
        return Change.NEWLY_BROKEN
    if has_disagreement((*base.functions, *head.functions)):
        return Change.NEWLY_UNDECIDED
    for _, was, outcome in steps(Record.of(base), head):
        if outcome in SHORT_OF_PROOF and not require_proof:
            continue
        step = standing_of(was, outcome)
        if step == Standing.LOST_GROUND:
            return Change.NO_LONGER_APPLIES if now in IDLE else Change.NEWLY_UNDECIDED
        if outcome in open_outcomes and was not in open_outcomes and step != Standing.MENDED:
            return Change.NEWLY_UNDECIDED
    if now in open_outcomes and before in open_outcomes:
        return Change.STILL_UNDECIDED
    if now == Verdict.COUNTEREXAMPLE or now in BROKEN:
        return Change.STILL_BROKEN
    was_broken = standing == Standing.MENDED or before in BROKEN - {Status.WORKER_FAILED}
    return Change.NEWLY_MENDED if was_broken else Change.FINE

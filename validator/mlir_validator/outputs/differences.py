"""The lines that a pass changed. Values that it only numbered anew do not count."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_LOCAL_NAME = re.compile(r"[%^][\w$.-]+")
_CONTEXT = 3
_MOST_PAIRS = 25_000_000
"""Of lines. Beyond this, aligning them would take minutes."""


class Row(NamedTuple):
    kind: Literal["same", "removed", "added", "gap"]
    old: int | None = None
    new: int | None = None
    text: str = ""


def difference(before: str, after: str) -> list[Row]:
    """The changed lines, and a few around them."""
    rows = list(_rows(before.rstrip().split("\n"), after.rstrip().split("\n")))
    changed = (at for at, row in enumerate(rows) if row.kind != "same")
    near = {at + step for at in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    return [
        row if at in near else Row("gap")
        for at, row in enumerate(rows)
        if at in near or (near and (at - 1 in near or at == 0))
    ]


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    renamed: dict[str, str] = {}
    origins: dict[str, str] = {}
    i = j = 0
    for ours, theirs in [*_aligned(old, new), (len(old), len(new))]:
        if ours < len(old):
            names = [*zip(*map(_LOCAL_NAME.findall, (old[ours], new[theirs])), strict=True)]
            # Each function numbers its values afresh, and each region goes on from its parent.
            for a, b in names[: _defined(old[ours])]:
                renamed[a], origins[b] = b, a
            if any(
                renamed.setdefault(a, b) != b or origins.setdefault(b, a) != a for a, b in names
            ):
                continue
        yield from (
            Row("removed", at + 1, None, old[at]) for at in range(i, ours) if old[at].strip()
        )
        yield from (
            Row("added", None, at + 1, new[at]) for at in range(j, theirs) if new[at].strip()
        )
        if ours < len(old):
            yield Row("same", ours + 1, theirs + 1, new[theirs])
        i, j = ours + 1, theirs + 1


def _defined(line: str) -> int:
    """How many of the first names of `line` it surely defines."""
    start = line.lstrip()
    if start.startswith("%"):
        start = start.partition(" = ")[0]
    elif not (start.startswith("^") or ("@" in start and start.endswith("{"))):
        return 0
    return len(_LOCAL_NAME.findall(start))


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    ours, theirs = ([_LOCAL_NAME.sub("%", line).strip() for line in side] for side in (old, new))
    most = min(len(ours), len(theirs))
    head = next((at for at in range(most) if ours[at] != theirs[at]), most)
    tail = next((at for at in range(most - head) if ours[~at] != theirs[~at]), most - head)
    yield from ((at, at) for at in range(head))
    ours, theirs = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
    if len(ours) * len(theirs) <= _MOST_PAIRS:
        for i, j, size in SequenceMatcher(None, ours, theirs).get_matching_blocks():
            yield from ((head + i + at, head + j + at) for at in range(size))
    yield from ((len(old) - at, len(new) - at) for at in range(tail, 0, -1))

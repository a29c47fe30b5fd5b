"""The figures of a run, as Markdown."""

from collections import Counter
from collections.abc import Sequence

from .features import Feature
from .judging import Trial

_VERDICTS = ("proved", "bounded", "vacuous", "counterexample", "unknown")


def _row(title: str, trials: Sequence[Trial]) -> list[str]:
    counts = Counter((each.answered.refines, str(each.verdict)) for each in trials)
    cells = [f"{counts[True, verdict]:,} / {counts[False, verdict]:,}" for verdict in _VERDICTS]
    right, faults = sum(t.answered.refines for t in trials), sum(bool(t.fault) for t in trials)
    return [title, f"{right:,} / {len(trials) - right:,}", *cells, f"{faults:,}"]


def table(trials: Sequence[Trial]) -> str:
    """Each cell counts the pairs that are right, then those that are wrong, by the oracle."""
    header = ["decided by", "right / wrong", *_VERDICTS, "disagreements"]
    rows = [header, ["---"] * len(header), _row("**all pairs**", trials)]
    rows += [_row(each, [t for t in trials if each in t.answered.deciding]) for each in Feature]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

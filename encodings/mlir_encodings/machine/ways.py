"""Code that can end in several places, run once with all its ways side by side."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING

from mlir_encodings.terms import FALSE, Term, all_of, conjuncts
from mlir_encodings.values import Data, choose

if TYPE_CHECKING:
    from mlir_encodings.machine.interpreter import Machine

Ways = dict[Hashable, tuple[Term, Sequence[Data]]]
"""For each place, when the run gets there, and with which values. It gets to just one."""
Stage = Callable[[Sequence[Data]], Ways]
ON = "on"
"""The place after a stage of a loop, from which its other stage goes on."""


def add_way(ways: Ways, place: Hashable, when: Term, values: Sequence[Data]) -> None:
    if when is FALSE:
        return
    if place in ways:
        other, others = ways[place]
        common = set(conjuncts(when)).intersection(conjuncts(other))
        ours, theirs = (all_of(p for p in conjuncts(x) if p not in common) for x in (when, other))
        when = all_of(common) if ours is ~theirs else all_of(common) & (ours | theirs)
        values = [choose(theirs, a, b) for a, b in zip(others, values, strict=True)]
    ways[place] = when, values


def onward(m: Machine, ways: Ways, place: Hashable, stage: Stage) -> Ways:
    """`ways`, after `stage` has run on the one that leads to `place`."""
    rest = {other: way for other, way in ways.items() if other != place}
    when, values = ways.get(place, (FALSE, ()))

    def run() -> Sequence[Data]:
        for to, (condition, passed) in stage(values).items():
            add_way(rest, to, when & condition, passed)
        return ()

    m.branch(when, run)
    return rest

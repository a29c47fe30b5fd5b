"""Closed forms for the indices that a loop carries, as counters and software pipelines do."""

from collections.abc import Callable, Mapping
from functools import partial

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term, ite
from mlir_encodings.terms.rewriting import substitute
from mlir_encodings.values import Scalar

ClosedForm = Callable[[Term], Term]
"""The value when the loop's variable gets to some number, which may be one past its last."""


@dataclass(frozen=True)
class Counter:
    initial: Term
    old: Term
    """A variable for the value at the start of a trip."""
    new: Term | None
    """None if it is not affine."""


def closed_forms(counters: Mapping[int, Counter], trip: Term, first: Term) -> dict[int, ClosedForm]:
    """For those that step by a constant, or that follow from `trip` and from solved ones alone."""
    solved: dict[int, ClosedForm] = {}

    def stepping(initial: Term, step: Term, at: Term) -> Term:
        return Scalar.index(initial + step * (at - first)).value

    def following(initial: Term, new: Term, at: Term) -> Term:
        before = {
            counters[other].old: form(at - 1)
            for other, form in solved.items()
            if counters[other].old in new.free
        }
        before |= {} if trip.is_literal else {trip: at - 1}
        return ite(at.eq(first), initial, substitute(new, before))

    for _ in counters:
        for position, counter in counters.items():
            unsolved = {each.old for other, each in counters.items() if other not in solved}
            if (new := counter.new) is None or position in solved:
                continue
            step = (new.args[0] if new.kind == "wrap" else new) - counter.old
            if step.is_literal and new is Scalar.index(counter.old + step).value:
                solved[position] = partial(stepping, counter.initial, step)
            elif unsolved.isdisjoint(new.free):
                solved[position] = partial(following, counter.initial, new)
    return solved

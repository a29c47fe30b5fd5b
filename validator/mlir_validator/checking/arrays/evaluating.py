"""The bounds of terms, for all points of a scope at once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms import Term, arrays
from mlir_encodings.terms.elements import type_of
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.bounds import EITHER, FALSE, Bounds, Element, exactly
from mlir_validator.checking.arrays.storage import Scope, Stored, Strided, along
from mlir_validator.checking.solving.budget import Budget

ELEMENTS_PER_WORK = 1 << 11
_LEAVES = {"read", "table", "fold", "choice", "relaxed", "open"}
"""Their arguments are evaluated in a way of their own, or not at all."""
Folder = Callable[["Evaluator", Term, Scope, Mapping[Term, Element]], Sequence[Element]]


def any_element(term: Term) -> Element:
    return Element(bounds.any_value(type_of(term)), EITHER)


def _operands(term: Term) -> Sequence[Term]:
    if term.kind == "combine":
        return (term.data.apply(*term.args),)
    return () if term.kind in _LEAVES else arrays.operands(term)


class _Schedule:
    """The nodes under some roots, arguments first, each with those that are not needed after it."""

    def __init__(self, roots: Sequence[Term]) -> None:
        operands: dict[Term, Sequence[Term]] = {}

        def visit(term: Term) -> None:
            if term not in operands:
                for operand in (needed := _operands(term)):
                    visit(operand)
                operands[term] = needed

        for root in roots:
            visit(root)
        uses = Counter([*roots, *(x for needed in operands.values() for x in needed)])
        self.steps = []
        for term, needed in operands.items():
            uses.subtract(needed)
            self.steps.append((term, needed, {x for x in needed if not uses[x]}))


class Evaluator:
    """An element gives an `Element`, a fold a list of them, and any other term `Bounds`."""

    def __init__(self, stored: Callable[[Term], Stored], fold: Folder, budget: Budget) -> None:
        self._stored, self._fold, self.budget = stored, fold, budget
        self._schedules: dict[tuple[Term, ...], _Schedule] = {}

    def __call__(
        self, roots: Sequence[Term], scope: Scope, states: Mapping[Term, Element] | None = None
    ) -> list[Any]:
        if (schedule := self._schedules.get(key := tuple(roots))) is None:
            schedule = self._schedules[key] = _Schedule(roots)
        values: dict[Term, Any] = {}
        size = 0
        for term, operands, spent in schedule.steps:
            found = values[term] = self._step(
                term, [values[x] for x in operands], scope, states or {}
            )
            if isinstance(found, Bounds) and term.kind not in ("value", "poison"):
                size += found.low.size * (1 if found.is_exact else 8)
            for operand in spent:
                del values[operand]
        self.budget.spend(len(schedule.steps) + size // ELEMENTS_PER_WORK)
        return [values[root] for root in roots]

    def _step(
        self, term: Term, args: list[Any], scope: Scope, states: Mapping[Term, Element]
    ) -> Any:
        match term.kind:
            case "value" | "poison":
                return args[0][term.kind == "poison"]
            case "pack":
                return Element(args[0], args[1] if args[1].high.any() else FALSE)
            case "read":
                return self._read(term, self._stored(term.args[0]), term.args[1:], scope, states)
            case "table":
                return self._look_up(term, scope, states)
            case "variable":
                for depth, span in enumerate(scope):
                    if span.variable is term:
                        return exactly(along(depth, np.arange(span.start, span.start + span.count)))
                raise OutOfReach("a value depends on more than the inputs")
            case "state":
                if term not in states:
                    raise OutOfReach("whether a reduction is defined depends on its accumulator")
                return states[term]
            case "ite" if isinstance(args[1], Element):
                return Element(*(bounds.chosen(args[0], *xs) for xs in zip(*args[1:], strict=True)))
            case "ite":
                return bounds.chosen(*args)
            case "combine":
                return args[0]
            case "fold":
                return self._fold(self, term, scope, states)
            case "result":
                return args[0][term.data]
            case "choice" | "relaxed":
                return bounds.anything(term)
            case "open":
                return any_element(term)
        return bounds.evaluate(term, args)

    def _read(
        self,
        term: Term,
        stored: Stored,
        index: Sequence[Term],
        scope: Scope,
        states: Mapping[Term, Element],
    ) -> Element:
        if stored.is_uniform:
            return stored.read((), scope)
        if place := Strided.of(index, stored.shape, scope):
            return stored.read(place, scope)
        parts: list[Bounds] = self(index, scope, states)
        found = stored.read([part.low for part in parts], scope)
        self.budget.spend(4 * found.value.low.size // ELEMENTS_PER_WORK)
        for is_open in (part.open() for part in parts if not part.is_exact):
            pairs = zip(any_element(term), found, strict=True)
            found = Element(*(bounds.where(is_open, *pair) for pair in pairs))
        return found

    def _look_up(self, term: Term, scope: Scope, states: Mapping[Term, Element]) -> Bounds:
        table = term.data
        if not table.exceptions and (place := Strided.of(term.args, [len(table.values)], scope)):
            whole = Element(exactly(arrays.listed_bits(table)), FALSE)
            bits = Stored(whole, 0, (len(table.values),)).read(place, scope).value.low
            return exactly(arrays.decoded(table.type, bits))
        return bounds.evaluate(term, self(term.args, scope, states))

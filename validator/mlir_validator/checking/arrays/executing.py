"""Running statements on one input. Trips that are independent run in lock step, as one array."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import prod

import numpy as np

from mlir_encodings.machine import OutOfReach, Violation
from mlir_encodings.terms import Term, floats, in_order
from mlir_encodings.terms.arrays import Array, holder_of
from mlir_validator.checking.arrays.bounds import Bounds, Element
from mlir_validator.checking.arrays.evaluating import ELEMENTS_PER_WORK, Evaluator, Folder
from mlir_validator.checking.arrays.program import (
    Check,
    Define,
    Repeat,
    Statement,
    Update,
    extent,
    points,
)
from mlir_validator.checking.arrays.storage import (
    Scope,
    Span,
    Stored,
    Strided,
    blocks,
    mapped,
    shape_of,
)
from mlir_validator.checking.solving.budget import Budget, TooMuchWork

_LANES = 1 << 18
"""Elements in lock step. More would only miss the cache."""
_MOST_ELEMENTS = 1 << 27


class InDoubt(OutOfReach):
    def __init__(self) -> None:
        super().__init__("the run may reach something that no counterexample may rest on")


def _spans(variables: Sequence[Term]) -> Scope:
    return tuple(Span(variable, 0, extent(variable)) for variable in variables)


def _frozen(values: Array) -> Array:
    """A copy, if it is a view of memory that may still change."""
    if values.base is not None and values.flags.writeable:
        values = values.copy("K")
    values.flags.writeable = False
    return values


def _stored(
    made: Mapping[Term, Stored],
    aliases: Mapping[Term, Term],
    given: Callable[[Term], Stored],
    array: Term,
) -> Stored:
    while array in aliases:
        array = aliases[array]
    return made.get(array) or given(array)


class Execution:
    """One program's run. It goes on past UB, since any element will do for one out of bounds."""

    def __init__(
        self,
        given: Callable[[Term], Stored],
        aliases: Mapping[Term, Term],
        fold: Folder,
        is_fatal: Callable[[Check], bool],
        budget: Budget,
    ) -> None:
        """`given` has the inputs. A check that `is_fatal` raises `InDoubt` if it may fail."""
        self._is_fatal, self._budget = is_fatal, budget
        self._arrays: dict[Term, Stored] = {}
        self.stored = partial(_stored, self._arrays, aliases, given)
        self.evaluate = Evaluator(self.stored, fold, budget)
        self.violation: Violation | None = None
        """The first that was found, with the values at its place put in."""

    def run(self, statements: Sequence[Statement], scope: Scope = ()) -> None:
        for statement in statements:
            if isinstance(statement, Check):
                self._check(statement, scope)
            elif isinstance(statement, Repeat):
                self._repeat(statement, scope)
            elif prod(shape_of(inner := scope + _spans(statement.variables))) > _MOST_ELEMENTS:
                raise TooMuchWork
            elif isinstance(statement, Define):
                self._define(statement, inner, len(scope))
            else:
                self._update(statement, inner, scope)
            for array in statement.spent:
                self._arrays.pop(array, None)

    def _define(self, statement: Define, scope: Scope, depth: int) -> None:
        shape = tuple(map(extent, statement.variables))
        values = self.evaluate(statement.elements, scope)
        for array, element in zip(statement.arrays, values, strict=True):
            parts = (mapped(_frozen, part.tightened()) for part in element)
            self._arrays[array] = Stored(Element(*parts), depth, shape)

    def _writable(self, array: Term, is_in_place: bool, scope: Scope) -> Stored:
        if not (is_in_place and (stored := self.stored(array)).is_writable):
            stored = self.stored(array)
            if (size := prod(stored.shape) * prod(shape_of(scope))) > _MOST_ELEMENTS:
                raise TooMuchWork
            self._budget.spend(1 + size // ELEMENTS_PER_WORK)
            stored = stored.copy(scope, holder_of(array.data[1]))
        return stored

    def _update(self, statement: Update, scope: Scope, outer: Scope) -> None:
        stored = self._writable(statement.old, statement.is_in_place, outer)
        self._arrays[statement.new] = stored
        guard, element = self.evaluate((statement.guard, statement.element), scope)
        if not guard.high.any():
            return
        place = Strided.of(statement.index, stored.shape, scope)
        is_plain = place is not None and place.is_one_to_one(scope, stored.depth)
        parts: list[Bounds] = [] if is_plain else self.evaluate(statement.index, scope)
        if any(np.any(part.open() & guard.high) for part in (guard, *parts)):
            raise InDoubt
        self._budget.spend(prod(shape_of(scope)) * (1 if is_plain else 16) // ELEMENTS_PER_WORK)
        stored.write(
            place if place and is_plain else [x.low for x in parts], scope, guard.low, element
        )

    def _check(self, check: Check, outer: Scope) -> None:
        is_fatal = self._is_fatal(check)
        if self.violation is not None and not is_fatal:
            return
        for block in blocks(check.variables, max(_LANES // prod(shape_of(outer)), 1)):
            [fails] = self.evaluate([check.condition], scope := outer + block)
            if fails.high.any():
                if is_fatal or check.violation is None:
                    raise InDoubt
                places = np.broadcast_to(fails.high, shape_of(scope)).T
                first = [*map(int, np.unravel_index(places.argmax(), places.shape))]
                self.violation = check.violation.map(lambda x: self._value_at(x, scope, first))  # noqa: B023
                return

    def _value_at(self, term: Term, scope: Scope, place: Sequence[int]) -> Term:
        """Any other variable is at its least."""
        others = in_order(
            x for x in term.free - {s.variable for s in scope} if x.kind == "variable"
        )
        [found] = self.evaluate([term], scope := scope + tuple(Span(x, x.low, 1) for x in others))
        if not isinstance(found, Bounds):
            return term
        values = np.broadcast_to(found.low, shape_of(scope)).T
        return floats.literal(term.sort, values.item(*place, *[0] * len(others)))

    def _repeat(self, loop: Repeat, outer: Scope) -> None:
        cells = [self._writable(x.initial, x.is_in_place, outer) for x in loop.carried]

        def run_trips(scope: Scope, variables: Sequence[Term]) -> None:
            if variables:
                first, *others = variables
                width = prod(shape_of(scope)) * points(loop.independent & {*others}) * loop.width
                lanes = max(_LANES // width, 1) if first in loop.independent else 1
                for block in blocks([first], lanes):
                    run_trips(scope + block, others)
                return
            self._budget.spend()
            self._arrays.update(zip((each.during for each in loop.carried), cells, strict=True))
            self.run(loop.body, scope)
            for each, cell in zip(loop.carried, cells, strict=True):
                if (final := self.stored(each.final)) is not cell:
                    cell.take(final)

        run_trips(outer, loop.variables)
        self._arrays.update(zip((each.after for each in loop.carried), cells, strict=True))

"""Reductions on arrays: in row-major order for a target, and in every way at once for a source."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import prod

import numpy as np

from mlir_encodings.ir import FloatType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import TRUE, Term, elements, floats, ite
from mlir_encodings.terms.arrays import Array
from mlir_encodings.terms.elements import poison_of, type_of, value_of
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import substitute
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.bounds import Bounds, Element, exactly
from mlir_validator.checking.arrays.evaluating import ELEMENTS_PER_WORK, Evaluator, any_element
from mlir_validator.checking.arrays.program import points
from mlir_validator.checking.arrays.storage import Scope, blocks, mapped, shape_of
from mlir_validator.checking.arrays.sums import RegroupedSum

_BLOCK = 1 << 18
_FEWEST_ROWS = 16
_WIDE = 1 << 10
"""With so many results, a step at a time costs little more than NumPy's own loop."""


@dataclass(frozen=True)
class Folding:
    is_source: bool
    strict_float: bool

    def __call__(
        self, evaluate: Evaluator, term: Term, scope: Scope, states: Mapping[Term, Element]
    ) -> Sequence[Element]:
        run = _Run(evaluate, Fold.of(term), scope, states)
        piece, step = run.piece, run.piece.steps[0]
        is_float = any(isinstance(type_of(state), FloatType) for state in run.fold.states)
        regroups = is_float and piece.declared and (piece.is_tree or not self.strict_float)
        is_open = self.is_source and (regroups or (piece.free > 0 and points(piece.variables) > 1))
        if (parts := _float_sum(run.fold)) is not None:
            return [run.regrouped_sum(*parts) if is_open else run.sum_in_order(*parts)]
        combiner = step.data if step.kind == "combine" and len(piece.steps) == 1 else None
        if combiner and ANY_ORDER[combiner.name].exact and not combiner.flags:
            if ANY_ORDER[combiner.name].commutes and piece.guard is TRUE and run.width < _WIDE:
                return [run.in_a_tree()]
        elif is_open:
            return [any_element(state) for state in run.fold.states]
        return run.in_order()


def _float_sum(fold: Fold) -> tuple[Term, Term] | None:
    """What each point adds, and when that is poison."""
    [piece], state = fold.pieces, fold.states[0]
    value, poison = value_of(piece.steps[0]), poison_of(piece.steps[0])
    added = [part for part in value.args if part is not value_of(state)]
    if len(fold.states) > 1 or value.kind != "fadd" or len(added) != 1 or state in added[0].free:
        return None
    own = substitute(poison, {state: elements.defined_element(type_of(state), 0)})
    return (added[0], piece.guard & own) if poison is poison_of(state) | own else None


def _in_rows(values: Array, block: Scope, depth: int) -> Array:
    """With one axis for all the points of `block`, which are in row-major order."""
    shape = (1,) * (depth + len(block) - values.ndim) + values.shape
    spread = np.broadcast_to(values, shape_of(block) + shape[len(block) :])
    axes = [*reversed(range(len(block))), *range(len(block), spread.ndim)]
    return spread.transpose(axes).reshape(-1, *shape[len(block) :])


def _added_in_turn(total: Array, rows: Array, may_overwrite: bool) -> Array:
    shape = np.broadcast_shapes(total.shape, rows.shape[1:])
    if prod(shape) < _WIDE:
        parts = np.broadcast_to(total, (1, *shape)), np.broadcast_to(rows, (len(rows), *shape))
        return np.asarray(np.add.accumulate(np.concatenate(parts))[-1])
    if not may_overwrite or total.shape != shape:
        start, total = total, np.empty_like(rows[0], shape=shape)
        total[...] = start
    for row in rows:
        total += row
    return total


def _within(depth: int, values: Array) -> Array:
    """Without the axes, of size 1, of deeper variables."""
    return values.reshape(values.shape[max(values.ndim - depth, 0) :])


class _Run:
    """One fold, at all the points of a scope."""

    def __init__(
        self, evaluate: Evaluator, fold: Fold, scope: Scope, states: Mapping[Term, Element]
    ) -> None:
        self.fold, [self.piece] = fold, fold.pieces
        self._evaluate, self._scope, self._states = evaluate, scope, states
        self._initial: list[Element] = evaluate(fold.initial, scope, states)
        self.width = prod(shape_of(scope))

    def _blocks(self, terms: Sequence[Term], most: int) -> Iterator[tuple[Scope, list[Bounds]]]:
        for block in blocks(self.piece.variables, max(most, 1)):
            yield block, self._evaluate(terms, self._scope + block, self._states)

    def _or_any(self, poison: Bounds, more: Bounds) -> Bounds:
        if not more.high.any():
            return poison
        found = mapped(lambda x: np.asarray(x.any((*range(x.ndim - len(self._scope)),))), more)
        return Bounds(*(np.asarray(a | b) for a, b in zip(poison, found, strict=True))).tightened()

    def in_order(self) -> list[Element]:
        states, guard, held = self.fold.states, self.piece.guard, self._initial
        steps = [ite(guard, new, old) for new, old in zip(self.piece.steps, states, strict=True)]
        within = partial(mapped, partial(_within, len(self._scope)))
        for block in blocks(self.piece.variables, 1):
            given = {**self._states, **dict(zip(states, held, strict=True))}
            news = self._evaluate(steps, self._scope + block, given)
            held = [Element(*map(within, new)) for new in news]
        return held

    def in_a_tree(self) -> Element:
        """For an op that is associative and commutative."""
        [state], [step], [held] = self.fold.states, self.piece.steps, self._initial
        other, depth = elements.state(type_of(state)), len(self._scope)
        both = step.data.apply(state, other, *step.args[2:])

        def joined(first: Element, second: Element) -> Element:
            found: Element = self._evaluate([both], (), {state: first, other: second})[0]
            return found

        def rows(element: Element, count: int, kept: slice | int) -> Element:
            def cut(values: Array) -> Array:
                return np.asarray(values[kept], values.dtype) if values.ndim > depth else values

            return Element(*(mapped(cut, part) for part in element))

        for block in blocks(self.piece.variables, max(_BLOCK // self.width, 1)):
            [terms] = self._evaluate([step.args[1]], self._scope + block, self._states)
            in_rows = partial(_in_rows, block=block, depth=depth)
            terms, count = Element(*(mapped(in_rows, x) for x in terms)), prod(shape_of(block))
            while count:
                held = joined(held, rows(terms, count, count - 1)) if count % 2 else held
                if count := count // 2:
                    halves = slice(count), slice(count, 2 * count)
                    terms = joined(*(rows(terms, count, half) for half in halves))
        return held

    def sum_in_order(self, added: Term, is_poison: Term) -> Element:
        format, [(start, poison)] = floats.format_of(added), self._initial
        total = start
        added = ite(self.piece.guard, added, floats.floating(format, -0.0))
        add = floats.fadd(value_of(self.fold.states[0]), added)
        most = _BLOCK // self.width if self.width < _BLOCK // _FEWEST_ROWS else 1
        for block, (terms, more) in self._blocks([added, is_poison], most):
            poison = self._or_any(poison, more)
            terms = mapped(partial(_in_rows, block=block, depth=len(self._scope)), terms)
            self._evaluate.budget.spend(len(terms.low) * self.width // ELEMENTS_PER_WORK)
            if total.is_exact and terms.is_exact and 8 * terms.low.itemsize == format.width:
                total = exactly(_added_in_turn(total.low, terms.low, total is not start))
                continue
            for row in zip(*terms, strict=True):
                ends = [np.asarray(end) for end in row]
                total = bounds.evaluate(add, [total, Bounds(ends[0], ends[-1 + terms.is_exact])])
        return Element(total, poison)

    def regrouped_sum(self, added: Term, is_poison: Term) -> Element:
        format, [(start, poison)] = floats.format_of(added), self._initial
        factors = added.args if added.kind == "fmul" else (added, floats.floating(format, 1))
        factors = tuple(ite(self.piece.guard, x, floats.floating(format, 0)) for x in factors)
        total = RegroupedSum(format, start, rounds_terms=added.kind == "fmul")
        # A first point shows which variables of the scope the factors follow.
        _, sample = next(self._blocks([*factors, is_poison], 1))
        largest = max(part.low.size for part in sample)
        for block, (*parts, more) in self._blocks(
            [*factors, is_poison], max(_BLOCK // largest, _FEWEST_ROWS)
        ):
            poison = self._or_any(poison, more)
            in_rows = partial(_in_rows, block=block, depth=len(self._scope))
            total.add(*(mapped(in_rows, part) for part in parts))
            self._evaluate.budget.spend(prod(shape_of(block)) * largest * 16 // ELEMENTS_PER_WORK)
        return Element(total.bounds(), poison)

"""Loops that step an induction variable, whichever dialect spells them."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from mlir_encodings.assumptions import NO_INDUCTION_OVERFLOW
from mlir_encodings.dialects.shared.buffers import in_stack_scope
from mlir_encodings.dialects.shared.trees import Combine, tree_reduction
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import INDEX, Block, ScalarType
from mlir_encodings.machine import Machine, Order, Range
from mlir_encodings.machine.control_flow import stepped_while, while_loop
from mlir_encodings.machine.iteration import LoopStep
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    ceil_div,
    fits,
    maximum,
    wrap,
)
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, single


def trip_count(span: Range) -> Term:
    return maximum(ceil_div(span.stop - span.start, span.step), 0)


def _steps_forward(m: Machine, ranges: Sequence[Range]) -> bool:
    """Require positive steps. False if that is sure to fail, so that the loop has no meaning."""
    for span in ranges:
        m.require(span.step > 0, "the step {} is not positive", span.step)
    return all((span.step > 0) is not FALSE for span in ranges)


def _rule_out_overflow(m: Machine, stays_in_range: Term) -> None:
    if m.is_source:
        m.assume(stays_in_range, NO_INDUCTION_OVERFLOW)
    else:
        m.approximate_unless(stays_in_range, "an induction variable overflows when it steps")


def sequential_loop(
    m: Machine,
    span: Range,
    body: Block,
    carried: Sequence[Data],
    type: ScalarType = INDEX,
    signed: bool = True,
) -> list[Data]:
    """Run `body` on each value of `span`, which holds signed or unsigned readings of `type`."""
    return stepping_loop(m, span, partial(m.run_block, body), carried, type, signed)


def stepping_loop(
    m: Machine,
    span: Range,
    body: LoopStep,
    carried: Sequence[Data],
    type: ScalarType = INDEX,
    signed: bool = True,
) -> list[Data]:
    """As `sequential_loop`, for a function of the induction variable and the carried values."""
    if not _steps_forward(m, [span]):
        return list(carried)

    def run(values: Sequence[Data]) -> list[Data]:
        return in_stack_scope(m, lambda: list(body(values)))

    def trip(point: Index, values: Sequence[Data]) -> Sequence[Data]:
        _rule_out_overflow(m, fits(point[0] + span.step, type.width, signed))
        return run([Scalar.wrapping(type, point[0]), *values])

    def reading(counter: Data) -> Term:
        return wrap(m.index(counter), type.width, signed)

    def test(values: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        return reading(values[0]) < span.stop, values

    def wrapping_trip(values: Sequence[Data]) -> Sequence[Data]:
        stepped = reading(values[0]) + span.step
        if fits(span.stop - 1 + span.step, type.width, signed) is not TRUE:
            m.assume(fits(stepped, type.width, signed), NO_INDUCTION_OVERFLOW)
        return [Scalar.wrapping(type, stepped), *run(values)]

    if m.steps_loops and (span.start < span.stop) is not FALSE:
        start = [Scalar.wrapping(type, span.start), *carried]
        results = stepped_while(
            m, start, test, wrapping_trip, lambda: m.loop([span], carried, trip)
        )
        if results is not None:
            return results[1:]
    literal = all(part.is_literal for part in (span.start, span.stop, span.step))
    if literal and not m.is_source:
        end = span.start + trip_count(span) * span.step
        if fits(end, type.width, signed) is not TRUE:
            # A wrapping counter takes every value that is a multiple of `gap` from its first.
            gap, top = math.gcd(span.step.low, 1 << type.width), value_range(type.width, signed)[1]
            if top - (top - span.start.low) % gap < span.stop.low:
                m.require(FALSE, "the loop never ends")
                return list(carried)
            start = [Scalar.wrapping(type, span.start), *carried]
            return while_loop(m, start, test, wrapping_trip)[1:]
    return m.loop([span], carried, trip)


def parallel_loop(
    m: Machine,
    ranges: Sequence[Range],
    visit: Callable[[list[Scalar]], Sequence[Data]],
    reductions: Sequence[tuple[Data, Combine]] = (),
) -> list[Data]:
    """Run `visit` on the induction variables of each point, and reduce the terms that it gives.

    `reductions` has the initial value and the combiner for each term.
    """
    initial = [value for value, _ in reductions if isinstance(value, Scalar)]
    if len(initial) != len(reductions):
        raise m.op.unsupported("with a reduction of values that are not scalars")
    if not _steps_forward(m, ranges):
        return list(initial)

    def nested(outer: list[Scalar], values: Sequence[Data] = ()) -> Sequence[Data]:
        point = [*outer, *(value for value in values if isinstance(value, Scalar))]
        if len(point) == len(ranges):
            return visit(point)
        return stepping_loop(m, ranges[len(point)], partial(nested, point), ())

    if m.orders_threads and not initial:
        return list(nested([]))
    trips = [trip_count(span) for span in ranges]
    scratch = [m.memory.allocate(Tensor.splat(trips, value)) for value in initial]

    def trip(point: Index, _: Sequence[Data]) -> Sequence[Data]:
        for position, span in zip(point, ranges, strict=True):
            _rule_out_overflow(m, fits(position + span.step, m.index_type.width))
        terms = in_stack_scope(m, lambda: list(visit([Scalar.index(at) for at in point])))
        for buffer, term in zip(scratch, terms, strict=True):
            if not isinstance(term, Scalar) or term.type != buffer.element_type:
                raise Malformed("a reduced value has the wrong type")
            m.memory.write(buffer, Tensor.splat((), term), single(_trip_numbers(point, ranges)))
        return ()

    m.loop(ranges, (), trip, Order.PARALLEL)
    return [
        tree_reduction(m, trips, start, m.memory.read(buffer).at, combine)
        for buffer, start, (_, combine) in zip(scratch, initial, reductions, strict=True)
    ]


def _trip_numbers(point: Index, ranges: Sequence[Range]) -> Index:
    return tuple((at - span.start) // span.step for at, span in zip(point, ranges, strict=True))

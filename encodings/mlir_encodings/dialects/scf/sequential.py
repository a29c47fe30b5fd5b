"""Choices, and loops whose iterations run in order."""

from collections.abc import Sequence
from functools import partial

from mlir_encodings.dialects.shared.counted_loops import sequential_loop
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import CountedLoop, Forwards, Loop, RunsOnce, Terminator
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine, Range
from mlir_encodings.machine.control_flow import run_either, run_region, stepped_while, while_loop
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import Term, wrap
from mlir_encodings.values import Data, Scalar

declare("scf.yield", "scf.condition", traits={Terminator})


@encodes("scf.for", attributes={"unsignedCmp"}, traits={CountedLoop})
def for_(
    m: Machine, op: Op, lower: Scalar, upper: Scalar, step: Scalar, *carried: Data
) -> list[Data]:
    signed = not op.attributes.get("unsignedCmp")
    bounds = m.indices((lower, upper, step), "a loop bound")
    if not signed:
        # Its definition wants a positive step, and its lowering takes any: so it may be UB.
        m.doubt_if(step.signed < 0, "the step of an unsigned loop has its sign bit set")
        m.require((step.signed >= 0) | ~m.choose("signed step"), "the step is not positive")
    span = Range(*(wrap(bound, lower.width, signed) for bound in bounds))
    return sequential_loop(m, span, op.body(), carried, lower.type, signed)


@encodes("scf.if", traits={RunsOnce, Forwards})
def if_(m: Machine, op: Op, condition: Scalar) -> list[Data]:
    return run_either(m, op, m.condition(condition))


@encodes("scf.index_switch", attributes={"cases"}, traits={RunsOnce, Forwards})
def index_switch(m: Machine, op: Op, selector: Scalar) -> list[Data]:
    value, cases = m.index(selector, "a branch condition"), op.integers("cases")

    def from_case(position: int) -> list[Data]:
        if position == len(cases):
            return m.run_block(op.body(0))
        return m.branch(
            value.eq(cases[position]),
            lambda: m.run_block(op.body(position + 1)),
            lambda: from_case(position + 1),
        )

    return from_case(0)


@encodes("scf.while", traits={Loop})
def while_(m: Machine, op: Op, *carried: Data) -> list[Data]:
    def test(values: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        condition, *forwarded = m.run_block(op.body(0), values)
        return m.condition(condition), forwarded

    def body(values: Sequence[Data]) -> Sequence[Data]:
        return m.run_block(op.body(1), values)

    def body_without_dead_values(values: Sequence[Data]) -> Sequence[Data]:
        """What nothing reads may change its shape, as the poison that lifting passes in does."""
        rows = zip(op.body(0).arguments, body(values), carried, strict=True)
        return [new if users(op, name) else old for name, new, old in rows]

    counted = partial(m.counted_loop, carried, test, body)
    results = (
        stepped_while(m, carried, test, body_without_dead_values, counted)
        if m.steps_loops
        else None
    )
    results = counted() if results is None else results
    return while_loop(m, carried, test, body) if results is None else results


@encodes("scf.execute_region", attributes={"no_inline"}, traits={RunsOnce, Forwards})
def execute_region(m: Machine, op: Op) -> list[Data]:
    return run_region(m, op.regions[0], (), [result.type for result in op.results])

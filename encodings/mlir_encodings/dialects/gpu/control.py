"""Loops, choices and calls in which the threads of a block meet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from mlir_encodings.dialects.affine.control import range_of
from mlir_encodings.dialects.gpu.ids import OF_THE_THREAD
from mlir_encodings.dialects.gpu.phases import BARRIER, can_be_repeated, inputs_of
from mlir_encodings.dialects.gpu.team import PARTED, PerThread
from mlir_encodings.dialects.shared.affine_maps import in_set
from mlir_encodings.dialects.shared.counted_loops import stepping_loop, trip_count
from mlir_encodings.ir import INDEX, AffineSet, Block, MemRefType, Op, Value
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.machine import OutOfReach, Range
from mlir_encodings.machine.control_flow import while_loop
from mlir_encodings.terms import FALSE, ZERO, Term, fits, ite, maximum
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index

if TYPE_CHECKING:
    from mlir_encodings.dialects.gpu.workgroups import Workgroup

T = TypeVar("T")
_OTHER_TRIPS = (
    "threads part at its barrier: of block {}, thread {} takes {} trips, and thread {} takes {}"
)


def _steering(
    group: Workgroup, values: Sequence[PerThread], read: Callable[[Sequence[Data]], T]
) -> Callable[[Index], T]:
    """What `read` makes of each thread's values. Its UB counts for those that are here."""

    def for_thread(thread: Index) -> T:
        return read([value.at(thread) for value in values])

    if group.mask or not all(value.is_uniform for value in values):
        group.for_each(for_thread)
        return group.quietly(for_thread)
    shared = for_thread(group.first)
    return lambda _: shared


def _choice(group: Workgroup, op: Op) -> list[PerThread]:
    m, operands = group.m, list(map(group.of, op.operands))

    def read(values: Sequence[Data]) -> Term:
        if op.name == "scf.if":
            return m.condition(values[0])
        return in_set(
            m, op.attribute("condition", AffineSet), m.indices(values, "a branch condition")
        )

    holds, start = _steering(group, operands, read), group.epoch
    sides: dict[int, list[PerThread]] = {}
    epochs = [start, start]

    def side(number: int) -> Sequence[Data]:
        sides[number] = group.run_block(op.body(number)) if op.regions[number] else []
        return ()

    def as_one(number: int) -> Sequence[Data]:
        group.epoch = start
        side(number)
        epochs[number] = group.epoch
        return ()

    if is_uniform := all(value.is_uniform for value in operands):
        m.branch(holds(group.first), partial(as_one, 0), partial(as_one, 1))
        group.epoch = ite(holds(group.first), *epochs)
    else:
        for number, keeps in enumerate((holds, lambda thread: ~holds(thread))):
            with group.only(keeps):
                if not group.is_empty:
                    side(number)
    if len(sides) == 1:
        return sides.popitem()[1]

    def either(then: PerThread, otherwise: PerThread) -> PerThread:
        return PerThread(
            lambda thread: choose(holds(thread), then.at(thread), otherwise.at(thread)),
            is_uniform and then.is_uniform and otherwise.is_uniform,
        )

    return list(map(either, sides[0], sides[1]))


def _uniform_among(group: Workgroup, loop: Op, links: Sequence[tuple[Value, Value]]) -> set[Value]:
    """Which values that `loop` binds are alike for all threads. Each is linked to its origins."""
    makers = defaultdict[Value, list[Op | None]](list)
    for op in loop.walk():
        for value in (x for region in op.regions for block in region for x in block.arguments):
            makers[value].append(None)
        for value in op.results if op is not loop else ():
            makers[value].append(op)
    bound = {name for name, _ in links}
    uniform, known = set(bound), dict[Value, bool]()

    def is_uniform(value: Value) -> bool:
        if value in bound:
            return value in uniform
        if value not in makers:
            return group.of(value).is_uniform
        if value not in known:
            known[value] = all(
                op
                and can_be_repeated(op)
                and op.name not in OF_THE_THREAD
                and all(map(is_uniform, inputs_of(op)))
                for op in makers[value]
            )
        return known[value]

    # An initial value may have the name of one that the loop binds again.
    uniform -= {name for name, x in links if x in loop.operands and not group.of(x).is_uniform}
    while lost := {name for name, origin in links if name in uniform and not is_uniform(origin)}:
        uniform -= lost
        known.clear()
    return uniform


class _Carrier:
    """Passes the block's values through an engine's loop, and perhaps its count of barriers."""

    def __init__(
        self, group: Workgroup, names: Sequence[Value], uniform: Collection[Value], counts: bool
    ) -> None:
        self._group, self._names, self._uniform, self._counts = group, names, uniform, counts

    def pack(self, values: Sequence[PerThread], given: Sequence[Data] = ()) -> list[Data]:
        """An engine sees a plain counter only if it keeps the poison that it was `given`."""
        group, last = self._group, given[-1] if given else None
        packed = [
            value.at(group.first) if name in self._uniform else group.table(value, name.type)
            for name, value in zip(self._names, values, strict=True)
        ]
        poison = last.poison if isinstance(last, Scalar) else FALSE
        return [*packed, *[Scalar.index(group.epoch, poison)] * self._counts]

    def unpack(self, packed: Sequence[Data]) -> list[PerThread]:
        if self._counts:
            epoch = packed[-1]
            assert isinstance(epoch, Scalar)
            self._group.epoch = epoch.signed
        return [
            PerThread.from_table(value)
            if name not in self._uniform and isinstance(value, Tensor)
            else PerThread.of(value)
            for name, value in zip(self._names, packed, strict=False)
        ]


def _has_barrier(block: Block) -> bool:
    return any(op.name == BARRIER for op in block.ops)


def _counted_loop(group: Workgroup, op: Op) -> list[PerThread]:
    m, body = group.m, op.body()
    (counter, *names), count = body.arguments, len(op.operands) - len(op.results)
    bounds, type = list(map(group.of, op.operands[:count])), scalar_type(counter.type)
    if op.attributes.get("unsignedCmp"):
        raise op.unsupported("with an unsigned bound, where threads meet in it,")

    def read(values: Sequence[Data]) -> Range:
        if op.name == "scf.for":
            span = Range(*m.indices(values, "a loop bound"))
        else:
            span = _affine_range(group, op, values)
        m.require(span.step > 0, "the step {} is not positive", span.step)
        return Range(span.start, span.stop, maximum(span.step, 1))

    span, is_uniform = _steering(group, bounds, read), all(each.is_uniform for each in bounds)
    links = [(counter, bound) for bound in op.operands[:count]]
    links += zip(names * 2, (*op.operands[count:], *body.ops[-1].operands), strict=True)
    steps = [step for step in group.cutter.steps(body) if isinstance(step, Op)]
    is_steady = not any(step.name in _CONTROL for step in steps)
    carrier = _Carrier(group, names, _uniform_among(group, op, links), counts=not is_steady)
    barriers = sum(step.name == BARRIER for step in steps) * ite(group.is_active(group.first), 1, 0)
    epoch = group.epoch

    def trips(thread: Index) -> Term:
        return ite(group.is_active(thread), trip_count(span(thread)), 0)

    def check(thread: Index) -> None:
        alike, own = trips(thread).eq(trips(group.first)), span(thread)
        if _has_barrier(body):
            told = group.leader.block, group.first, trips(group.first), thread, trips(thread)
            m.require(alike, _OTHER_TRIPS, *told)
        m.approximate_unless(alike, PARTED)
        end = own.start + own.step * trips(thread)
        m.approximate_unless(fits(end, type.width), "an induction variable overflows when it steps")

    def trip(values: Sequence[Data]) -> Sequence[Data]:
        number = m.index(values[0])

        def position(thread: Index) -> Data:
            return Scalar.wrapping(type, span(thread).start + span(thread).step * number)

        if is_steady:
            group.epoch = epoch + barriers * ((number - whole.start) // whole.step)
        own = PerThread.of(values[0]) if is_uniform else PerThread(position)
        return carrier.pack(group.run_block(body, [own, *carrier.unpack(values[1:])]), values)

    if not is_uniform:
        group.for_each(check)
    initial = carrier.pack(list(map(group.of, op.operands[count:])))
    whole = span(group.first) if is_uniform else Range(ZERO, trips(group.first))
    with group.in_a_loop(_has_barrier(body)):
        results = stepping_loop(m, whole, trip, initial, type if is_uniform else INDEX)
    group.epoch = epoch + barriers * trip_count(whole)
    return carrier.unpack(results)


def _affine_range(group: Workgroup, op: Op, bounds: Sequence[Data]) -> Range:
    count = op.integers("operandSegmentSizes")[0]
    return range_of(group.m, op, bounds[:count], bounds[count:])


def _while_loop(group: Workgroup, op: Op) -> list[PerThread]:
    m, before, after = group.m, op.body(0), op.body(1)
    links = [*zip(before.arguments * 2, (*op.operands, *after.ops[-1].operands), strict=True)]
    links += zip(after.arguments, before.ops[-1].operands[1:], strict=True)
    uniform = _uniform_among(group, op, links)
    outer, inner = (_Carrier(group, block.arguments, uniform, True) for block in (before, after))
    has_barrier = _has_barrier(before) or _has_barrier(after)

    def test(values: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        condition, *passed = group.run_block(before, outer.unpack(values))
        holds = _steering(group, [condition], lambda each: m.condition(each[0]))

        def goes_on(thread: Index) -> Term:
            return group.is_active(thread) & holds(thread)

        if has_barrier and (group.mask or not condition.is_uniform):
            group.require_like_the_first(goes_on, is_promised=True)
        elif group.mask or not condition.is_uniform:
            group.for_each(
                lambda x: m.approximate_unless(holds(x).eq(goes_on(group.first)), PARTED)
            )
        return goes_on(group.first), inner.pack(passed, values)

    def body(values: Sequence[Data]) -> Sequence[Data]:
        return outer.pack(group.run_block(after, inner.unpack(values)), values)

    initial = outer.pack(list(map(group.of, op.operands)))
    with group.in_a_loop(has_barrier):
        results = m.counted_loop(initial, test, body)
        return inner.unpack(while_loop(m, initial, test, body) if results is None else results)


def _call(group: Workgroup, op: Op) -> list[PerThread]:
    m, arguments = group.m, list(map(group.of, op.operands))
    callee = symbol_table(m.module).callee(op, m.calls[-1])
    assert callee is not None
    if any(key in each.attributes for each in (op, callee) for key in ("arg_attrs", "res_attrs")):
        raise op.unsupported("with attributes on its values, where threads meet in it,")
    if any(isinstance(each.type, MemRefType) for each in op.results):
        raise op.unsupported("that gives a memref, where threads meet in it,")
    if callee in m.calls:
        raise OutOfReach("threads meet in a function that calls itself", op.location)
    # Its code may run twice between two barriers, as that of a loop may.
    with m.calling(callee), group.in_a_loop(has_barrier=False):
        return group.run_block(group.cutter.as_one_block(callee.regions[0]), arguments)


def _region(group: Workgroup, op: Op) -> list[PerThread]:
    return group.run_block(group.cutter.as_one_block(op.regions[0]))


_CONTROL = {
    "affine.for": _counted_loop,
    "affine.if": _choice,
    "func.call": _call,
    "scf.execute_region": _region,
    "scf.for": _counted_loop,
    "scf.if": _choice,
    "scf.while": _while_loop,
}


def run_control(group: Workgroup, op: Op) -> list[PerThread]:
    if op.name not in _CONTROL:
        raise op.unsupported("with threads that meet inside it")
    return _CONTROL[op.name](group, op)

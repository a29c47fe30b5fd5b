"""Running one block of a kernel.

Between two places where threads meet, its code is a parallel loop over them. A loop or a choice in
which they meet is taken once for the block, and what each thread keeps becomes a tensor.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from mlir_encodings.dialects.gpu.alike import alike_ops, may_store_alike
from mlir_encodings.dialects.gpu.collectives import COLLECTIVES
from mlir_encodings.dialects.gpu.control import run_control
from mlir_encodings.dialects.gpu.hazards import Hazards
from mlir_encodings.dialects.gpu.ids import OF_THE_THREAD, both_modules
from mlir_encodings.dialects.gpu.phases import (
    BARRIER,
    Cutter,
    Stretch,
    can_be_repeated,
    cutter_of,
    inputs_of,
    is_of_the_block,
)
from mlir_encodings.dialects.gpu.team import PerThread, Team
from mlir_encodings.dialects.shared.buffers import in_stack_scope, uninitialised
from mlir_encodings.dialects.shared.layouts import laid_out
from mlir_encodings.ir import Block, Op, Region, Value
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine, Order
from mlir_encodings.machine.memory import Access
from mlir_encodings.machine.threads import Alike, Phase, Thread
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, ite
from mlir_encodings.values import Data, MemRef, Place, Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index, row_major_strides, same_index, single

T = TypeVar("T")


class Workgroup(Team):
    def __init__(self, m: Machine, leader: Thread) -> None:
        super().__init__(m, leader)
        self.values: dict[Value, PerThread] = {}
        self.epoch: Term = ZERO
        """How many barriers the block has passed."""
        self.loops: list[bool] = []
        """For each open loop, whether all its trips pass a barrier."""
        self._launch, self._outside = m.op, m.values
        self._hazards: Hazards | None = None

    @property
    def cutter(self) -> Cutter:
        return cutter_of(self.m.module, self.m.calls[-1])

    def of(self, value: Value) -> PerThread:
        if value not in self.values and value not in self._outside:
            raise self.m.op.invalid("uses a value before it is defined")
        return self.values.get(value) or PerThread.of(self._outside[value])

    def run(self, region: Region, arguments: Sequence[Data]) -> list[Data]:
        body, start = self.cutter.as_one_block(region), len(self.m.memory.accesses or ())
        if any(isinstance(step, Op) for step in self.cutter.steps(body)):
            self._hazards = Hazards(self.m, self.shape)
        self.run_block(body, list(map(PerThread.of, arguments)))
        if self._hazards:
            self._hazards.close()
        if log := self.m.memory.accesses:  # Another block may store another value.
            log[start:] = [
                replace(x, through=None) if isinstance(x.through, Alike) else x for x in log[start:]
            ]
        return []

    def run_block(self, block: Block, arguments: Sequence[PerThread] = ()) -> list[PerThread]:
        self.values.update(zip(block.arguments, arguments, strict=True))
        start = len(self.m.memory.accesses or ())
        for step in self.cutter.steps(block):
            if isinstance(step, Stretch):
                self._stretch(step)
            else:
                outer, self.m.op = self.m.op, step
                try:
                    self.values.update(zip(step.results, self._meet(step), strict=True))
                finally:
                    self.m.op = outer
        if self.loops and self._hazards and (made := [*filter(is_of_the_block, block.ops)]):
            self._require_trips_apart(block, made[0])
            with self._as_the_launch():
                self._hazards.check(start)
        return list(map(self.of, block.ops[-1].operands))

    def _require_trips_apart(self, block: Block, alloc: Op) -> None:
        """A new buffer of workgroup memory may be the one that the trip before had."""
        acting = [x for x in block.ops[:-1] if not (can_be_repeated(x) or is_of_the_block(x))]
        if acting and BARRIER not in (acting[0].name, acting[-1].name):
            outer, self.m.op = self.m.op, alloc
            self.m.open_if(TRUE, "no barrier is between two trips that allocate workgroup memory")
            self.m.op = outer

    def _meet(self, op: Op) -> Sequence[PerThread]:
        if op.name == BARRIER:
            self.require_all_or_none(is_promised=True)
            self.epoch += ite(self.is_active(self.first), 1, 0)
            return ()
        if op.name in COLLECTIVES:
            return COLLECTIVES[op.name](self, op, *map(self.of, op.operands))
        if not is_of_the_block(op):
            return run_control(self, op)
        is_uniform = all(self.of(value).is_uniform for value in op.operands)
        if self.mask or not is_uniform or (self.loops and op.name.startswith("gpu.")):
            raise op.unsupported("of workgroup memory, other than once for all threads,")
        results = self._once(op)
        for value, memref in zip(op.results, (x.at(self.first) for x in results), strict=True):
            for place in memref.places if isinstance(memref, MemRef) else ():
                place.buffer.name = f"{value.name} (line {op.location.line})"
        return results

    @contextmanager
    def in_a_loop(self, has_barrier: bool) -> Iterator[None]:
        self.loops.append(has_barrier)
        try:
            yield
        finally:
            self.loops.pop()

    @contextmanager
    def _as_the_launch(self) -> Iterator[None]:
        outer, self.m.op = self.m.op, self._launch
        try:
            yield
        finally:
            self.m.op = outer

    @contextmanager
    def _in_thread(self, index: Index, values: dict[Value, Data]) -> Iterator[None]:
        m = self.m
        outer = m.thread, m.values
        m.thread, m.values = replace(self.leader, index=index), values
        try:
            yield
        finally:
            m.thread, m.values = outer

    def _once(self, op: Op) -> list[PerThread]:
        """An op whose operands are uniform. A view may change what its first one stands for."""
        values = {value: self.of(value).at(self.first) for value in inputs_of(op)}
        with self._in_thread(self.first, values):
            self.m.run_op(op)
        self.values.update({value: PerThread.of(data) for value, data in values.items()})
        return [self.values[result] for result in op.results]

    def quietly(self, compute: Callable[[Index], T]) -> Callable[[Index], T]:
        """For what was checked for UB when its threads ran it."""
        m, calls = self.m, self.m.calls[:]

        @cache
        def again(thread: Index) -> T:
            outer, m.calls = m.calls, calls
            try:
                with m.under(FALSE):
                    return compute(thread)
            finally:
                m.calls = outer

        return again

    def _repeated(self, op: Op, is_uniform: bool) -> list[PerThread]:
        m, inputs = self.m, {value: self.of(value) for value in inputs_of(op)}

        @self.quietly
        def results(thread: Index) -> list[Data]:
            made = m.choices.instances_made
            with self._in_thread(thread, {value: x.at(thread) for value, x in inputs.items()}):
                m.run_op(op)
                if m.choices.instances_made != made:
                    raise op.unsupported(
                        "with a result that is left open, and kept while threads meet,"
                    )
                return [m.values[result] for result in op.results]

        def result(position: int, thread: Index) -> Data:
            return results(self.first if is_uniform else thread)[position]

        return [PerThread(partial(result, at), is_uniform) for at in range(len(op.results))]

    def _private(self, op: Op) -> PerThread:
        """One buffer holds the stack allocations of all threads."""
        m, type = self.m, op.results[0].type
        outer, m.op = m.op, op
        with m.trial():
            like = uninitialised(m, type, ())
        shape, element = like.shape, like.element_type
        [whole] = m.memory.allocate(m.unspecified(element, self.shape + shape)).places
        whole.buffer.alignment = op.attribute("alignment", int, 1)
        own = laid_out(m, MemRef(shape, element, (), ZERO, row_major_strides(shape)), type)
        m.op = outer
        return PerThread(
            lambda thread: replace(
                own, places=(Place(whole.buffer, single(thread).with_axes(shape)),)
            )
        )

    def _is_plain_alloca(self, op: Op) -> bool:
        if op.name != "memref.alloca" or op.operands or self._hazards is None:
            return False
        return all(user.name != "memref.view" for user in users(self.m.calls[-1], op.results[0]))

    def _stretch(self, stretch: Stretch) -> None:
        ops, late = list[Op](), set[Value]()
        for op in stretch.ops:
            if self._is_plain_alloca(op):
                self.values[op.results[0]] = self._private(op)
            elif can_be_repeated(op) and late.isdisjoint(inputs_of(op)):
                is_uniform = op.name not in OF_THE_THREAD and all(
                    self.of(value).is_uniform for value in inputs_of(op)
                )
                if is_uniform and not self.mask:
                    self._once(op)
                    continue
                if (
                    op.name == "memref.view"
                    and not is_uniform
                    and self.of(op.operands[0]).is_uniform
                ):
                    _require_typed(op, self.of(op.operands[0]).at(self.first))
                self.values.update(zip(op.results, self._repeated(op, is_uniform), strict=True))
                ops.append(op)
            else:
                ops.append(op)
                late.update(op.results)
        if ops:
            kept = [
                value
                for op in ops
                for value in op.results
                if value in late and value in stretch.needed
            ]
            with self._as_the_launch():
                self._by_each_thread(stretch, ops, kept)

    def _alike_stores(self, alike: set[Op], ops: Sequence[Op], thread: Index) -> dict[Op, Term]:
        """Where trips follow without a barrier, all threads must store on the same ones."""
        if not may_store_alike(*both_modules(self.m)):
            return {}
        of_all = () if self.mask else alike.intersection(ops)
        of_some = alike if all(self.loops) else ()
        follows = ~same_index(thread, self.first)
        return dict.fromkeys(of_some, FALSE) | dict.fromkeys(of_all, follows)

    def _by_each_thread(self, stretch: Stretch, ops: Sequence[Op], kept: Sequence[Value]) -> None:
        m, memory = self.m, self.m.memory
        own, inputs = set[Value](), dict[Value, PerThread]()
        for op in ops:
            inputs |= {x: self.of(x) for x in inputs_of(op) if x not in own}
            own.update(op.results)
        tables = {
            x: memory.allocate(
                Tensor.splat(self.shape_for(x.type), Scalar.constant(scalar_type(x.type), 0))
            )
            for x in kept
        }
        start, seen = len(memory.accesses or ()), list[Access]()
        alike = alike_ops(
            ops, lambda x: x in inputs and (inputs[x].is_uniform or inputs[x].is_alike)
        )

        def run(index: Index) -> list[Data]:
            mark = len(memory.accesses or ())
            with self._in_thread(index, {value: x.at(index) for value, x in inputs.items()}):
                with memory.storing_alike(self._alike_stores(alike, ops, index)):
                    for op in ops:
                        m.run_op(op)
                log, memory.accesses = memory.accesses, None
                for value, table in tables.items():
                    _put(m, table, index, m.values[value])
                memory.accesses = log
            seen.extend((log or ())[mark:] if memory.storage.hides_races else ())
            return []

        def thread(index: Index, _: Sequence[Data]) -> Sequence[Data]:
            return m.branch(self.is_active(index), lambda: in_stack_scope(m, partial(run, index)))

        m.loop(self.ranges, (), thread, Order.PARALLEL)
        if self._hazards:
            self._hazards.mark(start, Phase(self.epoch, stretch if all(self.loops) else None), seen)
        for value, table in tables.items():
            each = PerThread.from_table(memory.storage.contents(table.places[0].buffer))
            self.values[value] = replace(each, is_alike=any(value in op.results for op in alike))


def _require_typed(view: Op, source: Data) -> None:
    element = scalar_type(view.results[0].type)
    assert isinstance(source, MemRef)
    if all(place.buffer.initial.element_type != element for place in source.places):
        raise view.unsupported("of shared bytes, at another place for each thread,")


def _put(m: Machine, table: MemRef, thread: Index, value: Data) -> None:
    assert isinstance(value, Scalar | Tensor)
    lanes = value if isinstance(value, Tensor) else Tensor.splat((), value)
    m.memory.write(table, lanes, single(thread).with_axes(table.shape[len(thread) :]))

"""Carried values as scalars and tensors of one shape, which are all that a state can be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from mlir_encodings.ir.traits import Frees
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, Term, maximum
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.values import Data, MemRef, Origin, Place, Scalar, Tensor, choose
from mlir_validator.checking.stepping.plans import Plan, Replan
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import CannotSummarise

_MOVED = "a carried buffer"


class Sizes:
    """The sizes of carried tensors that change, as more values after the others."""

    def __init__(self, m: Machine, plan: Plan, count: int) -> None:
        self._m, self._plan, self._count = m, plan, count
        self._loop = m.op, m.op in plan.rotated
        self._axes = sorted(size[1:] for size in plan.sizes if size[0] == self._loop)

    def of(self, values: Sequence[Data]) -> list[Data]:
        if any(isinstance(value, Tensor) and value.poison is not FALSE for value in values):
            raise CannotSummarise("carries a tensor whose size may be poison", self._m.op.location)
        return [Scalar.index(cast(Tensor, values[at]).shape[axis]) for at, axis in self._axes]

    def applied(self, unknowns: Sequence[Data]) -> list[Data]:
        values = list(unknowns[: self._count])
        for (at, axis), size in zip(self._axes, unknowns[self._count :], strict=True):
            shape = list((tensor := cast(Tensor, values[at])).shape)
            shape[axis] = maximum(self._m.index(size, "a size"), 0)
            values[at] = tensor.with_shape(shape)
        return values

    def require_others_kept(self, at: int, old: Tensor, new: Tensor, facts: Facts) -> None:
        changed = {
            (self._loop, at, axis)
            for axis, same in enumerate(map(Term.eq, old.shape, new.shape))
            if (at, axis) not in self._axes and not facts.holds(same, "a tensor keeps its shape")
        }
        if changed:
            raise Replan(replace(self._plan, sizes=self._plan.sizes | changed))


def _may_move(m: Machine, place: Place) -> bool:
    """Never in a source, where a later use of the old name would pass for UB."""
    buffer, memory = place.buffer, m.memory
    is_own = buffer.origin is Origin.BORROWED or (buffer.origin is Origin.FRESH and buffer.freeable)
    is_plain = place.guard is TRUE and place.window.is_one_to_one and not place.is_only_address
    is_shown = buffer.observed or buffer in memory.layouts or buffer in m.outside.escapes
    is_tracked = memory.transfers or any(op.has(Frees) for op in m.module.walk())
    return is_own and is_plain and buffer.writable and not (m.is_source or is_shown or is_tracked)


def moved_out(m: Machine, values: Sequence[Data], positions: Sequence[int]) -> list[Data]:
    """`values`, with contents in the place of some memrefs, and the layouts of those at the end.

    The caller sees to it that nothing can reach their buffers afterwards. A stand-in that holds the
    same is then as good as each, unless it is freed or its address is taken.
    """
    memrefs = [cast(MemRef, values[at]) for at in positions]
    places = [place for memref in memrefs for place in memref.places]
    are_apart = len({place.buffer for place in places}) == len(places) == len(memrefs)
    if memrefs and not (are_apart and all(_may_move(m, place) for place in places)):
        raise CannotSummarise("carries a memref that changes", m.op.location)
    packed = list(values)
    for at, memref in zip(positions, memrefs, strict=True):
        packed[at] = m.memory.read(memref)
        packed += map(Scalar.index, (memref.offset, *memref.strides))
    return packed


def moved_in(m: Machine, packed: Sequence[Data], positions: Sequence[int]) -> list[Data]:
    """The inverse. Each buffer is like a tensor argument's: the run's to write, not to free."""
    values = list(packed)
    for at in reversed(positions):
        contents = cast(Tensor, values[at])
        offset, *strides = m.indices(values[-contents.rank - 1 :], "a stride")
        del values[-contents.rank - 1 :]
        memref = m.memory.allocate(contents)
        buffer = memref.places[0].buffer
        buffer.name, buffer.origin = fresh_name(_MOVED), Origin.BORROWED
        m.memory.externals[buffer.name] = buffer
        values[at] = replace(memref, offset=offset, strides=tuple(strides))
    return values


def has_moved(m: Machine) -> bool:
    return any(name.startswith(_MOVED) for name in m.memory.externals)


class Memrefs:
    """The carried memrefs that change: each as which of the first ones it is, or else as moved."""

    def __init__(self, m: Machine, plan: Plan, carried: Sequence[Data]) -> None:
        self._m, self._plan, self._loop = m, plan, (m.op, m.op in plan.rotated)
        self._positions = sorted(at for loop, at in plan.memrefs if loop == self._loop)
        self._first = {at: cast(MemRef, carried[at]) for at in self._positions}
        self._owns, self._depth = self._loop in plan.owning, m.memory.loop_depth
        self.initial = list(carried)
        if self._owns:
            self.initial = moved_out(m, carried, self._positions)
        for at, memref in self._first.items():
            if self._owns:
                m.memory.end(memref.places[0].buffer, TRUE)
            else:
                self.initial[at] = Scalar.index(at)

    def unpacked(self, packed: Sequence[Data]) -> list[Data]:
        if self._owns:
            return moved_in(self._m, packed, self._positions)
        values = list(packed)
        for at, own in self._first.items():
            which, values[at] = self._m.index(packed[at], "a choice of a memref"), own
            for other, memref in self._first.items():
                if (memref.rank, memref.element_type) == (own.rank, own.element_type):
                    values[at] = choose(which.eq(other), memref, values[at])
        return values

    def packed(self, new: Sequence[Data], old: Sequence[Data], given: Sequence[Data]) -> list[Data]:
        """What a trip passes on, if it started from `old`, which is `given` unpacked."""
        plan, changed = self._plan, [at for at, x in enumerate(new) if x is not old[at]]
        more = {(self._loop, at) for at in changed if isinstance(new[at], MemRef)} - plan.memrefs
        if more:
            raise Replan(replace(plan, memrefs=plan.memrefs | more))
        if self._owns:
            places = (x for at in self._positions for x in cast(MemRef, new[at]).places)
            if any(place.buffer.depth <= self._depth for place in places):
                raise CannotSummarise("passes an older buffer on", self._m.op.location)
            return moved_out(self._m, new, self._positions)
        packed = list(new)
        for at in self._positions:
            sources = [other for other in self._positions if old[other] is new[at]]
            if not sources:
                raise Replan(replace(plan, owning=plan.owning | {self._loop}))
            packed[at] = given[sources[0]]
        return packed

"""Skipping through a long loop of a replay.

One trip is run on unknowns. The terms that it gives are then evaluated for trip after trip, which
is many times faster than running the ops. The trip that ends the loop, or has UB, is left to them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import CertainUB, Halted, Machine, OutOfReach
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.terms import TRUE, Term, any_of, elements, floats, integer
from mlir_encodings.terms.core import boolean, fresh_name
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.rewriting import subterms
from mlir_encodings.values import Buffer, Data, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.obligations.refinement import is_never_written
from mlir_validator.checking.solving.budget import TooMuchWork

Trip = Callable[[Sequence[Data]], tuple[Term, Sequence[Data]]]
"""Whether the loop takes a trip from these values, and those after it."""
Cell = tuple[Any, bool]
_MOST_NODES = 2_000
_NODES_PER_WORK = 16


class Skipped:
    """The origin of a value from trips that were evaluated, and so left no trace."""


class _Unknown(OutOfReach):
    pass


@dataclass(frozen=True)
class _Store:
    buffer: Buffer
    guard: Term
    index: Index
    value: Scalar


class _Recording(Storage):
    """Memory is unknown arrays, and the stores of the one trip."""

    def __init__(self, m: Machine) -> None:
        super().__init__(m)
        self.arrays: dict[Buffer, Term] = {}
        self.stores: list[_Store] = []

    def contents(self, buffer: Buffer) -> Tensor:
        shape, type = buffer.initial.shape, buffer.initial.element_type
        if buffer not in self.arrays:
            self.arrays[buffer] = elements.array(fresh_name("memory"), type, len(shape))
        stores = [store for store in self.stores if store.buffer is buffer]

        def element(index: Index) -> Scalar:
            found = Scalar.of(elements.read(self.arrays[buffer], index))
            for store in stores:
                found = choose(store.guard & same_index(index, store.index), store.value, found)
            return found

        return Tensor(shape, type, element)

    def write(self, buffer: Buffer, write: Write) -> None:
        def store(point: Index) -> None:
            guard = self.m.path & write.guard & (write.mask(point) if write.mask else TRUE)
            self.stores.append(
                _Store(buffer, guard, write.window.forward(point), write.source.at(point))
            )

        self.m.for_each(write.window.shape, store)


def _cell(scalar: Scalar) -> Cell:
    if is_never_written(scalar) or not (scalar.value.is_literal and scalar.poison.is_literal):
        raise _Unknown("a value depends on a choice, or was never written")
    return floats.literal_value(scalar.value), scalar.poison.data


def _scalar(like: Scalar, cell: Cell) -> Scalar:
    scalar = Scalar(like.type, floats.literal(like.value.sort, cell[0]), boolean(cell[1]))
    scalar.origin = Skipped()
    return scalar


def _traces(m: Machine) -> object:
    """All that a trip may leave behind besides stores and violations."""
    return (
        len(m.outside.effects),
        dict(m.doubts),
        dict(m.memory.heap),
        m.choices.instances_made,
        len(m.memory.allocated),
        len(m.memory.stack),
    )


def skip_trips(m: Machine, carried: Sequence[Data], trip: Trip) -> Sequence[Data]:
    """The values at some later trip of the loop, with memory as it is there."""
    scalars = [value for value in carried if isinstance(value, Scalar)]
    if (
        len(scalars) < len(carried)
        or type(m.memory.storage) is not Storage
        or m.memory.accesses is not None
        or m.path is not TRUE
    ):
        return carried
    states, memory = [elements.state(each.type) for each in scalars], _Recording(m)
    try:
        with m.trial():
            m.memory.storage, mark, before = memory, len(m.violations), _traces(m)
            runs, after = trip([Scalar.of(state) for state in states])
            stops = ~runs | any_of(violation.condition for violation in m.violations[mark:])
            if _traces(m) != before:
                return carried
        held = [_cell(each) for each in scalars]
    except TooMuchWork:
        raise
    except (CertainUB, Halted, OutOfReach):
        return carried
    new = [value.element for value in after if isinstance(value, Scalar)]
    written = [
        term for each in memory.stores for term in (each.guard, each.value.element, *each.index)
    ]
    roots = [stops, *new, *written]
    known = {*states, *memory.arrays.values()}
    if any(not root.free <= known for root in roots) or any(
        t.kind == "fold" for t in subterms(roots)
    ):
        return carried
    if (evaluate := Evaluator(roots)).size > _MOST_NODES:
        return carried
    held = _iterate(m, evaluate, states, held, memory)
    return list(map(_scalar, scalars, held))


def _iterate(
    m: Machine, evaluate: Evaluator, states: list[Term], held: list[Cell], memory: _Recording
) -> list[Cell]:
    changed: dict[Buffer, dict[tuple[int, ...], Cell]] = {
        store.buffer: {} for store in memory.stores
    }

    def reader(buffer: Buffer) -> Callable[[tuple[int, ...]], Cell]:
        contents, cells = m.memory.storage.contents(buffer), changed.get(buffer, {})
        return lambda at: cells.get(at) or _cell(contents.at([integer(part) for part in at]))

    values: dict[Term, Any] = {array: reader(buffer) for buffer, array in memory.arrays.items()}
    with suppress(_Unknown):
        while True:
            m.spend(1 + evaluate.size // _NODES_PER_WORK)
            values.update(zip(states, held, strict=True))
            stops, *rest = evaluate(values.__getitem__)
            if stops:
                break
            held, at = rest[: len(states)], len(states)
            for store in memory.stores:
                end = at + 2 + len(store.index)
                if rest[at]:
                    changed[store.buffer][tuple(rest[at + 2 : end])] = rest[at + 1]
                at = end
    like = {store.buffer: store.value for store in memory.stores}
    for buffer, cells in changed.items():
        scalars = {
            tuple(map(integer, at)): _scalar(like[buffer], cell) for at, cell in cells.items()
        }
        m.memory.storage.clobber(buffer, m.memory.storage.contents(buffer).patched(scalars), TRUE)
    return held

"""Which two statement instances changed their order, on the way to an element that differs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term, integer
from mlir_encodings.terms.rewriting import Substitution, subterms
from mlir_encodings.values import Buffer
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.nests.cones import Cone
from mlir_validator.checking.nests.dataflow import Dataflow, stored_by
from mlir_validator.checking.nests.points import Point, all_points
from mlir_validator.checking.nests.sets import Sets
from mlir_validator.checking.nests.statements import Store
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.replay.judging import Dependence, Instance
from mlir_validator.checking.solving.budget import Budget

Cell = tuple[object, Point]
"""What both programs call the buffer, and an index."""


@dataclass(frozen=True)
class _Write:
    store: Store
    point: Point

    def at(self, terms: Sequence[Term]) -> Point:
        here = Substitution(dict(zip(self.store.variables, map(integer, self.point), strict=True)))
        return tuple(here(term).low for term in terms)

    @property
    def instance(self) -> Instance:
        loops: list[tuple[Op, Index]] = [
            (op, tuple(map(integer, self.at(point)))) for op, point in self.store.loops
        ]
        return Instance(self.store.op, tuple(loops))


class _Side:
    def __init__(self, flow: Dataflow, cone: Cone, sets: Sets, budget: Budget) -> None:
        self._machine, self._cone, self._sets, self._budget = flow.machine, cone, sets, budget
        self.buffers: dict[object, Buffer] = {
            self._machine.name_for(b): b for b in flow.machine.stores
        }
        self._writes: dict[Cell, list[tuple[Point, _Write]]] = {}

    def writes(self, cell: Cell) -> list[tuple[Point, _Write]]:
        """All of them, in order, with their times."""
        if cell not in self._writes:
            buffer, found = self.buffers.get(cell[0]), []
            for store in self._machine.stores[buffer] if buffer else ():
                if len(store.cell) == len(cell[1]):
                    here = same_index(store.cell, [*map(integer, cell[1])])
                    instances = self._sets.where(store.variables, store.guard & here)
                    self._budget.spend(instances.count_val().to_python())
                    found += [_Write(store, at) for at in all_points(instances)]
            timed = ((write.at(write.store.time), write) for write in found)
            self._writes[cell] = sorted(timed, key=lambda each: each[0])
        return self._writes[cell]

    def reads(self, write: _Write) -> dict[Cell, Point]:
        """The cells that go into what it stores, and when each is read."""
        found = filter(None, map(self._machine.read_of, subterms([opened(write.store.element)])))
        return {
            (self._machine.name_for(read.buffer), write.at(read.cell)): write.at(read.time)
            for read in found
        }

    def count_before(self, cell: Cell, time: Point) -> int:
        return bisect_left(self.writes(cell), time, key=lambda each: each[0])

    def stored(self, write: _Write) -> str:
        return repr(self._cone.element(self._cone.slot(stored_by(write.store), write.point)))


def broken_dependence(
    flows: Sequence[Dataflow], cones: Sequence[Cone], sets: Sets, cell: Cell, budget: Budget
) -> Dependence | None:
    """Goes back from the last writes of `cell`, through writes that have the same number."""
    source, target = (_Side(*side, sets, budget) for side in zip(flows, cones, strict=True))
    count = len(source.writes(cell))
    while count and len(source.writes(cell)) == len(target.writes(cell)):
        ours, theirs = (side.writes(cell)[count - 1][1] for side in (source, target))
        before, after = source.reads(ours), target.reads(theirs)
        if before.keys() != after.keys():
            return _of_two_writes(source, target, cell)
        differing = []
        for read in (each for each in before if each[0] in source.buffers):
            if len(writes := source.writes(read)) != len(target.writes(read)):
                return None
            first, second = (
                source.count_before(read, before[read]),
                target.count_before(read, after[read]),
            )
            if first != second:
                write = writes[first if first < second else first - 1][1].instance
                both = [(ours.instance, "reads"), (write, "writes")][:: 1 if first < second else -1]
                return Dependence(source.buffers[read[0]].name, read[1], *both)
            if first and source.stored(writes[first - 1][1]) != target.stored(
                target.writes(read)[first - 1][1]
            ):
                differing.append((read, first))
        cell, count = differing[0] if differing else (cell, 0)
    return None


def _of_two_writes(source: _Side, target: _Side, cell: Cell) -> Dependence | None:
    """The first two writes of `cell` that are swapped. Each is known by what it reads."""
    ours, theirs = (
        [frozenset(side.reads(write)) for _, write in side.writes(cell)]
        for side in (source, target)
    )
    if len(set(ours)) != len(ours) or set(ours) != set(theirs):
        return None
    position = next(at for at in range(len(ours)) if ours[at] != theirs[at])
    first, second = (source.writes(cell)[at][1] for at in (position, ours.index(theirs[position])))
    name = source.buffers[cell[0]].name
    return Dependence(name, cell[1], (first.instance, "writes"), (second.instance, "writes"))

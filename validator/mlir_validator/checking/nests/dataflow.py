"""For each instance of a read, the instance of a store that wrote its cell last."""

from __future__ import annotations

from dataclasses import field, replace
from functools import reduce

import islpy as isl

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, Term
from mlir_encodings.terms.rewriting import rebuild
from mlir_encodings.values.windows import Index
from mlir_validator.checking.nests.affine import is_affine
from mlir_validator.checking.nests.digits import divided
from mlir_validator.checking.nests.machine import NestMachine
from mlir_validator.checking.nests.sets import IN, OUT, Sets
from mlir_validator.checking.nests.statements import Read, Store
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.solving.budget import TooMuchWork


@dataclass(frozen=True)
class Value:
    """An element, at each value of `variables` for which `guard` holds."""

    variables: Index
    guard: Term
    element: Term
    store: Store | None = field(default=None, compare=False)
    """The statement that it is part of."""

    @property
    def is_stored(self) -> bool:
        """Whether it is all that its statement stores."""
        return self.store is not None and self.store.element is self.element

    def part(self, element: Term) -> Value:
        return replace(self, element=element)


Candidates = list[tuple[Store, isl.Map]]
Origins = list[tuple[Value, isl.Map]]
"""Where a value comes from, each with a function from its instances to those of the origin."""


class Dataflow:
    """One program's, worked out for the reads that are asked about."""

    def __init__(self, machine: NestMachine, sets: Sets) -> None:
        self.machine, self._sets = machine, sets
        self._origins: dict[Value, Origins] = {}
        self._producers: dict[Value, Origins] = {}
        self._plain: dict[Term, Term] = {}

    def instances(self, value: Value | Store) -> isl.Set:
        return self._sets.where(value.variables, value.guard)

    def plain(self, term: Term) -> Term:
        """`term`, without steps, and with what a buffer holds in it if that never changes."""
        if term.args and term not in self._plain:
            if (read := self.machine.read_of(term)) and read.buffer not in self.machine.stores:
                self._plain[term] = self.plain(read.initial)
            elif term.kind == "step":
                self._plain[term] = self.plain(term.args[0])
            else:
                self._plain[term] = divided(rebuild(term, [self.plain(part) for part in term.args]))
        return self._plain.get(term, term)

    def origins(self, value: Value) -> Origins | None:
        """They share the instances of `value` among them. None if it is computed, or an input."""
        if value not in self._origins:
            element = value.element
            if read := self.machine.read_of(element):
                self._origins[value] = self._last_writes(value, read)
            elif element.kind == "ite" and is_affine(test := opened(element.args[0])):
                sides = zip((test, ~test), element.args[1:], strict=True)
                cases = [replace(value, guard=value.guard & t, element=x) for t, x in sides]
                self._origins[value] = [(case, self.instances(case).identity()) for case in cases]
        return self._origins.get(value)

    def producers(self, value: Value) -> Origins:
        """At least all that `value` may be a copy of, through any number of copies."""
        if value not in self._producers:
            values, start = [value], _named(self.instances(value).identity(), 0, 0)
            moves = isl.UnionMap.empty(start.get_space())
            for number, each in enumerate(values):
                for origin, back in self.origins(each) or ():
                    values += [origin] * (origin not in values)
                    moves = moves.add_map(_named(back, number, values.index(origin)))
            self._sets.spend()
            reached = isl.UnionMap.from_map(start)
            reached = reached.union(reached.apply_range(moves.transitive_closure()[0]))
            if not reached.apply_range(moves).is_subset(reached):
                raise TooMuchWork
            found: list[isl.Map] = []
            reached.foreach_map(found.append)
            numbered = {int(str(back.get_tuple_name(OUT))[1:]): back for back in found}
            self._producers[value] = [
                (each, numbered[number].reset_tuple_id(IN).reset_tuple_id(OUT).coalesce())
                for number, each in enumerate(values)
                if number in numbered and self.origins(each) is None
            ]
        return self._producers[value]

    def _last_writes(self, value: Value, read: Read) -> Origins:
        """A write that has more of its time in common with the read is the later one."""
        left, origins = self.instances(value), Origins()
        candidates = []
        if stores := self.machine.stores.get(read.buffer):
            cells = self._sets.function(value.variables, value.guard, read.cell)
            times = self._sets.function(value.variables, value.guard, read.time)
            candidates = [(store, cells.apply_range(self._writers(store))) for store in stores]
            candidates = [(store, pairs) for store, pairs in candidates if not pairs.is_empty()]
        for level in reversed(range(len(read.time))):
            earlier = [
                (store, pairs.intersect_domain(left) & self._before(store, times, level))
                for store, pairs in candidates
                if _may_part_at(store.time, read.time, level)
            ]
            for store, last in self._latest(earlier, level):
                origins.append((stored_by(store), last))
                left = left.subtract(last.domain()).coalesce()
            if left.is_empty():
                return origins
        return [*origins, (value.part(read.initial), left.identity())]

    def _writers(self, store: Store) -> isl.Map:
        return self._sets.function(store.variables, store.guard, store.cell).reverse()

    def _times(self, store: Store, start: int, stop: int) -> isl.Map:
        return self._sets.function(store.variables, store.guard, store.time[start:stop])

    def _before(self, store: Store, times: isl.Map, level: int) -> isl.Map:
        """From reads to the instances of `store` whose time first differs there, and is less."""
        ours = times.project_out(OUT, level + 1, times.dim(OUT) - level - 1)
        order = isl.Map.universe(ours.get_space().range().map_from_set())
        for at in range(level):
            order = order.equate(IN, at, OUT, at)
        order = order.order_gt(IN, level, OUT, level)
        return ours.apply_range(order).apply_range(self._times(store, 0, level + 1).reverse())

    def _latest(self, candidates: Candidates, level: int) -> Candidates:
        """For each read, the last of some writes whose times agree before `level`."""
        self._sets.spend()
        candidates = [(store, pairs) for store, pairs in candidates if not pairs.is_empty()]
        if len(candidates) <= 1:
            return [(store, pairs.lexmax().coalesce()) for store, pairs in candidates]
        found: Candidates = []
        if candidates[0][0].time[level].is_literal:
            for turn in sorted({store.time[level].low for store, _ in candidates}, reverse=True):
                group = [each for each in candidates if each[0].time[level].low == turn]
                for _, last in found:
                    group = [
                        (store, pairs.subtract_domain(last.domain())) for store, pairs in group
                    ]
                found += self._latest(group, level + 1)
            return found
        trips = [self._times(store, level, level + 1) for store, _ in candidates]
        reached = (
            pairs.apply_range(trip) for (_, pairs), trip in zip(candidates, trips, strict=True)
        )
        last = reduce(isl.Map.union, reached).coalesce().lexmax().coalesce()
        rows = zip(candidates, trips, strict=True)
        return self._latest(
            [(store, pairs & last.apply_range(trip.reverse())) for (store, pairs), trip in rows],
            level + 1,
        )


def _may_part_at(earlier: Index, later: Index, level: int) -> bool:
    """False if the literals show that two times do not first differ at `level`, in that order."""
    if level >= len(earlier):
        return False
    if earlier[level].is_literal and (earlier[level] < later[level]) is FALSE:
        return False
    common = zip(earlier[:level], later, strict=False)
    return not any(a.is_literal and b.is_literal and a is not b for a, b in common)


def stored_by(store: Store) -> Value:
    return Value(store.variables, store.guard, store.element, store)


def _named(function: isl.Map, first: int, second: int) -> isl.Map:
    return function.set_tuple_name(IN, f"v{first}").set_tuple_name(OUT, f"v{second}")

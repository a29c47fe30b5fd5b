"""A proof for any overlap: both programs make the same stores, in an order that comes to the same.

All memory that code outside can reach becomes one value, its history. A store is an unknown
function of the history, the place and the value, and a load one of the history and the place.
Real memory is one such pair of functions, however its buffers overlap. A loop is then a fold over
the history, and the prover's rules for folds show that two loops make the same stores.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import cast

from mlir_encodings.dialects.shared.nans import note_stored_among_others
from mlir_encodings.ir import I1, INDEX, FloatType, IntegerType, ScalarType
from mlir_encodings.machine import Machine, Order, OutOfReach, Range, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody
from mlir_encodings.machine.memory import Access
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    elements,
    floats,
    ite,
    variable,
)
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import Substitution
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.matching import Family, FoldMatch, comes_before
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.prover.summarising import (
    ProvingMachine,
    Summarising,
    run_source,
    run_target,
)
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.bounds import in_interval
from mlir_validator.checking.symbolic.loops import Loops
from mlir_validator.checking.symbolic.machine import SymbolicMachine

TOKEN = IntegerType(64)
EVENT = "event: "
"""Starts the name of each function that does something to the history whose order matters."""


def unknown(name: str, type: ScalarType, arguments: Sequence[Term]) -> Scalar:
    return Scalar.of(elements.read(elements.array(name, type, len(arguments)), arguments))


def bits_of(value: Scalar) -> Term:
    return floats.float_bits(value.value) if isinstance(value.type, FloatType) else value.value


def watched_lanes(count: int) -> list[Term]:
    """One point of an op, which is any at all, and the same in both programs.

    The `!` marks it as a goal's own, so that no pick of a choice can depend on it.
    """
    return [variable(f"watched lane {n}!", INDEX.minimum, INDEX.maximum) for n in range(count)]


class History(Storage):
    """Keeps all shared buffers as one token, from which each store makes the next."""

    hides_races = True

    def __init__(self, m: Machine) -> None:
        super().__init__(m)
        start = Scalar(TOKEN, unknown("the first history", TOKEN, ()).value)
        self.history = Buffer("the history of memory", Tensor.splat((), start))

    @property
    def token(self) -> Scalar:
        return super().contents(self.history).at(())

    def advance(self, value: Term, poison: Term = FALSE, guard: Term = TRUE) -> None:
        """Poison, once there, stays."""
        now = self.token
        if value is not now.value or poison is not FALSE:
            later = Scalar(TOKEN, value, now.poison | poison)
            super().clobber(self.history, Tensor.splat((), later), guard)

    def record(self, what: str, arguments: Sequence[Term], guard: Term = TRUE) -> None:
        self.advance(unknown(what, TOKEN, (self.token.value, *arguments)).value, guard=guard)

    def identity(self, buffer: Buffer) -> tuple[str, Index]:
        """What both programs call a shared buffer, and what tells it from others of that name."""
        return buffer.name, ()

    def watch(self, accesses: Sequence[Access]) -> None:
        """Poison the history if one of them touches a watched element, which any may be.

        So a target refines only if its step touches nothing that the source's does not.
        """
        touched = []
        for access in accesses:
            own = access.variables[len(self.m.variables) :]
            lanes, (name, which) = watched_lanes(len(own)), self.identity(access.buffer)
            access = access.map(Substitution(dict(zip(own, lanes, strict=True))))
            watched = unknown(f"watched {name}", I1, (*which, *(access.index or ()))).truth
            touched.append(all_of([access.guard, watched, *map(in_interval, lanes, own)]))
        self.advance(self.token.value, any_of(touched))

    def admit(self, memref: MemRef) -> None:
        if memref.places[0].buffer.observed is None:
            raise OutOfReach("a buffer of the function's own escapes", self.m.op.location)

    def is_shared(self, buffer: Buffer) -> bool:
        return buffer in self.m.memory.layouts

    def contents(self, buffer: Buffer) -> Tensor:
        if not self.is_shared(buffer):
            return super().contents(buffer)
        now, type = self.token.value, buffer.initial.element_type
        name, which = self.identity(buffer)
        return Tensor(
            buffer.initial.shape, type, lambda at: unknown(f"load {name}", type, (now, *which, *at))
        )

    def visible(self, buffer: Buffer) -> Tensor:
        return super().contents(self.history if self.is_shared(buffer) else buffer)

    def meet(self, first: Buffer, index: Index, second: Buffer, other: Index) -> Term:
        if first is second:
            return same_index(index, other)
        (ours, which), (theirs, whose) = self.identity(first), self.identity(second)
        if ours > theirs:
            return self.meet(second, other, first, index)
        return unknown(f"{ours} meets {theirs}", I1, (*which, *index, *whose, *other)).truth

    def _each(self, shape: Index, order: Order, action: Callable[[Index], None]) -> None:
        def body(point: Index, _: Sequence[Data]) -> Sequence[Data]:
            action(point)
            return ()

        self.m.loop([Range(ZERO, size) for size in shape], (), body, order) if shape else action(())

    def write(self, buffer: Buffer, write: Write) -> None:
        def store(point: Index) -> None:
            value, index = write.source.at(point), write.window.forward(point)
            name, which = self.identity(buffer)
            guard = write.guard & (write.mask(point) if write.mask else TRUE)
            if any(x.initial.element_type != value.type for x in self.m.memory.layouts):
                note_stored_among_others(self.m, value, guard)
            stored = (*which, *index, bits_of(value), ite(value.poison, 1, 0))
            self.record(f"{EVENT}store {name}", stored, guard)

        if self.is_shared(buffer):
            self._each(write.window.shape, Order.SEQUENTIAL, store)
        else:
            super().write(buffer, write)

    def copies(self, source: MemRef, target: MemRef) -> bool:
        """Its points race exactly where a copy overlaps its source."""
        if not any(self.is_shared(place.buffer) for place in target.places):
            return False
        if not all(place.window.is_one_to_one for place in (*source.places, *target.places)):
            raise OutOfReach("a copy repeats an element", self.m.op.location)
        m = self.m
        self._each(
            target.shape,
            Order.PARALLEL,
            lambda at: m.store(target, at, m.memory.element(source, at)),
        )
        return True

    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        if self.is_shared(buffer):
            self.record(f"a call writes {buffer.name}", (), guard)
        else:
            super().clobber(buffer, contents, guard)


class HistoryLoops(Summarising):
    """Races on shared memory are left to `HistoryMatch`."""

    def __init__(self, m: SymbolicMachine[Loops], watches: bool) -> None:
        """Only if it `watches` does a load count that no store depends on, which can still race."""
        super().__init__(m)
        self.watches = watches
        self.has_threads = False
        """Whether threads store to shared memory."""

    @property
    def _storage(self) -> History:
        return cast(History, self.m.memory.storage)

    def absorbs(self, violation: Violation) -> bool:
        """UB that depends on what a loop loads joins the history, and so has to be the same."""
        m, symbols = self.m, violation.condition.free
        is_loaded = any(s.kind == "array" and s.data[0].startswith("load ") for s in symbols)
        in_loop = m.memory.loop_depth > self.cutter.depth and not m.is_pure
        if not (is_loaded and in_loop and violation.kind is ViolationKind.UB):
            return False
        if not m.here.holds(~violation.condition, "an access is in bounds"):
            self._storage.record("UB", [ite(violation.condition, 1, 0)])
        return True

    def touched_by_a_thread(self, accesses: Sequence[Access]) -> None:
        """`accesses` are those of shared memory, in one iteration of a loop that is watched."""
        if self.watches:
            self._storage.watch([x for x in accesses if x.is_certain or not self.m.is_source])

    def run(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data]:
        memory, op, storage = self.m.memory, self.m.op, self._storage
        before = dict(memory.heap)

        def watched(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            start, token = len(memory.accesses or ()), storage.token.element
            results = body(point, values)
            if (log := memory.accesses) is not None and storage.token.element is not token:
                self.has_threads = True
                shared = [each for each in log[start:] if storage.is_shared(each.buffer)]
                log[start:] = [each for each in log[start:] if not storage.is_shared(each.buffer)]
                self.touched_by_a_thread(shared)
            return results

        results = super().run(ranges, carried, watched, order)
        changed = [each for each, state in memory.heap.items() if state is not before.get(each)]
        if order is not Order.SEQUENTIAL and storage.history in changed and len(changed) > 1:
            raise OutOfReach(
                "a loop without an order writes both shared and other memory", op.location
            )
        return results


def _are_concurrent(first: Piece, second: Piece) -> Term:
    counts = [at in first.concurrent for at in range(len(first.time))]
    return comes_before(first, second, counts) | comes_before(second, first, counts)


def _fixed(piece: Piece) -> list[bool]:
    return [ordered and at not in piece.concurrent for at, ordered in enumerate(piece.ordered)]


class HistoryMatch(FoldMatch):
    """Compares folds over the history. Stores do not commute, but threads have no order."""

    most_listings = 3  # Each loop starts from the history before it, so listings pile up.

    @staticmethod
    def may_list(target: Fold) -> bool:
        return not any(piece.concurrent for piece in target.pieces)

    def _require_order(self, families: Sequence[Family]) -> None:
        """The target keeps each order that the source fixes, and lets only its threads race.

        Threads of the source do not conflict, or it has UB. So they can come in any order.
        """
        pieces = [piece for family in families for piece in (*family.sources, *family.targets)]
        if not any(
            s.kind == "array" and s.data[0].startswith(EVENT)
            for p in pieces
            for s in p.steps[0].free
        ):
            super()._require_order(families)
            return
        faults = []
        for first, second in self._pairs(families):
            ours, theirs = (
                list(product(first.sources, second.sources)),
                list(product(first.targets, second.targets)),
            )
            fixed, kept = (
                any_of(comes_before(a, b, _fixed(a)) for a, b in side) for side in (ours, theirs)
            )
            free, needed = (
                any_of(_are_concurrent(a, b) for a, b in side) for side in (ours, theirs)
            )
            faults += [fixed & ~kept, needed & ~free]
        # An iteration of a loop in any order is not split up, so it has to be a single step.
        whole = all(
            list(p.ordered) == sorted(p.ordered, reverse=True) for f in families for p in f.sources
        )
        if not whole or not self._facts.proves(~any_of(faults), "stores keep their order"):
            raise Mismatch("the target may store in another order", self._facts, any_of(faults))


def with_history(trace: Trace[ProvingMachine]) -> Trace[ProvingMachine]:
    """It holds UB and races, so it counts even if no buffer is left to show it."""
    storage = cast(History, trace.machine.memory.storage)
    history = storage.history.name, Tensor.splat((), storage.token)
    return replace(trace, observations=(history, *trace.observations))


def prove_for_any_overlap(problem: Problem, solver: Solver) -> Prover:
    """The prover, having proved it. Raises `Mismatch` or `OutOfReach` if it cannot."""
    problem = replace(problem, storage=History)
    for watches in False, True:
        source = run_source(problem, Inputs(), solver, partial(HistoryLoops, watches=watches))
        target = run_target(problem, source)
        if not cast(HistoryLoops, target.machine.loops).has_threads:
            break
    prover = Prover(problem, with_history(source), with_history(target), HistoryMatch)
    prover.prove()
    return prover

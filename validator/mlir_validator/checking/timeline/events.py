"""A history that holds a run's effects as well as its stores.

Each effect is an unknown function of the history, and what it gives or leaves in memory is one of
the history after it. Two runs with one history for all such functions so have the same effects.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import field

from mlir_encodings.ir import I1, Op
from mlir_encodings.ir.traits import Allocates
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.memory import view_of
from mlir_encodings.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    integer,
    ite,
    maximum,
)
from mlir_encodings.terms.core import name_of
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Scalar, Tensor
from mlir_encodings.values.data import AnyBound
from mlir_encodings.values.windows import Index, fresh_index, within
from mlir_validator.checking.obligations.refinement import never_written_as_poison
from mlir_validator.checking.obligations.sameness import effect_details
from mlir_validator.checking.overlap.history import (
    EVENT,
    TOKEN,
    History,
    bits_of,
    unknown,
    watched_lanes,
)

HALTED = ZERO
"""The history once an effect has not returned. Nothing leads away from it."""


@dataclass
class Foresight:
    """What a run has to know before it gets there. It is repeated until it finds nothing new."""

    escaping: set[Op] = field(default_factory=set)
    """The allocations whose buffers an effect is given."""
    halting: set[Op] = field(default_factory=set)
    """The loops with an effect in them that may not return."""
    bounds: set[str] = field(default_factory=set)
    """The operands for which the source allows any bound somewhere."""

    def __len__(self) -> int:
        return len(self.escaping) + len(self.halting) + len(self.bounds)


@dataclass(frozen=True)
class OpenLoop:
    """A loop whose body is running."""

    op: Op
    variables: tuple[Term, ...]
    """Its own, after those of the loops around it."""
    guard: frozenset[Term]
    is_pure: bool
    starts: tuple[tuple[Term, Term], ...] = ()
    """Each of its own variables, with its first value."""


class Events(History):
    """The machine's storage and its timeline in one."""

    def __init__(self, foresight: Foresight, on_halting: Callable[[], None], m: Machine) -> None:
        """`on_halting` is called before each effect that may not return."""
        super().__init__(m)
        self.history.initial = Tensor.splat((), Scalar(TOKEN, ONE))
        self.foresight, m.outside.timeline = foresight, self
        self.loops: list[OpenLoop] = []
        self.effects = 0
        """How many ops have had an effect so far."""
        self._on_halting = on_halting
        self._allocations: dict[Buffer, Op] = {}
        self._identities: dict[Buffer, tuple[str, Index]] = {}

    def in_this_iteration(self, condition: Term) -> Term:
        """`condition`, without what the open loops guarantee."""
        parts = conjuncts(condition)
        return all_of(p for p in parts if not any(p in loop.guard for loop in self.loops))

    def fail_if(self, condition: Term) -> None:
        """Poison the history where `condition` holds, unless the run has halted."""
        now = self.token.value
        self.advance(now, self.in_this_iteration(condition) & now.ne(HALTED))

    def record(
        self, what: str, arguments: Sequence[Term], guard: Term = TRUE, may_halt: bool = False
    ) -> None:
        now = self.token.value
        later = unknown(what, TOKEN, (now, *arguments)).value
        later = later if may_halt else maximum(later, ONE)
        self.advance(ite(now.eq(HALTED), HALTED, later), guard=guard)

    def _event(
        self, what: str, arguments: Sequence[Term], when: Term = TRUE, may_halt: bool = False
    ) -> None:
        """As `record`, on the machine's path."""
        before, when = self.token, self.in_this_iteration(self.m.path & when)
        self.record(f"{EVENT}{what}", arguments, may_halt=may_halt)
        self.advance(ite(when, self.token.value, before.value))

    def effect(self, name: str, operands: Sequence[Data], may_halt: bool) -> Term:
        m, op = self.m, self.m.op
        m.require_effects_allowed()
        if m.memory.transfers:
            raise OutOfReach("an effect may race with a transfer", op.location)
        if may_halt:
            self.foresight.halting.update(loop.op for loop in self.loops)
            self._on_halting()
        self.effects, m.outside.has_called = self.effects + 1, True
        kinds = ["Scalar" if isinstance(x, Scalar) else type(x).__name__ for x in operands]
        sizes: list[Term] = []
        for at, operand in enumerate(operands):
            if isinstance(operand, MemRef):
                self.show(f"operand {at}", operand)
            elif isinstance(operand, Scalar):
                self._probe(f"operand {at} of {name}", operand, TRUE)
            elif isinstance(operand, Tensor):
                lanes = watched_lanes(operand.rank)
                inside = within(lanes, operand.shape)
                self._probe(f"operand {at} of {name}", operand.at(lanes), inside)
                sizes += [*operand.shape, ite(operand.poison, 1, 0)]
            else:
                raise OutOfReach("an effect takes a value of a dialect's own type", op.location)
        marks = effect_details(op)
        details = ", ".join(map(str, [*kinds, *marks, *(each.type for each in op.results)]))
        self._event(f"{name} [{details}]", sizes, may_halt=may_halt)
        return self.token.value

    def _probe(self, name: str, value: Scalar, when: Term) -> None:
        """Poison the history if the operand may have a watched value at a watched moment.

        Any may be watched, and poison may be any value. So the target's history refines the
        source's only if its operand does.
        """
        bound = value if isinstance(value, AnyBound) and self.m.is_source else None
        self.foresight.bounds.update([name] if bound else [])
        if self.m.is_source:
            value = Scalar.of(never_written_as_poison(value.element))
        now = unknown(f"{name} is watched", I1, [self.token.value]).truth
        watched = unknown(f"{name} is watched for", I1, [bits_of(value)]).truth
        if name in self.foresight.bounds:
            one = Scalar(value.type, unknown(f"{name} is watched as", value.type, []).value)
            watched = bound.allows(one) if bound else value.value.eq(one.value)
            watched &= unknown(f"{name} is watched for a value", I1, []).truth
        self.fail_if(self.m.path & when & now & (value.poison | watched))

    def show(self, role: str, memref: MemRef) -> None:
        """Record which view of which buffer the outside is given."""
        for place in memref.places:
            buffer = place.buffer
            if buffer in self._allocations:
                self.foresight.escaping.add(self._allocations[buffer])
            elif not (self.is_shared(buffer) or buffer.origin is Origin.GLOBAL):
                raise OutOfReach(f"an effect is given {buffer.name}", self.m.op.location)
            name, which = self.identity(buffer)
            start = place.window.forward((ZERO,) * memref.rank)
            view = (*start, *memref.shape, *memref.strides, memref.offset)
            what = f"{role} is a view of {name}, of rank {memref.rank}"
            self._event(what, (*which, *view), place.guard)

    def identity(self, buffer: Buffer) -> tuple[str, Index]:
        return self._identities.get(buffer) or super().identity(buffer)

    def has_own_identity(self, buffer: Buffer) -> bool:
        """Whether it is shared, and was made or returned during the run."""
        return buffer in self._identities

    def admit(self, memref: MemRef) -> None:
        if not self.has_own_identity(memref.places[0].buffer):
            super().admit(memref)

    def receive(self, memref: MemRef, number: Term) -> None:
        buffer = memref.places[0].buffer
        self._identities[buffer] = buffer.name, (number,)
        self.m.memory.admit(memref)

    def begin(self, buffer: Buffer) -> None:
        """A buffer that will escape is shared from the start, and is known by when that was."""
        m, contents = self.m, buffer.initial
        element = contents.at(fresh_index(contents.shape, "j")).element
        site = m.choices.sites.get(name_of(element.args[0])) if element.kind == "read" else None
        if site is not m.op or not m.op.has(Allocates) or m.is_pure:
            return
        self._allocations[buffer] = m.op
        if m.op in self.foresight.escaping:
            kind = f"{'heap' if buffer.freeable else 'stack'} {m.op.results[0].type}"
            alignment = integer(m.op.attribute("alignment", int, 1))
            self._event(f"a new {kind}", (*contents.shape, alignment))
            name = f"a new buffer ({contents.element_type}, rank {contents.rank})"
            self._identities[buffer] = name, (self.token.value,)
            m.memory.admit(view_of(buffer))

    def end(self, buffer: Buffer, when: Term) -> None:
        m = self.m
        if not self.is_shared(buffer):
            return
        has_returned = m.op is m.calls[0]
        if not has_returned and any(x.origin is Origin.RETURNED for x in m.memory.layouts):
            raise OutOfReach("a buffer is freed that a call may have returned", m.op.location)
        name, which = self.identity(buffer)
        self._event(f"the end of {name}", which, when)

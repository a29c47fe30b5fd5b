"""What a run has shown to code outside the function."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import Protocol

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.iteration import Order
from mlir_encodings.terms import ZERO, Term
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor


@dataclass(frozen=True)
class Visible:
    """What code outside sees of one buffer, at a call or after the return."""

    buffer: Buffer
    escape: Term
    """For the function's own, a number that says where it was first handed out, or 0."""
    live: Term
    contents: Tensor
    before: Tensor | None
    """What it held when that code last had it, if that is the same in both programs."""


@dataclass(frozen=True)
class Handed:
    """A memref that code outside is given."""

    memref: MemRef
    escapes: tuple[Term, ...]
    """For each of its places, as in `Visible`."""
    is_known: Term
    """When its buffer was handed out before."""
    live: Term
    follows_a_free: bool
    """Whether it may have the address of a buffer that was handed out and then freed."""


@dataclass(frozen=True)
class Effect:
    """Something that the outside sees. It happens where `guard` holds, as effect `number`."""

    op: Op
    name: str
    guard: Term
    number: Term
    operands: tuple[Scalar | Tensor, ...]
    handed: Mapping[int, Handed] = field(default_factory=dict)
    memory: tuple[Visible, ...] = ()
    threads: tuple[tuple[Order, Term, Term], ...] = ()
    """For each loop around it that has no order, the first effect of it, and of this iteration."""


class Timeline(Protocol):
    """Takes the effects in place of `Outside.effects`, for an engine that cannot list them."""

    def effect(self, name: str, operands: Sequence[Data], may_halt: bool) -> Term:
        """Gives what stands for the effect's number."""

    def receive(self, memref: MemRef, number: Term) -> None:
        """Learn of a whole buffer that the effect with that number returns."""


@dataclass
class Outside:
    timeline: Timeline | None = None
    effects: list[Effect] = field(default_factory=list)
    effect_count: Term = ZERO
    escapes: dict[Buffer, Term] = field(default_factory=dict)
    """The function's own buffers that code outside may have, each with its `Visible.escape`."""
    left: dict[Buffer, Tensor] = field(default_factory=dict)
    """What the last call left in each buffer."""
    has_called: bool = False
    call_back: Callable[[], None] | None = None
    """In a replay, runs the public functions that a call without a body calls in turn."""
    observations: list[tuple[str, Tensor]] = field(default_factory=list)
    """What those functions give, by name."""

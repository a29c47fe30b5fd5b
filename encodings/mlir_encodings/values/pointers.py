"""Pointers: each is an allocation, and a number of bytes from its base."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AggregateType, PointerType, ShapedType, Type
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, ite
from mlir_encodings.values.data import Buffer, Data, MemRef, Opaque, Scalar
from mlir_encodings.values.windows import Index


@dataclass(eq=False)
class Allocation:
    """The bytes that pointers into one buffer may reach."""

    home: MemRef
    """The whole buffer, with its layout."""
    extent: tuple[Term, Term]
    """The offsets of its first byte, and of the one after its last."""
    address: Term
    """Of its base. It is not known to differ from that of any other."""
    page: Term
    """The upper half of `address`."""
    freed_at: Term = ZERO
    """The offset that `free` takes."""
    is_untyped: bool = False
    """Whether the program asked for bytes, so that `home` may start anywhere in them."""
    is_raw: bool = False
    """Whether only a pointer tells of it, so its elements are a guess. If empty, it may be null."""

    @property
    def buffer(self) -> Buffer:
        return self.home.places[0].buffer


@dataclass(frozen=True)
class Summand:
    """A part of an offset, as the program wrote it: `scale` bytes, times each of the `factors`."""

    factors: tuple[Term, ...]
    scale: int
    is_alone: bool = False
    """Whether it was a whole index, and so may itself be a sum over several axes."""


@dataclass(frozen=True)
class Aim:
    """Where a pointer points, whenever `guard` holds."""

    allocation: Allocation | None
    """None if it is just the address `offset`, as null is."""
    offset: Term
    guard: Term = TRUE
    summands: tuple[Summand, ...] = ()
    """They suggest which indices gave the offset. Nothing rests on them unchecked."""


@dataclass(frozen=True, eq=False)
class Pointer(Opaque):
    aims: tuple[Aim, ...]
    """Unless it is poison, the guard of just one holds."""
    poison: Term = FALSE
    cause: Scalar | None = None
    """If it is plainly poison, a number that a story can trace that to."""

    @staticmethod
    def to(allocation: Allocation | None, offset: Term = ZERO, poison: Term = FALSE) -> Pointer:
        return Pointer(() if poison is TRUE else (Aim(allocation, offset),), poison)

    @staticmethod
    def poisoned() -> Pointer:
        return Pointer((), TRUE)

    def chosen(self, condition: Term, otherwise: Opaque) -> Pointer:
        other = as_pointer(otherwise)
        aims = {x.allocation: replace(x, guard=x.guard & condition) for x in self.aims}
        for theirs in other.aims:
            new = replace(theirs, guard=theirs.guard & ~condition)
            if ours := aims.get(theirs.allocation):
                offset, same = ite(condition, ours.offset, new.offset), ours.offset is new.offset
                new = Aim(new.allocation, offset, ours.guard | new.guard, new.summands * same)
            aims[new.allocation] = new
        kept = [aim for aim in aims.values() if aim.guard is not FALSE]
        kept = [replace(kept[0], guard=TRUE)] if len(kept) == 1 else kept
        return Pointer(tuple(kept), ite(condition, self.poison, other.poison))


@dataclass(frozen=True, eq=False)
class Pointers(Opaque):
    """A vector of pointers."""

    shape: Index
    at: Callable[[Index], Pointer]

    def chosen(self, condition: Term, otherwise: Opaque) -> Pointers:
        if not isinstance(otherwise, Pointers):
            raise Malformed("expected a vector of pointers")
        return Pointers(self.shape, lambda at: self.at(at).chosen(condition, otherwise.at(at)))


def as_pointer(value: Data) -> Pointer:
    if not isinstance(value, Pointer):
        raise Malformed("expected a pointer")
    return value


def holds_pointers(type: Type) -> bool:
    if isinstance(type, AggregateType):
        return any(map(holds_pointers, set(type.fields)))
    return isinstance(type.element if isinstance(type, ShapedType) else type, PointerType)

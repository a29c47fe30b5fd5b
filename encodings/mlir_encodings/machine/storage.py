"""Where the elements of buffers are kept. An engine that studies overlap brings its own way."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, TRUE, Term, any_of
from mlir_encodings.values import Buffer, MemRef, Tensor, choose
from mlir_encodings.values.windows import Index, Window, same_index

if TYPE_CHECKING:
    from mlir_encodings.machine.interpreter import Machine
    from mlir_encodings.machine.iteration import Mask


@dataclass(frozen=True)
class Write:
    """Where `guard` holds, `source` goes to the points of `window` that `mask` keeps."""

    window: Window
    source: Tensor
    guard: Term = TRUE
    mask: Mask | None = None
    any_order: bool = False
    """Whether any of the points that share an element may win. If not, the last one does."""


class Storage:
    """Each buffer has elements of its own."""

    hides_races = False
    """Whether a loop keeps its accesses of shared buffers out of the log of those around it."""

    def __init__(self, m: Machine) -> None:
        self.m = m

    def admit(self, memref: MemRef) -> None:
        """Learn of a whole buffer whose address code outside has, and of its layout."""

    def begin(self, buffer: Buffer) -> None:
        """Learn that the running op has allocated it."""

    def end(self, buffer: Buffer, when: Term) -> None:
        """Learn that its lifetime is over."""

    def is_shared(self, buffer: Buffer) -> bool:
        """Whether it is kept together with others."""
        return False

    def may_overlap(self, first: Buffer, second: Buffer) -> bool:
        return first is second or (self.is_shared(first) and self.is_shared(second))

    def contents(self, buffer: Buffer) -> Tensor:
        return self.m.memory.state(buffer).contents

    def visible(self, buffer: Buffer) -> Tensor:
        """What code outside sees of it."""
        return self.contents(buffer)

    def cells(self, buffer: Buffer, index: Index) -> list[tuple[Buffer, Index]]:
        """What an access of one element touches."""
        return [(buffer, index)]

    def meet(self, first: Buffer, index: Index, second: Buffer, other: Index) -> Term:
        """When an element of one buffer shares memory with an element of another."""
        pairs = product(self.cells(first, index), self.cells(second, other))
        return any_of(same_index(a[1], b[1]) for a, b in pairs if a[0] is b[0])

    def meet_anywhere(self, first: Buffer, second: Buffer) -> Term:
        """When the stretches of memory that two buffers lie in overlap."""
        return FALSE

    def copies(self, source: MemRef, target: MemRef) -> bool:
        """Copy, if it has a way of its own for these two."""
        return False

    def write(self, buffer: Buffer, write: Write) -> None:
        m, old = self.m, self.m.memory.state(buffer)
        put = m.scatter if write.any_order and not write.window.is_one_to_one else m.overwrite
        self._set(buffer, put(old.contents, write.window, write.source, write.mask), write.guard)

    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        """Code outside replaces all that it holds."""
        self._set(buffer, contents, guard)

    def _set(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        old = self.m.memory.state(buffer)
        if (new := choose(guard, contents, old.contents)) is not old.contents:
            self.m.memory.heap[buffer] = replace(old, contents=new)

"""The threads of a block that get to one place in its code, and their values there."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlir_encodings.ir import ScalarType, Type, VectorType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, Range
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.machine.threads import Thread
from mlir_encodings.terms import TRUE, ZERO, Term, integer, product
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index, fresh_index, single

_MOST_THREADS = 1024
PARTED = "threads part where they may have to meet"
_DIVERGES = "only some threads get here: of block {}, thread {} {} and thread {} {}"


@dataclass(frozen=True)
class PerThread:
    """An SSA value of a kernel."""

    at: Callable[[Index], Data]
    """It may run ops again, so it is to be called at once, and not from a `Tensor`."""
    is_uniform: bool = False
    table: Tensor | None = None
    """The same, with the thread as its first three axes."""
    is_alike: bool = False
    """Whether the threads that are here have one value, though each has computed its own."""

    @staticmethod
    def of(value: Data) -> PerThread:
        return PerThread(lambda _: value, is_uniform=True)

    @staticmethod
    def from_table(table: Tensor) -> PerThread:
        def at(thread: Index) -> Data:
            lanes = table.shape[3:]
            return table.through(single(thread).with_axes(lanes)) if lanes else table.at(thread)

        return PerThread(at, table=table)


class Team:
    def __init__(self, m: Machine, leader: Thread) -> None:
        self.m, self.leader = m, leader
        self.shape, self.first = leader.grid.threads, leader.index
        self.mask: Mask | None = None
        """Which threads are here. None if all are."""
        self.ranges = [Range(ZERO, size) for size in self.shape]
        """A box around those."""

    def is_active(self, thread: Index) -> Term:
        return self.mask(thread) if self.mask else TRUE

    @contextmanager
    def only(self, keeps: Mask) -> Iterator[None]:
        outer, ranges = self.mask, self.ranges
        self.mask = (lambda thread: outer(thread) & keeps(thread)) if outer else keeps
        self.ranges = self._narrowed()
        try:
            yield
        finally:
            self.mask, self.ranges = outer, ranges

    def _narrowed(self) -> list[Range]:
        """Where one thread is left, or none, what it computes then folds to few terms."""
        if self.m.unrolls or product(self.shape).high > _MOST_THREADS:
            return self.ranges
        names = fresh_index(self.shape, "thread")
        if not (test := self.is_active(names)).free.issubset(names) or product(self.shape).free:
            return self.ranges
        evaluate = Evaluator([test])
        points = itertools.product(*(range(size.low) for size in self.shape))
        kept = [at for at in points if evaluate(dict(zip(names, at, strict=True)).__getitem__)[0]]
        boxes = [Range(integer(min(x)), integer(max(x) + 1)) for x in zip(*kept, strict=True)]
        return boxes or [Range(ZERO, ZERO)] * len(names)

    @property
    def is_empty(self) -> bool:
        return self.ranges[0].stop is ZERO

    def for_each(self, check: Callable[[Index], object]) -> None:
        """For what `check` requires of each thread that is here."""

        def if_active(thread: Index) -> None:
            with self.m.under(self.is_active(thread)):
                check(thread)

        self.m.for_each(self.shape, if_active)

    def require_like_the_first(self, goes_on: Mask, is_promised: bool) -> None:
        """All threads of the block go one way. If not, that is UB or else beyond the model."""

        def check(thread: Index) -> None:
            ours, theirs = goes_on(self.first), goes_on(thread)
            if not is_promised:
                self.m.approximate_unless(ours.eq(theirs), PARTED)
                return
            for verbs, parts in (
                (("does", "does not"), ours & ~theirs),
                (("does not", "does"), theirs & ~ours),
            ):
                told = self.leader.block, self.first, verbs[0], thread, verbs[1]
                self.m.require(~parts, _DIVERGES, *told)

        self.m.for_each(self.shape, check)

    def require_all_or_none(self, is_promised: bool) -> None:
        if self.mask:
            self.require_like_the_first(self.mask, is_promised)

    def shape_for(self, type: Type) -> Index:
        """Of the table of a value."""
        if isinstance(type, ScalarType):
            return self.shape
        if not isinstance(type, VectorType) or not type.shape:
            raise self.m.op.unsupported(f"with a {type} for each thread, kept while threads meet,")
        return self.shape + self.m.shape_of(type)

    def tabulated(
        self, shape: Index, type: ScalarType, compute: Callable[[Index], Scalar]
    ) -> PerThread:
        # Inside a pure op a table gets no name, behind which its indices would be hidden.
        with self.m.without_effects():
            return PerThread.from_table(self.m.tabulate(shape, type, compute))

    def table(self, value: PerThread, type: Type) -> Tensor:
        def element(point: Index) -> Scalar:
            own = value.at(point[:3])
            assert isinstance(own, Scalar | Tensor)
            return own.at(point[3:]) if isinstance(own, Tensor) else own

        table = (
            value.table or self.tabulated(self.shape_for(type), scalar_type(type), element).table
        )
        assert table is not None
        return table

"""Slices of updates, each combined into a tensor at a start that is data."""

from collections.abc import Callable, Sequence

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, any_of
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import Index, same_index, within


@dataclass(frozen=True)
class Updates:
    rows: Index
    """The shape of the batch of slices."""
    sizes: Index
    """The shape of each, with the rank of the whole."""
    start: Callable[[Index], Index]
    """Where a row's slice starts."""
    combine: Callable[[Sequence[Scalar], Index, Index], Sequence[Scalar]]
    """The new elements, from the old ones, a row, and an index in its slice."""

    def require_apart(self, m: Machine) -> None:
        def check(pair: Index) -> None:
            first, second = pair[: len(self.rows)], pair[len(self.rows) :]
            axes = zip(self.start(first), self.start(second), self.sizes, strict=True)
            is_apart = any_of((a + size <= b) | (b + size <= a) for a, b, size in axes)
            reason = "the slices at {} and {} are said to be unique, and overlap"
            m.require(same_index(first, second) | is_apart, reason, first, second)

        m.for_each(self.rows + self.rows, check)

    def scattered(self, m: Machine, wholes: Sequence[Tensor]) -> list[Tensor]:
        """Rows land in any order. What lies outside the whole is left out."""

        def element(at: Index) -> Sequence[Scalar]:
            def offset(row: Index) -> Index:
                return tuple([a - b for a, b in zip(at, self.start(row), strict=True)])

            def hits(row: Index) -> Term:
                return within(offset(row), self.sizes)

            def step(row: Index, held: Sequence[Scalar]) -> Sequence[Scalar]:
                return self.combine(held, row, offset(row))

            return m.reduce(self.rows, [each.at(at) for each in wholes], step, mask=hits)

        return m.tabulate_many(wholes[0].shape, [each.element_type for each in wholes], element)

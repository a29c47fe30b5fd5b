"""Everything that a run depends on, by name: some of it fixed, and the rest symbolic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from enum import Enum

from mlir_encodings.assumptions import SIZE_LIMIT
from mlir_encodings.ir import Scalable, ScalarType, ShapedType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.violations import OutOfReach
from mlir_encodings.terms import Term, elements, integer, variable
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, same_index

VSCALE = "vscale"
"""Names the size that every scalable extent is a multiple of."""


class Special(Enum):
    POISON = "poison"
    SYMBOLIC = "symbolic"


Cell = int | float | Special
Position = tuple[int, ...]


@dataclass
class Contents:
    """An array's elements: one fill value, and the exceptions to it."""

    fill: Cell = 0
    entries: dict[Position, Cell] = field(default_factory=dict)

    def at(self, position: Position) -> Cell:
        return self.entries.get(position, self.fill)


@dataclass(frozen=True)
class InputElement:
    """The origin of a value that was read straight from an input."""

    name: str
    index: Index


@dataclass
class Inputs:
    """An assignment of sizes and array contents. Scalars are arrays of rank 0.

    Source and target run against the same one, and that is what makes their inputs equal.
    """

    sizes: dict[str, int] = field(default_factory=dict)
    contents: dict[str, Contents] = field(default_factory=dict)
    concrete: bool = False
    """Whether what is not listed is as near zero as it can be, rather than symbolic."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Arrays that stand for another one."""

    def size(self, name: str, low: int = 0, high: int = SIZE_LIMIT - 1) -> Term:
        if name in self.sizes or self.concrete:
            return integer(self.sizes.get(name, min(max(0, low), high)))
        return variable(name, low, high)

    @property
    def vscale(self) -> Term:
        if (found := self.size(VSCALE, 1)).low < 1:
            raise OutOfReach("vscale is positive")
        return found

    def extents(self, type: ShapedType) -> list[Term | None]:
        """The sizes that `type` fixes, with None for `?`."""

        def extent(size: int | Scalable) -> Term:
            return self.vscale * size.minimum if isinstance(size, Scalable) else integer(size)

        return [None if size is None else extent(size) for size in type.shape]

    def cell(self, name: str, type: ScalarType, position: Position) -> Cell:
        """One element of concrete inputs."""
        contents = self.contents.get(self.aliases.get(name, name))
        return 0 if contents is None else contents.at(position)

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        name, index = self.aliases.get(name, name), tuple(index)
        contents = self.contents.get(name) or Contents(0 if self.concrete else Special.SYMBOLIC)

        def scalar(cell: Cell, at: Index = index) -> Scalar:
            if cell is Special.SYMBOLIC:
                return Scalar.of(elements.read(elements.array(name, type, len(at)), at))
            if isinstance(cell, Special):
                return Scalar.poisoned(type)
            return Scalar.constant(type, cell)

        if all(part.kind == "int" for part in index):
            found = scalar(contents.at(tuple(part.low for part in index)))
            found.origin = InputElement(name, index)
            return found
        found = scalar(contents.fill)
        for position, cell in contents.entries.items():
            if len(at := tuple(map(integer, position))) == len(index):
                found = choose(same_index(index, at), scalar(cell, at), found)
        return found

    def tensor(
        self, name: str, type: ScalarType, shape: Sequence[Term], prefix: Sequence[Term] = ()
    ) -> Tensor:
        """The array `name`, or the part of it whose indices start with `prefix`."""
        return Tensor(shape, type, lambda index: self.element(name, type, (*prefix, *index)))

"""The threads of a kernel: where each one is in its grid, and what orders their accesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.values import MemRef
from mlir_encodings.values.windows import Index


@dataclass(frozen=True)
class Grid:
    """The sizes of a launch, along x, y and z."""

    blocks: Index
    threads: Index
    cluster: Index
    shared_bytes: Term
    """How much dynamic workgroup memory a block has."""


@dataclass(frozen=True)
class Thread:
    grid: Grid = field(compare=False)
    block: Index
    index: Index
    globals: Mapping[Op, MemRef] = field(compare=False)
    """The globals of which each block has a copy of its own."""

    def map(self, change: Callable[[Term], Term]) -> Thread:
        block, index = (tuple(map(change, ids)) for ids in (self.block, self.index))
        return Thread(self.grid, block, index, self.globals)


@dataclass(frozen=True)
class Alike:
    """`through` of the writes of a store that has the same operands in all threads of a block."""

    store: Op


@dataclass(frozen=True)
class Phase:
    """When a thread makes an access. Those of one block race only within one `epoch`."""

    epoch: Term
    """How many barriers the block has passed."""
    part: object
    """Code that runs once at most in an epoch, and whose own races are found elsewhere. Or None."""

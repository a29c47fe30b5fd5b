"""The three stages as xDSL passes. Each refuses, with a reason, what it can't lower."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.exceptions import PassFailedException

from mlir_ktdp.dialects.indirect import LoweredTileOp
from mlir_ktdp.lowering import loops, split
from mlir_ktdp.lowering.program import ops_of


@contextmanager
def _refusing_as(name: str) -> Iterator[None]:
    try:
        yield
    except PassFailedException as refusal:
        raise PassFailedException(f"{name}: {refusal}") from None


@dataclass(frozen=True)
class SplitIndirect(ModulePass):
    """Splits each indirect tile into an address computation and the lowered op."""

    name = "ktdp-split-indirect"

    unit: int = 1
    """The elements that one step of an IAB entry stands for."""
    scratch: int | None = None
    """Where the address buffers start, in i32 elements; by default, the lowest free place."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with _refusing_as(self.name):
            split.split_module(op, self.unit, self.scratch)


@dataclass(frozen=True)
class WindowLoops(ModulePass):
    """Turns every IAB dimension but the last into a loop."""

    name = "ktdp-window-loops"

    capacity: int | None = None
    """The hardware's number of IAB entries; by default, any."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with _refusing_as(self.name):
            for tile in ops_of(LoweredTileOp, op):
                loops.window_loops(tile, self.capacity)


@dataclass(frozen=True)
class EntryLoop(ModulePass):
    """Turns the last IAB dimension into a loop."""

    name = "ktdp-entry-loop"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        with _refusing_as(self.name):
            for tile in ops_of(LoweredTileOp, op):
                loops.entry_loop(tile)

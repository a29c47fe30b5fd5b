"""Pointers and memory. An allocation is one buffer of the machine, with a type and a shape."""

from mlir_encodings.dialects.llvm.memory import (
    accesses,
    addresses,
    allocating,
    copies,
    globals,
    lanes,
    offsets,
)

__all__ = ["accesses", "addresses", "allocating", "copies", "globals", "lanes", "offsets"]

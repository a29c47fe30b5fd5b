"""Buffers, and views of them."""

from mlir_encodings.dialects.memref import (
    accesses,
    addresses,
    allocation,
    byte_views,
    pointers,
    promises,
    views,
)
from mlir_encodings.dialects.shared import dma, sizes

__all__ = [
    "accesses", "addresses", "allocation", "byte_views", "dma", "pointers", "promises", "sizes",
    "views",
]  # fmt: skip

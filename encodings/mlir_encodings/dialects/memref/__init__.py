"""Buffers, and views of them."""

from mlir_encodings.dialects.memref import accesses, allocation, views

__all__ = ["accesses", "allocation", "views"]

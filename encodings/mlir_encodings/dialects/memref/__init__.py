"""Buffers, and views of them."""

from mlir_encodings.dialects.memref import accesses, addresses, allocation, views

__all__ = ["accesses", "addresses", "allocation", "views"]

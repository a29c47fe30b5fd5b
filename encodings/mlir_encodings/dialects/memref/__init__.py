"""Buffers, and views of them."""

from mlir_encodings.dialects.memref import accesses, addresses, allocation, byte_views, views

__all__ = ["accesses", "addresses", "allocation", "byte_views", "views"]

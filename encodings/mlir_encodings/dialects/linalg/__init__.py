"""The `linalg` dialect."""

from mlir_encodings.dialects.linalg import generic, named, packing, softmax, winograd

__all__ = ["generic", "named", "packing", "softmax", "winograd"]

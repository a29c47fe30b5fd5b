"""The `linalg` dialect."""

from mlir_encodings.dialects.linalg import generic

__all__ = ["generic"]

"""The `linalg` dialect."""

from mlir_encodings.dialects.linalg import generic, named

__all__ = ["generic", "named"]

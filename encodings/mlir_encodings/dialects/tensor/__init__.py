"""The `tensor` dialect."""

from mlir_encodings.dialects.tensor import access

__all__ = ["access"]

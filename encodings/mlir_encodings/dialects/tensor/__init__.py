"""The `tensor` dialect."""

from mlir_encodings.dialects.linalg import packing
from mlir_encodings.dialects.shared import sizes
from mlir_encodings.dialects.tensor import access, building, indirect, reshaping

__all__ = ["access", "building", "indirect", "packing", "reshaping", "sizes"]

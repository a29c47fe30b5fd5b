"""The `arith` dialect."""

from mlir_encodings.dialects.arith import any_order, integers

__all__ = ["any_order", "integers"]

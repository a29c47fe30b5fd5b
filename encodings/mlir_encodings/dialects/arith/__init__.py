"""The `arith` dialect."""

from mlir_encodings.dialects.arith import (
    any_order,
    bits,
    casts,
    comparisons,
    constants,
    division,
    floating,
    integers,
)

__all__ = [
    "any_order", "bits", "casts", "comparisons", "constants", "division", "floating", "integers",
]  # fmt: skip

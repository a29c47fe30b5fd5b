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
    scaling,
)

__all__ = [
    "any_order", "bits", "casts", "comparisons", "constants", "division", "floating", "integers",
    "scaling",
]  # fmt: skip

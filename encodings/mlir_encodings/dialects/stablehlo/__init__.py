"""The `stablehlo` dialect, by its specification.

Where that leaves a result to the implementation, it is the one that XLA gives.
"""

from mlir_encodings.dialects.stablehlo import (
    contractions,
    control,
    elementwise,
    indexing,
    norms,
    reductions,
    shapes,
)

__all__ = ["contractions", "control", "elementwise", "indexing", "norms", "reductions", "shapes"]

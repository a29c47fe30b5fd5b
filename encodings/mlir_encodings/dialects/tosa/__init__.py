"""The `tosa` dialect, by TOSA 1.0's pseudocode. A failed REQUIRE or ERROR_IF is UB.

MLIR 19 has attributes where MLIR 22 has operands, so those operands are optional here.
"""

from mlir_encodings.dialects.tosa import (
    control,
    conversion,
    dot_products,
    elementwise,
    layout,
    pooling,
    reductions,
    resize,
    shapes,
)

__all__ = [
    "control", "conversion", "dot_products", "elementwise", "layout", "pooling", "reductions",
    "resize", "shapes",
]  # fmt: skip

"""The `math` dialect."""

from mlir_encodings.dialects.math import exact, integers, transcendental

__all__ = ["exact", "integers", "transcendental"]

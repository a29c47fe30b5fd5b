"""The `complex` dialect."""

from mlir_encodings.dialects.complex import functions, structure

__all__ = ["functions", "structure"]

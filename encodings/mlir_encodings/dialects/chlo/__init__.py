"""The ops of the `chlo` dialect that JAX emits."""

from mlir_encodings.dialects.chlo import exact, functions

__all__ = ["exact", "functions"]

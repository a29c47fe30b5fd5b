"""The affine dialect."""

from mlir_encodings.dialects.affine import accesses, control, indices

__all__ = ["accesses", "control", "indices"]

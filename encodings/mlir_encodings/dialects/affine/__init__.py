"""The affine dialect."""

from mlir_encodings.dialects.affine import indices

__all__ = ["indices"]

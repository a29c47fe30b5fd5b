"""The affine dialect."""

from mlir_encodings.dialects.affine import accesses, control, indices
from mlir_encodings.dialects.shared import dma

__all__ = ["accesses", "control", "dma", "indices"]

"""Structured control flow."""

from mlir_encodings.dialects.scf import parallel, sequential

__all__ = ["parallel", "sequential"]

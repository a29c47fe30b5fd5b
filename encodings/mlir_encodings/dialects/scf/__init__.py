"""Structured control flow."""

from mlir_encodings.dialects.scf import sequential

__all__ = ["sequential"]

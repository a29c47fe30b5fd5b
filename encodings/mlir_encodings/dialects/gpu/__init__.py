"""Kernels, their threads, and the memory of devices."""

from mlir_encodings.dialects.gpu import collectives, ids, launches, memory

__all__ = ["collectives", "ids", "launches", "memory"]

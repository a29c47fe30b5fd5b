"""The ops that stand between tensors and buffers."""

from mlir_encodings.dialects.bufferization import ownership, tensors

__all__ = ["ownership", "tensors"]

"""Operands of the linalg ops that are not structured, which may be tensors or memrefs."""

from mlir_encodings.machine import Machine
from mlir_encodings.values import Data, MemRef, Tensor


def shaped(operand: Data) -> Tensor | MemRef:
    if not isinstance(operand, Tensor | MemRef):
        raise TypeError("expected a tensor or a memref")
    return operand


def contents(m: Machine, operand: Tensor | MemRef) -> Tensor:
    return m.read(operand) if isinstance(operand, MemRef) else operand


def deliver(m: Machine, destination: Tensor | MemRef, result: Tensor) -> Tensor | None:
    """Write `result` to a memref, or give it as the op's result."""
    if isinstance(destination, Tensor):
        return result
    m.write(destination, result)
    return None

"""The operands of linalg ops, which may be tensors or memrefs."""

from collections.abc import Sequence
from itertools import product

from mlir_encodings.errors import Malformed
from mlir_encodings.ir import Op, Value
from mlir_encodings.ir.traits import StructuredOp
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Tensor


def shaped(operand: Data) -> Tensor | MemRef:
    if not isinstance(operand, Tensor | MemRef):
        raise Malformed("expected a tensor or a memref")
    return operand


def contents(m: Machine, operand: Tensor | MemRef) -> Tensor:
    return m.memory.read(operand) if isinstance(operand, MemRef) else operand


def deliver(m: Machine, destination: Tensor | MemRef, result: Tensor) -> Tensor | None:
    """Write `result` to a memref, or give it as the op's result."""
    if isinstance(destination, Tensor):
        return result
    m.memory.write(destination, result)
    others = [at.buffer for x in m.operands(m.op) if isinstance(x, MemRef) for at in x.places]
    m.memory.interference.note([at.buffer for at in destination.places], others)
    inputs = others[: -len(destination.places)]
    if any(
        m.memory.storage.may_overlap(a.buffer, b) for a, b in product(destination.places, inputs)
    ):
        m.open_if(TRUE, "its input may overlap its output")
    return None


def outputs(op: Op) -> Sequence[Value]:
    """The `outs` of a structured op."""
    return op.operands[len(op.operands) - op.integers("operandSegmentSizes", [1])[-1] :]


STRUCTURED = (StructuredOp(outputs),)

"""The opaque ops of compiler tests, which stand for any code at all."""

from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import CallsOut
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data


@encodes("test.*", attributes=None, traits={CallsOut})
def opaque(m: Machine, op: Op, *operands: Data) -> list[Data]:
    if op.regions or op.successors:
        raise op.unsupported("with regions or successors")
    attributes = ", ".join(f"{name} = {value!r}" for name, value in sorted(op.attributes.items()))
    return perform(m, op, f"{op.name} {{{attributes}}}" if attributes else op.name, operands)

"""The opaque ops of compiler tests, which stand for any code at all."""

from dataclasses import replace

from mlir_encodings.dialects.shared.callees import STATELESS
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import Op, Value
from mlir_encodings.ir.traits import CallsOut
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import scalar_type


@encodes_elementwise("test.elementwise_mappable")
def elementwise_mappable(m: Machine, op: Op, *operands: Scalar) -> list[Data]:
    """An unknown function of scalars, which means the same on each element of tensors."""
    scalars = [
        tuple(Value(value.name, scalar_type(value.type)) for value in side)
        for side in (op.operands, op.results)
    ]
    on_scalars = replace(op, operands=scalars[0], results=scalars[1])
    return perform(m, on_scalars, op.name, operands, STATELESS)


@encodes("test.tiling_no_dps_op")
def tileable(m: Machine, op: Op, *operands: Data) -> list[Data]:
    """MLIR repeats and tiles it as a pure op, so it is no call."""
    raise op.unsupported("with a meaning that only MLIR knows")


@encodes("test.*", attributes=None, traits={CallsOut})
def opaque(m: Machine, op: Op, *operands: Data) -> list[Data]:
    if op.regions or op.successors:
        raise op.unsupported("with regions or successors")
    attributes = ", ".join(f"{name} = {value!r}" for name, value in sorted(op.attributes.items()))
    return perform(m, op, f"{op.name} {{{attributes}}}" if attributes else op.name, operands)

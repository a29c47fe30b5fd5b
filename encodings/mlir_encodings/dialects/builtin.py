"""The casts that an unfinished dialect conversion leaves behind."""

from mlir_encodings.ir import IntegerType, Op, TensorType
from mlir_encodings.ir.traits import Module, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import has_type, shaped_type, signless

declare("builtin.module", traits={Module}, attributes=None)


@encodes("builtin.unrealized_conversion_cast", traits={Pure})
def unrealized_conversion_cast(m: Machine, op: Op, *operands: Data) -> list[Data]:
    """It has a meaning only where the types stay, or are integers that have the same bits."""
    types = [result.type for result in op.results]
    if types == [operand.type for operand in op.operands]:
        return list(operands)
    match operands, types:
        case [Scalar(type=IntegerType() as old) as value], [IntegerType() as new]:
            if old.width == new.width:
                return [Scalar(signless(new), value.value, value.poison)]
        case [Tensor() as value], [TensorType() as new]:
            if has_type(value, new) and shaped_type(op.operands[0].type).shape == new.shape:
                return [value]
    raise op.unsupported("between types that differ in more than their name")

"""The casts that an unfinished dialect conversion leaves behind."""

from mlir_encodings.ir import IntegerType, Op, TensorType
from mlir_encodings.ir.traits import Converts, Module
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import has_type, shaped_type, signless

declare("builtin.module", traits={Module}, attributes=None)


@encodes("builtin.unrealized_conversion_cast", traits={Converts})
def unrealized_conversion_cast(m: Machine, op: Op, *operands: Data) -> list[Data]:
    """It has a meaning where the types hold the same bits, or lowering makes one of the other."""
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
    if len(operands) == len(types) == 1:
        # Most programs have no such cast, and need not load that dialect.
        from mlir_encodings.dialects.llvm.conversion import converted

        if (result := converted(m, operands[0], op.operands[0].type, types[0])) is not None:
            return [result]
    raise op.unsupported("between types that differ in more than their name")

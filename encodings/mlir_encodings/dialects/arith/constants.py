"""Constants."""

from mlir_encodings.dialects.shared.constants import constant_value
from mlir_encodings.dialects.shared.nans import note_constant, note_constants
from mlir_encodings.ir import Elements, FloatBits, IntegerType, Op
from mlir_encodings.ir.traits import Constant
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import elements
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type


@encodes("arith.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Scalar | Tensor:
    value, type = op.attributes["value"], result_type(op)
    if isinstance(value, Elements):
        if value.type != op.results[0].type:
            raise op.invalid("has a value of another type than its result")
        note_constants(m, value)
        return constant_value(m, value)
    if isinstance(value, FloatBits) and value.type == type:
        number = Scalar.constant(type, elements.decode(type, value.bits))
        note_constant(m, number.value)
        return number
    if isinstance(value, int) and isinstance(type, IntegerType):
        return Scalar.constant(type, value)
    raise op.unsupported("with this kind of value")

"""Conversions that scale by a power of two, as the OCP's microscaling formats do."""

from mlir_encodings.dialects.arith.fastmath import FASTMATH
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.ir.types import SCALE
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import result_type


def _step(m: Machine, op: Op, name: str, type: ScalarType, *operands: Scalar) -> Scalar:
    flags = {key: value for key, value in op.attributes.items() if key in FASTMATH}
    return scalar_op(m, name, *operands, type=type, attributes=flags)


def _factor(m: Machine, op: Op, scale: Scalar, type: ScalarType) -> Scalar:
    power = scale if scale.type == SCALE else _step(m, op, "arith.truncf", SCALE, scale)
    return _step(m, op, "arith.extf", type, power)


@encodes_elementwise("arith.scaling_extf", attributes=FASTMATH)
def scaling_extf(m: Machine, op: Op, x: Scalar, scale: Scalar) -> Scalar:
    type = result_type(op)
    wide = _step(m, op, "arith.extf", type, x)
    return _step(m, op, "arith.mulf", type, wide, _factor(m, op, scale, type))


@encodes_elementwise("arith.scaling_truncf", attributes={"roundingmode", *FASTMATH})
def scaling_truncf(m: Machine, op: Op, x: Scalar, scale: Scalar) -> Scalar:
    quotient = _step(m, op, "arith.divf", x.type, x, _factor(m, op, scale, x.type))
    return scalar_op(m, "arith.truncf", quotient, type=result_type(op), attributes=op.attributes)

"""Defining an op by the scalar ops that it stands for."""

import math

from mlir_encodings.ir import Attribute, FloatType, Op, ScalarType, Value
from mlir_encodings.machine import Machine
from mlir_encodings.values import Scalar


def scalar_op(
    m: Machine,
    name: str,
    *operands: Scalar,
    type: ScalarType | None = None,
    attributes: dict[str, Attribute] | None = None,
) -> Scalar:
    """The result of the op `name`. It has the type of the first operand, unless `type` is given."""
    names = tuple(Value("", operand.type) for operand in operands)
    results = (Value("", type or operands[0].type),)
    [result] = m.apply(Op(name, names, results, attributes or {}, location=m.op.location), operands)
    assert isinstance(result, Scalar)
    return result


def neutral_elements(type: ScalarType) -> dict[str, int | float]:
    """For each arith op that can reduce values of `type`, without its prefix."""
    if isinstance(type, FloatType):
        return {
            "addf": -0.0, "mulf": 1.0, "minnumf": math.nan, "maxnumf": math.nan,
            "minimumf": math.inf, "maximumf": -math.inf,
        }  # fmt: skip
    return {
        "addi": 0, "muli": 1, "andi": -1, "ori": 0, "xori": 0, "minui": -1, "maxui": 0,
        "minsi": type.maximum, "maxsi": type.minimum,
    }  # fmt: skip

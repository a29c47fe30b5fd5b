"""Defining an op by the scalar ops that it stands for."""

from mlir_encodings.ir import Attribute, Op, ScalarType, Value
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

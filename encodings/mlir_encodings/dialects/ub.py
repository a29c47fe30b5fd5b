"""The `ub` dialect."""

from mlir_encodings.ir import DialectAttribute, Op, ScalarType, TensorType, VectorType
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.typing_rules import result_type, shape_of
from mlir_encodings.values import Scalar, Tensor


@encodes("ub.poison", attributes={"value"})
def poison(m: Machine, op: Op) -> Scalar | Tensor:
    whole, type = DialectAttribute("ub.poison"), op.results[0].type
    if op.attributes.get("value", whole) != whole:
        raise op.unsupported("with a partly poisoned value")
    if isinstance(type, ScalarType):
        return Scalar.poisoned(type)
    if isinstance(type, TensorType | VectorType) and None not in type.shape:
        return Tensor.splat(shape_of(type), Scalar.poisoned(result_type(op)))
    raise op.unsupported(f"of the type {type}")

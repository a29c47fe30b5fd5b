"""Constants with many elements."""

from mlir_encodings.ir import Elements, VectorType
from mlir_encodings.ir.types import is_scalable
from mlir_encodings.machine import Machine
from mlir_encodings.terms import elements
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type, shape_of
from mlir_encodings.values.windows import linearize


def constant_tensor(constant: Elements) -> Tensor:
    """The tensor or vector that a `dense`, `sparse` or `dense_resource` attribute lists."""
    type, shape = scalar_type(constant.type), shape_of(constant.type)
    table = elements.Table(type, constant.values or (0,), constant.exceptions)
    return Tensor(
        shape, type, lambda at: Scalar(type, elements.look_up(table, linearize(at, shape)))
    )


def constant_value(m: Machine, constant: Elements) -> Tensor:
    """As `constant_tensor`, and for the splat of a scalable vector too."""
    if is_scalable(constant.type) and len(constant.values) == 1 and not constant.exceptions:
        lane = constant_tensor(Elements(VectorType((), constant.type.element), constant.values))
        return Tensor.splat(m.shape_of(constant.type), lane.at(()))
    return constant_tensor(constant)

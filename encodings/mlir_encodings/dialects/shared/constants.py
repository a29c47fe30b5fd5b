"""Constants with many elements."""

from mlir_encodings.ir import Elements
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

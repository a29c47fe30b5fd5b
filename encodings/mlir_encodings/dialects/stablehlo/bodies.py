"""Regions that compute with single elements, which they hold as tensors of rank 0."""

from collections.abc import Sequence

from mlir_encodings.dialects.stablehlo.numbers import converted
from mlir_encodings.ir import Op, ScalarType, Value
from mlir_encodings.ir.traits import Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index, same_index

declare("stablehlo.return", traits={Terminator})


def run_body(m: Machine, op: Op, arguments: Sequence[Scalar], region: int = 0) -> list[Scalar]:
    results = m.run_block(op.body(region), [Tensor.splat((), each) for each in arguments])
    scalars = [each.at(()) for each in results if isinstance(each, Tensor) and not each.rank]
    if len(scalars) != len(results):
        raise op.unsupported("with a body that gives more than single elements")
    return scalars


def promoted(op: Op, values: Sequence[Scalar], operands: Sequence[Value]) -> list[Scalar]:
    """Elements of `operands`, in the types of the results, which the body may have widened."""
    triples = zip(values, operands, op.results, strict=False)
    return [converted(value, operand.type, result.type) for value, operand, result in triples]


def result_types(op: Op) -> list[ScalarType]:
    return [scalar_type(result.type) for result in op.results]


def common_shape(m: Machine, tensors: Sequence[Tensor]) -> Index:
    shape = tensors[0].shape
    for other in tensors[1:]:
        m.require(same_index(shape, other.shape), "the shapes {} and {} differ", shape, other.shape)
    return shape

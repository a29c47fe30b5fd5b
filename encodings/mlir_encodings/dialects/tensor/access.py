"""The sizes, elements and slices of a tensor."""

from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES, slice_of
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Destinations, Pure, Slices, View, second_operand
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import same_index, single


@encodes("tensor.extract", traits={Pure})
def extract(m: Machine, op: Op, source: Tensor, *index: Scalar) -> Scalar:
    return m.load(source, m.indices(index))


@encodes("tensor.insert", traits={Pure})
def insert(m: Machine, op: Op, value: Scalar, destination: Tensor, *index: Scalar) -> Tensor:
    position = m.indices(index)
    m.require_in_bounds(position, destination.shape)
    return m.overwrite(destination, single(position), Tensor.splat((), value))


@encodes("tensor.extract_slice", attributes=SLICE_ATTRIBUTES, traits={Pure, Slices, View})
def extract_slice(m: Machine, op: Op, source: Tensor, *rest: Data) -> Tensor:
    _, offsets, sizes, strides = op.segments((source, *rest), 4)
    part = slice_of(m, op, source.shape, offsets, sizes, strides, op.results[0].type)
    return source.through(part.window)


@encodes(
    "tensor.insert_slice",
    attributes=SLICE_ATTRIBUTES,
    traits={Pure, Slices, Destinations(second_operand)},
)
def insert_slice(m: Machine, op: Op, source: Tensor, destination: Tensor, *rest: Data) -> Tensor:
    _, _, offsets, sizes, strides = op.segments((source, destination, *rest), 5)
    window = slice_of(m, op, destination.shape, offsets, sizes, strides, op.operands[0].type).window
    reason = "a tensor of shape {} is inserted into a slice of shape {}"
    m.require(same_index(source.shape, window.shape), reason, source.shape, window.shape)
    return m.overwrite(destination, window, source)

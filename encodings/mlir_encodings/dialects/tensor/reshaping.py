"""Ops that give the same elements another shape or type."""

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.slices import mixed
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure, View
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import integer, product
from mlir_encodings.values import Data, Tensor
from mlir_encodings.values.typing_rules import result_type, shaped_type
from mlir_encodings.values.windows import collapsed, expanded, reshaped, same_index

_MISFIT = "the shape {} cannot be reshaped to {}"


@encodes("tensor.cast", traits={Pure, View})
def cast(m: Machine, op: Op, source: Tensor) -> Tensor:
    return source.with_shape(result_shape(m, op, source.shape))


@encodes("tensor.bitcast", traits={Pure})
def bitcast(m: Machine, op: Op, source: Tensor) -> Tensor:
    shape, type = result_shape(m, op, source.shape), result_type(op)
    return m.tabulate(
        shape, type, lambda at: scalar_op(m, "arith.bitcast", source.at(at), type=type)
    )


@encodes("tensor.collapse_shape", attributes={"reassociation"}, traits={Pure, View})
def collapse_shape(m: Machine, op: Op, source: Tensor) -> Tensor:
    return cast(m, op, source.through(collapsed(source.shape, op.array("reassociation", tuple))))


@encodes(
    "tensor.expand_shape", attributes={"reassociation", "static_output_shape"}, traits={Pure, View}
)
def expand_shape(m: Machine, op: Op, source: Tensor, *sizes: Data) -> Tensor:
    groups = op.array("reassociation", tuple)
    shape = result_shape(m, op, mixed(m, op.integers("static_output_shape"), sizes, "a size"))
    merged = collapsed(shape, groups).shape
    fits = same_index(merged, source.shape) if groups else product(shape).eq(1)
    m.require(fits, _MISFIT, source.shape, shape)
    return source.through(expanded(shape, groups))


@encodes("tensor.reshape", traits={Pure, View})
def reshape(m: Machine, op: Op, source: Tensor, sizes: Tensor) -> Tensor:
    axes = range(len(shaped_type(op.results[0].type).shape))
    shape = result_shape(m, op, m.indices([sizes.at([integer(axis)]) for axis in axes], "a size"))
    m.require(product(shape).eq(product(source.shape)), _MISFIT, source.shape, shape)
    return source.through(reshaped(source.shape, shape))

"""Builders for the views, tiles and reshapes that several stages emit."""

from collections.abc import Sequence

from xdsl.builder import Builder
from xdsl.dialects import tensor
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    StringAttr,
    TensorType,
    i32,
    i64,
)
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.dialects.linalg.ops import GenericOp, YieldOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from mlir_ktdp.dialects.attributes import GLOBAL, AccessTileType
from mlir_ktdp.dialects.direct import AccessTileOp, shape_of
from mlir_ktdp.dialects.views import LoweredViewOp, MemoryViewOp, row_major_strides
from mlir_ktdp.lowering.geometry import ZERO, box

Reshape = tensor.CollapseShapeOp | tensor.ExpandShapeOp

IAB = StringAttr("IAB")


def emit(builder: Builder, op: Operation, name: str | None = None) -> SSAValue:
    result = builder.insert(op).results[0]
    result.name_hint = name
    return result


def address_buffer(builder: Builder, offset: SSAValue, shape: Sequence[int]) -> SSAValue:
    strides, type = row_major_strides(shape), MemRefType(i32, shape)
    return emit(builder, MemoryViewOp(offset, shape, strides, box(shape), GLOBAL, type), "abuf")


def iab_view(
    builder: Builder, offset: SSAValue, shape: Sequence[int], space: Attribute = IAB
) -> SSAValue:
    strides, type = row_major_strides(shape), MemRefType(IndexType(), shape, memory_space=space)
    return emit(builder, LoweredViewOp(offset, shape, strides, box(shape), space, type), "iab")


def box_tile(
    builder: Builder, view: SSAValue, anchor: Sequence[AffineExpr], shape: Sequence[int]
) -> SSAValue:
    order = AffineMap.identity(len(shape))
    return emit(builder, AccessTileOp(view, anchor, box(shape), order, AccessTileType(shape)))


def whole_tile(builder: Builder, view: SSAValue) -> SSAValue:
    shape = shape_of(view)
    return box_tile(builder, view, [ZERO] * len(shape), shape)


def tensor_like(value: SSAValue, shape: Sequence[int]) -> TensorType[Attribute]:
    assert isinstance(value.type, TensorType)
    return TensorType(value.type.element_type, shape, value.type.encoding)


def map_elements(builder: Builder, source: SSAValue, shape: Sequence[int], body: Block) -> SSAValue:
    """Applies `body` to each element of `source`, which is repeated along missing first axes."""
    type, rank = tensor_like(source, shape), len(shape)
    maps = AffineMap.minor_identity(rank, len(shape_of(source))), AffineMap.identity(rank)
    generic = GenericOp(
        [source],
        [emit(builder, tensor.EmptyOp([], type))],
        Region(body),
        [AffineMapAttr(map) for map in maps],
        [IteratorTypeAttr.parallel()] * rank,
        [type],
    )
    return emit(builder, generic)


def unit_groups(wide: Sequence[int], narrow: Sequence[int]) -> list[list[int]] | None:
    """The reassociation that collapses `wide` to `narrow` by dropping unit axes, if one does."""
    groups: list[list[int]] = []
    start = 0
    for extent in narrow:
        end = start
        while end < len(wide) and wide[end] == 1 != extent:
            end += 1
        if end == len(wide) or wide[end] != extent:
            return None
        groups.append(list(range(start, end + 1)))
        start = end + 1
    if groups:
        groups[-1].extend(range(start, len(wide)))
    return groups if all(extent == 1 for extent in wide[start:]) else None


def reshape(builder: Builder, value: SSAValue, shape: Sequence[int]) -> SSAValue:
    """Adds or drops unit axes, merging with an earlier reshape where one op can do both."""
    sources = [value.owner.src, value] if isinstance(value.owner, Reshape) else [value]
    for source in sources:
        if shape_of(source) == tuple(shape):
            return source
        narrow, wide = sorted((shape_of(source), shape), key=len)
        if (groups := unit_groups(wide, narrow)) is None:
            continue
        reassociation = ArrayAttr(ArrayAttr(IntegerAttr(d, i64) for d in group) for group in groups)
        type = tensor_like(source, shape)
        if not shape_of(source):
            # xDSL's verifier rejects an expand_shape from rank 0.
            body = Block(arg_types=[type.element_type] * 2)
            body.add_op(YieldOp(body.args[0]))
            return map_elements(builder, source, shape, body)
        if len(shape) == len(wide):
            return emit(builder, tensor.ExpandShapeOp(source, [], reassociation, shape, type))
        collapse = tensor.CollapseShapeOp(
            operands=[source], result_types=[type], properties={"reassociation": reassociation}
        )
        return emit(builder, collapse)
    raise ValueError(f"{shape_of(value)} and {shape} differ in more than unit axes")

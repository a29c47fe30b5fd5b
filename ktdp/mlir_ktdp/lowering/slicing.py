"""Rebuilding a computation for one position of an axis, as the body of a loop.

Tensors and the indirect tile lose the axis. Direct tiles keep it with extent 1.
"""

from collections.abc import Sequence
from functools import cached_property
from math import prod

from xdsl.builder import Builder
from xdsl.dialects import arith, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    ArrayAttr,
    BytesAttr,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerAttr,
    i64,
)
from xdsl.dialects.linalg.ops import GenericOp, IndexOp
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap
from xdsl.rewriter import Rewriter

from mlir_ktdp.dialects.attributes import AccessTileType
from mlir_ktdp.dialects.direct import AccessTileOp, LoadOp, StoreOp, shape_of
from mlir_ktdp.dialects.indirect import LoweredTileOp, VariableSpace
from mlir_ktdp.dialects.subscripts import Use, substitute
from mlir_ktdp.lowering import geometry
from mlir_ktdp.lowering.building import Reshape, emit, reshape, tensor_like
from mlir_ktdp.lowering.computation import Step
from mlir_ktdp.lowering.geometry import Axis, replaced, without
from mlir_ktdp.lowering.program import ancestors, ops_of, refuse


def bind_subscripts(tile: LoweredTileOp, variable: SSAValue, counter: SSAValue) -> list[AffineExpr]:
    return [substitute(expr, {Use(variable): Use(counter)}) for expr in tile.subscripts]


def bind_iab_subscripts(
    tile: LoweredTileOp, variable: SSAValue, counter: SSAValue
) -> list[SSAValue]:
    return [counter if value is variable else value for value in tile.iab_subscripts]


def slice_indirect_tile(tile: LoweredTileOp, along: Axis, counter: SSAValue) -> LoweredTileOp:
    variables, points, order = tile.space
    space = VariableSpace(
        without(variables, along.dim),
        geometry.set_without(points, along.dim),
        geometry.map_without(order, along.dim, along.axis),
    )
    return LoweredTileOp(
        tile.base,
        bind_subscripts(tile, variables[along.dim], counter),
        tile.iab,
        bind_iab_subscripts(tile, variables[along.dim], counter),
        space,
        AccessTileType(without(shape_of(tile.result), along.axis)),
    )


def slice_direct_tile(tile: AccessTileOp, axis: int, position: AffineExpr) -> AccessTileOp:
    shape = shape_of(tile.result)
    along = geometry.dim_of_axis(tile.points, tile.order, shape, axis)
    start = geometry.shifted(tile.anchor[along.dim], along.value(position))
    results = replaced(tile.order.results, axis, AffineDimExpr(along.dim))
    return AccessTileOp(
        tile.base,
        replaced(tile.anchor, along.dim, start),
        geometry.set_pinned(tile.points, along.dim),
        AffineMap(len(shape), 0, tuple(results)),
        AccessTileType(replaced(shape, axis, 1)),
        tile.symbols,
    )


class Slicer:
    """Emits the steps of a computation for the iteration in which the variable is `counter`."""

    def __init__(self, builder: Builder, along: Axis, counter: SSAValue) -> None:
        self._builder = builder
        self._along = along
        self._counter = counter
        self.slices: dict[SSAValue, SSAValue] = {}

    def emit(self, step: Step) -> None:
        op, count = step.op, len(step.op.operands)
        pairs = zip(op.operands, step.axes[:count], strict=True)
        operands = [value if axis is None else self._slice(value, axis) for value, axis in pairs]
        shapes = [
            without(shape_of(result), axis)
            for result, axis in zip(op.results, step.axes[count:], strict=True)
            if axis is not None
        ]
        for old, new in zip(op.results, self._rebuild(step, operands, shapes), strict=True):
            new.name_hint = new.name_hint or old.name_hint
            self.slices[old] = new

    def _rebuild(
        self, step: Step, operands: Sequence[SSAValue], shapes: Sequence[Sequence[int]]
    ) -> Sequence[SSAValue]:
        builder, op = self._builder, step.op
        if isinstance(op, LoweredTileOp):
            return [emit(builder, slice_indirect_tile(op, self._along, self._counter))]
        if isinstance(op, LoadOp):
            load = LoadOp(operands[0], tensor_like(op.result, shape_of(operands[0])))
            return [reshape(builder, emit(builder, load), shapes[0])]
        if isinstance(op, StoreOp):
            data, tile = operands
            return builder.insert(StoreOp(reshape(builder, data, shape_of(tile)), tile)).results
        if isinstance(op, Reshape):
            return [reshape(builder, operands[0], shapes[0])]
        copy = op.create(
            operands=operands,
            result_types=[tensor_like(r, s) for r, s in zip(op.results, shapes, strict=True)],
            properties=dict(op.properties),
            attributes=dict(op.attributes),
            regions=[region.clone() for region in op.regions],
        )
        if isinstance(copy, GenericOp):
            self._drop_iterator(copy, step.axes[: len(operands)])
        return builder.insert(copy).results

    def _slice(self, value: SSAValue, axis: int) -> SSAValue:
        if value in self.slices:
            return self.slices[value]
        if DYNAMIC_INDEX in shape_of(value):
            refuse(f"a loop can't be cut out of the dynamic shape {value.type}")
        op, shape = value.owner, without(shape_of(value), axis)
        if isinstance(op, AccessTileOp):
            tile = slice_direct_tile(op, axis, self._along.position(Use(self._counter)))
            return emit(self._builder, tile, value.name_hint)
        if isinstance(op, tensor.EmptyOp):
            return emit(self._builder, tensor.EmptyOp([], tensor_like(value, shape)))
        if splat := _slice_splat(value, shape):
            return emit(self._builder, splat, value.name_hint)
        extracted = emit(self._builder, _extract(value, axis, self._position))
        return reshape(self._builder, extracted, shape)

    @cached_property
    def _position(self) -> SSAValue:
        if (self._along.sign, self._along.shift) == (1, 0):
            return self._counter
        shift = emit(self._builder, arith.ConstantOp(IntegerAttr(self._along.shift, IndexType())))
        combine = arith.AddiOp if self._along.sign > 0 else arith.SubiOp
        return emit(self._builder, combine(shift, self._counter), "position")

    def _drop_iterator(self, generic: GenericOp, axes: Sequence[int | None]) -> None:
        maps = [map.data for map in generic.indexing_maps]
        (dim,) = maps[-1].results[axes[-1] or 0].used_dims()
        generic.indexing_maps = ArrayAttr(
            AffineMapAttr(geometry.map_without(map, dim, axis))
            for map, axis in zip(maps, axes, strict=True)
        )
        generic.iterator_types = ArrayAttr(without(generic.iterator_types.data, dim))
        for index in ops_of(IndexOp, generic):
            if next(op for op in ancestors(index) if isinstance(op, GenericOp)) is generic:
                self._renumber(index, dim)

    def _renumber(self, index: IndexOp, dropped: int) -> None:
        dim = index.dim.value.data
        if dim > dropped:
            index.dim = IntegerAttr(dim - 1, i64)
        elif dim == dropped:
            index.result.replace_all_uses_with(self._position)
            Rewriter.erase_op(index)


def _extract(value: SSAValue, axis: int, position: SSAValue) -> tensor.ExtractSliceOp:
    sizes = replaced(shape_of(value), axis, 1)
    lists = {
        "static_offsets": replaced([0] * len(sizes), axis, DYNAMIC_INDEX),
        "static_sizes": sizes,
        "static_strides": [1] * len(sizes),
    }
    return tensor.ExtractSliceOp.build(
        operands=[value, [position], [], []],
        result_types=[tensor_like(value, sizes)],
        properties={name: DenseArrayBase.from_list(i64, each) for name, each in lists.items()},
    )


def _slice_splat(value: SSAValue, shape: Sequence[int]) -> arith.ConstantOp | None:
    dense = value.owner.value if isinstance(value.owner, arith.ConstantOp) else None
    if not isinstance(dense, DenseIntOrFPElementsAttr):
        return None
    # Bytes, not numbers, so that NaNs and signed zeros stay as they are.
    data = dense.data.data
    element = data[: dense.get_element_type().compile_time_size]
    if data != element * (len(data) // len(element)):
        return None
    sliced = [tensor_like(value, shape), BytesAttr(element * prod(shape))]
    return arith.ConstantOp(DenseIntOrFPElementsAttr.new(sliced))

"""The ops that compute along one axis of an indirect tile, found by following that axis."""

from collections.abc import Iterator
from typing import NamedTuple

from xdsl.dialects import arith
from xdsl.dialects.builtin import DYNAMIC_INDEX, TensorType
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.dialects.linalg.ops import GenericOp
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr

from mlir_ktdp.dialects.attributes import AccessTileType
from mlir_ktdp.dialects.direct import AccessTileOp, LoadOp, StoreOp, shape_of
from mlir_ktdp.dialects.indirect import IndirectTileOp, LoweredTileOp
from mlir_ktdp.lowering.building import Reshape, unit_groups
from mlir_ktdp.lowering.program import may_write, reads_memory, refuse

_ELEMENTWISE_LINALG = "abs add ceil copy div exp fill floor log max min mul negf select sqrt sub"


class Step(NamedTuple):
    """An op, and the axis of each operand and then each result; None where a value lacks it."""

    op: Operation
    axes: tuple[int | None, ...]


def follow_axis(tile: LoweredTileOp, axis: int) -> list[Step]:
    """Everything that must move into a loop over `axis`, in program order."""
    steps: dict[Operation, Step] = {}
    axes: dict[SSAValue, int] = {tile.result: axis}
    pending: list[tuple[SSAValue, int]] = [(tile.result, axis)]
    while pending:
        value, axis = pending.pop()
        if DYNAMIC_INDEX in shape_of(value):
            refuse(f"a loop can't be cut out of the dynamic shape {value.type}")
        for op, slot in _neighbours(value, tile):
            if op.parent is not tile.parent:
                refuse(f"{op.name} uses the tile's data, but is in another block")
            step = steps.setdefault(op, Step(op, _axes(op, slot, axis)))
            if step.axes[slot] != axis:
                refuse(f"{op.name} mixes the looped axis with another")
            for other, its_axis in zip([*op.operands, *op.results], step.axes, strict=True):
                if its_axis is None or _is_sliced_per_use(other, tile):
                    continue
                if other not in axes:
                    pending.append((other, its_axis))
                if axes.setdefault(other, its_axis) != its_axis:
                    refuse(f"{op.name} mixes the looped axis with another")
    steps[tile] = Step(tile, (*[None] * len(tile.operands), axes[tile.result]))
    assert tile.parent is not None
    return [steps[op] for op in tile.parent.ops if op in steps]


def _is_sliced_per_use(value: SSAValue, tile: LoweredTileOp) -> bool:
    """Whether the definition of `value` stays outside the loop, and each use cuts its own slice."""
    op = value.owner
    if isinstance(value.type, AccessTileType):
        return isinstance(op, AccessTileOp)
    if not isinstance(op, Operation) or op.parent is not tile.parent:
        return True
    moves = isinstance(op, LoadOp | GenericOp | Reshape) or _is_elementwise(op)
    return isinstance(op, arith.ConstantOp) or not moves


def _neighbours(value: SSAValue, tile: LoweredTileOp) -> Iterator[tuple[Operation, int]]:
    """The ops that use or define `value`, each with its place among their operands and results."""
    yield from ((use.operation, use.index) for use in value.uses)
    op = value.owner
    if not isinstance(op, Operation):
        refuse("a tile that is a block argument can't be sliced")
    if op is not tile:
        yield op, len(op.operands) + list[SSAValue](op.results).index(value)


def _axes(op: Operation, slot: int, axis: int) -> tuple[int | None, ...]:
    values = [*op.operands, *op.results]
    if isinstance(op, GenericOp):
        return _generic_axes(op, slot, axis)
    if isinstance(op, Reshape):
        return _reshape_axes(op, slot, axis)
    if isinstance(op, LoadOp | StoreOp) or _is_elementwise(op):
        return tuple(axis if _is_array(value) else None for value in values)
    if isinstance(op, LoweredTileOp | IndirectTileOp):
        refuse("a computation may use only one indirect tile, because there is one IAB")
    refuse(f"{op.name} can't be computed a slice at a time")


def _is_array(value: SSAValue) -> bool:
    return isinstance(value.type, TensorType | AccessTileType)


def _is_elementwise(op: Operation) -> bool:
    dialect, _, name = op.name.partition(".")
    shapes = {shape_of(value) for value in (*op.operands, *op.results) if _is_array(value)}
    named = dialect == "linalg" and name in _ELEMENTWISE_LINALG.split()
    return (named or dialect in ("arith", "math")) and len(shapes) == 1 and not may_write(op)


def _generic_axes(op: GenericOp, slot: int, axis: int) -> tuple[int | None, ...]:
    if may_write(op) or reads_memory(op):
        refuse("linalg.generic must work on tensors only")
    maps = [map.data for map in op.indexing_maps]
    maps += maps[len(op.inputs) :]
    dim = maps[slot].results[axis]
    if not isinstance(dim, AffineDimExpr):
        refuse(f"linalg.generic indexes the looped axis with '{dim}', not with one dimension")
    if op.iterator_types.data[dim.position] != IteratorTypeAttr.parallel():
        refuse("linalg.generic reduces over the looped axis")
    axes = []
    for index, map in enumerate(maps):
        uses = [i for i, result in enumerate(map.results) if dim.position in result.used_dims()]
        broadcast = not uses and index < len(op.inputs)
        if not broadcast and [map.results[i] for i in uses] != [dim]:
            refuse(f"linalg.generic's map {map} must use {dim} once, on its own")
        axes.append(uses[0] if uses else None)
    return tuple(axes)


def _reshape_axes(op: Reshape, slot: int, axis: int) -> tuple[int | None, ...]:
    shapes = shape_of(op.src), shape_of(op.result)
    narrow, wide = sorted(shapes, key=len)
    groups = unit_groups(wide, narrow)
    if groups is None or len(op.operands) != 1:
        refuse(f"{op.name} must only add or drop unit axes")
    # Within a group, the axis that carries the extent; the others are added units.
    kept = [next(d for d in group if wide[d] == narrow[i]) for i, group in enumerate(groups)]
    if len(shapes[slot]) == len(narrow):
        other = kept[axis]
    elif axis in kept:
        other = kept.index(axis)
    else:
        refuse(f"{op.name} drops the looped axis")
    return (axis, other) if slot == 0 else (other, axis)

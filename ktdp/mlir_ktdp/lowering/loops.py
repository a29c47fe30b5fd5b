"""Stages 2 and 3: the variables that subscript the IAB become loops."""

from collections.abc import Sequence

from xdsl.builder import Builder
from xdsl.dialects import arith, scf
from xdsl.dialects.builtin import IndexType
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr
from xdsl.rewriter import InsertPoint

from mlir_ktdp.dialects.direct import shape_of
from mlir_ktdp.dialects.indirect import LoweredTileOp
from mlir_ktdp.dialects.subscripts import Use
from mlir_ktdp.lowering import building, footprint, geometry, hazards, program
from mlir_ktdp.lowering.addresses import folded_offset
from mlir_ktdp.lowering.computation import follow_axis
from mlir_ktdp.lowering.fill import Fill, emit_fill, find_fill
from mlir_ktdp.lowering.program import index_constant, refuse
from mlir_ktdp.lowering.slicing import Slicer


def window_loops(tile: LoweredTileOp, capacity: int | None) -> None:
    """Leaves a rank-1 IAB, which each iteration fills with one row of the address buffer."""
    shape = shape_of(tile.iab)
    if shape and capacity is not None and shape[-1] != capacity:
        refuse(f"the IAB's last dimension, {shape[-1]}, must equal its capacity, {capacity}")
    if len(shape) < 2:
        return
    wide = program.view_of(tile.iab, "the IAB")
    if not geometry.covers(wide.coordinate_set.data, shape) or not footprint.is_injective(wide):
        refuse("every coordinate of the IAB view must have an entry of its own")
    fill = find_fill(tile)
    row = building.iab_view(
        Builder(InsertPoint.after(wide)), wide.offset, shape[-1:], wide.memory_space
    )
    for dim in range(len(shape) - 1):
        if (variable := tile.iab_subscripts[dim]) in tile.space.variables:
            tile = _loop_over(tile, variable, fill)

    *window, entry = tile.iab_subscripts
    builder = Builder(InsertPoint.before(tile))
    emit_fill(builder, fill.buffer, window_anchor(fill, window), row)
    narrow = LoweredTileOp(tile.base, tile.subscripts, row, [entry], tile.space, tile.result.type)
    tile.result.replace_all_uses_with(building.emit(builder, narrow, tile.result.name_hint))
    program.erase(tile)
    program.erase(fill.store)


def window_anchor(fill: Fill, window: Sequence[SSAValue]) -> list[AffineExpr]:
    """Where the row for IAB subscripts `window` starts in the address buffer."""
    anchor = list(fill.anchor)
    for dim, value in enumerate(window, len(anchor) - len(window) - 1):
        anchor[dim] = geometry.shifted(anchor[dim], Use(value))
    return anchor


def entry_loop(tile: LoweredTileOp) -> None:
    """Leaves one entry per iteration. The first iteration fills the IAB for them all."""
    if not any(value in tile.space.variables for value in tile.iab_subscripts):
        return
    if len(tile.iab_subscripts) > 1:
        refuse("the IAB must have rank 1: run ktdp-window-loops first")
    fill = find_fill(tile)
    tile = _loop_over(tile, tile.iab_subscripts[0], fill)
    loop = tile.parent_op()
    assert isinstance(loop, scf.ForOp)
    builder = Builder(InsertPoint.before(tile))
    then = Block([scf.YieldOp()])
    builder.insert(scf.IfOp(fill_condition(builder, loop), [], Region(then)))
    emit_fill(Builder(InsertPoint.at_start(then)), fill.buffer, fill.anchor, tile.iab)
    program.erase(fill.store)


def fill_condition(builder: Builder, loop: scf.ForOp) -> SSAValue:
    return building.emit(builder, arith.CmpiOp(loop.body.block.args[0], loop.lb, "eq"), "first")


def _loop_over(tile: LoweredTileOp, variable: SSAValue, fill: Fill) -> LoweredTileOp:
    """Moves the tile's computation into a loop over `variable`, and returns the tile there.

    The caller must repeat the fill inside the loop, and erase the old one.
    """
    variables, points, order = tile.space
    shape = shape_of(tile.result)
    if not len(variables) == points.num_dims == len(shape) or 0 in shape:
        refuse("the tile must not be empty, and must have one axis per intermediate variable")
    along = geometry.axis_of_dim(points, order, shape, variables.index(variable))
    steps = follow_axis(tile, along.axis)
    hazards.require_movable(steps, tile, fill.store)
    hazards.require_independent(steps, _offset_in_entries(fill, program.root_of(tile)))

    body = Block([scf.YieldOp()], arg_types=[IndexType()])
    body.args[0].name_hint = variable.name_hint
    slicer = Slicer(Builder(InsertPoint.at_start(body)), along, body.args[0])
    for step in steps:
        slicer.emit(step)
    kernel = program.function_of(tile)
    start, stop, one = (
        index_constant(kernel, n) for n in (along.values.start, along.values.stop, 1)
    )
    Builder(InsertPoint.after(steps[-1].op)).insert(scf.ForOp(start, stop, one, [], body))
    for step in reversed(steps):
        if step.op.parent is not None:
            program.erase(step.op)
    for reshape in [op for op in reversed(list(body.ops)) if isinstance(op, building.Reshape)]:
        if reshape.result.first_use is None:
            body.erase_op(reshape)
    sliced = slicer.slices[tile.result].owner
    assert isinstance(sliced, LoweredTileOp)
    return sliced


def _offset_in_entries(fill: Fill, root: Operation) -> int | None:
    offset = folded_offset(fill.buffer, root)
    return None if offset is None else offset * footprint.recorded_unit(root)

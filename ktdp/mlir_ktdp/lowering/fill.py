"""The copy from the address buffer into the IAB: emitting one, and finding it again."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.builder import Builder
from xdsl.dialects.builtin import IndexType, TensorType
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from mlir_ktdp.dialects.direct import AccessTileOp, LoadOp, StoreOp, shape_of
from mlir_ktdp.dialects.indirect import LoweredTileOp
from mlir_ktdp.dialects.subscripts import Use
from mlir_ktdp.lowering import building
from mlir_ktdp.lowering.geometry import is_box, linear
from mlir_ktdp.lowering.program import constant_of, may_write, refuse


class Fill(NamedTuple):
    """`store` fills the whole IAB from `buffer`, starting at `anchor`, along its last axes."""

    buffer: SSAValue
    anchor: list[AffineExpr]
    store: StoreOp


def emit_fill(
    builder: Builder, buffer: SSAValue, anchor: Sequence[AffineExpr], iab: SSAValue
) -> None:
    shape = shape_of(iab)
    padded = [1] * (len(anchor) - len(shape)) + list(shape)
    tile = building.box_tile(builder, buffer, anchor, padded)
    entries = building.emit(builder, LoadOp(tile, TensorType(IndexType(), padded)), "entries")
    entries = building.reshape(builder, entries, shape)
    builder.insert(StoreOp(entries, building.whole_tile(builder, iab)))


def find_fill(tile: LoweredTileOp) -> Fill:
    """Refuses unless the fill can be repeated just before `tile` with the same effect."""
    users = [use.operation for use in tile.iab.uses if use.operation is not tile]
    target = users[0] if len(users) == 1 else None
    store = target.result.get_user_of_unique_use() if isinstance(target, AccessTileOp) else None
    if not isinstance(target, AccessTileOp) or not isinstance(store, StoreOp):
        refuse("the IAB view must serve one indirect tile, and be filled by one store")
    shape = shape_of(tile.iab)
    if not (_is_plain(target, shape) and all(map(_is_zero, target.anchor))):
        refuse("the IAB must be filled whole, in its own order")

    load = store.data.owner
    if isinstance(load, building.Reshape):
        load = load.src.owner
    source = load.tile.owner if isinstance(load, LoadOp) else None
    if not isinstance(load, LoadOp) or not isinstance(source, AccessTileOp):
        refuse("the IAB must be filled by a load from an address buffer")
    padded = (1,) * (len(source.anchor) - len(shape)) + shape
    if not _is_plain(source, padded):
        refuse("the IAB must be filled from the last axes of the address buffer, in their order")

    between = []
    op = load.next_op
    while op is not None and op is not tile:
        between.append(op)
        op = op.next_op
    if op is None or [each for each in between if may_write(each)] != [store]:
        refuse("the IAB's fill must precede its tile in one block, with no other write between")
    return Fill(source.base, source.anchor, store)


def _is_plain(tile: AccessTileOp, shape: tuple[int, ...]) -> bool:
    in_order = tile.order == AffineMap.identity(len(shape))
    return in_order and shape_of(tile.result) == shape and is_box(tile.points, shape)


def _is_zero(expr: AffineExpr) -> bool:
    terms, constant = linear(expr)
    return not constant and all(isinstance(t, Use) and constant_of(t.value) == 0 for t in terms)

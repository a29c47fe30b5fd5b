"""Whether a computation's reads and writes may be moved into one loop and interleaved."""

from collections.abc import Sequence
from itertools import combinations

from xdsl.ir import Operation

from mlir_ktdp.dialects.direct import AccessTileOp, LoadOp, StoreOp
from mlir_ktdp.dialects.indirect import LoweredTileOp
from mlir_ktdp.dialects.views import ViewOp
from mlir_ktdp.lowering import footprint
from mlir_ktdp.lowering.addresses import is_address_call
from mlir_ktdp.lowering.computation import Step
from mlir_ktdp.lowering.program import constant_of, may_write, reads_memory, refuse, view_of


def require_movable(steps: Sequence[Step], tile: LoweredTileOp, fill: StoreOp) -> None:
    """The loop stands where the last step did, so the others pass every op in between."""
    members = {step.op for step in steps}
    has_read = has_written = passed_tile = False
    op: Operation | None = steps[0].op
    while op is not None and op is not steps[-1].op:
        if op in members:
            has_read |= reads_memory(op)
            has_written |= isinstance(op, StoreOp)
            passed_tile |= op is tile
        elif op is fill:
            pass
        elif has_written and (may_write(op) or reads_memory(op)):
            refuse(f"a store of the computation can't move past {op.name}")
        elif has_read and may_write(op) and (passed_tile or not is_address_call(op)):
            refuse(f"a read of the computation can't move past {op.name}")
        op = op.next_op


def require_independent(steps: Sequence[Step], base_offset: int | None) -> None:
    """Views whose addresses are only known at run time are assumed to be disjoint.

    `base_offset` is what the IAB entries add to the indirect base's own offset, if that is known.
    """
    accesses = [step for step in steps if isinstance(step.op, LoadOp | StoreOp)]
    for first, second in combinations(accesses, 2):
        writes = isinstance(first.op, StoreOp) or isinstance(second.op, StoreOp)
        if writes and _may_meet(first, second, base_offset) and not _in_place(first, second):
            refuse("written data overlaps other data of the computation, and a loop reorders them")


def _tile(access: Step) -> AccessTileOp | LoweredTileOp:
    assert isinstance(access.op, LoadOp | StoreOp)
    tile = access.op.tile.owner
    assert isinstance(tile, AccessTileOp | LoweredTileOp)
    return tile


def _may_meet(first: Step, second: Step, base_offset: int | None) -> bool:
    tiles = _tile(first), _tile(second)
    if tiles[0].base is tiles[1].base:
        return True
    views = [tile.base.owner for tile in tiles if isinstance(tile.base.owner, ViewOp)]
    if len(views) < 2 or footprint.space_of(views[0]) != footprint.space_of(views[1]):
        return False
    spans = []
    for tile, view in zip(tiles, views, strict=True):
        offset = constant_of(view.offset)
        added = base_offset if isinstance(tile, LoweredTileOp) else 0
        if offset is not None and added is not None and footprint.elements_of(view, offset):
            spans.append(footprint.bytes_of(view, offset + added))
    if len(spans) == 2:
        return spans[0].overlaps(spans[1])
    both_direct = all(isinstance(tile, AccessTileOp) for tile in tiles)
    return both_direct and views[0].offset is views[1].offset


def _in_place(first: Step, second: Step) -> bool:
    """Whether each iteration has its own part of a direct tile that both accesses share."""
    one, other = _tile(first), _tile(second)
    return (
        isinstance(one, AccessTileOp)
        and tuple(one.operands) == tuple(other.operands)
        and one.properties == other.properties
        and first.axes == second.axes
        and footprint.is_injective(view_of(one.base, "a view that is updated in place"))
    )

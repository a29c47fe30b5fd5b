"""DMA transfers, in `affine` and `memref`. Each is a copy that nothing may race with."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.dialects.shared.layouts import strided_layout
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AffineMap, MemRefType, Op
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.ir.uses import block_of
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.escapes import reachable
from mlir_encodings.machine.transfers import Transfer
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, TRUE, ZERO, Term, product
from mlir_encodings.values import Data, MemRef
from mlir_encodings.values.typing_rules import lanes_of, shaped_type
from mlir_encodings.values.windows import Index, Window, linearize, reshaped, same_index

_INDEX_ARITHMETIC = ("affine.apply", "arith.", "index.")


@dataclass(frozen=True)
class _Position:
    memref: MemRef
    index: Index


def _position(m: Machine, op: Op, map: str, operands: Iterator[Data]) -> _Position:
    """The next memref of `operands`, and the element of it that those after it name."""
    memref = next(operands)
    if not isinstance(memref, MemRef):
        raise Malformed("expected a memref")
    type = next(each.type for each in op.operands if m.values.get(each) is memref)
    rank = len(shaped_type(type).shape)
    by = op.attribute(map, AffineMap, AffineMap.projection(rank, range(rank)))
    index = apply_map(m, by, m.indices(list(islice(operands, by.dims + by.symbols))))
    index += (ZERO,) * len(lanes_of(type))
    m.require_in_bounds(index, memref.shape)
    return _Position(memref, index)


def _parts(m: Machine, start: Op) -> tuple[_Position, _Position, _Position, Term, Index]:
    """The source, the destination, the tag, the count, and the stride with its chunk's size."""
    operands = iter(m.operands(start))
    source, destination = (_position(m, start, map, operands) for map in ("src_map", "dst_map"))
    early = [next(operands)] if start.name == "memref.dma_start" else []
    tag = _position(m, start, "tag_map", operands)
    count, *strided = m.indices([*early, *operands], "a size")
    return source, destination, tag, count, tuple(strided)


def _chunks(m: Machine, at: _Position, shape: Index, stride: Term) -> MemRef:
    """Rows of consecutive elements, of which the first starts `at` and each other `stride` on."""
    rows, length = shape
    first, total = linearize(at.index, at.memref.shape), product(at.memref.shape)
    end = first + (rows - 1) * stride + length
    reason = "a transfer runs to element {} of {}"
    m.require(((rows > 0) & (length > 0)).implies(end <= total), reason, end, total)

    def backward(index: Index) -> tuple[Term, Index]:
        gap = index[0] - first
        row, column = (ZERO, gap) if rows is ONE else (gap // stride, gap % stride)
        return (gap >= 0) & (row < rows) & (column < length), (row, column)

    window = Window(shape, lambda point: (first + point[0] * stride + point[1],), backward)
    flat = reshaped(at.memref.shape, (total,))
    return at.memref.through(window.inside(flat), first, (stride, ONE))


def _next_to(m: Machine, op: Op, step: int, name: str) -> Op | None:
    """The op `name`, if it comes just before or after `op`, but for arithmetic."""
    ops = block_of(m.calls[-1], op).ops
    others = ops[ops.index(op) :: step][1:]
    found = next((each for each in others if not each.name.startswith(_INDEX_ARITHMETIC)), op)
    return found if found.name.endswith(name) else None


def _is_summarised(m: Machine) -> bool:
    """Whether one run of the op stands for many, or for several threads."""
    return bool(m.variables or m.memory.loop_depth) or m.memory.accesses is not None


def _same_tag(m: Machine, tag: _Position, other: tuple[MemRef, Index]) -> Term:
    same = FALSE
    for ours, theirs in itertools.product(tag.memref.places, other[0].places):
        if ours.buffer is theirs.buffer:
            cells = ours.window.forward(tag.index), theirs.window.forward(other[1])
            same |= ours.guard & theirs.guard & same_index(*cells)
        elif m.memory.interference.may_overlap(ours.buffer, theirs.buffer):
            m.open_if(TRUE, "two transfers may have one tag", is_usual=True)
    return same


@encodes("memref.dma_start", traits={Accesses(reads=True, writes=True)})
@encodes(
    "affine.dma_start",
    attributes={"src_map", "dst_map", "tag_map"},
    traits={Accesses(reads=True, writes=True)},
)
def start(m: Machine, op: Op, *_: Data) -> None:
    if _is_summarised(m) and _next_to(m, op, 1, ".dma_wait") is None:
        raise OutOfReach("a loop starts a transfer that it does not await at once", op.location)
    types = [each.type for each in op.operands if isinstance(each.type, MemRefType)][:2]
    if any(map(strided_layout, types)):
        raise op.unsupported("on a memref with a layout")
    source, destination, tag, count, strided = _parts(m, op)
    # What it leaves in the tag is not modelled, but it must be able to write there.
    m.store(tag.memref, tag.index, m.memory.element(tag.memref, tag.index))
    m.require(count >= 0, "a transfer has {} elements", count)
    for other in m.memory.transfers:
        is_taken = other.in_flight & _same_tag(m, tag, other.tag)
        m.approximate_unless(~is_taken, "two transfers in flight have one tag")
    lanes = product(source.memref.shape[len(shaped_type(types[0]).shape) :])
    shape, steps = (ONE, count * lanes), [count * lanes] * 2
    if strided:
        stride, length = strided
        spaces = [space for type in types if isinstance(space := type.space or 0, int)]
        if len(set(spaces)) != 2:
            raise op.unsupported("with a stride, but without a slower memory space")
        regular = (length > 0) & (stride >= length) & (count % length).eq(0)
        m.approximate_unless(
            regular, "the chunks of a transfer overlap, or the last one is not whole"
        )
        shape = (count // length, length * lanes)
        steps = [(stride if space == min(spaces) else length) * lanes for space in spaces]
    ends = _chunks(m, source, shape, steps[0]), _chunks(m, destination, shape, steps[1])
    copy_into(m, *ends)
    if not _is_summarised(m):
        m.memory.transfers.append(
            Transfer(
                m.path, ends[0], ends[1], (tag.memref, tag.index), count, m.outside.effect_count
            )
        )


def _land(m: Machine, transfer: Transfer) -> None:
    """Frees and calls are no accesses, so they are looked for at the wait."""
    memrefs = (transfer.source, transfer.destination, transfer.tag[0])
    has_called = m.outside.effect_count.ne(transfer.effects_before)
    for place in (place for memref in memrefs for place in memref.places):
        is_live = place.guard.implies(m.memory.state(place.buffer).live)
        m.require(is_live, "{} is freed while a transfer is in flight", place.buffer.name)
        if place.buffer in reachable(m):
            m.open_if(place.guard & has_called, "a call may race with a transfer", is_usual=True)


@encodes("memref.dma_wait", traits={Accesses(reads=True, writes=True)})
@encodes("affine.dma_wait", attributes={"tag_map"}, traits={Accesses(reads=True, writes=True)})
def wait(m: Machine, op: Op, *operands: Data) -> None:
    awaited, count = _position(m, op, "tag_map", iter(operands)), m.index(operands[-1], "a size")
    if _is_summarised(m):
        if (before := _next_to(m, op, -1, ".dma_start")) is None:
            raise OutOfReach("a loop awaits a transfer that it has not just started", op.location)
        *_, tag, started, _ = _parts(m, before)
        is_matched = _same_tag(m, awaited, (tag.memref, tag.index)) & count.eq(started)
    else:
        is_matched, left = FALSE, []
        for transfer in m.memory.transfers:
            lands = transfer.in_flight & _same_tag(m, awaited, transfer.tag)
            is_matched |= lands & count.eq(transfer.count)
            with m.under(lands):
                _land(m, transfer)
            left.append(replace(transfer, in_flight=transfer.in_flight & ~(lands & m.path)))
        m.memory.transfers = [each for each in left if each.in_flight is not FALSE]
    m.approximate_unless(is_matched, "no transfer in flight has the tag and the count of a wait")

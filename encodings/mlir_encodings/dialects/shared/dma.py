"""DMA transfers, in `affine` and `memref`. Only one that is awaited at once is modelled: a copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.dialects.shared.layouts import strided_layout
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AffineMap, MemRefType, Op
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.ir.uses import block_of
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, ZERO, Term, product
from mlir_encodings.values import Data, MemRef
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
    by = op.attribute(map, AffineMap, AffineMap.projection(memref.rank, range(memref.rank)))
    index = apply_map(m, by, m.indices(list(islice(operands, by.dims + by.symbols))))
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


def _next_to(m: Machine, op: Op, step: int, name: str) -> Op:
    """The op `name` that comes just before or after `op`, but for arithmetic."""
    ops = block_of(m.calls[-1], op).ops
    others = ops[ops.index(op) :: step][1:]
    found = next((each for each in others if not each.name.startswith(_INDEX_ARITHMETIC)), op)
    if not found.name.endswith(name):
        raise op.unsupported("in a transfer that is not awaited at once")
    return found


@encodes("memref.dma_start", traits={Accesses(reads=True, writes=True)})
@encodes(
    "affine.dma_start",
    attributes={"src_map", "dst_map", "tag_map"},
    traits={Accesses(reads=True, writes=True)},
)
def start(m: Machine, op: Op, *_: Data) -> None:
    _next_to(m, op, 1, ".dma_wait")
    types = [each.type for each in op.operands if isinstance(each.type, MemRefType)][:2]
    if any(map(strided_layout, types)):
        raise op.unsupported("on a memref with a layout")
    source, destination, tag, count, strided = _parts(m, op)
    # What it leaves in the tag is not modelled, but it must be able to write there.
    m.store(tag.memref, tag.index, m.memory.element(tag.memref, tag.index))
    m.require(count >= 0, "a transfer has {} elements", count)
    shape, steps = (ONE, count), [count, count]
    if strided:
        stride, length = strided
        spaces = [space for type in types if isinstance(space := type.space or 0, int)]
        if len(set(spaces)) != 2:
            raise op.unsupported("with a stride, but without a slower memory space")
        regular = (length > 0) & (stride >= length) & (count % length).eq(0)
        m.approximate_unless(
            regular, "the chunks of a transfer overlap, or the last one is not whole"
        )
        shape = (count // length, length)
        steps = [stride if space == min(spaces) else length for space in spaces]
    copy_into(m, _chunks(m, source, shape, steps[0]), _chunks(m, destination, shape, steps[1]))


@encodes("memref.dma_wait", traits={Accesses(reads=True, writes=True)})
@encodes("affine.dma_wait", attributes={"tag_map"}, traits={Accesses(reads=True, writes=True)})
def wait(m: Machine, op: Op, *operands: Data) -> None:
    *_, tag, count, _ = _parts(m, _next_to(m, op, -1, ".dma_start"))
    awaited = _position(m, op, "tag_map", iter(operands))
    if awaited.memref is not tag.memref:
        raise op.unsupported("on another tag than that of the transfer before it")
    same = same_index(awaited.index, tag.index) & m.index(operands[-1], "a size").eq(count)
    m.approximate_unless(same, "a wait has another tag or count than the transfer before it")

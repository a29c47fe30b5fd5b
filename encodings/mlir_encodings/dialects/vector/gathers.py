"""Accesses in which each lane has an offset of its own."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.alignment import note_gaps, require_aligned_access
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.layouts import is_packed
from mlir_encodings.dialects.vector.accesses import Base, read_lanes, write_lanes
from mlir_encodings.dialects.vector.masks import Lanes, encodes_maskable
from mlir_encodings.ir import INDEX, MemRefType, Op
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import product
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, delinearize, linearize, same_index, within

_PAST_THE_ROW = "a lane's offset leaves its row, which MLIR's definition does not allow for"


def _spread(
    m: Machine, op: Op, base: Base, start: Sequence[Data], offsets: Tensor, lanes: Lanes
) -> Window:
    """Where each lane points, having required that those that are on are in bounds.

    MLIR defines the offset on the last axis alone. But its vectorizer emits offsets that run on
    into later rows, and its lowering honours them if the rows are contiguous.
    """
    if not base.rank:
        raise op.unsupported("on a base of rank 0")
    note_gaps(m, base)
    lanes.require_shape(m, offsets.shape)
    if isinstance(base, MemRef) and is_packed(base.element_type):
        raise op.unsupported("of elements that are padded in memory")
    first, type = m.indices(start), op.operands[0].type
    runs_on = base.rank > 1 and not (isinstance(type, MemRefType) and type.layout is not None)

    def in_row(lane: Index) -> Index:
        return (*first[:-1], first[-1] + offsets.at(lane).signed)

    def forward(lane: Index) -> Index:
        index = in_row(lane)
        return delinearize(linearize(index, base.shape), base.shape) if runs_on else index

    def check(lane: Index) -> None:
        with m.under(lanes.on(lane)):
            m.index(offsets.at(lane))
            require_aligned_access(m, base, in_row(lane))
            if not runs_on:
                m.require_in_bounds(in_row(lane), base.shape)
                return
            m.require_in_bounds([linearize(in_row(lane), base.shape)], [product(base.shape)])
            if m.is_source:
                m.doubt_if(~within(in_row(lane), base.shape), _PAST_THE_ROW)

    m.for_each(offsets.shape, check)
    return Window(offsets.shape, forward, None)


@encodes_maskable("vector.gather", {"alignment"}, traits={Accesses(reads=True)})
def gather(m: Machine, op: Op, lanes: Lanes, base: Base, *rest: Tensor) -> Tensor:
    *start, offsets, mask, passthru = rest
    lanes = lanes.narrowed(m, mask)
    m.require_lanes(passthru.shape, offsets.shape)
    return read_lanes(m, base, _spread(m, op, base, start, offsets, lanes), lanes.on, passthru.at)


@encodes("vector.scatter", attributes={"alignment"}, traits={Accesses(writes=True)})
def scatter(m: Machine, op: Op, base: Base, *rest: Tensor) -> Tensor | None:
    *start, offsets, mask, value = rest
    lanes = Lanes().narrowed(m, mask)
    m.require_lanes(value.shape, offsets.shape)
    window = _spread(m, op, base, start, offsets, lanes)

    def check_unique(pair: Index) -> None:
        first, second = pair[: value.rank], pair[value.rank :]
        offset = offsets.at(first).signed
        with m.under(lanes.on(first) & lanes.on(second) & ~same_index(first, second)):
            m.require(offset.ne(offsets.at(second).signed), "two lanes have the offset {}", offset)

    m.for_each(value.shape * 2, check_unique)
    return write_lanes(m, base, window, lanes.on, value)


def _packed(
    m: Machine, op: Op, base: MemRef, start: Sequence[Data], mask: Tensor
) -> tuple[Window, Lanes]:
    """The window in which the lanes that are on follow one another."""
    if mask.rank != 1:
        raise op.unsupported("with a vector of more than one axis")
    lanes = Lanes().narrowed(m, mask)

    def count_one(_: Index, held: Sequence[Scalar]) -> list[Scalar]:
        return [scalar_op(m, "arith.addi", held[0], Scalar.index(1))]

    def count_before(lane: Index) -> Scalar:
        return m.reduce(lane, [Scalar.index(0)], count_one, ordered=True, mask=lanes.on)[0]

    return _spread(m, op, base, start, m.tabulate(mask.shape, INDEX, count_before), lanes), lanes


@encodes("vector.expandload", attributes={"alignment"}, traits={Accesses(reads=True)})
def expandload(m: Machine, op: Op, base: MemRef, *rest: Tensor) -> Tensor:
    *start, mask, passthru = rest
    window, lanes = _packed(m, op, base, start, mask)
    return read_lanes(m, base, window, lanes.on, passthru.at)


@encodes("vector.compressstore", attributes={"alignment"}, traits={Accesses(writes=True)})
def compressstore(m: Machine, op: Op, base: MemRef, *rest: Tensor) -> None:
    *start, mask, value = rest
    m.require_lanes(mask.shape, value.shape)
    window, lanes = _packed(m, op, base, start, mask)
    write_lanes(m, base, window, lanes.on, value)

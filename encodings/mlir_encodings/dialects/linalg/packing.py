"""`pack` and `unpack`, which MLIR 19 has in the tensor dialect."""

from collections.abc import Sequence

from mlir_encodings.dialects.linalg.destinations import contents, deliver, shaped
from mlir_encodings.dialects.shared.slices import mixed
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Destinations, second_operand
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import Term, all_of, ceil_div
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, same_index

_ATTRIBUTES = ("outer_dims_perm", "inner_dims_pos", "static_inner_tiles")
_MISFIT = "axis {} has size {}, which does not fit {} tiles of size {}"


class _Tiling:
    """How a plain shape and a packed one correspond. It requires what both ops need of them."""

    def __init__(
        self, m: Machine, op: Op, plain: Index, packed: Index, dynamic_tiles: Sequence[Data]
    ) -> None:
        self.rank = rank = len(plain)
        self.order = op.integers("outer_dims_perm", ()) or tuple(range(rank))
        sizes = mixed(m, op.integers("static_inner_tiles"), dynamic_tiles, "a tile size")
        self.tiles = dict(zip(op.integers("inner_dims_pos"), sizes, strict=True))
        self.counts = self._outer(packed)
        m.require(all_of(size > 0 for size in sizes), "the tile sizes {} are not positive", sizes)
        reason = "the packed shape {} does not end in the tile sizes {}"
        m.require(same_index(packed[rank:], sizes), reason, packed, sizes)
        for axis, (size, count) in enumerate(zip(plain, self.counts, strict=True)):
            if axis not in self.tiles:
                m.require(size.eq(count), "axis {} has size {}, but {} packed", axis, size, count)

    def _outer(self, packed: Index) -> list[Term]:
        return [packed[self.order.index(axis)] for axis in range(self.rank)]

    def plain_index(self, packed: Index) -> Index:
        index = self._outer(packed)
        for (axis, tile), inner in zip(self.tiles.items(), packed[self.rank :], strict=True):
            index[axis] = index[axis] * tile + inner
        return tuple(index)

    def packed_index(self, plain: Index) -> Index:
        outer = [plain[axis] // self.tiles.get(axis, 1) for axis in self.order]
        return (*outer, *(plain[axis] % tile for axis, tile in self.tiles.items()))


@encodes(
    "linalg.pack", "tensor.pack", attributes=_ATTRIBUTES, traits={Destinations(second_operand)}
)
def pack(m: Machine, op: Op, *operands: Data) -> Tensor | None:
    [source], [packed], padding, dynamic_tiles = op.segments(operands, 4)
    plain, destination = contents(m, shaped(source)), shaped(packed)
    tiling = _Tiling(m, op, plain.shape, destination.shape, dynamic_tiles)
    for axis, tile in tiling.tiles.items():
        size, count = plain.shape[axis], tiling.counts[axis]
        if not padding:
            fits = size.eq(count * tile)
        elif op.name == "tensor.pack":
            fits = size <= count * tile  # MLIR 19 allowed whole tiles of padding.
        else:
            fits = count.eq(ceil_div(size, tile))
        m.require(fits, _MISFIT, axis, size, count, tile)

    def element(point: Index) -> Scalar:
        index = tiling.plain_index(point)
        if not padding:
            return plain.at(index)
        inside = all_of(index[axis] < plain.shape[axis] for axis in tiling.tiles)
        assert isinstance(padding[0], Scalar)
        return choose(inside, plain.at(index), padding[0])

    return deliver(m, destination, Tensor(destination.shape, plain.element_type, element))


@encodes(
    "linalg.unpack", "tensor.unpack", attributes=_ATTRIBUTES, traits={Destinations(second_operand)}
)
def unpack(
    m: Machine, op: Op, source: Tensor | MemRef, plain: Tensor | MemRef, *dynamic_tiles: Data
) -> Tensor | None:
    packed = contents(m, source)
    tiling = _Tiling(m, op, plain.shape, packed.shape, dynamic_tiles)
    for axis, tile in tiling.tiles.items():
        size, count = plain.shape[axis], tiling.counts[axis]
        m.require(size <= count * tile, _MISFIT, axis, size, count, tile)
    result = Tensor(plain.shape, plain.element_type, lambda at: packed.at(tiling.packed_index(at)))
    return deliver(m, plain, result)

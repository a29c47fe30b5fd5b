"""Moving a box of elements between a vector and a tensor or a memref."""

import math
from collections.abc import Sequence
from functools import partial

from mlir_encodings.assumptions import NO_AFFINE_OVERFLOW
from mlir_encodings.dialects.shared.alignment import note_gaps, require_aligned_access
from mlir_encodings.dialects.shared.layouts import is_packed
from mlir_encodings.dialects.vector.accesses import Base, read_lanes, write_lanes
from mlir_encodings.dialects.vector.masks import Lanes, encodes_maskable
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AffineExpr, AffineMap, Dim, MemRefType, Op, ShapedType
from mlir_encodings.ir.traits import Accesses, View
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, TRUE, ZERO, Term, all_of, boolean, fits
from mlir_encodings.terms.elements import is_unwritten
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import lanes_of, with_lanes_as_axes
from mlir_encodings.values.windows import Index, permuted, reshaped, single, sliced

_TRANSFER = ("permutation_map", "in_bounds")
_LOAD = ("alignment", "nontemporal")
_PACKING = "packing"
_PACKED = "a vector packs its bits, and a memref gives each element a byte"
_OUTSIDE = "the vector reaches the index {}, outside the shape {}"


class _Box:
    """The part of `base` that a vector covers. Its lanes, like a mask's, are in memory order.

    `along` gives the axis of `base` that each axis of the vector runs along, or 0 to broadcast.
    A lane is off if it is masked, or past the end of an axis that is not claimed `in_bounds`.
    """

    def __init__(
        self,
        m: Machine,
        base: Base,
        start: Sequence[Data],
        shape: Index,
        along: Sequence[AffineExpr],
        in_bounds: Sequence[bool],
        lanes: Lanes,
    ) -> None:
        if any(not isinstance(axis, Dim) and axis != 0 for axis in along):
            raise m.op.invalid("needs a projected permutation as its map")
        self.m, self.base, self.shape, self.lanes = m, base, shape, lanes
        runs = {axis.position: at for at, axis in enumerate(along) if isinstance(axis, Dim)}
        self.vector_axes = [runs[axis] for axis in sorted(runs)]
        self.clipped = [axis for axis, at in runs.items() if not in_bounds[at]]
        axes = range(base.rank)
        sizes = [shape[runs[axis]] if axis in runs else ONE for axis in axes]
        self.window = sliced(m.indices(start), sizes, [ONE] * base.rank, set(axes) - set(runs))
        lanes.require_shape(m, self.window.shape)
        # Lowering finds where the lanes end with `affine.apply`, even if they are off.
        if lanes.masks or self.clipped:
            ends = self.window.forward(self.window.shape)
            m.assume(all_of(fits(end, m.index_type.width) for end in ends), NO_AFFINE_OVERFLOW)
        self.mask = self._on if lanes.masks or self.clipped else None
        if lanes.masks:
            m.for_each(self.window.shape, self._check)
        else:
            self._check((ZERO,) * len(runs))
            self._check(tuple([size - 1 for size in self.window.shape]))

    def _check(self, lane: Index) -> None:
        index, shape = self.window.forward(lane), self.base.shape
        ends = [index[axis] < size for axis, size in enumerate(shape) if axis not in self.clipped]
        inside = all_of([*ends, *(part >= 0 for part in index)])
        with self.m.under(self.lanes.on(lane)):
            self.m.require(inside, _OUTSIDE, index, shape)

    def _on(self, lane: Index) -> Term:
        index, shape = self.window.forward(lane), self.base.shape
        return self.lanes.on(lane) & all_of(index[axis] < shape[axis] for axis in self.clipped)

    @property
    def _is_packed(self) -> bool:
        """Whether lowering takes several lanes from one byte, against the definition."""
        has_lanes = bool(self.window.shape) and self.window.shape[-1] is not ONE
        has_lanes &= not any(lanes_of(value.type) for value in self.m.op.operands)
        return isinstance(self.base, MemRef) and is_packed(self.base.element_type) and has_lanes

    def _is_unwritten(self, lane: Index) -> bool:
        """Such a lane may be anything already, and a choice would make it look computed."""
        places = self.base.places if isinstance(self.base, MemRef) else ()
        index, held = self.window.forward(lane), self.m.memory.storage.contents
        return all(is_unwritten(held(x.buffer).at(x.window.forward(index)).element) for x in places)

    def _unpacked(self, box: Tensor, lane: Index) -> Scalar:
        """All lanes but the first may get the padding of a byte."""
        usual = box.at(lane)
        if self.m.is_source and self._is_unwritten(lane):
            return usual
        padding = self.m.choices.one_of(_PACKING, usual, (), Scalar.constant(usual.type, 0))
        return choose(lane[-1].eq(0) | ~(self.mask(lane) if self.mask else TRUE), usual, padding)

    def read(self, fallback: Tensor) -> Tensor:
        """The vector. `fallback` gives the lanes that are off."""
        box = read_lanes(self.m, self.base, self.window, self.mask, fallback.at)
        if self._is_packed:
            box = self.m.tabulate(box.shape, box.element_type, partial(self._unpacked, box))
        return Tensor(
            self.shape, box.element_type, lambda at: box.at([at[axis] for axis in self.vector_axes])
        )

    def write(self, value: Tensor) -> Tensor | None:
        if self._is_packed:
            self.m.open_if(TRUE, _PACKED, is_usual=True)
            if self.m.choose(_PACKING) is TRUE:
                first = single(self.window.forward((ZERO,) * len(self.window.shape)))
                lane = Tensor.splat((), value.at((ZERO,) * value.rank))
                self.m.doubt_if(TRUE if self.mask else FALSE, _PACKED)
                return write_lanes(self.m, self.base, first, None, lane)
        in_memory_order = value.through(permuted(value.shape, self.vector_axes))
        return write_lanes(self.m, self.base, self.window, self.mask, in_memory_order)


def _transferred(
    m: Machine, op: Op, base: Base, start: Sequence[Data], shape: Index, lanes: Lanes
) -> _Box:
    along = op.attribute("permutation_map", AffineMap).results
    in_bounds = op.array("in_bounds", bool, [False] * len(along))
    if inner := range(len(start), base.rank):  # The axes of a memref's vectors.
        if lanes.masks:
            raise op.unsupported("with a mask, on a memref of vectors")
        start = [*start, *(Scalar.index(0) for _ in inner)]
        along, in_bounds = (*along, *map(Dim, inner)), (*in_bounds, *(True for _ in inner))
    return _Box(m, base, start, shape, along, in_bounds, lanes)


@encodes_maskable("vector.transfer_read", _TRANSFER, traits={Accesses(reads=True)})
def transfer_read(m: Machine, op: Op, lanes: Lanes, base: Base, *rest: Data) -> Tensor:
    _, start, [padding], mask = op.segments((base, *rest), 4)
    if not isinstance(padding, Scalar | Tensor):
        raise Malformed("expected an element as the padding")
    box = _transferred(m, op, base, start, m.shape_of(op.results[0].type), lanes.narrowed(m, *mask))
    cell = Tensor.splat((), padding) if isinstance(padding, Scalar) else padding
    outer = len(box.window.shape) - cell.rank
    return box.read(Tensor(box.window.shape, cell.element_type, lambda at: cell.at(at[outer:])))


@encodes_maskable("vector.transfer_write", _TRANSFER, traits={Accesses(writes=True)})
def transfer_write(
    m: Machine, op: Op, lanes: Lanes, value: Tensor, base: Base, *rest: Data
) -> Tensor | None:
    _, _, start, mask = op.segments((value, base, *rest), 4)
    return _transferred(m, op, base, start, value.shape, lanes.narrowed(m, *mask)).write(value)


def _innermost(
    m: Machine, op: Op, base: MemRef, start: Sequence[Data], shape: Index, *mask: Data
) -> _Box:
    require_aligned_access(m, base, m.indices(start))
    if lanes := next(filter(None, (lanes_of(value.type) for value in op.operands)), ()):
        if tuple(size.constant for size in shape) != lanes:
            raise op.invalid("needs the vector type of its memref's elements")
        start = [*start, *[Scalar.index(0)] * len(lanes)]
    if (missing := len(shape) - base.rank) > 0:
        # Only the first lane of each further axis is in bounds.
        window = reshaped(base.shape, (ONE,) * missing + base.shape)
        base = base.through(window, base.offset, (ONE,) * missing + base.strides)
        start = [*[Scalar.index(0)] * missing, *start]
    if shape and shape[-1] is not ONE:
        note_gaps(m, base)
    along = [Dim(axis) for axis in range(base.rank - len(shape), base.rank)]
    return _Box(m, base, start, shape, along, [True] * len(shape), Lanes().narrowed(m, *mask))


@encodes("vector.load", attributes=_LOAD, traits={Accesses(reads=True)})
def load(m: Machine, op: Op, base: MemRef, *start: Data) -> Tensor:
    shape = m.shape_of(op.results[0].type)
    unused = Tensor.splat(shape, Scalar.poisoned(base.element_type))
    return _innermost(m, op, base, start, shape).read(unused)


@encodes("vector.store", attributes=_LOAD, traits={Accesses(writes=True, stored=0)})
def store(m: Machine, op: Op, value: Tensor, base: MemRef, *start: Data) -> None:
    _innermost(m, op, base, start, value.shape).write(value)


@encodes("vector.maskedload", attributes={"alignment"}, traits={Accesses(reads=True)})
def maskedload(m: Machine, op: Op, base: MemRef, *rest: Tensor) -> Tensor:
    *start, mask, passthru = rest
    return _innermost(m, op, base, start, passthru.shape, mask).read(passthru)


@encodes("vector.maskedstore", attributes={"alignment"}, traits={Accesses(writes=True)})
def maskedstore(m: Machine, op: Op, base: MemRef, *rest: Tensor) -> None:
    *start, mask, value = rest
    _innermost(m, op, base, start, value.shape, mask).write(value)


@encodes("vector.type_cast", traits={View})
def type_cast(m: Machine, op: Op, memref: MemRef) -> MemRef:
    """Axes move between the memref and its vectors, and every lane stays where it was."""
    source, result = (with_lanes_as_axes(value.type) for value in (*op.operands, *op.results))
    if source != result:
        raise op.unsupported("with a layout")
    elements = [
        x.type.element for x in (*op.operands, *op.results) if isinstance(x.type, MemRefType)
    ]
    if not all(isinstance(each, ShapedType) for each in elements):
        *rows, lanes = [1, *(size.low for size in memref.shape)]
        is_padded = lanes.bit_count() > 1 and math.prod(rows) > 1
        reason = "vectors are packed or padded, so their lanes lie elsewhere than the elements"
        m.open_if(boolean(is_padded or is_packed(memref.element_type)), reason)
    return memref

"""Other ways to index the same elements."""

from dataclasses import replace
from itertools import combinations

from mlir_encodings.dialects.shared.buffers import require_sizes
from mlir_encodings.dialects.shared.layouts import cast_to, distance, has_elements, strided_layout
from mlir_encodings.dialects.shared.sizes import assume_sizes_fit
from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES, mixed, slice_of
from mlir_encodings.ir import DYNAMIC, AffineMap, Dim, Op, Type
from mlir_encodings.ir.traits import Slices, View
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, Term, all_of, integer, product
from mlir_encodings.values import Data, MemRef, Scalar
from mlir_encodings.values.typing_rules import lanes_of, shaped_type
from mlir_encodings.values.windows import collapsed, expanded, permuted, reshaped, row_major_strides


def _static_strides(type: Type) -> list[int | None]:
    if layout := strided_layout(type):
        return list(layout.strides)
    shape = fixed_shape(shaped_type(type))
    known = row_major_strides([integer(size or 0) for size in shape])
    return [None if None in shape[axis + 1 :] else known[axis].low for axis in range(len(shape))]


def _dropped_axes(op: Op) -> tuple[int, ...] | None:
    """The unit axes that a subview drops, where the strides of its result tell them apart."""
    result = shaped_type(op.results[0].type)
    sizes, steps = op.integers("static_sizes"), op.integers("static_strides")
    if len(sizes) <= len(result.shape):
        return None
    axes = [
        (
            None if size == DYNAMIC else size,
            None if not stride or step == DYNAMIC else stride * step,
        )
        for size, step, stride in zip(
            sizes, steps, _static_strides(op.operands[0].type), strict=True
        )
    ]
    wanted = list(zip(result.shape, _static_strides(result), strict=True))
    units = [axis for axis, size in enumerate(sizes) if size == 1]
    for dropped in combinations(units, len(sizes) - len(wanted)):
        if [each for axis, each in enumerate(axes) if axis not in dropped] == wanted:
            return dropped
    return None


@encodes("memref.subview", attributes=SLICE_ATTRIBUTES, traits={View, Slices})
def subview(m: Machine, op: Op, source: MemRef, *dynamic: Data) -> MemRef:
    _, offsets, sizes, steps = op.segments((source, *dynamic), 4)
    type = op.results[0].type
    rank = source.rank - len(lanes_of(type))
    part = slice_of(m, op, source.shape[:rank], offsets, sizes, steps, type, _dropped_axes(op))
    kept = [axis for axis in range(rank) if axis not in part.dropped]
    strides = [source.strides[axis] * part.strides[axis] for axis in kept]
    offset = source.offset + distance(part.offsets, source.strides[:rank])
    window = part.window.with_axes(source.shape[rank:])
    view = source.through(window, offset, [*strides, *source.strides[rank:]])
    places = tuple(replace(place, is_part=True) for place in view.places)
    return cast_to(m, replace(view, places=places), type)


@encodes("memref.cast", "memref.memory_space_cast", traits={View})
def cast(m: Machine, op: Op, source: MemRef) -> MemRef:
    if op.operands[0].type == op.results[0].type:
        return source
    return cast_to(m, source, op.results[0].type)


@encodes("memref.transpose", attributes={"permutation"}, traits={View})
def transpose(m: Machine, op: Op, source: MemRef) -> MemRef:
    results = op.attribute("permutation", AffineMap).results
    axes = [result.position for result in results if isinstance(result, Dim)]
    strides = [source.strides[axis] for axis in axes]
    view = source.through(permuted(source.shape, axes), source.offset, strides)
    return cast_to(m, view, op.results[0].type)


@encodes("memref.expand_shape", attributes={"reassociation", "static_output_shape"}, traits={View})
def expand_shape(m: Machine, op: Op, source: MemRef, *sizes: Scalar) -> MemRef:
    groups = op.array("reassociation", tuple)
    shape = mixed(m, op.integers("static_output_shape"), sizes, "a size")
    require_sizes(m, shape)
    strides = [ONE] * len(shape)
    for axes, size, stride in zip(groups, source.shape, source.strides, strict=True):
        parts = [shape[axis] for axis in axes]
        m.require(product(parts).eq(size), "the size {} cannot be split into {}", size, parts)
        for axis, inner in zip(axes, row_major_strides(parts), strict=True):
            strides[axis] = stride * inner
    view = source.through(expanded(shape, groups), source.offset, strides)
    return cast_to(m, view, op.results[0].type)


def _merged_stride(m: Machine, source: MemRef, axes: tuple[int, ...]) -> Term:
    """The stride of `axes` taken as one, which they must be contiguous for."""
    sizes, strides = source.shape, source.strides
    # Lowering skips the axes that the type says have size 1, and takes the last of the others.
    static = shaped_type(m.op.operands[0].type).shape
    stride = strides[max((axis for axis in axes if static[axis] != 1), default=axes[0])]
    inner_counts = zip(axes, row_major_strides([sizes[axis] for axis in axes]), strict=True)
    contiguous = all_of(sizes[a].eq(1) | strides[a].eq(stride * n) for a, n in inner_counts)
    reason = "the collapsed dimensions of shape {} with strides {} are not contiguous"
    m.require(has_elements(sizes).implies(contiguous), reason, sizes, strides)
    return stride


@encodes("memref.collapse_shape", attributes={"reassociation"}, traits={View})
def collapse_shape(m: Machine, op: Op, source: MemRef) -> MemRef:
    groups = op.array("reassociation", tuple)
    strides = [_merged_stride(m, source, axes) for axes in groups]
    view = source.through(collapsed(source.shape, groups), source.offset, strides)
    assume_sizes_fit(m, view.shape)
    return cast_to(m, view, op.results[0].type)


@encodes("memref.reshape")
def reshape(m: Machine, op: Op, source: MemRef, sizes: MemRef) -> MemRef:
    type = shaped_type(op.results[0].type)
    shape = m.indices([m.load(sizes, [integer(axis)]) for axis in range(len(type.shape))], "a size")
    require_sizes(m, shape)
    fits = product(shape).eq(product(source.shape))
    m.require(fits, "the shape {} cannot be reshaped to {}", source.shape, shape)
    view = source.through(reshaped(source.shape, shape), source.offset, row_major_strides(shape))
    return cast_to(m, view, type)

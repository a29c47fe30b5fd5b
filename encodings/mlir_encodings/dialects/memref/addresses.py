"""Ops that speak of offsets, strides and addresses, which have to be turned back into indices."""

from collections.abc import Iterator
from dataclasses import replace

from mlir_encodings.dialects.shared.buffers import require_sizes
from mlir_encodings.dialects.shared.even_steps import ends, stays_inside, stepping, unwrapped
from mlir_encodings.dialects.shared.layouts import (
    cast_to,
    distance,
    guess_index,
    has_elements,
    inverse,
    spacing,
)
from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES, mixed
from mlir_encodings.ir import Op, Value
from mlir_encodings.ir.traits import Converts, Reinterprets, Returns, View
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    product,
    wrap,
)
from mlir_encodings.values import Data, MemRef, Origin, Place, Scalar
from mlir_encodings.values.pointers import holds_pointers
from mlir_encodings.values.windows import (
    Index,
    Window,
    reshaped,
    row_major_strides,
    same_index,
    single,
    within,
)

LEAVES = "a reinterpreted memref may reach outside the memref that it comes from"
_POINTER_USERS = (
    "bufferization.dealloc", "memref.dealloc", "memref.extract_aligned_pointer_as_index",
    "memref.extract_strided_metadata", "memref.reinterpret_cast", "memref.dim", "memref.rank",
)  # fmt: skip
_PLAIN_VIEWS = (
    "memref.cast", "memref.collapse_shape", "memref.expand_shape", "memref.memory_space_cast",
    "memref.subview", "memref.transpose",
)  # fmt: skip


def _linear_window(base: MemRef, gap: Term, shape: Index, strides: Index) -> tuple[Term, Window]:
    """A window in which each axis takes even steps through `base`, and when it is the right one."""
    origin, *moves = (guess_index(unwrapped(x), base.shape, base.strides) for x in (gap, *strides))
    moves = [(ZERO,) * base.rank if n is ONE else x for n, x in zip(shape, moves, strict=True)]

    def lands(index: Index, wanted: Term) -> Term:
        return wrap(distance(index, base.strides), 64).eq(wrap(wanted, 64))

    right = lands(origin, gap) & all_of(
        (size <= 1) | lands(move, stride)
        for size, move, stride in zip(shape, moves, strides, strict=True)
    )
    return right & stays_inside(origin, shape, moves, base.shape), stepping(origin, shape, moves)


def _window_at(m: Machine, base: MemRef, gap: Term, shape: Index, strides: Index) -> Window:
    """The elements that lie `gap`, and then multiples of `strides`, after the first of `base`."""
    if base.places[0].buffer.is_all_there_is and base.places[0].base is None:
        # Lowering marks each step from there `inbounds`.
        m.require(within((gap,), base.shape), "a view starts outside its allocation")
        return stepping((gap,), shape, [(stride,) for stride in strides])
    dense = base.strides == row_major_strides(base.shape)
    sizes, steps = tuple(map(unwrapped, shape)), tuple(map(unwrapped, strides))
    same_span = gap is ZERO and product(sizes) is product(base.shape)
    if dense and same_span and steps == row_major_strides(sizes) and sizes != base.shape:
        m.approximate_unless(same_index((*shape, *strides), (*sizes, *steps)), LEAVES)
        return replace(reshaped(base.shape, sizes), shape=shape)
    right, window = _linear_window(base, gap, shape, strides)
    locate, find = inverse(base.shape, base.strides), inverse(shape, strides)
    if all(part.is_literal for part in (*base.shape, *base.strides)):
        m.approximate_unless(
            spacing(base.shape, base.strides), "the elements of a memref may overlap"
        )
    if right is TRUE and window.backward:
        return window
    if locate is None or not all(stride.is_literal for stride in base.strides):
        m.approximate_unless(right, LEAVES)
        return window
    if dense:
        count = product(base.shape)
        m.approximate_unless(within(ends(gap, shape, strides), (count, count)), LEAVES)
    else:
        m.for_each(
            shape, lambda at: m.approximate_unless(locate(gap + distance(at, strides))[0], LEAVES)
        )
    return Window(
        shape,
        lambda point: locate(gap + distance(point, strides))[1],
        None if find is None else lambda index: find(distance(index, base.strides) - gap),
    )


def _lowers(op: Op) -> bool:
    return op.has(Converts) and all(holds_pointers(result.type) for result in op.results)


def _final_uses(function: Op, memref: Value) -> Iterator[Op]:
    """The ops that may look at the elements of `memref`, or of a view of it."""
    for op in users(function, memref):
        if op.name in _PLAIN_VIEWS:
            yield from _final_uses(function, op.results[0])
        elif op.name not in _POINTER_USERS and not _lowers(op):
            yield op


def is_only_address(m: Machine, base: MemRef) -> bool:
    """Whether the elements of the running op's first result cannot matter.

    That holds too if it is only returned, and the caller has its buffer, which is compared anyway.
    """
    [place], uses = base.places, list(_final_uses(m.calls[-1], m.op.results[0]))
    is_callers = place.buffer.origin in (Origin.ARGUMENT, Origin.GLOBAL) and not place.is_part
    is_returned = len(m.calls) == 1 and all(use.has(Returns) for use in uses)
    return not uses or (is_callers and is_returned)


def _reinterpreted(
    m: Machine, source: MemRef, offset: Term, shape: Index, strides: Index
) -> MemRef:
    require_sizes(m, shape)
    places = []
    for place in source.places:
        base = source.base_at(place)
        is_address = is_only_address(m, base)
        with m.under(FALSE if is_address else place.guard & has_elements(shape)):
            window = _window_at(m, base, unwrapped(offset) - base.offset, shape, strides)
        window = window.inside(base.places[0].window)
        places.append(Place(place.buffer, window, place.guard, base, is_only_address=is_address))
    view = MemRef(shape, source.element_type, tuple(places), offset, strides)
    return cast_to(m, view, m.op.results[0].type)


@encodes("memref.reinterpret_cast", attributes=SLICE_ATTRIBUTES, traits={View, Reinterprets})
def reinterpret_cast(m: Machine, op: Op, *operands: Data) -> MemRef:
    [source], *dynamic = op.segments(operands, 4)
    if not isinstance(source, MemRef):
        raise op.invalid("needs a memref")
    [offset], shape, strides = (
        mixed(m, op.integers(name), values)
        for name, values in zip(SLICE_ATTRIBUTES, dynamic, strict=True)
    )
    return _reinterpreted(m, source, offset, shape, strides)


@encodes("memref.extract_strided_metadata", traits={View, Reinterprets})
def extract_strided_metadata(m: Machine, op: Op, source: MemRef) -> list[Data]:
    places = []
    for place in source.places:
        base = source.base_at(place)
        if not (is_address := is_only_address(m, base)):
            at_start = base.offset.eq(0) & has_elements(base.shape)
            m.approximate_unless(place.guard.implies(at_start), LEAVES)
        window = single((ZERO,) * base.rank).inside(base.places[0].window)
        places.append(Place(place.buffer, window, place.guard, base, is_only_address=is_address))
    numbers = (source.offset, *source.shape, *source.strides)
    return [MemRef((), source.element_type, tuple(places), ZERO, ()), *map(Scalar.index, numbers)]

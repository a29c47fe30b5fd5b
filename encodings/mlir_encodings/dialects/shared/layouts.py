"""Offsets and strides: what a memref's type promises, and which element lies at an address."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_encodings.assumptions import (
    BYTE_LIMIT,
    FITS_IN_MEMORY,
    NO_SELF_ALIASING,
    SIZE_LIMIT,
    SMALL_SIZES,
    narrow_index,
)
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.errors import Location, Malformed, Unsupported
from mlir_encodings.ir import INDEX, AffineMap, MemRefType, ScalarType, StridedLayout, Type
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.machine import Machine
from mlir_encodings.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    boolean,
    fits,
    integer,
    product,
    total,
)
from mlir_encodings.terms.integers import factors_of, linear_parts
from mlir_encodings.values import MemRef, Origin
from mlir_encodings.values.typing_rules import lanes_of, with_lanes_as_axes
from mlir_encodings.values.windows import Index, row_major_strides, same_index

ADDRESSES = 2**62
_MOST_LISTED = 4096

Inverse = Callable[[Term], tuple[Term, Index]]
"""Whether an element lies at some distance from the first one, and its index."""


def strided_layout(type: Type, location: Location | None = None) -> StridedLayout | None:
    """The layout of a memref type. None stands for row-major."""
    if not isinstance(type, MemRefType):
        raise Malformed(f"expected a memref, not {type}")
    rank = len(type.shape)
    if type.layout is None or type.layout == AffineMap.projection(rank, range(rank)):
        return None
    if (layout := strides_of(type)) is None:
        raise Unsupported(f"the layout of {type} is not supported", location, "memref layouts")
    return layout


def _preferring(static: Sequence[int | None], actual: Sequence[Term]) -> Index:
    return tuple(b if a is None else integer(a) for a, b in zip(static, actual, strict=True))


def as_typed(memref: MemRef, type: Type) -> MemRef:
    """`memref`, reporting the sizes, offset and strides that `type` fixes."""
    layout = strided_layout(type := with_lanes_as_axes(type))
    assert isinstance(type, MemRefType)
    shape = _preferring(type.shape, memref.shape)
    if layout is None:
        offset, strides = ZERO, row_major_strides(shape)
    else:
        offset, *rest = _preferring(
            (layout.offset, *layout.strides), (memref.offset, *memref.strides)
        )
        strides = tuple(rest)
    places = tuple(
        replace(place, window=replace(place.window, shape=shape), base=memref.base_at(place))
        for place in memref.places
    )
    same = (shape, offset, strides) == (memref.shape, memref.offset, memref.strides)
    return memref if same else MemRef(shape, memref.element_type, places, offset, strides)


def has_elements(shape: Sequence[Term]) -> Term:
    return all_of(size > 0 for size in shape)


def cast_to(m: Machine, memref: MemRef, type: Type) -> MemRef:
    """`memref` as a `type`. It is UB if that moves an element, or changes a size."""
    typed = as_typed(memref, type)
    sizes_agree = same_index(memref.shape, typed.shape)
    m.require(sizes_agree, "a memref of shape {} is not a {}", memref.shape, type)
    axes = zip(typed.shape, memref.strides, typed.strides, strict=True)
    agree = memref.offset.eq(typed.offset) & all_of((n <= 1) | a.eq(b) for n, a, b in axes)
    reason = "a memref with offset {} and strides {} is not a {}"
    m.require(has_elements(typed.shape).implies(agree), reason, memref.offset, memref.strides, type)
    return typed


def _bound_layout(m: Machine, type: Type, symbols: Index) -> Index:
    """The offset and the strides of `type`, with `symbols` for those that are dynamic."""
    if (layout := strided_layout(type)) is None or lanes_of(type):
        raise m.op.unsupported(f"with a dynamic layout, of {type}")
    assert isinstance(type, MemRefType)
    parts = (layout.offset, *layout.strides)
    if isinstance(type.layout, AffineMap):
        axes = range(len(layout.strides))
        points = ([integer(int(axis == unit)) for axis in axes] for unit in (-1, *axes))
        offset, *ends = (apply_map(m, type.layout, [*point, *symbols])[0] for point in points)
        return offset, *(end - offset for end in ends)
    if parts.count(None) != len(symbols):
        raise Malformed(f"{len(symbols)} symbols for {type}")
    supply = iter(symbols)
    return tuple([next(supply) if part is None else integer(part) for part in parts])


def laid_out(m: Machine, fresh: MemRef, type: Type, symbols: Index = ()) -> MemRef:
    """A new buffer in the layout of `type`. What neither it nor `symbols` say is row-major."""
    typed = as_typed(fresh, type)
    if symbols:
        offset, *strides = _bound_layout(m, type, symbols)
        typed = replace(typed, offset=offset, strides=tuple(strides))
    if typed.strides != fresh.strides:
        apart = spacing(typed.shape, typed.strides) | ~has_elements(typed.shape)
        m.approximate_unless(apart, "the elements of a new buffer may overlap in its layout")
    return replace(fresh, offset=typed.offset, strides=typed.strides)


def with_open_layout(m: Machine, memref: MemRef, name: str, type: Type) -> MemRef:
    """A whole buffer in the layout of `type`. What that leaves open are the inputs `name.*`."""
    if (layout := strided_layout(type, m.op.location)) is None:
        return memref

    def part(static: int | None, what: str, default: int) -> Term:
        if static is not None:
            return integer(static)
        m.assumptions.add(SMALL_SIZES)
        if m.inputs.concrete and f"{name}.{what}" not in m.inputs.sizes:
            return integer(default)
        return m.inputs.size(f"{name}.{what}", 1 - SIZE_LIMIT)

    if None in (layout.offset, *layout.strides):
        m.memory.open_layouts[name] = memref.shape
    strides = tuple(
        part(stride, f"stride{axis}", memref.strides[axis].low)
        for axis, stride in enumerate(layout.strides)
    )
    if all(each.is_literal for each in (*memref.shape, *strides)):
        apart = _are_apart(memref.shape, strides)
        if memref.places[0].buffer.origin is not Origin.RETURNED:
            m.assume(apart, NO_SELF_ALIASING)
        m.doubt_if(~apart, "a memref overlaps itself")
    if (span := distance(memref.shape, strides)).is_literal:
        m.approximate_unless(span < ADDRESSES, "no address space has room for a memref's strides")
    return replace(memref, offset=part(layout.offset, "offset", 0), strides=strides)


def _are_apart(shape: Index, strides: Index) -> Term:
    """For literals."""
    if product(shape).low > _MOST_LISTED:
        return spacing(shape, [integer(abs(stride.low)) for stride in strides])
    steps = ([at * step.low for at in range(n.low)] for n, step in zip(shape, strides, strict=True))
    addresses = list(map(sum, itertools.product(*steps))) if product(shape).low else []
    return boolean(len(set(addresses)) == len(addresses))


def distance(index: Sequence[Term], strides: Sequence[Term]) -> Term:
    return total(part * stride for part, stride in zip(index, strides, strict=True))


def monomial(term: Term) -> tuple[int, Counter[Term]]:
    """`term` as a number times some factors."""
    constant, coefficients = linear_parts(term)
    if not coefficients:
        return constant, Counter()
    if constant or len(coefficients) > 1:
        return 1, Counter([term])
    [(atom, coefficient)] = coefficients.items()
    return coefficient, Counter(factors_of(atom))


def outermost_first(shape: Sequence[Term], strides: Sequence[Term]) -> list[int]:
    def weight(axis: int) -> tuple[int, int]:
        coefficient, factors = monomial(strides[axis])
        return -factors.total(), -coefficient

    return sorted((axis for axis, size in enumerate(shape) if size is not ONE), key=weight)


def spacing(shape: Sequence[Term], strides: Sequence[Term]) -> Term:
    """That each stride steps over all the smaller ones, so that no two elements overlap."""
    reach, conditions = ZERO, []
    for axis in reversed(outermost_first(shape, strides)):
        conditions.append(strides[axis] > reach)
        reach += (shape[axis] - 1) * strides[axis]
    return all_of(conditions)


def inverse(shape: Sequence[Term], strides: Sequence[Term]) -> Inverse | None:
    """From distances to indices, if the strides plainly keep the elements apart."""
    if spacing(shape, strides) is not TRUE:
        return None
    axes = outermost_first(shape, strides)

    def locate(rest: Term) -> tuple[Term, Index]:
        index, found = [ZERO] * len(shape), rest >= 0
        for axis in axes:
            index[axis], rest = rest // strides[axis], rest % strides[axis]
            found &= index[axis] < shape[axis]
        return found & rest.eq(0), tuple(index)

    return locate


def guess_index(gap: Term, shape: Sequence[Term], strides: Sequence[Term]) -> Index:
    """An index that may lie `gap` after the first, found by dividing polynomials. Check it."""
    constant, coefficients = linear_parts(gap)
    index = [ZERO] * len(shape)
    for atom, count in [*coefficients.items(), (ONE, constant)]:
        factors = Counter(factors_of(atom))
        for axis in outermost_first(shape, strides):
            coefficient, needed = monomial(strides[axis])
            if coefficient > 0 and needed <= factors:
                times, count = divmod(count, coefficient)
                index[axis] += product((factors - needed).elements()) * times
    return tuple(index)


def bytes_of(type: ScalarType) -> int:
    """How far apart neighbouring elements of a memref lie."""
    return 1 << max((type.width - 1).bit_length() - 3, 0)


def assume_in_memory(m: Machine, memref: MemRef) -> None:
    """Only a program with pointers can tell that no machine has room for a memref."""
    if m.semantics.has_pointers:
        limit, (low, high) = BYTE_LIMIT // bytes_of(memref.element_type), memref.span
        is_dense = memref.strides == row_major_strides(memref.shape)
        m.assume((product(memref.shape) if is_dense else high - low) < limit, FITS_IN_MEMORY)


def assume_countable(m: Machine, size: Term) -> None:
    """A narrower `index` is what counts the bytes of an allocation."""
    if m.semantics.has_pointers and m.index_type != INDEX:
        m.assume(fits(size, m.index_type.width), narrow_index(m.index_type.width))


def is_packed(type: ScalarType) -> bool:
    """Whether the lanes of a vector lie closer together than that."""
    return type.width != 8 * bytes_of(type)

"""From addresses back to indices, which keep the prover's arithmetic linear.

The way in which the program summed an offset suggests its indices. Where that cannot be shown
right, the offset is divided by the strides instead.
"""

from collections import Counter
from dataclasses import replace

from mlir_encodings.dialects.llvm.memory.addresses import start_of
from mlir_encodings.dialects.llvm.memory.data_layout import size_of
from mlir_encodings.dialects.shared.even_steps import stays_inside, stepping, unwrapped
from mlir_encodings.dialects.shared.layouts import (
    Inverse,
    distance,
    has_elements,
    inverse,
    monomial,
    outermost_first,
)
from mlir_encodings.machine import Machine
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.terms import FALSE, ONE, TRUE, ZERO, Term, all_of, integer, product, total, wrap
from mlir_encodings.terms.integers import factors_of, linear_parts
from mlir_encodings.values import MemRef, Origin
from mlir_encodings.values.pointers import Aim, Allocation, Summand
from mlir_encodings.values.windows import (
    Index,
    Window,
    delinearize,
    fresh_index,
    reshaped,
    row_major_strides,
    single,
    within,
)

_BETWEEN = "an access may lie between or beside the elements of a buffer"


def _divided(gap: Term, home: MemRef, unit: int) -> Index:
    """An index that may lie `gap` bytes after the first, by dividing polynomials toward zero."""
    constant, coefficients = linear_parts(unwrapped(gap))
    index = [ZERO] * home.rank
    steps = [(x, *monomial(home.strides[x])) for x in outermost_first(home.shape, home.strides)]
    for atom, count in [*coefficients.items(), (ONE, constant)]:
        factors = Counter(factors_of(atom))
        for axis, coefficient, needed in sorted(steps, key=lambda x: (-x[2].total(), -abs(x[1]))):
            if coefficient and needed <= factors:
                times = abs(count) // abs(coefficient * unit)
                times = times if (count < 0) == (coefficient < 0) else -times
                count -= times * coefficient * unit
                index[axis] += product((factors - needed).elements()) * times
    return tuple(index)


def _move(stride: Term, home: MemRef, unit: int) -> Index:
    """What a step of `stride` bytes adds to an index."""
    for axis in outermost_first(home.shape, home.strides):
        if wrap(stride - home.strides[axis] * unit, 64) is ZERO:
            return tuple(ONE if each == axis else ZERO for each in range(home.rank))
    return _divided(wrap(stride, 64), home, unit)


def _suggested(summand: Summand, home: MemRef, unit: int) -> Index:
    *others, last = summand.factors
    if not others and (summand.is_alone or last.is_literal):
        return _divided(unwrapped(last) * summand.scale, home, unit)
    strides = {wrap(stride * unit, 64) for stride in home.strides}
    count, step = (others[0], last) if others else (last, ONE)
    if others and wrap(step * summand.scale, 64) not in strides:
        is_swapped = wrap(count * summand.scale, 64) in strides or count.is_literal
        count, step = (step, count) if is_swapped else (count, step)
    return tuple(count * part for part in _move(step * summand.scale, home, unit))


def _gap(m: Machine, aim: Aim, allocation: Allocation) -> Term:
    """How many bytes after the first element it is."""
    first = allocation.home.offset * size_of(allocation.home.element_type)
    return wrap(aim.offset - start_of(m, allocation) - first, 64)


def suggested_parts(m: Machine, aim: Aim) -> list[Index]:
    """Indices whose sum may be that of the element at `aim`."""
    assert aim.allocation is not None
    home, summands = aim.allocation.home, list(aim.summands)
    unit = size_of(home.element_type)
    for summand in (x for x in aim.summands if home.offset is not ZERO):
        if wrap(product(summand.factors) * summand.scale - home.offset * unit, 64) is ZERO:
            summands.remove(summand)
            break
    parts = [_suggested(summand, home, unit) for summand in summands]
    covered = total(distance(part, home.strides) for part in parts) * unit
    return [*parts, _divided(wrap(_gap(m, aim, aim.allocation) - covered, 64), home, unit)]


def _inverse(shape: Index, strides: Index) -> Inverse | None:
    if strides == row_major_strides(shape):
        return lambda gap: (within([gap], [product(shape)]), delinearize(gap, shape))
    if not all(stride.is_literal for stride in strides):
        return None
    if (locate := inverse(shape, [integer(abs(stride.low)) for stride in strides])) is None:
        return None
    backs = [size - 1 if step.low < 0 else ZERO for size, step in zip(shape, strides, strict=True)]

    def flipped(gap: Term) -> tuple[Term, Index]:
        found, index = locate(gap - distance(backs, strides))
        axes = zip(index, backs, strides, strict=True)
        return found, tuple(back - at if step.low < 0 else at for at, back, step in axes)

    return flipped


def _is_covered(m: Machine, allocation: Allocation) -> Term:
    """Whether all elements of its buffer lie in it."""
    if not allocation.is_untyped:
        return TRUE
    size = product(allocation.home.shape) * size_of(allocation.home.element_type)
    return start_of(m, allocation) + size <= allocation.extent[1]


def window_at(
    m: Machine,
    aim: Aim,
    shape: Index = (),
    strides: Index = (),
    mask: Mask | None = None,
    how: str = "read",
) -> Window:
    """The elements that lie at `aim`, and at multiples of `strides` elements after it.

    They are to be `read`, `written`, `handed out` or just `viewed`. Leaving the allocation is UB,
    but for a view.
    """
    allocation = aim.allocation
    assert allocation is not None
    home, (low, high) = allocation.home, allocation.extent
    unit, is_covered = size_of(home.element_type), _is_covered(m, allocation)
    gap = _gap(m, aim, allocation)
    moves = [_move(x * unit, home, unit) for x in strides]
    moves = [(ZERO,) * home.rank if n is ONE else x for n, x in zip(shape, moves, strict=True)]

    def lands(index: Index, wanted: Term) -> Term:
        return wrap(distance(index, home.strides) * unit - wanted, 64).eq(0)

    def check(point: Index, is_element: Term) -> None:
        at = wrap(aim.offset + distance(point, strides) * unit, 64)
        is_inside = (is_element & is_covered) | ((at >= low) & (at + unit <= high))
        with m.under(mask(point) if mask else TRUE):
            if how != "viewed":
                reason = "the offset {} is outside {}, whose bytes are {} up to {}"
                m.require(is_inside, reason, at, allocation.buffer.name, low, high)
            if how == "written" and is_exact and not m.is_source and _is_a_view(allocation):
                reason = "the offset {} is at no element of {}"
                m.require(is_element, reason, at, allocation.buffer.name)
            m.approximate_unless(is_element & is_inside, _BETWEEN)

    def is_right(origin: Index, point: Index) -> Term:
        index = stepping(origin, shape, moves).forward(point)
        return steps_land & lands(origin, gap) & within(index, home.shape)

    def is_all_right(origin: Index) -> Term:
        if mask is not None:
            lane = fresh_index(shape, "lane")
            return (within(lane, shape) & mask(lane)).implies(is_right(origin, lane))
        right = steps_land & lands(origin, gap) & stays_inside(origin, shape, moves, home.shape)
        return has_elements(shape).implies(right)

    axes = zip(shape, moves, strides, strict=True)
    steps_land = all_of((n <= 1) | lands(move, step * unit) for n, move, step in axes)
    sums, is_exact = (suggested_parts(m, aim), [_divided(gap, home, unit)]), False
    guesses = [tuple(wrap(total(axis), 64) for axis in zip(*x, strict=True)) for x in sums]
    shown = next((x for x in guesses if is_all_right(x) is TRUE), None)
    if shown is None and gap is ZERO and (whole := _as_reshaped(m, home, shape, strides)):
        m.for_each(shape, lambda point: check(point, TRUE)) if is_covered is not TRUE else None
        return whole
    locate = _inverse(home.shape, home.strides)
    is_likely = m.prefers_guesses and _is_plausible(guesses[0], aim, home, shape, moves)
    if shown is None and not is_likely:
        shown = next((x for x in dict.fromkeys(guesses) if m.shows(is_all_right(x))), None)
    if shown is not None or is_likely or locate is None:
        origin = guesses[0] if shown is None else shown
        if shown is None or is_covered is not TRUE:
            m.for_each(shape, lambda at: check(at, is_right(origin, at) if shown is None else TRUE))
        return stepping(origin, shape, moves) if shape else single(origin)

    def located(point: Index) -> tuple[Term, Index]:
        found, index = locate(gap // unit + distance(point, strides))
        return found & (gap % unit).eq(0), index

    is_exact, find = True, _inverse(shape, strides)
    m.for_each(shape, lambda point: check(point, located(point)[0]))
    if not shape:
        return single(located(())[1])
    return Window(
        shape,
        lambda point: located(point)[1],
        None if find is None else lambda index: find(distance(index, home.strides) - gap // unit),
    )


def _is_a_view(allocation: Allocation) -> bool:
    """Whether what lies between its elements is someone else's."""
    home = allocation.home
    is_dense = home.offset is ZERO and home.strides == row_major_strides(home.shape)
    return allocation.buffer.origin is not Origin.FRESH and not is_dense


def _as_reshaped(m: Machine, home: MemRef, shape: Index, strides: Index) -> Window | None:
    sizes, steps = tuple(map(unwrapped, shape)), tuple(map(unwrapped, strides))
    is_dense = home.strides == row_major_strides(home.shape) and steps == row_major_strides(sizes)
    if not (shape and is_dense and product(sizes) is product(home.shape)):
        return None
    same = all_of(a.eq(b) for a, b in zip(shape, sizes, strict=True))
    if not m.shows(same):
        return None
    return (
        home.places[0].window
        if sizes == home.shape
        else replace(reshaped(home.shape, sizes), shape=shape)
    )


def _is_plausible(guess: Index, aim: Aim, home: MemRef, shape: Index, moves: list[Index]) -> bool:
    """Not if an axis is left out, as when several are indexed as one."""
    if stays_inside(guess, shape, moves, home.shape) is FALSE:
        return False
    unit = size_of(home.element_type)
    steps = [_move(x * each.scale, home, unit) for each in aim.summands for x in each.factors[1:]]
    parts = list(zip(guess, *moves, *steps, strict=True))
    outer = outermost_first(home.shape, home.strides)[:-1]
    return all(any(part is not ZERO for part in parts[axis]) for axis in outer)

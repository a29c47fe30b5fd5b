"""The ops that combine or order many elements by a body."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from mlir_encodings.dialects.shared.sorting import sorted_along
from mlir_encodings.dialects.shared.trees import tree_reduction
from mlir_encodings.dialects.stablehlo.bodies import common_shape, promoted, result_types, run_body
from mlir_encodings.dialects.stablehlo.operands import others, padding_of, picked, placed, steps
from mlir_encodings.dialects.stablehlo.shapes import padded, unpadded
from mlir_encodings.dialects.stablehlo.windows import covered, positions
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import INDEX, Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, Term, all_of, integer, ite
from mlir_encodings.terms.elements import array, read, value_of
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, linearize, same_index, within

_WINDOW = ("window_dimensions", "window_strides", "padding")
_ANY_NUMBER = "a reduction may use its initial value any number of times, and that is not neutral"
Terms = Callable[[Index, Index], Sequence[Scalar]]
"""What one element of the results takes in at one point."""


def _halves(operands: Sequence[Tensor]) -> tuple[Sequence[Tensor], list[Scalar]]:
    count = len(operands) // 2
    return operands[:count], [each.at(()) for each in operands[count:]]


def _note_repeats(m: Machine, op: Op, initial: Sequence[Scalar]) -> None:
    """We use the initial values once. That stands for any count only if twice is as once."""
    with m.trial(), m.without_effects():
        pairs = zip(initial, run_body(m, op, [*initial, *initial]), strict=True)
    same = all_of(once.poison | once.value.eq(twice.value) for once, twice in pairs)
    if not m.semantics.is_valid(same):
        m.open_if(~same, _ANY_NUMBER, is_usual=True)


def _is_neutral(m: Machine, op: Op, initial: Sequence[Scalar]) -> bool:
    """Whether padding changes nothing. A sum that starts at `0.0` never gets to `-0.0`."""
    if len(initial) > 1 or not initial[0].value.is_literal or initial[0].poison is not FALSE:
        return False
    [start] = promoted(op, initial, op.operands)
    held = Scalar(start.type, value_of(read(array("accumulator!", start.type, 0), ())))
    with m.trial(), m.without_effects():
        [new] = run_body(m, op, [held, start])
    is_zero = start.value is Scalar.constant(start.type, 0).value
    if is_zero and new.value.kind == "fadd" and set(new.value.args) == {held.value, start.value}:
        return True
    return m.semantics.is_valid(~new.poison & new.value.eq(held.value))


def _reduction(
    m: Machine,
    op: Op,
    shape: Index,
    extents: Index,
    initial: Sequence[Scalar],
    terms: Terms,
    counts: Callable[[Index, Index], Term] | None = None,
) -> list[Tensor]:
    initial = promoted(op, initial, op.operands)
    _note_repeats(m, op, initial)

    def element(at: Index) -> Sequence[Scalar]:
        def taken(point: Index) -> list[Scalar]:
            return promoted(op, terms(at, point), op.operands)

        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            return run_body(m, op, [*held, *taken(point)])

        def combine(held: Scalar, term: Scalar) -> Scalar:
            return run_body(m, op, [held, term])[0]

        mask = partial(counts, at) if counts else None
        if len(initial) > 1:
            return m.reduce(extents, initial, step, mask=mask, is_tree=True)
        return [tree_reduction(m, extents, initial[0], lambda x: taken(x)[0], combine, mask)]

    return m.tabulate_many(result_shape(m, op, shape), result_types(op), element)


@encodes("stablehlo.reduce", attributes={"dimensions"}, traits={Pure})
def reduce(m: Machine, op: Op, *operands: Tensor) -> list[Tensor]:
    inputs, initial = _halves(operands)
    shape, axes = common_shape(m, inputs), sorted(op.integers("dimensions"))
    kept = others(len(shape), axes)

    def terms(at: Index, point: Index) -> list[Scalar]:
        return [each.at(placed((kept, at), (axes, point))) for each in inputs]

    return _reduction(m, op, picked(shape, kept), picked(shape, axes), initial, terms)


@encodes(
    "stablehlo.reduce_window",
    attributes={*_WINDOW, "base_dilations", "window_dilations"},
    traits={Pure},
)
def reduce_window(m: Machine, op: Op, *operands: Tensor) -> list[Tensor]:
    inputs, initial = _halves(operands)
    rank = len(common_shape(m, inputs))
    sizes, strides, spacing, dilations = (
        steps(op, name, rank) for name in (*_WINDOW[:2], "base_dilations", "window_dilations")
    )
    window, edges = tuple(map(integer, sizes)), padding_of(op, rank)
    wide = [padded(*each, edges, spacing) for each in zip(inputs, initial, strict=True)]

    def terms(at: Index, point: Index) -> list[Scalar]:
        return [each.at(covered(at, point, strides, dilations)) for each in wide]

    def source(at: Index, point: Index) -> tuple[Term, Index]:
        return unpadded(covered(at, point, strides, dilations), inputs[0].shape, edges, spacing)

    shape = tuple(map(positions, wide[0].shape, window, strides, dilations))
    if wide[0].shape == inputs[0].shape or not _is_neutral(m, op, initial):
        return _reduction(m, op, shape, window, initial, terms)
    return _reduction(
        m, op, shape, window, initial,
        lambda at, point: [inputs[0].at(source(at, point)[1])],
        lambda at, point: source(at, point)[0],
    )  # fmt: skip


@encodes("stablehlo.select_and_scatter", attributes=_WINDOW, traits={Pure})
def select_and_scatter(m: Machine, op: Op, operand: Tensor, source: Tensor, init: Tensor) -> Tensor:
    rank, shape = operand.rank, operand.shape
    sizes, strides = (steps(op, name, rank) for name in _WINDOW[:2])
    window, edges = tuple(map(integer, sizes)), padding_of(op, rank)
    wide = [size + low + high for size, (low, high) in zip(shape, edges, strict=True)]
    places = tuple(map(positions, wide, window, strides))
    m.require(same_index(places, source.shape), "{} windows are given {}", places, source.shape)

    def selected(place: Index) -> Scalar:
        """Which point of the window, counted in row-major order. -1 if it is all padding."""

        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            parts = zip(covered(place, point, strides, [1] * rank), edges, strict=True)
            index = [part - low for part, (low, _) in parts]
            (best, which), new = held, operand.at(index)
            [stays] = run_body(m, op, [best, new])
            is_first = which.signed < 0
            takes = within(index, shape) & (is_first | ~stays.truth)
            poison = which.poison | (within(index, shape) & ~is_first & stays.poison)
            number = ite(takes, linearize(point, window), which.signed)
            return [choose(takes, new, best), Scalar.index(number, poison)]

        start = [Scalar.constant(operand.element_type, 0), Scalar.index(-1)]
        return m.reduce(window, start, step, ordered=True)[1]

    def element(at: Index) -> Scalar:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            gaps = [i + low - part for i, (low, _), part in zip(at, edges, point, strict=True)]
            pairs = list(zip(gaps, strides, strict=True))
            place = [gap // stride for gap, stride in pairs]
            covers = all_of((gap % stride).eq(0) for gap, stride in pairs) & within(place, places)

            def scatter() -> list[Scalar]:
                which, term = winners.at(place), promoted(op, [source.at(place)], op.operands[1:])
                is_here = which.signed.eq(linearize(point, window))
                new = choose(is_here, run_body(m, op, [*held, *term], 1)[0], held[0])
                return [Scalar(new.type, new.value, new.poison | which.poison)]

            return cast(list[Scalar], m.branch(covers, scatter, lambda: held))

        return m.reduce(window, promoted(op, [init.at(())], op.operands[2:]), step)[0]

    winners = m.tabulate(places, INDEX, selected)
    return m.tabulate(result_shape(m, op, shape), result_types(op)[0], element)


@encodes("stablehlo.map", attributes={"dimensions"}, traits={Pure})
def map_(m: Machine, op: Op, *inputs: Tensor) -> list[Tensor]:
    shape = result_shape(m, op, common_shape(m, inputs))
    return m.tabulate_many(
        shape, result_types(op), lambda at: run_body(m, op, [each.at(at) for each in inputs])
    )


@encodes("stablehlo.sort", attributes={"dimension", "is_stable"}, traits={Pure})
def sort(m: Machine, op: Op, *inputs: Tensor) -> list[Tensor]:
    axis = op.attribute("dimension", int, -1) % len(common_shape(m, inputs))
    is_stable = bool(op.attributes.get("is_stable"))
    return sorted_along(m, inputs, axis, lambda pairs: run_body(m, op, pairs)[0], is_stable)

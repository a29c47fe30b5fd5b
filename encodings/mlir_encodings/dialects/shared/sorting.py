"""Sorting without a loop: an element's place is the number of those that come before it."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import INDEX
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, any_of, ite
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.windows import Index

Comparator = Callable[[Sequence[Scalar]], Scalar]
"""Whether one place comes before another, given each input's elements at the two in turn."""


def sorted_along(
    m: Machine, inputs: Sequence[Tensor], axis: int, is_less: Comparator, is_stable: bool
) -> list[Tensor]:
    """A sort that is not stable keeps the order of ties, or reverses it."""
    shape = inputs[0].shape
    reverses = FALSE if is_stable else m.choose("order of ties")

    def along(at: Index, point: Index) -> Index:
        return at[:axis] + point + at[axis + 1 :]

    def less(first: Index, second: Index) -> Scalar:
        return is_less([each.at(at) for each in inputs for at in (first, second)])

    def place(at: Index) -> Scalar:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            other = along(at, point)
            before, after = less(other, at), less(at, other)
            is_tie = ~before.truth & ~after.truth
            if m.is_source and m.inputs.concrete and not is_stable:
                differs = any_of(x.at(at).value.ne(x.at(other).value) for x in inputs)
                m.doubt_if(is_tie & differs, "a sort that is not stable has ties")
            wins_tie = ite(reverses, point[0] > at[axis], point[0] < at[axis])
            counts = point[0].ne(at[axis]) & (before.truth | (is_tie & wins_tie))
            one = Scalar.index(ite(counts, 1, 0), before.poison | after.poison)
            return [scalar_op(m, "arith.addi", held[0], one)]

        return m.reduce([shape[axis]], [Scalar.index(0)], step, ordered=True)[0]

    def element(at: Index) -> list[Scalar]:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            other = along(at, point)
            goes = places.at(other)
            taken = [each.at(other) for each in inputs] + [Scalar.boolean(TRUE)]
            new = [choose(goes.signed.eq(at[axis]), *x) for x in zip(taken, held, strict=True)]
            return [Scalar(x.type, x.value, x.poison | goes.poison) for x in new]

        start = [*(each.at(at) for each in inputs), Scalar.boolean(FALSE)]
        *found, is_filled = m.reduce([shape[axis]], start, step, ordered=True)
        m.doubt_if(~is_filled.truth, "the comparator of a sort does not order its elements")
        return found

    places = m.tabulate(shape, INDEX, place)
    return m.tabulate_many(shape, [each.element_type for each in inputs], element)

"""Windows: how the indices of a slice, transpose or reshape relate to those of its whole."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import field

from mlir_encodings.errors import Malformed
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    fresh_variable,
    ite,
    product,
    total,
)

Index = tuple[Term, ...]


def within(index: Sequence[Term], shape: Sequence[Term]) -> Term:
    return all_of([(part >= 0) & (part < size) for part, size in zip(index, shape, strict=True)])


def same_index(first: Sequence[Term], second: Sequence[Term]) -> Term:
    return all_of([left.eq(right) for left, right in zip(first, second, strict=True)])


def fresh_index(shape: Sequence[Term], hint: str) -> Index:
    """A new variable for each axis, which stays below the axis's largest size."""
    return tuple(fresh_variable(f"{hint}{axis}", 0, n.high - 1) for axis, n in enumerate(shape))


def row_major_strides(shape: Sequence[Term]) -> Index:
    return tuple(product(shape[axis + 1 :]) for axis in range(len(shape)))


def linearize(index: Sequence[Term], shape: Sequence[Term]) -> Term:
    return total(a * b for a, b in zip(index, row_major_strides(shape), strict=True))


def delinearize(position: Term, shape: Sequence[Term]) -> Index:
    """The inverse of `linearize`. The first part is not reduced, so it shows an overrun."""
    if not shape:
        return ()
    parts = []
    for size in reversed(shape[1:]):
        parts.append(position % size)
        position = position // size
    return (position, *reversed(parts))


@dataclass(frozen=True)
class Window:
    shape: Index
    forward: Callable[[Index], Index]
    """The index in the whole of a point of the window."""
    backward: Callable[[Index], tuple[Term, Index]] | None
    """Whether an index of the whole is in the window, and at which point.

    It is None if two points may share an index, or the inverse has no closed form.
    """
    repeats: Term = field(default=FALSE, kw_only=True)
    """When points share an index although there is a `backward`, which then gives the last."""

    @property
    def is_one_to_one(self) -> bool:
        """Whether it plainly has an inverse."""
        return self.backward is not None and self.repeats is FALSE

    def inside(self, outer: Window) -> Window:
        """This window, taken of `outer`, as a window of what `outer` is taken of."""
        if not self.shape and not outer.is_one_to_one:
            return single(outer.forward(self.forward(())))
        # The last of the outer's points at an index need not be one of this window's.
        first, second = outer.backward if outer.is_one_to_one else None, self.backward

        def backward(index: Index) -> tuple[Term, Index]:
            assert first is not None and second is not None
            in_outer, middle = first(index)
            in_inner, point = second(middle)
            return in_outer & in_inner, point

        return Window(
            self.shape,
            lambda point: outer.forward(self.forward(point)),
            backward if first and second else None,
            repeats=self.repeats,
        )

    def with_axes(self, sizes: Index) -> Window:
        """The same window of a whole that has further axes last, all of which it takes."""
        if not (count := len(sizes)):
            return self

        def backward(index: Index) -> tuple[Term, Index]:
            assert self.backward is not None
            inside, point = self.backward(index[:-count])
            return inside, point + index[-count:]

        return Window(
            self.shape + sizes,
            lambda point: self.forward(point[:-count]) + point[-count:],
            backward if self.backward else None,
            repeats=self.repeats,
        )


def whole(shape: Sequence[Term]) -> Window:
    return Window(tuple(shape), lambda point: point, lambda index: (TRUE, index))


def single(position: Sequence[Term]) -> Window:
    """The rank-0 window that holds one element."""
    return Window((), lambda _: tuple(position), lambda index: (same_index(index, position), ()))


def sliced(
    offsets: Sequence[Term],
    sizes: Sequence[Term],
    strides: Sequence[Term],
    dropped: Collection[int] = (),
) -> Window:
    """A strided slice. The `dropped` axes have size 1, and the window lacks them."""
    kept = [axis for axis in range(len(sizes)) if axis not in dropped]

    def forward(point: Index) -> Index:
        index = list(offsets)
        for axis, part in zip(kept, point, strict=True):
            index[axis] += part * strides[axis]
        return tuple(index)

    def backward(index: Index) -> tuple[Term, Index]:
        distances = [part - offset for part, offset in zip(index, offsets, strict=True)]
        steps = [ONE if size is ONE else step for size, step in zip(sizes, strides, strict=True)]
        # Under a stride of 0 all points share an index, and the last one to write it wins.
        point = [
            ite(step.eq(0), size - 1, distance // step)
            for distance, size, step in zip(distances, sizes, steps, strict=True)
        ]
        aligned = all_of((a % step).eq(0) for a, step in zip(distances, steps, strict=True))
        parts = tuple(ZERO if sizes[axis] is ONE else point[axis] for axis in kept)
        return aligned & within(point, sizes), parts

    repeats = any_of(strides[axis].eq(0) & (sizes[axis] > 1) for axis in kept)
    return Window(tuple(sizes[axis] for axis in kept), forward, backward, repeats=repeats)


def permuted(shape: Sequence[Term], permutation: Sequence[int]) -> Window:
    """Axis `i` of the window is axis `permutation[i]` of a whole that has `shape`."""
    if sorted(permutation) != list(range(len(shape))):
        raise Malformed("not a permutation of the axes")
    return Window(
        tuple(shape[axis] for axis in permutation),
        lambda point: tuple(point[permutation.index(axis)] for axis in range(len(shape))),
        lambda index: (TRUE, tuple(index[axis] for axis in permutation)),
    )


def _merge(index: Index, shape: Sequence[Term], groups: Sequence[Sequence[int]]) -> Index:
    return tuple(linearize([index[a] for a in axes], [shape[a] for a in axes]) for axes in groups)


def _split(index: Index, shape: Sequence[Term], groups: Sequence[Sequence[int]]) -> Index:
    parts = [ZERO] * len(shape)
    for position, axes in zip(index, groups, strict=True):
        wide = [axis for axis in axes if shape[axis] is not ONE]
        for axis, part in zip(wide, delinearize(position, [shape[a] for a in wide]), strict=True):
            parts[axis] = part
    return tuple(parts)


def collapsed(shape: Sequence[Term], groups: Sequence[Sequence[int]]) -> Window:
    """Each axis of the window merges one group of the axes of a whole that has `shape`."""
    return Window(
        tuple(product(shape[axis] for axis in axes) for axes in groups),
        lambda point: _split(point, shape, groups),
        lambda index: (TRUE, _merge(index, shape, groups)),
    )


def expanded(shape: Sequence[Term], groups: Sequence[Sequence[int]]) -> Window:
    """The window has `shape`, and each group of its axes splits one axis of the whole."""
    return Window(
        tuple(shape),
        lambda point: _merge(point, shape, groups),
        lambda index: (TRUE, _split(index, shape, groups)),
    )


def reshaped(old: Sequence[Term], new: Sequence[Term]) -> Window:
    """The same elements in row-major order, under the shape `new`."""
    return expanded(new, [range(len(new))]).inside(collapsed(old, [range(len(old))]))

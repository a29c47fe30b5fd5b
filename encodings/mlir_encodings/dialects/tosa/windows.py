"""The windows that slide over the middle axes of a tensor, between its batch and its channels."""

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, maximum, minimum, product
from mlir_encodings.values.windows import Index, within


def per_axis(op: Op, name: str, count: int, least: int | None = 1) -> tuple[int, ...]:
    values = op.integers(name)
    if len(values) != count or (least is not None and min(values) < least):
        raise op.invalid(f"has an invalid '{name}'")
    return values


@dataclass(frozen=True)
class _Axis:
    size: Term
    kernel: Term
    before: int
    after: int
    stride: int
    dilation: int


class Windows:
    """As an op's `pad`, `stride` and `dilation` place them."""

    def __init__(
        self, m: Machine, op: Op, sizes: Index, kernel: Index, dilates: bool = True
    ) -> None:
        count, self._sizes = len(sizes), sizes
        pad = per_axis(op, "pad", 2 * count, least=0)
        steps = (
            per_axis(op, "stride", count),
            per_axis(op, "dilation", count) if dilates else (1,) * count,
        )
        self._axes = list(map(_Axis, sizes, kernel, pad[::2], pad[1::2], *steps))
        self.shape: Index = ()
        for axis in self._axes:
            room = axis.size - 1 + axis.before + axis.after - (axis.kernel - 1) * axis.dilation
            # MLIR 22 verifies a static size, and MLIR 19 rounds it down.
            if room.constant is None:
                m.require((room % axis.stride).eq(0), "the last window does not end at the edge")
            self.shape += (room // axis.stride + 1,)

    def position(self, window: Index, offset: Index) -> tuple[Index, Term]:
        """Where a point of a window is in the input, and whether that is inside it."""
        axes = zip(self._axes, window, offset, strict=True)
        at = tuple(i * axis.stride + k * axis.dilation - axis.before for axis, i, k in axes)
        return at, within(at, self._sizes)

    def count(self, window: Index) -> Term:
        """How many of its points are inside."""

        def inside(axis: _Axis, i: Term) -> Term:
            start = i * axis.stride - axis.before
            return axis.kernel + minimum(start, 0) + minimum(axis.size - start - axis.kernel, 0)

        return product(maximum(n, 1) for n in map(inside, self._axes, window))

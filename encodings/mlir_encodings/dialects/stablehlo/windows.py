"""A window that slides over a padded tensor, as in a convolution or a pooling."""

from collections.abc import Sequence

from mlir_encodings.terms import Term, ite, maximum
from mlir_encodings.values.windows import Index


def positions(size: Term, window: Term, stride: int, dilation: int = 1) -> Term:
    """How many places the window has along an axis of that size."""
    extent = maximum((window - 1) * dilation + 1, 0)
    return ite((size <= 0) | (extent > size), 0, (size - extent) // stride + 1)


def covered(place: Index, offset: Index, strides: Sequence[int], dilations: Sequence[int]) -> Index:
    """The index that the window covers with its point `offset`."""
    parts = zip(place, offset, strides, dilations, strict=True)
    return tuple([at * stride + part * dilation for at, part, stride, dilation in parts])

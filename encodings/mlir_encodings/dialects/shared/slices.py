"""Offsets, sizes and strides, as the slicing ops of tensors and memrefs write them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mlir_encodings.ir import Op, Type
from mlir_encodings.ir.attributes import DYNAMIC
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import ONE, ZERO, all_of, integer
from mlir_encodings.values import Data
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index, Window, sliced, within

SLICE_ATTRIBUTES = ("static_offsets", "static_sizes", "static_strides")
_OUTSIDE = "the slice at {} with sizes {} and strides {} is outside the shape {}"


@dataclass(frozen=True)
class Slice:
    window: Window
    offsets: Index
    sizes: Index
    strides: Index
    dropped: frozenset[int]
    """The unit axes of the whole that the window lacks."""


def mixed(
    m: Machine, static: Sequence[int], dynamic_values: Sequence[Data], role: str = "an index"
) -> Index:
    """The entries of `static`, with each DYNAMIC one taken from `dynamic_values`."""
    if static.count(DYNAMIC) != len(dynamic_values):
        raise m.op.invalid("has dynamic entries that do not fit its operands")
    supply = iter(m.indices(dynamic_values, role))
    return tuple([next(supply) if entry == DYNAMIC else integer(entry) for entry in static])


def _dropped_axes(op: Op, reduced_type: Type) -> frozenset[int]:
    """Where several unit axes could go, MLIR keeps the last ones."""
    remaining = list(shaped_type(reduced_type).shape)
    dropped = set()
    for axis, size in reversed(list(enumerate(op.integers("static_sizes")))):
        if remaining and remaining[-1] == (None if size == DYNAMIC else size):
            remaining.pop()
        elif size == 1:
            dropped.add(axis)
        else:
            raise op.invalid(f"has sizes that do not fit {reduced_type}")
    if remaining:
        raise op.invalid(f"has sizes that do not fit {reduced_type}")
    return frozenset(dropped)


def slice_of(
    m: Machine,
    op: Op,
    whole_shape: Index,
    offsets: Sequence[Data],
    sizes: Sequence[Data],
    strides: Sequence[Data],
    reduced_type: Type,
    dropped: Collection[int] | None = None,
) -> Slice:
    """The slice that `op` names, having required that it is empty or in bounds."""
    starts = mixed(m, op.integers("static_offsets"), offsets, "an offset")
    counts = mixed(m, op.integers("static_sizes"), sizes, "a size")
    steps = mixed(m, op.integers("static_strides"), strides, "a stride")
    axes = list(zip(starts, counts, steps, strict=True))
    m.require(all_of(count >= 0 for count in counts), "the slice's sizes {} are negative", counts)
    last = [start + (count - 1) * step for start, count, step in axes]
    with m.under(all_of(count > 0 for count in counts)):
        inside = within(starts, whole_shape) & within(last, whole_shape)
        m.require(inside, _OUTSIDE, starts, counts, steps, whole_shape)
    gone = _dropped_axes(op, reduced_type) if dropped is None else frozenset(dropped)
    window = sliced(starts, counts, steps, gone)
    if any(step is ZERO and count is not ONE for _, count, step in axes):
        window = replace(window, backward=None)
    return Slice(window, starts, counts, steps, gone)

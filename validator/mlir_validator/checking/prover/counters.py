"""Carried integers that grow by the same amount in each iteration, and so have a closed form."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import IntegerType
from mlir_encodings.machine import Range
from mlir_encodings.terms import ZERO, Term, elements, wrap
from mlir_encodings.terms.rewriting import Substitution
from mlir_encodings.values import Scalar, Tensor
from mlir_validator.checking.symbolic.loops import Slot


def _increment(slot: Slot, varying: frozenset[Term]) -> Term | None:
    type = slot.initial.element_type
    if slot.new is None or slot.initial.rank or not isinstance(type, IntegerType):
        return None
    old, new = Scalar.of(elements.read(slot.array, ())), slot.new.at(())
    from_zero = Substitution({}, {slot.array: lambda _: Scalar(type, ZERO).element})
    increment = from_zero(new.value)
    steady = varying.isdisjoint(increment.free) and new.poison is old.poison
    return increment if steady and new.value is wrap(old.value + increment, type.width) else None


def close_counters(slots: Sequence[Slot], span: Range, position: Term) -> dict[Slot, Tensor]:
    """Give each counter's value after the loop, and make its slot hold its value at `position`."""
    varying = frozenset(slot.array for slot in slots) | position.free
    finals = {}
    for slot in slots:
        if (increment := _increment(slot, varying)) is None:
            continue
        start, distance = slot.initial.at(()), position - span.start
        whole = increment.is_literal and span.step.is_literal and increment % span.step is ZERO
        so_far = distance * (increment // span.step) if whole else distance // span.step * increment
        slot.initial, finals[slot] = (
            Tensor.splat((), Scalar.wrapping(start.type, start.value + added, start.poison))
            for added in (so_far, trip_count(span) * increment)
        )
        slot.new = None
    return finals

"""Base pointers. Disjoint views of one allocation have the same one."""

from mlir_encodings.ir import IntegerType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, boolean
from mlir_encodings.values import Buffer, MemRef, Origin

POINTER = "memref.extract_aligned_pointer_as_index"
ALLOCATION = "the allocation of"
"""Starts the name of an input. Buffers that have the same, other than 0, have one base pointer."""
_NUMBERS = IntegerType(8)
_GIVEN = (Origin.ARGUMENT, Origin.GLOBAL, Origin.RETURNED)


def _is_given(buffer: Buffer) -> bool:
    return buffer.is_exposed or buffer.origin in _GIVEN


def allocation_of(m: Machine, buffer: Buffer) -> Term:
    """A number that it shares with the other views of its allocation, or 0 if there are none."""
    if buffer.known_as is None and not _is_given(buffer):
        return ZERO
    name = buffer.known_as or buffer.name
    return m.inputs.element(f"{ALLOCATION} {name}", _NUMBERS, ()).unsigned


def same_allocation(m: Machine, first: Buffer, second: Buffer) -> Term:
    """When the two have one base pointer."""
    origins = {first.origin, second.origin}
    given = Origin.ARGUMENT in origins and _is_given(first) and _is_given(second)
    returned = any(b.origin is Origin.RETURNED and not b.is_distinct for b in (first, second))
    if first is second or not (given or returned):
        return boolean(first is second)
    ours, theirs = allocation_of(m, first), allocation_of(m, second)
    same = ours.ne(0) & ours.eq(theirs)
    if same is FALSE:
        return FALSE
    layouts = [m.memory.layouts.get(buffer) for buffer in (first, second)]
    if (first.is_exposed or second.is_exposed) and m.semantics.may_alias:
        m.doubt_if(same, "a view of a constant has that constant's contents")
    elif not m.memory.interference.may_overlap(first, second):
        same &= ~all_of(_starts_at_base(layout) for layout in layouts)
    if not m.memory.storage.may_overlap(first, second):
        m.doubt_if(same & ~_follow_one_another(*layouts), "views of one allocation may overlap")
    return same


def _starts_at_base(layout: MemRef | None) -> Term:
    if layout is None:
        return TRUE
    return layout.offset.eq(0) & all_of(size > 0 for size in layout.shape)


def _follow_one_another(first: MemRef | None, second: MemRef | None) -> Term:
    if first is None or second is None or first.element_type != second.element_type:
        return FALSE
    (start, end), (other_start, other_end) = first.span, second.span
    return (end <= other_start) | (other_end <= start)

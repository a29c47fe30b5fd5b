"""Which views may share memory: assumed where their places are run-time values, else checked."""

from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, Term, all_of, integer, multiple_of
from mlir_ktdp.encodings import programs
from mlir_ktdp.encodings.banks import Footprint, scratch_bits
from mlir_ktdp.encodings.views import View
from mlir_ktdp.records import ADDRESS_LIMIT, Span

SCRATCH_APART = "scratch overlaps no view whose place is a run-time value"
WIDTHS_APART = "views of different element widths share no bytes"
WRITES_APART = "written data overlaps no other view, where the place of either is a run-time value"
SMALL_ADDRESSES = "the addresses of a view whose place is a run-time value stay below 2^31"
ALIGNED = "run-time offsets and strides are multiples of the IAB unit"


def assume_aligned(m: Machine, view: View, axis: int) -> None:
    """For the parts of an indirect base that go into an IAB entry."""
    parts = ((view.offset, view.offset_roots), (view.strides[axis], view.stride_roots[axis]))
    unit = integer(programs.iab_unit(m))
    m.assume(all_of(multiple_of(part, unit) for part, roots in parts if roots), ALIGNED)


def note_access(m: Machine, view: View, reach: tuple[Term, Term], writes: bool) -> None:
    """`reach` holds the lowest and the highest address that the access may touch."""
    if view.bank.is_address_buffer or m.path is FALSE:
        return
    width, (low, high) = view.bank.type.width, view.whole_reach
    scratch = scratch_bits(m, view.bank.space)
    start, end = low * width, (high + 1) * width
    fixed = Span(max(reach[0].low, low.low) * width, (min(reach[1].high, high.high) + 1) * width)
    # Assuming that a view avoids the scratch that it starts in would leave nothing to prove.
    origin = Span(view.offset.low * width, (view.offset.high + 1) * width)
    checked = view.is_fixed or (not view.offset_roots and any(map(origin.overlaps, scratch)))
    if not checked:
        m.assume((low >= 0) & (high < ADDRESS_LIMIT), SMALL_ADDRESSES)
        m.assume(all_of((end <= s.start) | (start >= s.end) for s in scratch), SCRATCH_APART)
    new = Footprint(
        width,
        writes,
        m.path,
        start,
        end,
        view.offset,
        view.offset_roots,
        fixed if checked else None,
    )
    if new in view.bank.footprints:
        return
    m.spend(len(view.bank.footprints))
    for old, op in view.bank.footprints.items():
        if old.width != width:
            m.assumptions.add(WIDTHS_APART)
        if old.writes or writes:
            _keep_apart(m, old, new, scratch, op.location.line)
    view.bank.footprints[new] = m.op


def _keep_apart(m: Machine, old: Footprint, new: Footprint, scratch: list[Span], line: int) -> None:
    apart = old.guard.implies((old.end <= new.start) | (new.end <= old.start))
    if old.width == new.width:
        if _are_unrelated(old, new) and programs.has_lowered_loops(programs.modules(m)[-1]):
            m.assume(apart, WRITES_APART)
    elif old.fixed is None or new.fixed is None:
        m.assume(apart, WIDTHS_APART)
    elif old.fixed.overlaps(new.fixed):
        if m.is_source or not (_clobbers(old, new, scratch) or _clobbers(new, old, scratch)):
            raise m.op.unsupported(f"of bytes that line {line} accesses with another width")
        m.require(~old.guard, "scratch overlaps live data, here and at line {}", line)


def _are_unrelated(first: Footprint, second: Footprint) -> bool:
    """Views from one base pointer, or wholly at constant places, overlap as the text says."""
    if first.roots or second.roots:
        return first.roots != second.roots
    return first.offset is not second.offset and None in (first.fixed, second.fixed)


def _clobbers(writer: Footprint, other: Footprint, scratch: list[Span]) -> bool:
    """Whether one access writes scratch, and the other is to data that reaches beyond it."""

    def in_scratch(span: Span | None) -> bool:
        return any(span and s.start <= span.start and span.end <= s.end for s in scratch)

    return writer.writes and in_scratch(writer.fixed) and not in_scratch(other.fixed)

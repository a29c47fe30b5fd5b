"""Whether a memref that the target hands out is the one that the source does."""

from collections.abc import Iterator

from mlir_encodings.dialects.shared.layouts import bytes_of, has_elements
from mlir_encodings.ir import INDEX
from mlir_encodings.machine.outside import Handed
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, boolean, product, wrap
from mlir_encodings.values import Buffer, MemRef, Origin, Place
from mlir_encodings.values.windows import fresh_index, same_index

Claim = tuple[Term, str, bool]
"""What must hold, what it means if it does not, and whether that refutes."""

_NAMED = (Origin.ARGUMENT, Origin.GLOBAL, Origin.RETURNED)


def _describe(buffer: Buffer) -> str:
    if buffer.origin in _NAMED:
        return f"a view of {buffer.name}"
    if buffer.origin is Origin.HIDDEN_GLOBAL:
        return "a private constant"
    return "a new buffer" if buffer.origin is Origin.FRESH else "the buffer of a tensor"


def same_shape(first: Buffer, second: Buffer) -> Term:
    ours, theirs = first.initial, second.initial
    alike = (ours.rank, ours.element_type) == (theirs.rank, theirs.element_type)
    return same_index(ours.shape, theirs.shape) if alike else FALSE


def _same_contents(first: Buffer, second: Buffer) -> bool:
    if same_shape(first, second) is not TRUE:
        return False
    index = fresh_index(first.initial.shape, "j")
    return first.initial.at(index).element is second.initial.at(index).element


def _same_bits(first: Term, second: Term) -> Term:
    return wrap(first - second, INDEX.width).eq(0)


def _same_view(first: MemRef, ours: Place, second: MemRef, theirs: Place) -> Term:
    if ours.is_only_address or theirs.is_only_address:
        steps = zip(first.shape, first.strides, second.strides, strict=True)
        same = all_of((size <= 1) | _same_bits(a, b) for size, a, b in steps)
        same &= _same_bits(first.start_at(ours), second.start_at(theirs))
        return has_elements(first.shape).implies(same)
    start = (ZERO,) * first.rank
    starts = ours.window.forward(start), theirs.window.forward(start)
    if len(starts[0]) != len(starts[1]):
        return FALSE
    axes = zip(first.shape, first.strides, second.strides, strict=True)
    same = all_of((size <= 1) | a.eq(b) for size, a, b in axes)
    return has_elements(first.shape).implies(same_index(*starts) & same)


def _of_own(
    source: Handed, target: Handed, at: tuple[int, int], is_result: bool
) -> Iterator[Claim]:
    """For two buffers that the programs allocated."""
    first, second = source.memref, target.memref
    ours, theirs = first.places[at[0]], second.places[at[1]]
    is_plain = ours.buffer.origin is theirs.buffer.origin is Origin.FRESH
    # Code outside can get from a view to all of its allocation.
    is_related = source.is_known if is_result else TRUE
    alike = same_shape(ours.buffer, theirs.buffer)
    yield is_related.implies(alike), "is part of an allocation of another shape", False
    same = source.escapes[at[0]].eq(target.escapes[at[1]])
    yield (
        same,
        "shares its buffer with other memrefs than in the source",
        (is_plain and not source.follows_a_free),
    )
    view = _same_view(first, ours, second, theirs)
    yield (is_related & alike).implies(view), "is another view of its buffer", is_plain
    if ours.window.is_one_to_one and not theirs.window.is_one_to_one:
        yield ~has_elements(first.shape), "may overlap itself", False
    if is_result and ours.buffer.freeable and not ours.buffer.is_lent:
        owned = theirs.buffer.freeable and not theirs.buffer.is_lent
        yield boolean(owned), "is not the caller's to free", not theirs.buffer.freeable
    if ours.buffer.writable and not ours.buffer.is_lent:
        yield boolean(theirs.buffer.writable), "is read-only", True


def _of_places(
    source: Handed, target: Handed, at: tuple[int, int], is_result: bool
) -> Iterator[Claim]:
    first, second = source.memref, target.memref
    ours, theirs = first.places[at[0]], second.places[at[1]]
    origins, sides = (ours.buffer.origin, theirs.buffer.origin), ((first, ours), (second, theirs))
    if is_result and ours.buffer.is_lent and theirs.buffer.origin not in _NAMED:
        # Bufferization decides which buffer holds a tensor.
        yield boolean(theirs.buffer.writable or not ours.buffer.writable), "is read-only", False
        return
    if source.escapes[at[0]] is not ZERO and target.escapes[at[1]] is not ZERO:
        yield from _of_own(source, target, at, is_result)
    elif (was := _describe(ours.buffer)) != (now := _describe(theirs.buffer)):
        yield (
            FALSE,
            f"is {now}, and in the source {was}",
            Origin.COPY_OR_ALIAS not in origins and not ours.buffer.is_lent,
        )
    elif ours.buffer.origin in _NAMED:
        yield (
            _same_view(first, ours, second, theirs),
            f"is another view of {ours.buffer.name}",
            True,
        )
    elif ours.buffer.origin is Origin.HIDDEN_GLOBAL and not _same_contents(
        ours.buffer, theirs.buffer
    ):
        counts = (product(x.shape).eq(product(at.buffer.initial.shape)) for x, at in sides)
        yield all_of(counts), "is part of a constant whose other elements may differ", False
    elif ours.buffer.origin is Origin.HIDDEN_GLOBAL:
        yield _same_view(first, ours, second, theirs), "is another view of a constant", True
    if (alignment := ours.buffer.alignment) > (size := bytes_of(first.element_type)):
        gap = (first.start_at(ours) - second.start_at(theirs)) * size
        aligned = boolean(theirs.buffer.alignment >= alignment) & (gap % alignment).eq(0)
        yield aligned, f"may not be aligned to {alignment} bytes, as it is in the source", True


def same_identity(source: Handed, target: Handed, is_result: bool) -> Iterator[Claim]:
    first, second = source.memref, target.memref
    yield second.poison.implies(first.poison), "is a poison memref", True
    yield source.live.implies(target.live), "is freed", True
    comparable = same_index(first.shape, second.shape)
    for ours, here in enumerate(first.places):
        for theirs, there in enumerate(second.places):
            had, has = here.buffer.byte_count, there.buffer.byte_count
            both = here.guard & there.guard
            if had is not None and has is not None:
                yield both.implies(has >= had), "points into a shorter allocation", True
                yield both.implies(has <= had), "points into a longer allocation", False
            both &= comparable
            if both is not FALSE and not (here.buffer.is_poison or there.buffer.is_poison):
                claims = _of_places(source, target, (ours, theirs), is_result)
                yield from ((both.implies(claim), text, refutes) for claim, text, refutes in claims)

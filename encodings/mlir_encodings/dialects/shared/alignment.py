"""What the lowerings of loads and stores take for granted about addresses."""

from mlir_encodings.dialects.shared.layouts import bytes_of, distance
from mlir_encodings.ir import IntegerType
from mlir_encodings.machine import Machine
from mlir_encodings.machine.escapes import is_own
from mlir_encodings.terms import Term
from mlir_encodings.values import Buffer, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index

_ADDRESS = IntegerType(32)


def base_multiple(m: Machine, buffer: Buffer) -> Scalar:
    """Where a buffer from outside has its base pointer, counted in its alignment."""
    return m.inputs.element(f"the address of {buffer.name}", _ADDRESS, ())


def require_aligned(m: Machine, memref: MemRef, gap: Term, alignment: int) -> None:
    """Of the address that lies `gap` elements after the first of `memref`.

    A base pointer is any multiple of its element's size, and of what was asked for.
    """
    size = bytes_of(memref.element_type)
    for place in memref.places:
        buffer = place.buffer
        multiple = (
            m.unspecified(_ADDRESS, ()).at(()) if is_own(m, buffer) else base_multiple(m, buffer)
        )
        start = multiple.unsigned * max(buffer.alignment, size)
        address = start + (memref.start_at(place) + gap) * size
        for other in (each for each in m.memory.layouts if each is not buffer):
            m.doubt_if(m.memory.storage.meet_anywhere(buffer, other), "alignment limits an overlap")
        with m.under(place.guard):
            reason = "{} is not aligned to {} bytes"
            m.require((address % alignment).eq(0), reason, buffer.name, alignment)


def require_aligned_access(m: Machine, base: Tensor | MemRef, index: Index) -> None:
    """What the attribute `alignment` of the running op says of the element at `index`."""
    if (alignment := m.op.attribute("alignment", int, 1)) <= bytes_of(base.element_type):
        return
    if not isinstance(base, MemRef) or len(index) != base.rank:
        raise m.op.unsupported("with an alignment above the size of its element")
    require_aligned(m, base, distance(index, base.strides), alignment)


def note_gaps(m: Machine, base: Tensor | MemRef) -> None:
    """For the ops that are defined by index, but lowered as if the lanes lay side by side."""
    if isinstance(base, MemRef) and base.rank:
        reason = "a vector access is lowered as if its memref had a last stride of 1"
        m.open_if((base.shape[-1] > 1) & base.strides[-1].ne(1), reason, is_usual=True)

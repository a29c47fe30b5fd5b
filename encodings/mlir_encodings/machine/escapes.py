"""What code outside the function can reach, and what it sees there."""

from mlir_encodings.machine.interpreter import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.machine.outside import Handed, Visible
from mlir_encodings.terms import FALSE, TRUE, ZERO, any_of, ite
from mlir_encodings.values import Buffer, MemRef, Origin

POSITIONS = 1024
"""More than any call has operands, or any function results."""


def is_own(m: Machine, buffer: Buffer) -> bool:
    """Whether the run made it, so that the two programs have no name in common for it."""
    return m.memory.externals.get(buffer.name) is not buffer


def hand_out(m: Machine, memref: MemRef, position: int, is_result: bool = False) -> Handed:
    """Give `memref` to the outside, as an operand of the next effect or as a result."""
    number, known = m.outside.effect_count * POSITIONS + position + 1, []
    for place in memref.places:
        buffer = place.buffer
        if buffer.is_poison:
            continue
        if buffer.origin is Origin.HIDDEN_GLOBAL and buffer.writable:
            m.doubt_if(TRUE, "a private global escapes in a way that its uses do not show")
        if is_own(m, buffer):
            old = m.outside.escapes.get(buffer, ZERO)
            known.append(place.guard & old.ne(0))
            m.outside.escapes[buffer] = ite(m.path & place.guard & old.eq(0), number, old)
        if buffer.known_as is None and (buffer.writable or buffer.observed) and not is_result:
            own = f"operand {position} of effect {m.outside.effect_count}"
            buffer.known_as = own if is_own(m, buffer) else buffer.name
            if buffer not in m.memory.layouts:
                m.memory.admit(view_of(buffer) if is_own(m, buffer) else memref.base_at(place))
    escapes = tuple(m.outside.escapes.get(place.buffer, ZERO) for place in memref.places)
    live = any_of(place.guard & m.memory.state(place.buffer).live for place in memref.places)
    return Handed(
        memref,
        escapes,
        any_of(known) if known else FALSE,
        live,
        any(m.memory.state(each).live is not TRUE for each in m.outside.escapes),
    )


def reachable(m: Machine, at_return: bool = False) -> list[Buffer]:
    """The buffers that code outside may read and write, itself or by calling a public function."""

    def is_reached(buffer: Buffer) -> bool:
        return at_return or buffer.origin is not Origin.ARGUMENT or buffer.known_as is not None

    named = [
        buffer for buffer in m.memory.externals.values() if buffer.observed and is_reached(buffer)
    ]
    return [*named, *m.outside.escapes]


def visible(m: Machine, buffer: Buffer) -> Visible:
    is_common = not is_own(m, buffer) and not buffer.is_private
    before = m.outside.left.get(buffer, buffer.initial if is_common else None)
    escape = m.outside.escapes.get(buffer, ZERO)
    return Visible(
        buffer, escape, m.memory.state(buffer).live, m.memory.storage.visible(buffer), before
    )

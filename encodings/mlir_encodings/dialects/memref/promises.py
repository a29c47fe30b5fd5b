"""Ops that only tell the compiler something about a memref."""

from itertools import combinations

from mlir_encodings.dialects.shared.buffers import note_apart, require_apart
from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.ir import IntegerType, Op
from mlir_encodings.ir.traits import View
from mlir_encodings.machine import Machine
from mlir_encodings.machine.escapes import is_own
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef

DISTINCT_OBJECTS = "memref.distinct_objects"
_ADDRESS = IntegerType(32)


@encodes("memref.assume_alignment", attributes={"alignment"}, traits={View})
def assume_alignment(m: Machine, op: Op, memref: MemRef) -> list[Data]:
    """A base pointer is any multiple of its element's size, and of what was asked for."""
    alignment, size = op.attribute("alignment", int), bytes_of(memref.element_type)
    for place in memref.places:
        buffer = place.buffer
        if is_own(m, buffer):
            multiple = m.unspecified(_ADDRESS, ()).at(())
        else:
            multiple = m.inputs.element(f"the address of {buffer.name}", _ADDRESS, ())
        address = multiple.unsigned * max(buffer.alignment, size) + memref.start_at(place) * size
        for other in (each for each in m.memory.layouts if each is not buffer):
            m.doubt_if(m.memory.storage.meet_anywhere(buffer, other), "alignment limits an overlap")
        with m.under(place.guard):
            reason = "{} is not aligned to {} bytes"
            m.require((address % alignment).eq(0), reason, buffer.name, alignment)
    return [memref] * len(op.results)


@encodes(DISTINCT_OBJECTS, traits={View})
def distinct_objects(m: Machine, op: Op, *memrefs: MemRef) -> list[Data]:
    for first, second in combinations(memrefs, 2):
        require_apart(m, first, second, "memrefs that are declared distinct overlap", False)
        note_apart(m, first, second, or_same=False)
        if not m.is_source:
            ours, theirs = ([at.buffer for at in each.places] for each in (first, second))
            m.memory.interference.note(ours, theirs)
            is_foreign = any(each.known_as and m.semantics.may_alias for each in (*ours, *theirs))
            if is_foreign and any(each.is_exposed for each in (*ours, *theirs)):
                m.open_if(TRUE, "a memref may be a view of a constant", is_usual=True)
    return list(memrefs)

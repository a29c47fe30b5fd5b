"""Ops that only tell the compiler something about a memref."""

from itertools import combinations

from mlir_encodings.buffers import require_own_allocation
from mlir_encodings.ir import I1, Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import all_of
from mlir_encodings.values import Data, MemRef

ALIGNED = "buffers have the alignment that the source assumes"


@encodes("memref.assume_alignment", attributes={"alignment"})
def assume_alignment(m: Machine, op: Op, memref: MemRef) -> list[Data]:
    """The target may assume of a buffer only what the source does, or what it allocated."""
    require_own_allocation(m, memref)
    alignment = op.attribute("alignment", int)
    start = memref.offset * max(memref.element_type.width // 8, 1) % alignment
    for place in memref.places:
        known = min(place.buffer.alignment, alignment)
        ones = [
            m.inputs.element(f"bit {bit} of the address of {place.buffer.name}", I1, (start,))
            for bit in range(known.bit_length() - 1, alignment.bit_length() - 1)
        ]
        aligned = place.guard.implies((start % known).eq(0) & all_of(~one.truth for one in ones))
        if m.is_source:
            m.assume(aligned, ALIGNED)
        else:
            m.faithful_if(aligned, "the target assumes an alignment that may not hold")
    return [memref] * len(op.results)


@encodes("memref.distinct_objects")
def distinct_objects(m: Machine, op: Op, *memrefs: MemRef) -> list[Data]:
    buffers = [{place.buffer for place in memref.places} for memref in memrefs]
    if any(first & second for first, second in combinations(buffers, 2)):
        raise op.unsupported("on memrefs that may share a buffer")
    return list(memrefs)

"""Ops that only tell the compiler something about a memref."""

from itertools import combinations

from mlir_encodings.ir import I1, Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import all_of
from mlir_encodings.values import Data, MemRef

ALIGNED = "buffers have the alignment that the source assumes"


@encodes("memref.assume_alignment", attributes={"alignment"})
def assume_alignment(m: Machine, op: Op, memref: MemRef) -> list[Data]:
    """The target may assume of a buffer only what the source does, or what it allocated."""
    bits = op.attribute("alignment", int).bit_length() - 1
    for place in memref.places:
        name = place.buffer.name
        unknown = range(place.buffer.alignment.bit_length() - 1, bits)
        ones = [m.inputs.element(f"bit {bit} of the address of {name}", I1, ()) for bit in unknown]
        aligned = place.guard.implies(all_of(~one.truth for one in ones))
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

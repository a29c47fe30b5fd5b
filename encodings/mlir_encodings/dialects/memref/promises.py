"""Ops that only tell the compiler something about a memref."""

from itertools import combinations

from mlir_encodings.dialects.shared.alignment import require_aligned
from mlir_encodings.dialects.shared.buffers import note_apart, require_apart
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import View
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE, ZERO
from mlir_encodings.values import Data, MemRef

DISTINCT_OBJECTS = "memref.distinct_objects"


@encodes("memref.assume_alignment", attributes={"alignment"}, traits={View})
def assume_alignment(m: Machine, op: Op, memref: MemRef) -> list[Data]:
    require_aligned(m, memref, ZERO, op.attribute("alignment", int))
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

"""Freeing the buffers that a block owns."""

from dataclasses import replace
from itertools import product

from mlir_encodings.dialects.shared.buffers import release
from mlir_encodings.dialects.shared.pointers import same_allocation
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Frees
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, Term, any_of
from mlir_encodings.values import Data, MemRef, Scalar


def _share_buffer(m: Machine, first: MemRef, second: MemRef) -> Term:
    pairs = product(first.places, second.places)
    return any_of(a.guard & b.guard & same_allocation(m, a.buffer, b.buffer) for a, b in pairs)


@encodes("bufferization.dealloc", traits={Frees})
def dealloc(m: Machine, op: Op, *operands: Data) -> list[Data]:
    owned, flags, others = op.segments(operands, 3)
    memrefs, retained = ([x for x in xs if isinstance(x, MemRef)] for xs in (owned, others))
    claims = list(zip(memrefs, map(m.condition, flags), strict=True))
    for position, (memref, frees) in enumerate(claims):
        frees &= ~any_of(_share_buffer(m, memref, other) for other in retained)
        frees &= ~any_of(
            flag & _share_buffer(m, memref, other) for other, flag in claims[:position]
        )
        places = [replace(place, guard=place.guard & frees) for place in memref.places]
        release(m, replace(memref, places=tuple(p for p in places if p.guard is not FALSE)))
    return [
        Scalar.boolean(any_of(flag & _share_buffer(m, memref, kept) for memref, flag in claims))
        for kept in retained
    ]

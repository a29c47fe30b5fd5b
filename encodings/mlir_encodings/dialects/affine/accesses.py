"""Loads and stores whose indices are affine maps."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.alignment import note_gaps
from mlir_encodings.dialects.shared.cells import load_cell, store_cell
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, sliced


def _index(m: Machine, op: Op, operands: Sequence[Scalar]) -> Index:
    return apply_map(m, op.attribute("map", AffineMap), m.indices(operands))


@encodes("affine.load", attributes={"map"}, traits={Accesses(reads=True)})
def load(m: Machine, op: Op, memref: MemRef, *operands: Scalar) -> Data:
    return load_cell(m, memref, _index(m, op, operands))


@encodes("affine.store", attributes={"map"}, traits={Accesses(writes=True, stored=0)})
def store(m: Machine, op: Op, value: Data, memref: MemRef, *operands: Scalar) -> None:
    store_cell(m, memref, _index(m, op, operands), value)


def _lanes(m: Machine, memref: MemRef, start: Index, shape: Index) -> Window:
    """Where a vector of `shape` lies, along the last axes of `memref`."""
    outer = memref.rank - len(shape)
    if outer < 0:
        raise m.op.unsupported("with a vector of higher rank than its memref")
    if memref.element_type.width % 8:
        raise m.op.unsupported("of elements that are not whole bytes")
    note_gaps(m, memref)
    window = sliced(start, (ONE,) * outer + shape, (ONE,) * memref.rank, range(outer))
    m.require_in_bounds(start, memref.shape)
    m.require_in_bounds(window.forward(tuple(size - 1 for size in shape)), memref.shape)
    return window


@encodes("affine.vector_load", attributes={"map"}, traits={Accesses(reads=True)})
def vector_load(m: Machine, op: Op, memref: MemRef, *operands: Scalar) -> Tensor:
    return m.memory.read(
        memref, _lanes(m, memref, _index(m, op, operands), m.shape_of(op.results[0].type))
    )


@encodes("affine.vector_store", attributes={"map"}, traits={Accesses(writes=True)})
def vector_store(m: Machine, op: Op, vector: Tensor, memref: MemRef, *operands: Scalar) -> None:
    m.memory.write(memref, vector, _lanes(m, memref, _index(m, op, operands), vector.shape))


@encodes(
    "affine.prefetch",
    attributes={"map", "isWrite", "localityHint", "isDataCache"},
    traits={Accesses()},
)
def prefetch(m: Machine, op: Op, memref: MemRef, *operands: Scalar) -> None:
    """Any address may be prefetched, but it still has to be computed."""
    apply_map(m, op.attribute("map", AffineMap), [operand.signed for operand in operands])

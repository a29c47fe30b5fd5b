"""Reading and writing."""

from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ZERO, ite
from mlir_encodings.values import MemRef, Scalar


@encodes("memref.dim")
def dim(m: Machine, op: Op, memref: MemRef, axis: Scalar) -> Scalar:
    position, size = m.index(axis), ZERO
    m.require((position >= 0) & (position < memref.rank), "there is no dimension {}", position)
    for candidate, extent in enumerate(memref.shape):
        size = ite(position.eq(candidate), extent, size)
    return Scalar.index(size)


@encodes("memref.load", attributes={"nontemporal"})
def load(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> Scalar:
    return m.load(memref, m.indices(index))


@encodes("memref.store", attributes={"nontemporal"})
def store(m: Machine, op: Op, value: Scalar, memref: MemRef, *index: Scalar) -> None:
    m.store(memref, m.indices(index), value)

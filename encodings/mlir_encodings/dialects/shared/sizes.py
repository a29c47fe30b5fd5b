"""The sizes of tensors and memrefs, as values of type `index`."""

from mlir_encodings.assumptions import NO_AFFINE_OVERFLOW
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Accesses, PassesPoisonSizes, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ZERO, all_of, any_of, fits, ite
from mlir_encodings.values import MemRef, Scalar, Tensor
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index


def assume_sizes_fit(m: Machine, shape: Index) -> None:
    """MLIR computes the sizes of what is padded, joined or collapsed with `affine.apply`."""
    m.assume(all_of(fits(size, m.index_type.width) for size in shape), NO_AFFINE_OVERFLOW)
    if not m.is_source:
        # Collapsing keeps the count of elements, so its products overflow only where that is 0.
        sums = (size for size in shape if size.kind != "product")
        all_fit = all_of(fits(size, m.index_type.width) for size in sums)
        m.approximate_unless(all_fit, "a size may overflow")


@encodes("tensor.rank", "memref.rank", traits={Accesses(), PassesPoisonSizes, Pure})
def rank(m: Machine, op: Op, source: Tensor | MemRef) -> Scalar:
    return Scalar.index(len(shaped_type(op.operands[0].type).shape))


@encodes("tensor.dim", "memref.dim", traits={Accesses(), PassesPoisonSizes, Pure})
def dim(m: Machine, op: Op, source: Tensor | MemRef, position: Scalar) -> Scalar:
    axis, static = m.index(position), shaped_type(op.operands[0].type).shape
    m.require((axis >= 0) & (axis < len(static)), "there is no axis {}", axis)
    found = ZERO
    for candidate, size in enumerate(source.shape):
        found = ite(axis.eq(candidate), size, found)
    is_dynamic = any_of(axis.eq(at) for at, size in enumerate(static) if size is None)
    return Scalar.index(found, source.poison & is_dynamic)

"""The `alignment` attribute of loads and stores."""

from mlir_encodings.ir import Op
from mlir_encodings.values import MemRef, Tensor


def refuse_wide_alignment(op: Op, base: Tensor | MemRef) -> None:
    """Addresses are not modelled, so only the alignment that every element has is known to hold."""
    if op.attribute("alignment", int, 1) > max(base.element_type.width // 8, 1):
        raise op.unsupported("with an alignment above the size of its element")

"""What the lowerings of loads and stores take for granted about addresses."""

from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.values import MemRef, Tensor


def refuse_wide_alignment(op: Op, base: Tensor | MemRef) -> None:
    """Addresses are not modelled, so only the alignment that every element has is known to hold."""
    if op.attribute("alignment", int, 1) > bytes_of(base.element_type):
        raise op.unsupported("with an alignment above the size of its element")


def note_gaps(m: Machine, base: Tensor | MemRef) -> None:
    """For the ops that are defined by index, but lowered as if the lanes lay side by side."""
    if isinstance(base, MemRef) and base.rank:
        reason = "a vector access is lowered as if its memref had a last stride of 1"
        m.open_if((base.shape[-1] > 1) & base.strides[-1].ne(1), reason, is_usual=True)

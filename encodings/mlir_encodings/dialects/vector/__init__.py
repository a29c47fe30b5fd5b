"""The `vector` dialect. A vector is a tensor whose sizes are literal, or multiples of vscale."""

from mlir_encodings.dialects.tensor import building
from mlir_encodings.dialects.vector import (
    gathers,
    lanes,
    masks,
    printing,
    reductions,
    scalable,
    shuffles,
    transfers,
)

__all__ = [
    "building", "gathers", "lanes", "masks", "printing", "reductions", "scalable", "shuffles",
    "transfers",
]  # fmt: skip

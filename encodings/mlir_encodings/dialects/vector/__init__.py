"""The `vector` dialect. A vector is a tensor whose shape is literal."""

from mlir_encodings.dialects.tensor import building
from mlir_encodings.dialects.vector import (
    gathers,
    lanes,
    masks,
    printing,
    reductions,
    shuffles,
    transfers,
)

__all__ = [
    "building", "gathers", "lanes", "masks", "printing", "reductions", "shuffles", "transfers",
]  # fmt: skip

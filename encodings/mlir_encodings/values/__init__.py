"""What SSA values denote: scalars with poison, tensors as index functions, and views of buffers."""

from mlir_encodings.values.data import (
    Buffer,
    Data,
    MemRef,
    Opaque,
    Origin,
    Place,
    Scalar,
    Tensor,
    choose,
)

__all__ = ["Buffer", "Data", "MemRef", "Opaque", "Origin", "Place", "Scalar", "Tensor", "choose"]

"""What an encoding can tell a replay about where a value has been."""

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index


@dataclass(frozen=True, eq=False)
class Moved:
    """The origin of a value that an op read from, or wrote to, a place that it worked out."""

    op: Op
    writes: bool
    value: Scalar
    place: Index
    story: str
    """How the op came to that place, with `{}` for each of the details."""
    details: tuple[object, ...]

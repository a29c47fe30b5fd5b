"""What tensor ops require of the shapes that they make."""

from mlir_encodings.dialects.shared.sizes import assume_sizes_fit
from mlir_encodings.ir import Op
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.machine import Machine
from mlir_encodings.terms import all_of, integer
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index, same_index


def result_shape(m: Machine, op: Op, actual: Index) -> Index:
    """`actual`, having required that it is a shape, and one that the result's type allows."""
    m.require(all_of(size >= 0 for size in actual), "the shape {} has a negative size", actual)
    assume_sizes_fit(m, actual)
    type = shaped_type(op.results[0].type)
    sizes = zip(fixed_shape(type), actual, strict=True)
    shape = tuple([size if static is None else integer(static) for static, size in sizes])
    m.require(same_index(shape, actual), "the shape {} does not fit {}", actual, type)
    return shape

"""Named ops."""

from collections.abc import Sequence

from mlir_encodings.dialects.linalg.structured import Structured
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data, Scalar, Tensor


@encodes("linalg.fill", "linalg.copy", attributes={"cast"})
def pointwise(m: Machine, op: Op, source: Data, output: Tensor) -> Sequence[Data]:
    each = AffineMap.projection(output.rank, range(output.rank))
    maps = [AffineMap.projection(output.rank, ()) if isinstance(source, Scalar) else each, each]
    return Structured(m, [source], [output], maps, op.body()).run()


@encodes("linalg.matmul", attributes={"cast", "indexing_maps"})
def matmul(m: Machine, op: Op, a: Data, b: Data, c: Data) -> Sequence[Data]:
    default = [AffineMap.projection(3, axes) for axes in ((0, 2), (2, 1), (0, 1))]
    return Structured(m, [a, b], [c], op.array("indexing_maps", AffineMap, default), op.body()).run()


@encodes("linalg.reduce", attributes={"dimensions"})
def reduce(m: Machine, op: Op, *operands: Tensor) -> Sequence[Data]:
    count, rank = len(operands) // 2, operands[0].rank
    kept = [axis for axis in range(rank) if axis not in op.integers("dimensions")]
    maps = [AffineMap.projection(rank, axes) for axes in (range(rank), kept) for _ in range(count)]
    return Structured(m, operands[:count], operands[count:], maps, op.body()).run()

"""One view of every structured op: its operands, indexing maps, iterators and body."""

from collections.abc import Sequence

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseArrayBase,
    IntegerType,
    ShapedType,
    UnregisteredOp,
)
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.attrs import IteratorType
from xdsl.ir import Operation, Region, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
)
from xdsl.utils.exceptions import PassFailedException
from xdsl.utils.hints import isa

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers.embedded.named_ops import named_maps


@dataclass(frozen=True)
class Structured:
    op: Operation
    inputs: tuple[SSAValue, ...]
    outputs: tuple[SSAValue, ...]
    maps: tuple[AffineMap, ...]
    reductions: tuple[bool, ...]
    """For each loop, whether it is a reduction."""
    body: Region

    @staticmethod
    def is_xdsls(op: Operation) -> bool:
        return isinstance(op, LinalgStructuredOperation)

    @staticmethod
    def describes(op: Operation) -> bool:
        name = name_of(op)
        return Structured.is_xdsls(op) or name == "linalg.reduce" or bool(named_maps(name, op))

    @staticmethod
    def of(op: Operation) -> "Structured":
        if isinstance(op, LinalgStructuredOperation):
            maps = tuple(each.data for each in op.get_indexing_maps())
            kinds = tuple(each.data == IteratorType.REDUCTION for each in op.get_iterator_types())
            return Structured(op, tuple(op.inputs), tuple(op.outputs), maps, kinds, op.body)
        if named := named_maps(name_of(op), op):
            written = {dim for result in named[-1].results for dim in result.used_dims()}
            kinds = tuple(dim not in written for dim in range(named[-1].num_dims))
            *inputs, output = op.operands
            return Structured(op, tuple(inputs), (output,), named, kinds, op.regions[0])
        dimensions = (op.attributes | op.properties).get("dimensions")
        if name_of(op) != "linalg.reduce" or not isa(dimensions, DenseArrayBase[IntegerType]):
            raise PassFailedException("tiling this op needs an mlir-opt")
        count, rank = len(op.operands) // 2, len(shape_of(op.operands[0]))
        kinds = tuple(dim in dimensions.get_values() for dim in range(rank))
        kept = tuple(AffineDimExpr(dim) for dim in range(rank) if not kinds[dim])
        maps = (AffineMap.identity(rank),) * count + (AffineMap(rank, 0, kept),) * count
        operands = tuple(op.operands)
        return Structured(op, operands[:count], operands[count:], maps, kinds, op.regions[0])

    @property
    def output_maps(self) -> tuple[AffineMap, ...]:
        return self.maps[len(self.inputs) :]

    def tiles(self, sizes: Sequence[int]) -> dict[int, int]:
        """The tile size of each dimension that has one."""
        if len(sizes) > len(self.reductions):
            raise PassFailedException(f"{len(sizes)} tile sizes for {len(self.reductions)} loops")
        if any(not 0 <= size < 1 << 63 for size in sizes):
            raise PassFailedException("a tile size is negative or too large")
        return {dim: size for dim, size in enumerate(sizes) if size}

    def range_of(self, dim: int) -> tuple[SSAValue, int]:
        """An operand and axis as long as loop `dim`, of a static size if there is one."""
        places = [
            (operand, axis)
            for operand, indexing_map in zip(self.op.operands, self.maps, strict=True)
            for axis, result in enumerate(indexing_map.results)
            if result == AffineDimExpr(dim)
        ]
        if not places:
            raise PassFailedException(f"no operand gives the range of d{dim}")
        return min(places, key=lambda place: shape_of(place[0])[place[1]] == DYNAMIC_INDEX)


def name_of(op: Operation) -> str:
    return op.op_name.data if isinstance(op, UnregisteredOp) else op.name


def shape_of(value: SSAValue) -> tuple[int, ...]:
    return value.type.get_shape() if isinstance(value.type, ShapedType) else ()


def linear_terms(index: AffineExpr) -> tuple[dict[int, int], int] | None:
    """The factor of each dimension and the constant, if `index` is a sum with none negative."""
    match index:
        case AffineDimExpr(position):
            return {position: 1}, 0
        case AffineConstantExpr(value) if value >= 0:
            return {}, value
        case AffineBinaryOpExpr(kind, lhs, rhs):
            left, right = linear_terms(lhs), linear_terms(rhs)
            if left is None or right is None:
                return None
            if kind == AffineBinaryOpKind.Add:
                dims = sorted(left[0] | right[0])
                sums = {dim: left[0].get(dim, 0) + right[0].get(dim, 0) for dim in dims}
                return sums, left[1] + right[1]
            if kind == AffineBinaryOpKind.Mul and not (left[0] and right[0]):
                (factors, constant), scale = (left, right[1]) if left[0] else (right, left[1])
                return {dim: factor * scale for dim, factor in factors.items()}, constant * scale
    return None

"""The loops and slices that walk a structured op tile by tile."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from xdsl.builder import Builder
from xdsl.dialects import affine, arith, memref, scf, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    TensorType,
)
from xdsl.dialects.linalg.ops import IndexOp
from xdsl.dialects.utils import split_dynamic_index_list
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr, AffineMap
from xdsl.rewriter import InsertPoint
from xdsl.utils.exceptions import PassFailedException
from xdsl.utils.hints import isa

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers.embedded.structured import Structured, linear_terms, shape_of

Index = int | SSAValue
OpT = TypeVar("OpT", bound=Operation)
_D0, _D1, _S0 = AffineExpr.dimension(0), AffineExpr.dimension(1), AffineExpr.symbol(0)


@dataclass(frozen=True)
class Window:
    """Where a tile lies in a tensor or a memref."""

    offsets: tuple[Index, ...]
    sizes: tuple[Index, ...]


class LoopNest:
    """Builds ops before a structured op: outside the loops until `open`, then inside them."""

    def __init__(self, source: Structured, tiles: Mapping[int, int]) -> None:
        """`tiles` gives the tile size of each tiled dimension, outermost loop first."""
        for indexing_map in source.maps:
            for result in indexing_map.results:
                if result.used_dims() & tiles.keys() and linear_terms(result) is None:
                    raise PassFailedException(
                        f"the index '{result}' is not a sum of dimensions with positive factors, "
                        "so a tile is not a slice"
                    )
        self.source = source
        self.tiles = tiles
        self.loops: list[scf.ForOp] = []
        self._outside = Builder(InsertPoint.before(source.op))
        self._builder = self._outside
        self._constants: dict[int, SSAValue] = {}
        self._dims: dict[tuple[SSAValue, int], SSAValue] = {}
        self._starts: dict[int, SSAValue] = {}
        self._sizes: dict[int, Index] = {}
        self._places = [source.range_of(dim) for dim in range(len(source.reductions))]
        if any(shape_of(operand)[axis] == 0 for operand, axis in self._places):
            raise PassFailedException("it has no iterations to tile")

    def add(self, op: OpT) -> OpT:
        return self._builder.insert(op)

    def extent(self, shaped: SSAValue, axis: int) -> Index:
        """The size of one axis of a value that is defined before the loops."""
        if (size := shape_of(shaped)[axis]) != DYNAMIC_INDEX:
            return size
        if (shaped, axis) not in self._dims:
            kind = memref.DimOp if isinstance(shaped.type, MemRefType) else tensor.DimOp
            dim = kind.create(operands=[shaped, self._value(axis)], result_types=[IndexType()])
            self._dims[shaped, axis] = self._outside.insert(dim).results[0]
        return self._dims[shaped, axis]

    def open(self, carried: Sequence[SSAValue]) -> Sequence[SSAValue]:
        """Start the loops, and give the values that the innermost one carries."""
        bounds = {dim: self._value(self._range(dim)) for dim in self.tiles}
        outermost = next(iter(bounds))
        bounds[outermost] = self._zero_if_empty(bounds[outermost])
        for dim, tile in self.tiles.items():
            block = Block(arg_types=[IndexType(), *(value.type for value in carried)])
            block.args[0].name_hint = f"d{dim}_start"
            loop = scf.ForOp(self._value(0), bounds[dim], self._value(tile), carried, Region(block))
            self.loops.append(self.add(loop))
            self._outside = Builder(InsertPoint.before(self.loops[0]))
            self._builder = Builder(InsertPoint.at_end(block))
            self._starts[dim], carried = block.args[0], block.args[1:]
        for dim, tile in self.tiles.items():
            self._sizes[dim] = self._tile_size(dim, tile)
        return carried

    def close(self, yielded: Sequence[SSAValue]) -> Sequence[SSAValue]:
        """End the loops, and give their results. Later ops go after them."""
        for loop in reversed(self.loops):
            loop.body.block.add_op(scf.YieldOp(*yielded))
            yielded = loop.results
        self._builder = Builder(InsertPoint.before(self.source.op))
        return yielded

    def size(self, dim: int) -> Index:
        """How many iterations the current tile has along `dim`."""
        return self._sizes[dim] if dim in self._sizes else self._range(dim)

    def window(self, operand: SSAValue, indexing_map: AffineMap) -> Window:
        """The part of `operand` that the current tile reaches."""
        spans = [
            self._span(result)
            if result.used_dims() & self.tiles.keys()
            else (0, self.extent(operand, axis))
            for axis, result in enumerate(indexing_map.results)
        ]
        return Window(tuple(span[0] for span in spans), tuple(span[1] for span in spans))

    def sliced_inputs(self) -> list[SSAValue]:
        return [
            self.extract(operand, self.window(operand, indexing_map))
            if indexing_map.results
            else operand
            for operand, indexing_map in zip(self.source.inputs, self.source.maps, strict=False)
        ]

    def extract(self, shaped: SSAValue, window: Window) -> SSAValue:
        whole, offsets, sizes = shaped.type, window.offsets, window.sizes
        strides = [1] * len(sizes)
        if not sizes:
            return shaped
        if isa(whole, MemRefType):
            view = memref.SubviewOp.infer_result_type(whole, offsets, sizes, strides)
            return self.add(memref.SubviewOp.get(shaped, offsets, sizes, strides, view)).result
        assert isa(whole, TensorType)
        part = tensor.ExtractSliceOp.infer_result_type(whole, sizes)
        return self.add(tensor.ExtractSliceOp(shaped, offsets, sizes, strides, part)).result

    def insert(self, tile: SSAValue, whole: SSAValue, window: Window) -> SSAValue:
        if not window.sizes:
            return tile
        static_offsets, offsets = split_dynamic_index_list(window.offsets, DYNAMIC_INDEX)
        static_sizes, sizes = split_dynamic_index_list(window.sizes, DYNAMIC_INDEX)
        insert = tensor.InsertSliceOp.get(
            source=tile,
            dest=whole,
            static_sizes=static_sizes,
            static_offsets=static_offsets,
            static_strides=[1] * len(static_sizes),
            offsets=offsets,
            sizes=sizes,
            strides=[],
            result_type=whole.type,
        )
        return self.add(insert).result

    def offset_indices(self, body: Region) -> None:
        """Make each `linalg.index` of a tile's body count from the start of the whole op."""
        owner = body.parent_op()
        for index in [op for op in body.walk() if isinstance(op, IndexOp)]:
            start = self._starts.get(index.dim.value.data)
            if start is None or _enclosing_linalg_op(index) is not owner:
                continue
            uses = list(index.result.uses)
            moved = affine.ApplyOp([index.result, start], _map(2, 0, _D0 + _D1))
            Builder(InsertPoint.after(index)).insert(moved)
            for use in uses:
                use.operation.operands[use.index] = moved.result

    def _range(self, dim: int) -> Index:
        return self.extent(*self._places[dim])

    def _value(self, index: Index) -> SSAValue:
        if not isinstance(index, int):
            return index
        if index not in self._constants:
            constant = self._outside.insert(arith.ConstantOp(IntegerAttr(index, IndexType())))
            constant.result.name_hint = f"c{index}"
            self._constants[index] = constant.result
        return self._constants[index]

    def _zero_if_empty(self, bound: SSAValue) -> SSAValue:
        """With no iterations, an operand indexed by `i + j` may be too small to hold any tile."""
        results = [result for each in self.source.maps for result in each.results]
        sums = [result for result in results if not isinstance(result, AffineDimExpr)]
        if not any(result.used_dims() & self.tiles.keys() for result in sums):
            return bound
        for dim in range(len(self._places)):
            if dim not in self.tiles and not isinstance(size := self._range(dim), int):
                empty = self.add(arith.CmpiOp(size, self._value(0), "eq"))
                bound = self.add(arith.SelectOp(empty, self._value(0), bound)).result
        return bound

    def _tile_size(self, dim: int, tile: int) -> Index:
        whole, start, limit = self._range(dim), self._starts[dim], AffineExpr.constant(tile)
        if not isinstance(whole, int):
            if tile == 1:
                return 1
            return self.add(affine.MinOp([start, whole], _map(1, 1, -_D0 + _S0, limit))).result
        if whole % tile == 0 or whole < tile:
            return min(whole, tile)
        return self.add(affine.MinOp([start], _map(1, 0, -_D0 + whole, limit))).result

    def _span(self, result: AffineExpr) -> tuple[Index, Index]:
        terms = linear_terms(result)
        assert terms is not None
        factors, constant = terms
        starts = [(factor, self._starts.get(dim, 0)) for dim, factor in factors.items()]
        sizes = [(factor, self.size(dim)) for dim, factor in factors.items()]
        # The tiled op adds the constant itself, so it lengthens the slice instead of moving it.
        return self._sum(starts, 0), self._sum(sizes, constant + 1 - sum(factors.values()))

    def _sum(self, terms: Sequence[tuple[int, Index]], constant: int) -> Index:
        operands: list[SSAValue] = []
        total = AffineExpr.constant(0)
        for factor, term in terms:
            if isinstance(term, int):
                constant += factor * term
            else:
                total += AffineExpr.dimension(len(operands)) * factor
                operands.append(term)
        if not operands:
            return constant
        if total + constant == _D0:
            return operands[0]
        return self.add(affine.ApplyOp(operands, _map(len(operands), 0, total + constant))).result


def _map(dims: int, symbols: int, *results: AffineExpr) -> AffineMapAttr:
    return AffineMapAttr(AffineMap(dims, symbols, results))


def _enclosing_linalg_op(op: Operation) -> Operation | None:
    parent = op.parent_op()
    while parent is not None and not parent.name.startswith("linalg."):
        parent = parent.parent_op()
    return parent

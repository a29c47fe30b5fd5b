"""Partial reduction tiling: reduce each lane of a tile on its own, then merge the lanes."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.context import Context
from xdsl.dialects import scf, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    DenseArrayBase,
    ModuleOp,
    TensorType,
    i64,
)
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.dialects.linalg.ops import FillOp, GenericOp, ReduceOp, YieldOp
from xdsl.dialects.utils import split_dynamic_index_list
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineExpr
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import PassFailedException

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers.embedded.combiners import Combiner
from mlir_validator.compilers.embedded.loop_nest import LoopNest, Window
from mlir_validator.compilers.embedded.structured import Structured, shape_of
from mlir_validator.compilers.interface import OVERFLOW_POLICIES


@dataclass(frozen=True)
class TiledReduction:
    """The ops that replace a reduction. There is a fill and a merge for each result."""

    fills: tuple[Operation, ...]
    partial: GenericOp
    merges: tuple[Operation, ...]
    loops: tuple[scf.ForOp, ...]


def tile_reduction(
    op: Operation,
    tile_sizes: Sequence[int],
    overflow_flags: str = "copy",
    reduction_dims: Sequence[int] = (),
) -> TiledReduction:
    """Replace `op`, or raise `PassFailedException` with the reason and leave it as it was.

    `reduction_dims` get a lane for each position in the tile; by default, every tiled reduction
    dimension does. Other tiled dimensions are tiled plainly.
    """
    if overflow_flags not in OVERFLOW_POLICIES:
        raise PassFailedException(
            f"overflow_flags is 'copy' or 'justified', not '{overflow_flags}'"
        )
    source = Structured.of(op)
    tiles = source.tiles(tile_sizes)
    lanes = _lane_dims(source, tiles, reduction_dims)
    _check_outputs(source)
    body = source.body.clone()
    accumulators = body.block.args[len(source.inputs) :]
    assert body.block.last_op is not None
    combiners = list(map(Combiner.find, accumulators, body.block.last_op.operands))
    nest = LoopNest(source, tiles)
    if overflow_flags == "justified":
        for combiner in combiners:
            combiner.drop_unjustified_flags()

    fills = [
        _fill(nest, output, combiner, [tiles[dim] for dim in lanes])
        for output, combiner in zip(source.outputs, combiners, strict=True)
    ]
    carried = nest.open([fill.results[0] for fill in fills])
    inputs = nest.sliced_inputs()
    windows = [
        Window(whole.offsets + (0,) * len(lanes), whole.sizes + tuple(map(nest.size, lanes)))
        for whole in map(nest.window, source.outputs, source.output_maps)
    ]
    partial = nest.add(
        _partial_op(source, lanes, inputs, list(map(nest.extract, carried, windows)), body)
    )
    nest.offset_indices(body)
    partials = nest.close(list(map(nest.insert, partial.results, carried, windows)))
    merges = [nest.add(merge) for merge in map(_merge, partials, source.outputs, combiners)]
    Rewriter.replace_op(op, [], [merge.results[0] for merge in merges])
    return TiledReduction(tuple(fills), partial, tuple(merges), tuple(nest.loops))


@dataclass(frozen=True)
class TileReductionPass(ModulePass):
    """Tile, into partial reductions, every op that reduces along a dimension with a tile size."""

    name = "tile-reduction"

    tile_sizes: tuple[int, ...]
    overflow_flags: str = "copy"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for candidate in list(op.walk(region_first=True)):
            if not Structured.describes(candidate):
                continue
            reductions = Structured.of(candidate).reductions
            if any(
                size and reduced for size, reduced in zip(self.tile_sizes, reductions, strict=False)
            ):
                try:
                    sizes = self.tile_sizes[: len(reductions)]
                    tile_reduction(candidate, sizes, self.overflow_flags)
                except PassFailedException as refusal:
                    raise PassFailedException(
                        f"cannot tile the reduction '{candidate.name}': {refusal}"
                    ) from None


def _lane_dims(source: Structured, tiles: dict[int, int], chosen: Sequence[int]) -> list[int]:
    tiled = [dim for dim in tiles if source.reductions[dim]]
    if not tiled:
        raise PassFailedException("no reduction dimension has a tile size")
    if not set(chosen) <= set(tiled):
        raise PassFailedException("each of reduction_dims must be a reduction with a tile size")
    return sorted(set(chosen)) or tiled


def _check_outputs(source: Structured) -> None:
    if not source.op.results:
        raise PassFailedException("partial reductions need tensors, and it works on memrefs")
    for indexing_map in source.output_maps:
        results = indexing_map.results
        dims = {result.position for result in results if isinstance(result, AffineDimExpr)}
        if len(dims) != len(results) or any(source.reductions[dim] for dim in dims):
            raise PassFailedException(
                f"the output map {indexing_map} must list distinct parallel dimensions"
            )


def _fill(nest: LoopNest, output: SSAValue, combiner: Combiner, lanes: list[int]) -> Operation:
    extents = [nest.extent(output, axis) for axis in range(len(shape_of(output)))]
    shape, dynamic = split_dynamic_index_list([*extents, *lanes], DYNAMIC_INDEX)
    neutral = nest.add(combiner.neutral()).result
    neutral.name_hint = "neutral"
    empty = nest.add(tensor.EmptyOp(dynamic, TensorType(neutral.type, shape))).tensor
    # xDSL's constructor refuses `index` elements.
    block = Block(arg_types=[neutral.type] * 2)
    block.add_op(YieldOp(block.args[0]))
    fill = FillOp.build(
        operands=[[neutral], [empty]], result_types=[[empty.type]], regions=[Region(block)]
    )
    return nest.add(fill)


def _partial_op(
    source: Structured,
    lanes: list[int],
    inputs: list[SSAValue],
    outputs: list[SSAValue],
    body: Region,
) -> GenericOp:
    lane_results = tuple(map(AffineExpr.dimension, lanes))
    maps = [
        *source.maps[: len(inputs)],
        *(replace(each, results=each.results + lane_results) for each in source.output_maps),
    ]
    iterators = [
        IteratorTypeAttr.reduction()
        if reduced and dim not in lanes
        else IteratorTypeAttr.parallel()
        for dim, reduced in enumerate(source.reductions)
    ]
    types = [output.type for output in outputs]
    partial = GenericOp(inputs, outputs, body, list(map(AffineMapAttr, maps)), iterators, types)
    partial.results[0].name_hint = "partial"
    return partial


def _merge(partials: SSAValue, init: SSAValue, combiner: Combiner) -> Operation:
    block = Block(arg_types=[*combiner.op.result_types] * 2)
    block.args[0].name_hint, block.args[1].name_hint = "lane", "total"
    merged = combiner.merge(block)
    block.add_ops([merged, YieldOp(merged)])
    lanes = range(len(shape_of(init)), len(shape_of(partials)))
    return ReduceOp(partials, init, DenseArrayBase.from_list(i64, list(lanes)), Region(block))

"""Plain tiling: xDSL's own wherever it applies, and the same loops built by us elsewhere."""

from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, ShapedType
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.transforms import tiling
from xdsl.ir import Operation
from xdsl.ir.affine import AffineDimExpr
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import PassFailedException

from mlir_validator.compilers.embedded.loop_nest import LoopNest
from mlir_validator.compilers.embedded.structured import Structured, shape_of


def tile(
    op: Operation, tile_sizes: Sequence[int], interchange: Sequence[int] = ()
) -> tuple[Operation, Sequence[scf.ForOp]]:
    """Replace `op` by loops over its tiles. Gives the tiled op, and the loops from outermost."""
    source = Structured.of(op)
    tiles = source.tiles(tile_sizes)
    order = [*interchange, *range(len(interchange), len(source.reductions))]
    if sorted(order) != list(range(len(source.reductions))):
        raise PassFailedException("the interchange is not a permutation of its loops")
    tiles = {dim: tiles[dim] for dim in order if dim in tiles}
    if not tiles:
        return op, ()
    if isinstance(op, LinalgStructuredOperation) and _within_xdsls_reach(source, list(tiles)):
        made = tiling.tile_structured_op(PatternRewriter(op), op, tile_sizes)
        # A later step may match the tiled op by an attribute, as it can in MLIR.
        made.tiled_op.attributes.update(op.attributes)
        return made.tiled_op, made.loops
    return _tile_ourselves(source, tiles)


def _within_xdsls_reach(source: Structured, tiled: list[int]) -> bool:
    """xDSL has no interchange, slices no scalar, and needs the sizes of untiled axes static."""
    shapes = list(map(shape_of, source.op.operands))
    if tiled != sorted(tiled) or not all(
        isinstance(t, ShapedType) for t in source.op.operand_types
    ):
        return False
    return not any(DYNAMIC_INDEX in shape for shape in shapes) or all(
        isinstance(result, AffineDimExpr) and (result.position in tiled or size != DYNAMIC_INDEX)
        for shape, indexing_map in zip(shapes, source.maps, strict=True)
        for size, result in zip(shape, indexing_map.results, strict=True)
    )


def _tile_ourselves(
    source: Structured, tiles: dict[int, int]
) -> tuple[Operation, Sequence[scf.ForOp]]:
    op = source.op
    nest = LoopNest(source, tiles)
    carried = nest.open(source.outputs if op.results else ())
    inputs = nest.sliced_inputs()
    windows = list(map(nest.window, source.outputs, source.output_maps))
    outputs = list(map(nest.extract, carried or source.outputs, windows))
    tiled = type(op).create(
        operands=[*inputs, *outputs],
        result_types=[output.type for output in outputs] if op.results else (),
        properties=dict(op.properties),
        attributes=dict(op.attributes),
        regions=[source.body.clone()],
    )
    nest.offset_indices(nest.add(tiled).regions[0])
    Rewriter.replace_op(op, [], nest.close(list(map(nest.insert, tiled.results, carried, windows))))
    return tiled, nest.loops

"""`tensor.gather` and `tensor.scatter`: whole slices, at coordinates that a tensor lists."""

from collections.abc import Sequence

from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, integer
from mlir_encodings.values import Tensor
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index, Window, same_index


def _listed_slices(
    m: Machine, op: Op, whole: Index, coordinates: Tensor, axes: Sequence[int], rank: int
) -> Window:
    """The window of rank `rank` whose leading axes pick a row of `coordinates`."""
    rows = coordinates.shape[:-1]
    lead = len(rows)
    kept = [axis for axis in range(len(whole)) if rank == lead + len(whole) or axis not in axes]

    def listed(row: Index) -> Index:
        return tuple([coordinates.at((*row, integer(at))).signed for at in range(len(axes))])

    def check(row: Index) -> None:
        position = m.indices([coordinates.at((*row, integer(at))) for at in range(len(axes))])
        m.require_in_bounds(position, [whole[axis] for axis in axes])

    def check_unique(pair: Index) -> None:
        first, second = pair[:lead], pair[lead:]
        distinct = same_index(first, second) | ~same_index(listed(first), listed(second))
        m.require(distinct, "the coordinates {} are listed twice", listed(first))

    def forward(point: Index) -> Index:
        parts = dict(zip(kept, point[lead:], strict=True))
        parts.update(zip(axes, listed(point[:lead]), strict=True))
        return tuple([parts[axis] for axis in range(len(whole))])

    m.for_each(rows, check)
    if "unique" in op.attributes:
        m.for_each(rows + rows, check_unique)
    return Window((*rows, *(ONE if axis in axes else whole[axis] for axis in kept)), forward, None)


@encodes("tensor.gather", attributes={"gather_dims", "unique"}, traits={Pure})
def gather(m: Machine, op: Op, source: Tensor, coordinates: Tensor) -> Tensor:
    rank = len(shaped_type(op.results[0].type).shape)
    window = _listed_slices(m, op, source.shape, coordinates, op.integers("gather_dims"), rank)
    return source.through(window).with_shape(result_shape(m, op, window.shape))


@encodes("tensor.scatter", attributes={"scatter_dims", "unique"}, traits={Pure})
def scatter(m: Machine, op: Op, source: Tensor, whole: Tensor, coordinates: Tensor) -> Tensor:
    axes = op.integers("scatter_dims")
    window = _listed_slices(m, op, whole.shape, coordinates, axes, source.rank)
    reason = "a tensor of shape {} is scattered into slices of shape {}"
    m.require(same_index(source.shape, window.shape), reason, source.shape, window.shape)
    return m.overwrite(whole, window, source)

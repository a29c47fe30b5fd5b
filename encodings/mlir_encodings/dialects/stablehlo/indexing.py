"""Gathers and scatters: slices whose starts are data."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.scattering import Updates
from mlir_encodings.dialects.stablehlo.bodies import common_shape, result_types, run_body
from mlir_encodings.dialects.stablehlo.operands import (
    Numbers,
    listed,
    number,
    others,
    picked,
    placed,
    reading,
)
from mlir_encodings.dialects.stablehlo.shapes import clamped, require_room
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, TRUE, ZERO, Term, all_of, integer, product
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, delinearize, same_index

_GATHER = (
    "offset_dims", "collapsed_slice_dims", "operand_batching_dims", "start_indices_batching_dims",
    "start_index_map", "index_vector_dim",
)  # fmt: skip
_SCATTER = (
    "update_window_dims", "inserted_window_dims", "input_batching_dims",
    "scatter_indices_batching_dims", "scatter_dims_to_operand_dims", "index_vector_dim",
)  # fmt: skip
_GATHERS = {"dimension_numbers", "indices_are_sorted"}


class _Slices:
    """What gathers and scatters share: rows of starts, and a tensor that holds a slice for each."""

    def __init__(self, m: Machine, numbers: Numbers, whole: Index, position: int, starts: Tensor):
        self._m, self._op, self._position, self._starts = m, m.op, position, starts
        self.slice_axes, dropped, self._batched, batching, self._mapped, vector = numbers.lists
        """The axes of the tensor of slices that lie within a slice."""
        self._vector, self._rank = vector[0] if vector else 0, len(whole)
        self._batching = [axis - (axis > self._vector) for axis in batching]
        self.rows = picked(starts.shape, others(starts.rank, [self._vector]))
        self.row_axes = others(len(self.rows) + len(self.slice_axes), self.slice_axes)
        self.kept = others(len(whole), dropped, self._batched)
        """The axes of the whole that a slice keeps."""
        agree = same_index(picked(whole, self._batched), picked(self.rows, self._batching))
        m.require(agree, "the batches of {} and {} differ", whole, starts.shape)
        m.for_each(self.rows, lambda row: m.indices(self._listed(row)))
        if m.op.attributes.get("indices_are_sorted"):
            m.for_each([product(self.rows)], self._require_sorted)

    def _listed(self, row: Index) -> list[Scalar]:
        if self._vector == self._starts.rank:
            return [self._starts.at(row)]
        before, after = row[: self._vector], row[self._vector :]
        return [self._starts.at((*before, integer(n), *after)) for n in range(len(self._mapped))]

    def _numbers(self, row: Index) -> Index:
        return tuple([reading(self._op, self._position, x) for x in self._listed(row)])

    def _require_sorted(self, position: Index) -> None:
        row, following = (delinearize(position[0] + n, self.rows) for n in (0, 1))
        ours, theirs, in_order = self._numbers(row), self._numbers(following), TRUE
        for _, a, b in sorted(zip(self._mapped, ours, theirs, strict=True), key=lambda x: -x[0]):
            in_order = (a < b) | (a.eq(b) & in_order)
        is_pair = same_index(picked(row, self._batching), picked(following, self._batching))
        is_pair &= position[0] + 1 < product(self.rows)
        self._m.require(~is_pair | in_order, "the indices {} and {} are not sorted", ours, theirs)

    def start(self, row: Index) -> Index:
        parts = dict(zip(self._mapped, self._numbers(row), strict=True))
        parts.update(zip(self._batched, picked(row, self._batching), strict=True))
        return tuple([parts.get(axis, ZERO) for axis in range(self._rank)])

    def spread(self, parts: Index, elsewhere: Term) -> Index:
        """A slice's index or shape, with the rank of the whole."""
        found = dict(zip(self.kept, parts, strict=True))
        return tuple([found.get(axis, elsewhere) for axis in range(self._rank)])

    def moves(self, axis: int) -> bool:
        return axis in self._mapped


@encodes("stablehlo.gather", attributes={*_GATHERS, "slice_sizes"}, traits={Pure})
@encodes("stablehlo.dynamic_gather", attributes=_GATHERS, traits={Pure})
def gather(m: Machine, op: Op, operand: Tensor, starts: Tensor, *given: Tensor) -> Tensor:
    sizes = listed(m, op, 2, given[0]) if given else tuple(map(integer, op.integers("slice_sizes")))
    require_room(m, sizes, operand.shape)
    slices = _Slices(m, Numbers(op, "dimension_numbers", _GATHER), operand.shape, 1, starts)
    shape = placed((slices.row_axes, slices.rows), (slices.slice_axes, picked(sizes, slices.kept)))

    def element(at: Index) -> Scalar:
        start = slices.start(picked(at, slices.row_axes))
        offset = slices.spread(picked(at, slices.slice_axes), ZERO)
        index = [
            part + (clamped(first, sizes[n], operand.shape[n]) if slices.moves(n) else first)
            for n, (first, part) in enumerate(zip(start, offset, strict=True))
        ]
        # A dropped axis may have a slice of size 0, which leaves nothing to read.
        return operand.at(index) if all(n.low > 0 for n in sizes) else m.load(operand, index)

    return m.tabulate(result_shape(m, op, shape), operand.element_type, element)


@encodes("stablehlo.torch_index_select", attributes={"dim", "batch_dims"}, traits={Pure})
def torch_index_select(m: Machine, op: Op, operand: Tensor, indices: Tensor) -> Tensor:
    axis, batch = op.attribute("dim", int) % operand.rank, op.attribute("batch_dims", int)
    batch += indices.rank * (batch < 0)
    end = axis + indices.rank - batch
    agree = same_index(operand.shape[:batch], indices.shape[:batch])
    m.require(agree, "the batches of {} and {} differ", operand.shape, indices.shape)

    def element(at: Index) -> Scalar:
        position = number(m, op, 1, indices.at(at[:batch] + at[axis:end]))
        return m.load(operand, (*at[:axis], position, *at[end:]))

    shape = operand.shape[:axis] + indices.shape[batch:] + operand.shape[axis + 1 :]
    return m.tabulate(result_shape(m, op, shape), result_type(op), element)


@encodes(
    "stablehlo.scatter",
    attributes={"scatter_dimension_numbers", "indices_are_sorted", "unique_indices"},
    traits={Pure},
)
def scatter(m: Machine, op: Op, *operands: Tensor) -> list[Tensor]:
    count = len(operands) // 2
    inputs, starts, updates = operands[:count], operands[count], operands[count + 1 :]
    whole, shape = common_shape(m, inputs), common_shape(m, updates)
    if [each.element_type for each in inputs] != result_types(op):
        raise op.unsupported("with a body that widens its elements")
    slices = _Slices(m, Numbers(op, "scatter_dimension_numbers", _SCATTER), whole, count, starts)
    sizes, rows = slices.spread(picked(shape, slices.slice_axes), ONE), slices.rows
    m.require(same_index(picked(shape, slices.row_axes), rows), "{} has no {} rows", shape, rows)

    def combine(held: Sequence[Scalar], row: Index, offset: Index) -> list[Scalar]:
        at = placed((slices.row_axes, row), (slices.slice_axes, picked(offset, slices.kept)))
        return run_body(m, op, [*held, *(each.at(at) for each in updates)])

    def note_cut(row: Index) -> None:
        axes = list(zip(slices.start(row), sizes, whole, strict=True))
        meets = all_of((first + size > 0) & (first < n) for first, size, n in axes)
        fits = all_of((first >= 0) & (first + size <= n) for first, size, n in axes)
        m.doubt_if(meets & ~fits, "XLA drops the whole of a slice that is partly out of bounds")

    landing = Updates(rows, sizes, slices.start, combine)
    if op.attributes.get("unique_indices"):
        landing.require_apart(m)
    if m.inputs.concrete:
        m.for_each(rows, note_cut)
    return landing.scattered(m, inputs)

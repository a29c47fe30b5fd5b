"""The ops that IREE lowers StableHLO's scatters, sorts and scans to, on tensors."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.scattering import Updates
from mlir_encodings.dialects.shared.sorting import sorted_along
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure, Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import ONE, ZERO, Term, all_of, integer
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, same_index

declare("iree_linalg_ext.yield", traits={Terminator})
_MOST_KEPT = 64


def _tensors(op: Op, operands: Sequence[Data], count: int | None = None) -> list[Tensor]:
    tensors = [each for each in operands if isinstance(each, Tensor)]
    if len(tensors) != len(operands) or count not in (None, len(tensors)):
        raise op.unsupported("on memrefs, or with an optional operand,")
    return tensors


def _body(m: Machine, op: Op, arguments: Sequence[Scalar]) -> Scalar:
    [result] = m.run_block(op.body(), arguments)
    if not isinstance(result, Scalar):
        raise op.invalid("must yield a scalar")
    return result


def _require_shape(m: Machine, tensor: Tensor, shape: Index) -> None:
    m.require(same_index(tensor.shape, shape), "the shapes {} and {} differ", tensor.shape, shape)


@encodes("iree_linalg_ext.scatter", attributes={"dimension_map", "unique_indices"}, traits={Pure})
def scatter(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    """Unlike StableHLO's, it may not reach outside its destination."""
    updates, starts, whole = _tensors(op, operands, 3)
    axes = op.integers("dimension_map")
    lead = updates.rank - whole.rank + len(axes)
    if lead > starts.rank or (lead == starts.rank and starts.shape[-1:] == (integer(len(axes)),)):
        lead = starts.rank - 1
    rows, inner = updates.shape[:lead], updates.rank - lead
    sizes = (ONE,) * (whole.rank - inner) + updates.shape[lead:]
    m.require(same_index(rows, starts.shape[:lead]), "{} has no {} rows", starts.shape, rows)

    def listed(row: Index) -> list[Scalar]:
        return [starts.at((*row, integer(at))[: starts.rank]) for at in range(len(axes))]

    def start(row: Index) -> Index:
        parts = {axis: each.signed for axis, each in zip(axes, listed(row), strict=True)}
        return tuple([parts.get(axis, ZERO) for axis in range(whole.rank)])

    def check(row: Index) -> None:
        m.indices(listed(row))
        spans = zip(start(row), sizes, whole.shape, strict=True)
        fits = all_of((first >= 0) & (first + size <= n) for first, size, n in spans)
        m.require(fits, "the slice at {} is outside the shape {}", start(row), whole.shape)

    def combine(held: Sequence[Scalar], row: Index, offset: Index) -> list[Scalar]:
        return [_body(m, op, [updates.at(row + offset[whole.rank - inner :]), *held])]

    landing = Updates(rows, sizes, start, combine)
    with m.under(all_of(size > 0 for size in sizes)):
        m.for_each(rows, check)
    if op.attributes.get("unique_indices", True):
        landing.require_apart(m)
    return landing.scattered(m, [whole])


@encodes("iree_linalg_ext.sort", attributes={"dimension", "is_stable"}, traits={Pure})
def sort(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    """Without inputs, it sorts what its outputs hold."""
    inputs, outputs = op.segments(_tensors(op, operands), 2)
    for each in (*inputs, *outputs):
        _require_shape(m, each, outputs[0].shape)
    axis, is_stable = op.attribute("dimension", int), bool(op.attributes.get("is_stable"))
    return sorted_along(m, inputs or outputs, axis, lambda pairs: _body(m, op, pairs), is_stable)


@encodes("iree_linalg_ext.scan", attributes={"dimension", "inclusive"}, traits={Pure})
def scan(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    source, output, accumulator = _tensors(op, operands, 3)
    if not op.attributes.get("inclusive"):
        raise op.unsupported("that is not inclusive")
    axis, shape, type = op.attribute("dimension", int), source.shape, source.element_type
    _require_shape(m, output, shape)
    _require_shape(m, accumulator, shape[:axis] + shape[axis + 1 :])

    def element(at: Index) -> Scalar:
        def term(position: Term) -> Scalar:
            return source.at((*at[:axis], position, *at[axis + 1 :]))

        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            return [_body(m, op, [held[0], term(point[0])])]

        def is_taken(point: Index) -> Term:
            return (point[0] >= 1) & (point[0] <= at[axis])

        return m.reduce([shape[axis]], [term(ZERO)], step, ordered=True, mask=is_taken)[0]

    def last(at: Index) -> Scalar:
        end = result.at((*at[:axis], shape[axis] - 1, *at[axis:]))
        return choose(shape[axis] > 1, end, accumulator.at(at))

    result = m.tabulate(shape, type, element)
    return [result, Tensor(accumulator.shape, type, last)]


@encodes("iree_linalg_ext.topk", attributes={"dimension"}, traits={Pure})
def topk(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    """Each element sinks through those kept so far. Of two that tie, the earlier one stays."""
    source, values, indices = _tensors(op, operands, 3)
    axis = op.attribute("dimension", int)
    count = values.shape[axis].constant
    if count is None or not 0 < count <= _MOST_KEPT:
        raise op.unsupported(f"that does not keep from 1 to {_MOST_KEPT} elements")
    rows = source.shape[:axis] + source.shape[axis + 1 :]
    for each in (values, indices):
        _require_shape(m, each, (*rows[:axis], integer(count), *rows[axis:]))

    def best(row: Index) -> list[Scalar]:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            value = source.at(row[:axis] + point + row[axis:])
            index, kept = Scalar.wrapping(indices.element_type, point[0]), []
            for old, old_index in zip(held[::2], held[1::2], strict=True):
                wins, loses = _body(m, op, [value, old]), _body(m, op, [old, value])
                is_earlier = wins.truth.eq(loses.truth) & (index.signed < old_index.signed)
                poison = wins.poison | loses.poison | index.poison | old_index.poison
                swaps = [Scalar.boolean(x, poison) for x in (wins.truth, wins.truth | is_earlier)]
                kept += [_select(m, swaps[0], value, old), _select(m, swaps[1], index, old_index)]
                value, index = (
                    _select(m, swaps[0], old, value),
                    _select(m, swaps[1], old_index, index),
                )
            return kept

        places = [(*row[:axis], integer(n), *row[axis:]) for n in range(count)]
        start = [each.at(at) for at in places for each in (values, indices)]
        return m.reduce([source.shape[axis]], start, step, ordered=True)

    def gathered(columns: Sequence[Tensor]) -> Tensor:
        def element(at: Index) -> Scalar:
            row = at[:axis] + at[axis + 1 :]
            found = columns[0].at(row)
            for n, column in enumerate(columns[1:], 1):
                found = choose(at[axis].eq(n), column.at(row), found)
            return found

        return Tensor(values.shape, columns[0].element_type, element)

    found = m.tabulate_many(rows, [values.element_type, indices.element_type] * count, best)
    return [gathered(found[::2]), gathered(found[1::2])]


def _select(m: Machine, test: Scalar, then: Scalar, otherwise: Scalar) -> Scalar:
    return scalar_op(m, "arith.select", test, then, otherwise, type=then.type)

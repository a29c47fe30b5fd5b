"""Ops that make a tensor from nothing, from scalars, or by joining others."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.slices import mixed
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure, Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import ZERO, all_of, integer, total
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type, shape_of
from mlir_encodings.values.windows import Index, delinearize, same_index, within

declare("tensor.yield", traits={Terminator})


def _given_shape(m: Machine, op: Op, sizes: Sequence[Data]) -> Index:
    return result_shape(m, op, shape_of(op.results[0].type, m.indices(sizes, "a size")))


def _yielded(op: Op, values: Sequence[Data]) -> Scalar:
    [value] = values
    if not isinstance(value, Scalar) or value.type != result_type(op):
        raise op.invalid("must yield its element type")
    return value


def _run_body(m: Machine, op: Op, point: Index) -> list[Data]:
    return m.run_block(op.body(), [Scalar.index(part) for part in point])


@encodes("tensor.empty", traits={Pure})
def empty(m: Machine, op: Op, *sizes: Data) -> Tensor:
    return m.unspecified(result_type(op), _given_shape(m, op, sizes))


@encodes("tensor.splat", traits={Pure})
def splat(m: Machine, op: Op, value: Scalar, *sizes: Data) -> Tensor:
    return Tensor.splat(_given_shape(m, op, sizes), value)


@encodes("tensor.from_elements", "vector.from_elements", traits={Pure})
def from_elements(m: Machine, op: Op, *elements: Scalar) -> Tensor:
    shape = shape_of(op.results[0].type)
    cells = {delinearize(integer(at), shape): element for at, element in enumerate(elements)}
    return Tensor.listing(shape, result_type(op), cells)


@encodes("tensor.generate", traits={Pure})
def generate(m: Machine, op: Op, *sizes: Data) -> Tensor:
    shape = _given_shape(m, op, sizes)
    return m.tabulate(shape, result_type(op), lambda at: _yielded(op, _run_body(m, op, at)))


@encodes("tensor.pad", attributes={"static_low", "static_high", "nofold"}, traits={Pure})
def pad(m: Machine, op: Op, source: Tensor, *amounts: Data) -> Tensor:
    _, lows, highs = op.segments((source, *amounts), 3)
    low = mixed(m, op.integers("static_low"), lows, "a size")
    high = mixed(m, op.integers("static_high"), highs, "a size")
    m.require(all_of(n >= 0 for n in low + high), "the padding {}, {} is negative", low, high)
    shape = result_shape(m, op, tuple(map(total, zip(low, source.shape, high, strict=True))))

    def inner(point: Index) -> Index:
        return tuple([part - before for part, before in zip(point, low, strict=True)])

    body = op.body()
    if len(body.ops) == 1 and set(body.ops[0].operands).isdisjoint(body.arguments):
        value = _yielded(op, _run_body(m, op, low))
        return Tensor(
            shape,
            value.type,
            lambda at: choose(within(inner(at), source.shape), source.at(inner(at)), value),
        )

    def element(point: Index) -> Scalar:
        inside = within(inner(point), source.shape)
        picked = m.branch(
            inside, lambda: [source.at(inner(point))], lambda: _run_body(m, op, point)
        )
        return _yielded(op, picked)

    return m.tabulate(shape, source.element_type, element)


@encodes("tensor.concat", attributes={"dim"}, traits={Pure})
def concat(m: Machine, op: Op, *parts: Tensor) -> Tensor:
    return joined(m, op, parts, op.attribute("dim", int))


def joined(m: Machine, op: Op, parts: Sequence[Tensor], axis: int) -> Tensor:
    first, starts = parts[0].shape, [ZERO]
    for part in parts:
        expected = (*first[:axis], part.shape[axis], *first[axis + 1 :])
        reason = "the shapes {} and {} cannot be joined along axis {}"
        m.require(same_index(part.shape, expected), reason, first, part.shape, axis)
        starts.append(starts[-1] + part.shape[axis])

    def element(point: Index) -> Scalar:
        found = parts[0].at(point)
        for part, start in zip(parts[1:], starts[1:], strict=False):
            value = part.at((*point[:axis], point[axis] - start, *point[axis + 1 :]))
            found = choose(point[axis] < start, found, value)
        return found

    shape = result_shape(m, op, (*first[:axis], starts[-1], *first[axis + 1 :]))
    return Tensor(shape, result_type(op), element)

"""Constants, and the ops that only move elements."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.tensor.building import joined
from mlir_encodings.dialects.tosa.arithmetic import converted
from mlir_encodings.dialects.tosa.operands import (
    ZERO_POINTS,
    axis_of,
    only_element,
    require_rank,
    shaped,
    zero_points,
)
from mlir_encodings.dialects.tosa.shapes import parameter
from mlir_encodings.ir import Elements, FloatType, Op
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, Term, all_of, product, total
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type, scalar_type, shaped_type
from mlir_encodings.values.windows import Index, Window, reshaped, same_index, within


def _rearranged(
    m: Machine, op: Op, source: Tensor, shape: Index, origin: Callable[[Index], Sequence[Term]]
) -> Tensor:
    return Tensor(
        shaped(m, op, shape, source), source.element_type, lambda at: source.at(origin(at))
    )


@encodes("tosa.const", attributes={"values", "value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Tensor:
    """A quantized constant lists its stored integers."""
    listed = op.attributes.get("values", op.attributes.get("value"))
    if not isinstance(listed, Elements):
        raise op.unsupported("with this kind of value")
    type, written = shaped_type(op.results[0].type), result_type(op)
    stored = scalar_type(listed.type)
    is_float = isinstance(stored, FloatType) or isinstance(written, FloatType)
    if type.shape != listed.type.shape or (
        stored != written if is_float else stored.width != written.width
    ):
        raise op.invalid("has a value of another type than its result")
    return constant_tensor(replace(listed, type=type))


@encodes("tosa.identity", traits={Pure})
def identity(m: Machine, op: Op, source: Tensor) -> Tensor:
    return source.with_shape(shaped(m, op, source.shape))


@encodes("tosa.reshape", attributes={"new_shape"}, traits={Pure})
def reshape(m: Machine, op: Op, source: Tensor, given: Data | None = None) -> Tensor:
    """MLIR lets a size of -1 stand for what the others leave."""
    sizes = parameter(m, op, "new_shape", given, len(shaped_type(op.results[0].type).shape))
    count, known = product(source.shape), product(n for n in sizes if n.constant != -1)
    shape = shaped(m, op, [count // known if n.constant == -1 else n for n in sizes], source)
    m.require(
        product(shape).eq(count), "the shape {} cannot be reshaped to {}", source.shape, shape
    )
    return source.through(reshaped(source.shape, shape))


@encodes("tosa.reverse", attributes={"axis"}, traits={Pure})
def reverse(m: Machine, op: Op, source: Tensor) -> Tensor:
    axis = axis_of(op, source)

    def origin(at: Index) -> Index:
        return (*at[:axis], source.shape[axis] - 1 - at[axis], *at[axis + 1 :])

    return _rearranged(m, op, source, source.shape, origin)


@encodes("tosa.transpose", attributes={"perms"}, traits={Pure})
def transpose(m: Machine, op: Op, source: Tensor, given: Data | None = None) -> Tensor:
    listed = parameter(m, op, "perms", given, source.rank)
    order, axes = [n.low for n in listed], range(source.rank)
    if not all(n.is_literal for n in listed):
        raise op.unsupported("with a permutation that is not constant")
    if sorted(order) != list(axes):
        raise op.invalid("needs a permutation")
    shape = tuple(source.shape[axis] for axis in order)
    return _rearranged(m, op, source, shape, lambda at: [at[order.index(axis)] for axis in axes])


@encodes("tosa.slice", attributes={"start", "size"}, traits={Pure})
def slice_(
    m: Machine, op: Op, source: Tensor, first: Data | None = None, count: Data | None = None
) -> Tensor:
    """MLIR lets a size of -1 stand for the rest of the axis."""
    start, sizes = (parameter(m, op, *x, source.rank) for x in (("start", first), ("size", count)))
    rests = [whole - offset for whole, offset in zip(source.shape, start, strict=True)]
    shape = tuple(rest if n.constant == -1 else n for n, rest in zip(sizes, rests, strict=True))
    is_inside = all_of(offset >= 0 for offset in start) & all_of(map(Term.__le__, shape, rests))
    m.require(is_inside, "a slice of {} at {} is outside {}", shape, start, source.shape)
    return _rearranged(m, op, source, shape, lambda at: [*map(Term.__add__, at, start)])


@encodes("tosa.tile", attributes={"multiples"}, traits={Pure})
def tile(m: Machine, op: Op, source: Tensor, given: Data | None = None) -> Tensor:
    multiples = parameter(m, op, "multiples", given, source.rank)
    if any(n.constant == -1 for n in multiples):
        raise op.unsupported("with a multiple of -1")

    def origin(at: Index) -> Index:
        axes = zip(at, source.shape, multiples, strict=True)
        return tuple(i if times is ONE else i % size for i, size, times in axes)

    return _rearranged(m, op, source, tuple(map(Term.__mul__, source.shape, multiples)), origin)


@encodes("tosa.pad", attributes={ZERO_POINTS}, traits={Pure})
def pad(m: Machine, op: Op, source: Tensor, amounts: Data, given: Tensor | None = None) -> Tensor:
    type, padding = source.element_type, parameter(m, op, "padding", amounts, 2 * source.rank)
    [zero] = zero_points(m, op, (), input_zp=type)
    filler = zero if given is None else converted(m, only_element(m, given), type)
    m.require(all_of(n >= 0 for n in padding), "the padding {} is negative", padding)
    sizes = map(total, zip(padding[::2], source.shape, padding[1::2], strict=True))

    def element(at: Index) -> Scalar:
        inner = [*map(Term.__sub__, at, padding[::2])]
        return choose(within(inner, source.shape), source.at(inner), filler)

    return Tensor(shaped(m, op, [*sizes], source), type, element)


@encodes("tosa.concat", attributes={"axis"}, traits={Pure})
def concat(m: Machine, op: Op, first: Tensor, *others: Tensor) -> Tensor:
    require_rank(op, first.rank, *others)
    whole = joined(m, op, (first, *others), axis_of(op, first))
    shaped(m, op, whole.shape, first, *others)
    return whole


def _row(m: Machine, indices: Tensor, at: Index, count: Term) -> Term:
    row = m.index(indices.at(at))
    m.require(within([row], [count]), "the index {} is not below {}", row, count)
    return row


@encodes("tosa.gather", traits={Pure})
def gather(m: Machine, op: Op, values: Tensor, indices: Tensor) -> Tensor:
    require_rank(op, 3, values)
    require_rank(op, 2, indices)
    batches, rows, channels = values.shape
    m.require(
        indices.shape[0].eq(batches), "the shapes {} and {} differ", values.shape, indices.shape
    )
    return m.tabulate(
        shaped(m, op, (*indices.shape, channels), values),
        values.element_type,
        lambda at: values.at((at[0], _row(m, indices, at[:2], rows), at[2])),
    )


@encodes("tosa.scatter", traits={Pure})
def scatter(m: Machine, op: Op, values: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    require_rank(op, 3, values, updates)
    require_rank(op, 2, indices)
    shape = shaped(m, op, values.shape, updates)
    fit = same_index(updates.shape, (shape[0], indices.shape[1], shape[2]))
    m.require(fit & indices.shape[0].eq(shape[0]), "the updates do not fit the shape {}", shape)

    def require_distinct(at: Index) -> None:
        first, second = (indices.at((at[0], w)).signed for w in at[1:])
        m.require((at[1] >= at[2]) | first.ne(second), "the index {} is written twice", first)

    m.for_each(indices.shape, lambda at: _row(m, indices, at, shape[1]))
    m.for_each((*indices.shape, indices.shape[1]), require_distinct)
    window = Window(updates.shape, lambda at: (at[0], indices.at(at[:2]).signed, at[2]), None)
    return m.overwrite(values.with_shape(shape), window, updates)

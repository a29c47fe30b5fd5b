"""Constants, and the ops that only rearrange elements."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.stablehlo.numbers import from_whole_number
from mlir_encodings.dialects.stablehlo.operands import Padding, listed, number
from mlir_encodings.dialects.tensor.building import joined
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Elements, Op
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    all_of,
    ceil_div,
    integer,
    ite,
    maximum,
    minimum,
    product,
)
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type, shape_of
from mlir_encodings.values.windows import Index, permuted, reshaped, sliced

_PADDING = ("edge_padding_low", "edge_padding_high", "interior_padding")
_SLICING = ("start_indices", "limit_indices", "strides")


def _terms(op: Op, name: str) -> Index:
    return tuple(map(integer, op.integers(name)))


def _fitted(m: Machine, op: Op, tensor: Tensor) -> Tensor:
    return tensor.with_shape(result_shape(m, op, tensor.shape))


def _given_shape(m: Machine, op: Op, sizes: Sequence[Tensor]) -> Index:
    """The result's shape: from a last operand that lists it, or else from its type."""
    if not sizes:
        return shape_of(op.results[0].type)
    return result_shape(m, op, listed(m, op, len(op.operands) - 1, sizes[0]))


def _lists(m: Machine, op: Op, names: Sequence[str], given: Sequence[Tensor]) -> list[Index]:
    """From the last operands, or else from the attributes `names`."""
    first = len(op.operands) - len(given)
    lists = [listed(m, op, first + at, each) for at, each in enumerate(given)]
    return lists or [_terms(op, name) for name in names]


@encodes("stablehlo.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Tensor:
    if not isinstance(value := op.attributes.get("value"), Elements):
        raise op.unsupported("with this kind of value")
    return constant_tensor(value)


@encodes("stablehlo.iota", "stablehlo.dynamic_iota", attributes={"iota_dimension"}, traits={Pure})
def iota(m: Machine, op: Op, *sizes: Tensor) -> Tensor:
    axis, type = op.attribute("iota_dimension", int), op.results[0].type
    shape = _given_shape(m, op, sizes)
    return m.tabulate(shape, result_type(op), lambda at: from_whole_number(at[axis], type, FALSE))


@encodes("stablehlo.get_dimension_size", attributes={"dimension"}, traits={Pure})
def get_dimension_size(m: Machine, op: Op, operand: Tensor) -> Tensor:
    size = operand.shape[op.attribute("dimension", int)]
    return Tensor.splat((), Scalar.wrapping(result_type(op), size))


def broadcast_to(m: Machine, operand: Tensor, shape: Index, axes: Sequence[int]) -> Tensor:
    """Axis `i` of `operand` becomes axis `axes[i]`, and is repeated if its size is 1."""
    sizes = list(zip(operand.shape, axes, strict=True))
    fits = all_of(size.eq(1) | size.eq(shape[axis]) for size, axis in sizes)
    m.require(fits, "the shape {} cannot be broadcast to {}", operand.shape, shape)

    def element(at: Index) -> Scalar:
        return operand.at(
            [at[axis] if n is shape[axis] else ite(n.eq(1), 0, at[axis]) for n, axis in sizes]
        )

    return Tensor(shape, operand.element_type, element)


@encodes("stablehlo.broadcast_in_dim", attributes={"broadcast_dimensions"}, traits={Pure})
@encodes(
    "stablehlo.dynamic_broadcast_in_dim",
    attributes={
        "broadcast_dimensions",
        "known_expanding_dimensions",
        "known_nonexpanding_dimensions",
    },
    traits={Pure},
)
def broadcast_in_dim(m: Machine, op: Op, operand: Tensor, *sizes: Tensor) -> Tensor:
    shape, axes = _given_shape(m, op, sizes), op.integers("broadcast_dimensions")
    for at in op.integers("known_expanding_dimensions", ()):
        m.require(operand.shape[at].eq(1), "axis {} is said to expand, and cannot", at)
    for at in op.integers("known_nonexpanding_dimensions", ()):
        m.require(operand.shape[at].eq(shape[axes[at]]), "axis {} is said not to expand", at)
    return broadcast_to(m, operand, shape, axes)


@encodes("stablehlo.broadcast", attributes={"broadcast_sizes"}, traits={Pure})
def broadcast(m: Machine, op: Op, operand: Tensor) -> Tensor:
    sizes = _terms(op, "broadcast_sizes")
    shape = result_shape(m, op, sizes + operand.shape)
    return Tensor(shape, operand.element_type, lambda at: operand.at(at[len(sizes) :]))


@encodes("stablehlo.reshape", "stablehlo.dynamic_reshape", traits={Pure})
def reshape(m: Machine, op: Op, operand: Tensor, *sizes: Tensor) -> Tensor:
    shape, reason = _given_shape(m, op, sizes), "the shape {} cannot be reshaped to {}"
    m.require(product(shape).eq(product(operand.shape)), reason, operand.shape, shape)
    return operand.through(reshaped(operand.shape, shape))


@encodes("stablehlo.transpose", attributes={"permutation"}, traits={Pure})
def transpose(m: Machine, op: Op, operand: Tensor) -> Tensor:
    return _fitted(m, op, operand.through(permuted(operand.shape, op.integers("permutation"))))


@encodes("stablehlo.reverse", attributes={"dimensions"}, traits={Pure})
def reverse(m: Machine, op: Op, operand: Tensor) -> Tensor:
    axes, shape = op.integers("dimensions"), operand.shape

    def element(at: Index) -> Scalar:
        return operand.at([shape[n] - 1 - i if n in axes else i for n, i in enumerate(at)])

    return Tensor(result_shape(m, op, shape), operand.element_type, element)


@encodes("stablehlo.concatenate", attributes={"dimension"}, traits={Pure})
def concatenate(m: Machine, op: Op, *parts: Tensor) -> Tensor:
    return joined(m, op, parts, op.attribute("dimension", int))


@encodes("stablehlo.slice", attributes=_SLICING, traits={Pure})
@encodes("stablehlo.real_dynamic_slice", traits={Pure})
def slice_(m: Machine, op: Op, operand: Tensor, *given: Tensor) -> Tensor:
    starts, limits, strides = _lists(m, op, _SLICING, given)
    spans = list(zip(starts, limits, strides, operand.shape, strict=True))
    fits = all_of((a >= 0) & (a <= b) & (b <= size) & (step > 0) for a, b, step, size in spans)
    m.require(fits, "the slice from {} to {} does not fit {}", starts, limits, operand.shape)
    sizes = result_shape(m, op, tuple(ceil_div(b - a, step) for a, b, step, _ in spans))
    return operand.through(sliced(starts, sizes, strides))


def clamped(start: Term, size: Term, whole: Term) -> Term:
    """The nearest start at which a slice of that size is in bounds."""
    return minimum(maximum(start, 0), whole - size)


def require_room(m: Machine, sizes: Index, shape: Index) -> None:
    fits = all_of((n >= 0) & (n <= whole) for n, whole in zip(sizes, shape, strict=True))
    m.require(fits, "a slice of shape {} does not fit {}", sizes, shape)


def _starts(m: Machine, op: Op, given: Sequence[Tensor], sizes: Index, shape: Index) -> Index:
    require_room(m, sizes, shape)
    first = len(op.operands) - len(given)
    starts = [number(m, op, first + at, each.at(())) for at, each in enumerate(given)]
    return tuple(clamped(*each) for each in zip(starts, sizes, shape, strict=True))


@encodes("stablehlo.dynamic_slice", attributes={"slice_sizes"}, traits={Pure})
def dynamic_slice(m: Machine, op: Op, operand: Tensor, *given: Tensor) -> Tensor:
    sizes = _terms(op, "slice_sizes")
    starts = _starts(m, op, given, sizes, operand.shape)
    return operand.through(sliced(starts, sizes, [ONE] * len(sizes)))


@encodes("stablehlo.dynamic_update_slice", traits={Pure})
def dynamic_update_slice(
    m: Machine, op: Op, operand: Tensor, update: Tensor, *given: Tensor
) -> Tensor:
    starts = _starts(m, op, given, update.shape, operand.shape)
    window = sliced(starts, update.shape, [ONE] * update.rank)
    return _fitted(m, op, m.overwrite(operand, window, update))


def unpadded(
    at: Index, shape: Index, edges: Padding, spacing: Sequence[Term | int]
) -> tuple[Term, Index]:
    """Whether an index of a padded tensor holds an element of the original, and which."""
    index, tests = [], []
    for part, size, (low, high), step in zip(at, shape, edges, spacing, strict=True):
        index.append((part - low) // step)
        tests.append(((part - low) % step).eq(0))
        # The index is within the padded shape, so an edge without padding needs no test.
        tests += [part >= low] * (low.high > 0) + [index[-1] < size] * (high.high > 0)
        tests += [size > 0] * (low.high > 0 or high.high > 0)
    return all_of(tests), tuple(index)


def padded(operand: Tensor, value: Scalar, edges: Padding, spacing: Sequence[Term | int]) -> Tensor:
    """`operand` with its elements `spacing` apart. An edge that is negative cuts some off."""
    axes = zip(operand.shape, edges, spacing, strict=True)
    shape = [low + maximum((n - 1) * step + 1, 0) + high for n, (low, high), step in axes]

    def element(at: Index) -> Scalar:
        is_inside, index = unpadded(at, operand.shape, edges, spacing)
        return choose(is_inside, operand.at(index), value)

    return Tensor(shape, operand.element_type, element)


@encodes("stablehlo.pad", attributes=_PADDING, traits={Pure})
@encodes("stablehlo.dynamic_pad", traits={Pure})
def pad(m: Machine, op: Op, operand: Tensor, value: Tensor, *given: Tensor) -> Tensor:
    low, high, interior = _lists(m, op, _PADDING, given)
    m.require(all_of(n >= ZERO for n in interior), "the padding {} is negative", interior)
    edges = list(zip(low, high, strict=True))
    return _fitted(m, op, padded(operand, value.at(()), edges, [n + 1 for n in interior]))

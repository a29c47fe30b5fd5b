"""Ops that rearrange whole vectors."""

import math
from collections.abc import Sequence
from itertools import pairwise

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.vector.lanes import as_vector
from mlir_encodings.ir import IntegerType, Op, ScalarType
from mlir_encodings.ir.traits import Pure
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, ZERO, Term, any_of, integer, product, total
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type, shaped_type
from mlir_encodings.values.windows import Index, Window, collapsed, expanded, permuted, reshaped


@encodes("vector.broadcast", "vector.splat", traits={Pure})
def broadcast(m: Machine, op: Op, value: Scalar | Tensor) -> Tensor:
    source, shape = as_vector(value), m.shape_of(op.results[0].type)
    kept = zip(source.shape, shape[len(shape) - source.rank :], strict=True)
    m.require_lanes(source.shape, [ONE if old is ONE else new for old, new in kept])

    def element(at: Index) -> Scalar:
        axes = zip(at[len(shape) - source.rank :], source.shape, strict=True)
        return source.at([ZERO if size is ONE else part for part, size in axes])

    return Tensor(shape, source.element_type, element)


@encodes("vector.transpose", attributes={"permutation"}, traits={Pure})
def transpose(m: Machine, op: Op, source: Tensor) -> Tensor:
    return source.through(permuted(source.shape, op.integers("permutation")))


def _regrouped(old: Index, new: Index) -> Window:
    """A reshape that mixes no more axes than it must, since a division by vscale is not linear."""
    starts = [{product(shape[:at]): at for at in range(len(shape) + 1)} for shape in (old, new)]
    cuts = [count for count in starts[0] if count in starts[1]]
    ours, theirs = ([range(at[a], at[b]) for a, b in pairwise(cuts)] for at in starts)
    if product(old) is not product(new):
        return reshaped(old, new)
    return expanded(new, theirs).inside(collapsed(old, ours))


@encodes("vector.shape_cast", traits={Pure})
def shape_cast(m: Machine, op: Op, source: Tensor) -> Tensor:
    shape = m.shape_of(op.results[0].type)
    m.require_lanes([product(source.shape)], [product(shape)])
    return source if shape == source.shape else source.through(_regrouped(source.shape, shape))


def _with_an_axis(vector: Tensor) -> Tensor:
    return vector if vector.rank else Tensor.splat((ONE,), vector.at(()))


@encodes("vector.shuffle", attributes={"mask"}, traits={Pure})
def shuffle(m: Machine, op: Op, first: Tensor, second: Tensor) -> Tensor:
    for operand in op.operands:
        fixed_shape(shaped_type(operand.type))
    first, second = _with_an_axis(first), _with_an_axis(second)
    picks, poison = op.integers("mask"), Scalar.poisoned(first.element_type)

    def picked(pick: int, rest: Index) -> Scalar:
        beyond = integer(pick) - first.shape[0]
        if pick < 0:
            return poison
        return first.at((integer(pick), *rest)) if beyond.low < 0 else second.at((beyond, *rest))

    def element(at: Index) -> Scalar:
        found = poison
        for row in range(max(at[0].low, 0), min(at[0].high + 1, len(picks))):
            found = choose(at[0].eq(row), picked(picks[row], at[1:]), found)
        return found

    return Tensor(m.shape_of(op.results[0].type), first.element_type, element)


@encodes("vector.interleave", traits={Pure})
def interleave(m: Machine, op: Op, even: Tensor, odd: Tensor) -> Tensor:
    even, odd = _with_an_axis(even), _with_an_axis(odd)

    def element(at: Index) -> Scalar:
        index = (*at[:-1], at[-1] // 2)
        return choose((at[-1] % 2).eq(0), even.at(index), odd.at(index))

    m.require_lanes(odd.shape, even.shape)
    return Tensor((*even.shape[:-1], even.shape[-1] * 2), even.element_type, element)


@encodes("vector.deinterleave", traits={Pure})
def deinterleave(m: Machine, op: Op, source: Tensor) -> list[Tensor]:
    def half(parity: int) -> Tensor:
        shape, type = m.shape_of(op.results[parity].type), source.element_type
        m.require_lanes(source.shape, (*shape[:-1], shape[-1] * 2))
        return Tensor(shape, type, lambda at: source.at((*at[:-1], at[-1] * 2 + parity)))

    return [half(0), half(1)]


def _recast(m: Machine, value: Scalar, type: ScalarType) -> Scalar:
    return value if value.type == type else scalar_op(m, "arith.bitcast", value, type=type)


@encodes("vector.bitcast", traits={Pure})
def bitcast(m: Machine, op: Op, source: Tensor) -> Tensor:
    """Lower lanes are the less significant bits, as on a little-endian target."""
    type = result_type(op)
    old, new = source.element_type.width, type.width
    group = math.lcm(old, new)  # The fewest bits that are whole lanes of both.

    def bits(at: Index) -> Scalar:
        return _recast(m, source.at(at), IntegerType(old))

    def piece(row: Sequence[Term], first: Term, low: int) -> Scalar:
        """A new lane, which starts `low` bits into the old lane `first`."""
        touched = range(low // old, (low + new - 1) // old + 1)
        parts = [bits((*row, first + part)) for part in touched]
        exact = total(part.unsigned * (1 << old * n) for n, part in enumerate(parts))
        exact = parts[0].signed if len(parts) == 1 else exact
        poison = any_of(part.poison for part in parts)
        return Scalar.wrapping(IntegerType(new), exact // (1 << low % old), poison)

    def element(at: Index) -> Scalar:
        if old == new:
            return _recast(m, source.at(at), type)
        *row, lane = at
        first, count = lane // (group // new) * (group // old), group // new
        found = piece(row, first, 0)
        for part in range(1, count):
            if (is_here := (lane % count).eq(part)) is not FALSE:
                found = choose(is_here, piece(row, first, part * new), found)
        return _recast(m, found, type)

    if shape := m.shape_of(op.results[0].type):
        bits_in = (*source.shape[:-1], source.shape[-1] * old)
        m.require_lanes(bits_in, (*shape[:-1], shape[-1] * new))
    return m.tabulate(shape, type, element)

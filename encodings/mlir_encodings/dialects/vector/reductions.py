"""Reductions and products. But for a float contraction, they visit in row-major order."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from mlir_encodings.dialects.arith.fastmath import float_result
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.fusing import fused_or_not, is_lowered_loosely
from mlir_encodings.dialects.shared.trees import tree_reduction
from mlir_encodings.dialects.vector.kinds import Kind
from mlir_encodings.dialects.vector.lanes import as_vector
from mlir_encodings.dialects.vector.masks import Lanes, encodes_maskable
from mlir_encodings.ir import AffineMap, Dim, FloatType, Op, ScalarType
from mlir_encodings.ir.traits import MultiplyAdds, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.machine.choices import FUSING
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import ZERO, Term, floats
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index


def _fold(
    m: Machine,
    kind: Kind,
    extents: Index,
    kept: Sequence[int],
    initial: Scalar | Tensor,
    term: Callable[[Index], Scalar],
    lanes: Lanes,
    is_tree: bool = False,
) -> Scalar | Tensor:
    """Fold the terms at all points of a box into `initial`, whose axes are the loops `kept`."""
    loops = range(len(extents))
    lanes.require_shape(m, extents)
    m.require_lanes(as_vector(initial).shape, [extents[loop] for loop in kept])
    reduced = [loop for loop in loops if loop not in kept]

    def element(index: Index) -> Scalar:
        def point(rest: Index) -> Index:
            parts = dict(zip([*kept, *reduced], index + rest, strict=True))
            return tuple([parts[loop] for loop in loops])

        def step(rest: Index, held: Sequence[Scalar]) -> list[Scalar]:
            return [kind(held[0], term(point(rest)))]

        sizes, start = [extents[loop] for loop in reduced], as_vector(initial).at(index)
        mask = (lambda rest: lanes.on(point(rest))) if lanes.masks else None
        if is_tree:
            return tree_reduction(m, sizes, start, lambda rest: term(point(rest)), kind, mask)
        return m.reduce(sizes, [start], step, ordered=True, mask=mask)[0]

    if isinstance(initial, Scalar):
        return element(())
    return m.tabulate(initial.shape, initial.element_type, element)


@encodes_maskable("vector.reduction", {"kind", "fastmath"})
def reduction(
    m: Machine, op: Op, lanes: Lanes, source: Tensor, initial: Scalar | None = None
) -> Scalar | Tensor:
    kind = Kind(m, op, source.element_type)
    # These flags make poison of the neutral NaN or infinity, which is not one of the op's terms.
    if initial is None and op.flags("fastmath") and kind.name.startswith(("min", "max")):
        if lanes.masks:
            raise op.unsupported("with fastmath and a mask, but no accumulator,")
        initial = source.at([size - 1 for size in source.shape])
    if initial is None and kind.name == "addf":
        # Lowering starts the sum from 0.0, and folding from the first term.
        zero = Scalar.constant(source.element_type, 0)
        initial = choose(m.choose("start of a sum"), zero, kind.neutral)
    return _fold(m, kind, source.shape, (), initial or kind.neutral, source.at, lanes)


@encodes_maskable("vector.multi_reduction", {"kind", "reduction_dims"})
def multi_reduction(
    m: Machine, op: Op, lanes: Lanes, source: Tensor, initial: Scalar | Tensor
) -> Scalar | Tensor:
    kept = [axis for axis in range(source.rank) if axis not in op.integers("reduction_dims")]
    kind = Kind(m, op, source.element_type)
    folded = _fold(m, kind, source.shape, kept, initial, source.at, lanes)
    if isinstance(folded, Tensor) and len(kept) == source.rank:
        # It is defined to take in the accumulator, but MLIR folds and lowers it to its source.
        return choose(m.choose("reduction of no axis"), source, folded)
    return folded


def _promoted(m: Machine, value: Scalar, type: ScalarType) -> Scalar:
    if value.type == type:
        return value
    is_float = isinstance(type, FloatType)
    if isinstance(value.type, FloatType) != is_float or value.width >= type.width:
        raise m.op.unsupported(f"from {value.type} to {type}")
    return scalar_op(m, "arith.extf" if is_float else "arith.extsi", value, type=type)


def _may_round(*factors_and_product: Term) -> bool:
    if not all(term.is_literal for term in factors_and_product):
        return True
    a, b, product = map(floats.literal_value, factors_and_product)
    if not (math.isfinite(a) and math.isfinite(b)):
        return False
    return not math.isfinite(product) or Fraction(a) * Fraction(b) != Fraction(product)


def _loops(op: Op, map: AffineMap) -> list[int]:
    loops = [axis.position for axis in map.results if isinstance(axis, Dim)]
    if len(set(loops)) != len(map.results):
        raise op.invalid("needs projected permutations as its maps")
    return loops


@encodes_maskable("vector.contract", {"indexing_maps", "iterator_types", "kind"})
def contract(
    m: Machine, op: Op, lanes: Lanes, left: Tensor, right: Tensor, initial: Scalar | Tensor
) -> Scalar | Tensor:
    maps, type = op.array("indexing_maps", AffineMap), result_type(op)
    left_loops, right_loops, kept = (_loops(op, map) for map in maps)
    sizes = dict(zip(left_loops + right_loops, left.shape + right.shape, strict=True))
    m.require_lanes(left.shape, [sizes[loop] for loop in left_loops])
    kind, times = Kind(m, op, type), Kind(m, op, type, "mul")
    # Its usual lowering uses fused multiply-adds, so a source's may become those.
    fuses = kind.name == "addf" and (m.is_source or m.semantics.strict_float)
    if fuses and not m.inputs.concrete:
        kind.allow_fusing()
        times.allow_fusing()

    def term(point: Index) -> Scalar:
        a, b = (
            left.at([point[at] for at in left_loops]),
            right.at([point[at] for at in right_loops]),
        )
        a, b = _promoted(m, a, type), _promoted(m, b, type)
        product = times(a, b)
        # Fusing changes a sum only through a product that rounds.
        if fuses and m.inputs.concrete and _may_round(a.value, b.value, product.value):
            return m.choices.one_of(FUSING, product, (), product)
        return product

    extents = tuple(sizes[loop] for loop in range(maps[0].dims))
    # It is defined to sum the products first, and some lowerings add each to the accumulator.
    return _fold(m, kind, extents, kept, initial, term, lanes, kind.name in ("addf", "mulf"))


@encodes_maskable("vector.outerproduct", {"kind"}, traits={MultiplyAdds})
def outerproduct(
    m: Machine,
    op: Op,
    lanes: Lanes,
    left: Tensor,
    right: Scalar | Tensor,
    initial: Tensor | None = None,
) -> Tensor:
    type = result_type(op)
    kind, times = Kind(m, op, type), Kind(m, op, type, "mul")

    def element(at: Index) -> Scalar:
        a, b = left.at(at[:1]), as_vector(right).at(at[1:])
        if initial is None:
            return times(a, b)
        held = initial.at(at)
        apart = kind(held, times(a, b))
        new = fma(m, op, a, b, held) if kind.name == "addf" else apart
        # It is how reductions are vectorized, and no counterexample rests on how those round.
        if m.inputs.concrete and not m.is_source and not m.semantics.strict_float:
            m.doubt_if(lanes.on(at) & new.value.ne(apart.value), "fusing rounds otherwise")
        return choose(lanes.on(at), new, held)

    lanes.require_shape(m, shape := left.shape + as_vector(right).shape)
    m.require_lanes(shape if initial is None else initial.shape, shape)
    return m.tabulate(shape, type, element)


@encodes_elementwise("vector.fma", traits={MultiplyAdds})
def fma(m: Machine, op: Op, a: Scalar, b: Scalar, c: Scalar) -> Scalar:
    """It is defined to fuse, but is lowered to an op that need not."""
    if is_lowered_loosely(m):
        return float_result(m, op, fused_or_not(m, a, b, c), a, b, c)
    return scalar_op(m, "math.fma", a, b, c)


@encodes("vector.scan", attributes={"kind", "reduction_dim", "inclusive"}, traits={Pure})
def scan(m: Machine, op: Op, source: Tensor, initial: Tensor) -> list[Tensor]:
    """As MLIR lowers it: an inclusive scan ignores `initial`, and the second result is the last."""
    axis, inclusive = op.attribute("reduction_dim", int), op.attribute("inclusive", bool)
    kind = Kind(m, op, source.element_type)

    if kind.name.endswith("numf"):
        # Each prefix is folded anew, and would settle one tie again and again.
        raise op.unsupported("of a kind that leaves ties open")

    def element(at: Index) -> Scalar:
        before, after = at[:axis], at[axis + 1 :]

        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            return [kind(held[0], source.at((*before, point[0] + int(inclusive), *after)))]

        start = source.at((*before, ZERO, *after)) if inclusive else initial.at(before + after)
        return m.reduce([at[axis]], [start], step, ordered=True)[0]

    def last(at: Index) -> Scalar:
        return result.at((*at[:axis], source.shape[axis] - 1, *at[axis:]))

    m.require_lanes(initial.shape, source.shape[:axis] + source.shape[axis + 1 :])
    result = m.tabulate(source.shape, source.element_type, element)
    return [result, Tensor(initial.shape, source.element_type, last)]

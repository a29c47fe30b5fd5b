"""Ops that compute indices."""

from collections.abc import Iterator, Sequence

from mlir_encodings.assumptions import NO_AFFINE_OVERFLOW
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.slices import mixed
from mlir_encodings.ir import AffineBinary, AffineExpr, AffineMap, Dim, Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, all_of, any_of, fits, maximum, minimum, product, total
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index, delinearize, row_major_strides, within


def _divisors(map: AffineMap, expression: AffineExpr, divides: bool = False) -> Iterator[int]:
    """The positions of the operands that some divisor in `expression` depends on."""
    if isinstance(expression, AffineBinary):
        yield from _divisors(map, expression.left, divides)
        divides = divides or expression.operator in ("floordiv", "ceildiv", "mod")
        yield from _divisors(map, expression.right, divides)
    elif divides and not isinstance(expression, int):
        yield expression.position + (0 if isinstance(expression, Dim) else map.dims)


@encodes("affine.apply", "affine.min", "affine.max", attributes={"map"}, traits={Pure})
def apply(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    map = op.attribute("map", AffineMap)
    m.indices(
        [operands[at] for result in map.results for at in _divisors(map, result)], "a divisor"
    )
    values = apply_map(m, map, [each.signed for each in operands])
    pick = maximum if op.name == "affine.max" else minimum
    return Scalar.index(pick(*values), any_of(each.poison for each in operands))


def _basis(m: Machine, op: Op, dynamic: Sequence[Scalar], parts: int) -> tuple[Index, bool]:
    """One size for each part, and whether the op gave the first, which no result depends on."""
    basis = mixed(m, op.integers("static_basis"), dynamic, "a size")
    if len(basis) not in (parts, parts - 1):
        raise op.invalid("has a basis that does not fit its indices")
    return (basis, True) if len(basis) == parts else ((ONE, *basis), False)


@encodes("affine.delinearize_index", attributes={"static_basis"}, traits={Pure})
def delinearize_index(m: Machine, op: Op, position: Scalar, *dynamic: Scalar) -> list[Scalar]:
    if "static_basis" in op.attributes:
        basis, bounded = _basis(m, op, dynamic, len(op.results))
    else:  # Up to MLIR 19, every size was an operand, and the first promised nothing.
        basis, bounded = (ONE, *m.indices(dynamic[1:], "a size")), False
    m.require(all_of(size > 0 for size in basis), "the basis {} is not positive", basis)
    m.assume(fits(product(basis), m.index_type.width), NO_AFFINE_OVERFLOW)
    if not m.is_source:
        m.approximate_unless(
            fits(product(basis[1:]), m.index_type.width), "the product of a basis overflows"
        )
    parts, poison = delinearize(position.signed, basis), position.poison
    if bounded:
        beyond = position.signed >= product(basis)
        poison |= m.poisons(beyond, "{} is beyond the basis {}", position.signed, basis)
        if (negative := position.signed < 0) is not FALSE:
            m.doubt_if(negative, "a negative index is split with an outer bound")
            # Poison allows the target all that a value would.
            poison |= negative if m.is_source else negative & m.choose("negative index")
    return [Scalar.index(part, poison) for part in parts]


@encodes("affine.linearize_index", attributes={"static_basis", "disjoint"}, traits={Pure})
def linearize_index(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    parts, dynamic = op.segments(operands, 2)
    index, broken = [part.signed for part in parts], FALSE
    basis, bounded = _basis(m, op, dynamic, len(parts))
    if op.attributes.get("disjoint"):
        apart = within(index[1:], basis[1:])
        if bounded:
            apart &= (index[0] < basis[0]) & (basis[0] >= 0)
        broken = m.poisons(~apart, "the index {} is not disjoint in the basis {}", index, basis)
    strides = row_major_strides(basis)
    terms = [part * stride for part, stride in zip(index, strides, strict=True)]
    # Lowering may add the terms in any order.
    extremes = [total(pick(term, 0) for term in terms) for pick in (minimum, maximum)]
    m.assume(
        all_of(fits(step, m.index_type.width) for step in (*strides, *terms, *extremes)),
        NO_AFFINE_OVERFLOW,
    )
    return Scalar.index(total(terms), any_of(part.poison for part in parts) | broken)

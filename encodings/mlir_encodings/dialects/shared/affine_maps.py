"""The values of affine expressions."""

from collections.abc import Sequence

from mlir_encodings.assumptions import NO_AFFINE_OVERFLOW
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AffineExpr, AffineMap, AffineSet, Dim, Symbol
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, all_of, ceil_div, fits, integer, wrap
from mlir_encodings.values.windows import Index


def evaluate(
    m: Machine, expression: AffineExpr, dims: Sequence[Term], symbols: Sequence[Term] = ()
) -> Term:
    if isinstance(expression, int):
        return integer(expression)
    if isinstance(expression, Dim):
        return dims[expression.position]
    if isinstance(expression, Symbol):
        return symbols[expression.position]
    left = evaluate(m, expression.left, dims, symbols)
    right = evaluate(m, expression.right, dims, symbols)
    match expression.operator:
        case "+":
            exact = left + right
        case "-":
            # MLIR has no subtraction: it adds the product with -1.
            m.assume(fits(-right, m.index_type.width), NO_AFFINE_OVERFLOW)
            exact = left - right
        case "*":
            exact = left * right
        case operator:
            m.require(right > 0, "the divisor {} of an affine {} is not positive", right, operator)
            if operator == "mod":
                return left % right
            exact = left // right if operator == "floordiv" else ceil_div(left, right)
            return wrap(exact, m.index_type.width)
    if (result := wrap(exact, m.index_type.width)) is not exact:
        m.assume(fits(exact, m.index_type.width), NO_AFFINE_OVERFLOW)
    return result


def _split(arity: AffineMap | AffineSet, operands: Sequence[Term]) -> tuple[Index, Index]:
    if len(operands) != arity.dims + arity.symbols:
        raise Malformed(f"{len(operands)} operands for {arity}")
    return tuple(operands[: arity.dims]), tuple(operands[arity.dims :])


def apply_map(m: Machine, map: AffineMap, operands: Sequence[Term]) -> Index:
    """The results of `map`, on its dimensions followed by its symbols."""
    dims, symbols = _split(map, operands)
    return tuple([evaluate(m, result, dims, symbols) for result in map.results])


def in_set(m: Machine, set: AffineSet, operands: Sequence[Term]) -> Term:
    dims, symbols = _split(set, operands)
    values = [(evaluate(m, c.expression, dims, symbols), c.equality) for c in set.constraints]
    return all_of(value.eq(0) if equality else value >= 0 for value, equality in values)

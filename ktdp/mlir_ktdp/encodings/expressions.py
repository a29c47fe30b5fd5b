"""Affine expressions that can't fail, so that a tile may evaluate them late."""

from collections.abc import Sequence

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import AffineExpr, Dim, Symbol
from mlir_encodings.terms import Term, ceil_div, integer, wrap

_OPERATORS = {
    "+": Term.__add__,
    "-": Term.__sub__,
    "*": Term.__mul__,
    "mod": Term.__mod__,
    "floordiv": Term.__floordiv__,
    "ceildiv": ceil_div,
}


def pure_value(
    expression: AffineExpr, dims: Sequence[Term], symbols: Sequence[Term] = (), wraps: bool = True
) -> Term:
    """Subscripts wrap as `index` does. Sets and order maps are exact."""
    if isinstance(expression, int):
        return integer(expression)
    if isinstance(expression, Dim | Symbol):
        return (dims if isinstance(expression, Dim) else symbols)[expression.position]
    divides = expression.operator in ("mod", "floordiv", "ceildiv")
    if divides and not (isinstance(expression.right, int) and expression.right > 0):
        raise Unsupported(f"the divisor in {expression} is not a positive constant")
    left, right = (pure_value(e, dims, symbols, wraps) for e in (expression.left, expression.right))
    exact = _OPERATORS[expression.operator](left, right)
    return wrap(exact, 64) if wraps else exact

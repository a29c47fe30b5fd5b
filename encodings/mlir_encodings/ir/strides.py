"""The strides of a memref, whether its type lists them or spells them as an affine map."""

from collections import Counter
from itertools import product

from mlir_encodings.ir.affine import AffineBinary, AffineExpr, AffineMap, Dim, Symbol
from mlir_encodings.ir.types import MemRefType, StridedLayout

_Monomial = tuple[Dim | Symbol, ...]


def _polynomial(expression: AffineExpr) -> dict[_Monomial, int] | None:
    if not isinstance(expression, AffineBinary):
        return {(): expression} if isinstance(expression, int) else {(expression,): 1}
    left, right = _polynomial(expression.left), _polynomial(expression.right)
    if left is None or right is None or expression.operator not in ("+", "-", "*"):
        return None
    total: Counter[_Monomial] = Counter()
    if expression.operator == "*":
        for (first, a), (second, b) in product(left.items(), right.items()):
            total[tuple(sorted(first + second, key=str))] += a * b
    else:
        total.update(left)
        total.update(right) if expression.operator == "+" else total.subtract(right)
    if any(len(monomial) > 2 for monomial in total):
        return None
    return {monomial: count for monomial, count in total.items() if count}


def strides_of(type: MemRefType) -> StridedLayout | None:
    """None for row-major, and for a map that is no sum of strides, each a number or a symbol."""
    layout = type.layout
    if not isinstance(layout, AffineMap):
        return layout if isinstance(layout, StridedLayout) else None
    if len(layout.results) != 1 or (terms := _polynomial(layout.results[0])) is None:
        return None
    parts: dict[_Monomial, int | None] = {}
    symbols: list[Symbol] = []
    for monomial, count in terms.items():
        dims = tuple(part for part in monomial if isinstance(part, Dim))
        own = [part for part in monomial if isinstance(part, Symbol)]
        if len(dims) > 1 or dims in parts or (own and (count, len(own)) != (1, 1)):
            return None
        parts[dims] = None if own else count
        symbols += own
    strides = tuple(parts.get((Dim(axis),), 0) for axis in range(layout.dims))
    if 0 in strides or len(set(symbols)) < len(symbols):
        return None
    return StridedLayout(strides, parts.get((), 0))

"""The iteration space of a structured op, and what its operands' shapes must satisfy."""

from collections.abc import Sequence

from mlir_encodings.assumptions import WINDOW_NOT_EMPTY, WINDOWS_FIT
from mlir_encodings.dialects.shared.affine_maps import evaluate
from mlir_encodings.dialects.shared.layouts import has_elements
from mlir_encodings.ir import AffineBinary, AffineExpr, AffineMap, Dim, ShapedType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, all_of, total
from mlir_encodings.values.windows import Index

_CONSTANT = -1
Linear = dict[int, int]
"""Coefficients by dimension, with the constant under `_CONSTANT`."""

_OUTSIDE = "operand {} is indexed at {} on an axis of size {}"


def linear_form(expression: AffineExpr) -> Linear | None:
    if isinstance(expression, int):
        return {_CONSTANT: expression}
    if isinstance(expression, Dim):
        return {expression.position: 1}
    if not isinstance(expression, AffineBinary):
        return None
    left, right = linear_form(expression.left), linear_form(expression.right)
    if left is None or right is None:
        return None
    if expression.operator in ("+", "-"):
        sign = 1 if expression.operator == "+" else -1
        return {key: left.get(key, 0) + sign * right.get(key, 0) for key in left | right}
    for scale, other in ((left, right), (right, left)):
        if expression.operator == "*" and set(scale) == {_CONSTANT}:
            return {key: scale[_CONSTANT] * factor for key, factor in other.items()}
    return None


def bare_dim(expression: AffineExpr) -> int | None:
    """The loop that `expression` is, if it is nothing more. MLIR reads `d0 * 1 + 0` as `d0`."""
    parts = {key: factor for key, factor in (linear_form(expression) or {}).items() if factor}
    return next(iter(parts)) if list(parts.values()) == [1] and _CONSTANT not in parts else None


def loop_extents(m: Machine, maps: Sequence[AffineMap], shapes: Sequence[Index]) -> Index:
    """Each loop's extent, having required that every operand covers what its map reaches."""
    axes = [
        (operand, expression, size)
        for operand, (map, shape) in enumerate(zip(maps, shapes, strict=True))
        for expression, size in zip(map.results, shape, strict=True)
    ]
    found: dict[int, Term] = {}
    for operand, expression, size in axes:
        if (loop := bare_dim(expression)) is not None:
            extent = found.setdefault(loop, size)
            reason = "operand {} has size {} where loop d{} runs {} times"
            m.require(size.eq(extent), reason, operand, size, loop, extent)
            found[loop] = size if size.kind == "int" else extent
    if sorted(found) != list(range(maps[0].dims)):
        raise m.op.invalid("has a loop whose extent no operand gives")
    extents = tuple(found[loop] for loop in range(len(found)))
    _assume_windows(m, maps, shapes, extents)
    for operand, expression, size in axes:
        if bare_dim(expression) is None:
            _require_inside(m, operand, expression, size, extents)
    return extents


def _assume_windows(
    m: Machine, maps: Sequence[AffineMap], shapes: Sequence[Index], extents: Index
) -> None:
    """A window is a loop that the output lacks, added to one that it has."""
    static = {
        bare_dim(expression)
        for map, operand in zip(maps, m.op.operands, strict=False)
        if isinstance(operand.type, ShapedType)
        for expression, size in zip(map.results, operand.type.shape, strict=False)
        if size is not None
    }
    kept = {bare_dim(expression) for expression in maps[-1].results}
    inputs = zip(maps[:-1], shapes, strict=False)
    for expression, size in [
        axis for map, shape in inputs for axis in zip(map.results, shape, strict=True)
    ]:
        parts = linear_form(expression) or {}
        loops = {key for key, factor in parts.items() if factor} - {_CONSTANT}
        if not (loops & kept and loops - kept):
            continue
        for loop in sorted(loops - kept - static):
            m.assume(extents[loop] > 0, WINDOW_NOT_EMPTY)
        if len(static - {None}) < len(extents):
            first, last = _reaches(parts, extents)
            with m.under(
                all_of(extents[loop] > 0 for loop in loops - kept) & ~has_elements(extents)
            ):
                m.assume((first >= 0) & (last >= -1) & (last < size), WINDOWS_FIT)


def _reaches(parts: Linear, extents: Index) -> list[Term]:
    """The least and the greatest value of a linear expression."""
    steps = [(extents[loop] - 1, n) for loop, n in parts.items() if loop != _CONSTANT]
    ends = (total(last * n for last, n in steps if n * sign > 0) for sign in (-1, 1))
    return [end + parts.get(_CONSTANT, 0) for end in ends]


def _require_inside(
    m: Machine, operand: int, expression: AffineExpr, size: Term, extents: Index
) -> None:
    def check(position: Term) -> None:
        m.require((position >= 0) & (position < size), _OUTSIDE, operand, position, size)

    parts = linear_form(expression)
    if parts is None:
        m.for_each(extents, lambda point: check(evaluate(m, expression, point)))
        return
    with m.under(all_of(extent > 0 for extent in extents)):
        for reach in _reaches(parts, extents):
            check(reach)

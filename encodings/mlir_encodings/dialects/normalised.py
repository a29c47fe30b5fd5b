"""A memref whose layout is an affine map, as the plain memref that the map indexes."""

import math
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from mlir_encodings.dialects.memref.allocation import BY_INDEX
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.ir import (
    AffineBinary,
    AffineExpr,
    AffineMap,
    Dim,
    MemRefType,
    Op,
    ScalarType,
    Type,
    Value,
)
from mlir_encodings.ir.traits import CallsOut, Forwards, Frees, FunctionLike, Terminator, View
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE
from mlir_encodings.values import MemRef
from mlir_encodings.values.typing_rules import shape_of
from mlir_encodings.values.windows import Index, Window, row_major_strides

_VIEW = "normalised.view"
_MOST_POINTS = 2**18
_TAKE_IT_WHOLE = (CallsOut, Forwards, Frees, FunctionLike, Terminator)
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "floordiv": operator.floordiv,
    "mod": operator.mod, "ceildiv": lambda a, b: -(-a // b),
}  # fmt: skip


def _values(expression: AffineExpr, shape: tuple[int | None, ...]) -> Any:
    """At all indices. Raises `ValueError` if they are too many, or one has no value."""
    import numpy

    if isinstance(expression, int):
        return numpy.array(expression, dtype=object)
    if isinstance(expression, Dim) and 0 < (size := shape[expression.position] or 0) < _MOST_POINTS:
        others = [axis for axis in range(len(shape)) if axis != expression.position]
        return numpy.expand_dims(numpy.arange(size, dtype=object), others)
    if not isinstance(expression, AffineBinary):
        raise ValueError
    left, right = (numpy.asarray(_values(x, shape)) for x in (expression.left, expression.right))
    divides = expression.operator not in ("+", "-", "*")
    is_large = math.prod(numpy.broadcast_shapes(left.shape, right.shape)) > _MOST_POINTS
    if is_large or (divides and right.min() <= 0):
        raise ValueError
    return numpy.asarray(_OPERATORS[expression.operator](left, right), dtype=object)


def _whole_tile(expression: AffineExpr, least: int) -> int:
    match expression:
        case AffineBinary(operator="mod", right=int(size)):
            return size
    return least


def plain_type(type: Type, preferred: Collection[Type] = ()) -> Type:
    """The least plain memref that holds `type`, if that has a map and a static shape.

    Its tiles are padded to their full size, if that is among the `preferred`.
    """
    if not (isinstance(type, MemRefType) and isinstance(layout := type.layout, AffineMap)):
        return type
    if not isinstance(type.element, ScalarType):
        return type
    if (
        layout.symbols
        or None in type.shape
        or layout == AffineMap.projection(layout.dims, range(layout.dims))
    ):
        return type
    try:
        places = [_values(result, type.shape) for result in layout.results]
    except ValueError:
        return type
    if any(each.min() < 0 for each in places):
        return type
    least = [int(each.max()) + 1 for each in places]
    padded = replace(type, shape=tuple(map(_whole_tile, layout.results, least)), layout=None)
    return padded if padded in preferred else replace(type, shape=tuple(least), layout=None)


def views_for(ops: Iterable[Op], plain: Mapping[Type, Type]) -> dict[Op, list[Op]] | None:
    """Each op that indexes one of those types gets a view. None if an op does anything else."""
    edits = {}
    for op in ops:
        if any(map(op.has, _TAKE_IT_WHOLE)) or op.name in ("memref.alloc", "memref.alloca"):
            continue
        views = {x: Value(x.name, x.type) for x in op.operands if x.type in plain}
        if any(x.type in plain for x in op.results) or (views and not op.name.startswith(BY_INDEX)):
            return None
        if views:
            made = [Op(_VIEW, (old,), (new,), location=op.location) for old, new in views.items()]
            edits[op] = [*made, replace(op, operands=tuple(views.get(x, x) for x in op.operands))]
    return edits


@encodes(_VIEW, traits={View})
def view(m: Machine, op: Op, memref: MemRef) -> MemRef:
    """Only ops that go by index get it, so its strides say nothing."""
    type = op.results[0].type
    if not (isinstance(type, MemRefType) and isinstance(layout := type.layout, AffineMap)):
        raise op.invalid("must give a memref with a map")
    shape = shape_of(type)

    def forward(point: Index) -> Index:
        with m.under(FALSE):  # `plain_type` has seen that the map is defined.
            return apply_map(m, layout, point)

    return memref.through(Window(shape, forward, None), memref.offset, row_major_strides(shape))

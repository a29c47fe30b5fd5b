"""Giving the memrefs of a pair the element types that the machine holds them with."""

from dataclasses import replace

from mlir_encodings.dialects.memref.byte_views import viewed_types
from mlir_encodings.dialects.shared.cells import holds_memrefs, keeps_handles_inside, with_handles
from mlir_encodings.dialects.shared.layouts import bytes_of, is_packed
from mlir_encodings.ir import IntegerType, MemRefType, ScalarType, Type
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_validator.checking.modules.readings import edited
from mlir_validator.checking.obligations.problem import Function

_BYTE = IntegerType(8)


def _with_handles(function: Function) -> Function:
    if not any(holds_memrefs(value.type) for op in function.ops for value in op.results):
        return function
    is_local = all(map(keeps_handles_inside, function.ops))
    return edited(function, Edit(types=with_handles)) if is_local else function


def _as_viewed(type: Type, at: int, sides: tuple[Function, Function]) -> Type:
    """An argument of bytes, if all that either function does is to view it as one other type."""
    if not (isinstance(type, MemRefType) and type.element == _BYTE and len(type.shape) == 1):
        return type
    ours, theirs = (viewed_types(x.op, x.op.regions[0][0].arguments[at]) for x in sides)
    if ours is None or theirs is None or len(ours | theirs) != 1:
        return type
    [element], [size] = ours | theirs, type.shape
    if not isinstance(element, ScalarType) or is_packed(element):
        return type
    return replace(type, shape=(size and size // bytes_of(element),), element=element)


def retyped(source: Function, target: Function) -> tuple[Function, Function]:
    """For two functions whose signatures fit."""
    sides = source, target
    pairs = enumerate(zip(source.type.inputs, target.type.inputs, strict=True))
    new = {at: x for at, (a, b) in pairs if a == b and (x := _as_viewed(a, at, sides)) != a}

    def with_arguments(function: Function) -> Function:
        op, old = function.op, function.type
        type = replace(old, inputs=tuple(new.get(at, x) for at, x in enumerate(old.inputs)))
        values = {op.regions[0][0].arguments[at]: x for at, x in new.items()}
        edit = Edit({op: [with_attributes(op, {"function_type": type})]}, retyped=values)
        return edited(function, edit) if new else function

    return _with_handles(with_arguments(source)), _with_handles(with_arguments(target))

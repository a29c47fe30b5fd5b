"""Relating a source whose memrefs have maps as layouts to a target in which they are plain."""

from collections.abc import Mapping

from mlir_encodings.dialects.normalised import plain_type, views_for
from mlir_encodings.ir import AffineMap, FunctionType, MemRefType, Op, Type, Value
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.traits import CallsOut, FunctionLike
from mlir_validator.checking.modules.readings import Reading, edited
from mlir_validator.checking.obligations.problem import Function

_PLAIN = "a memref whose layout is a map is passed as the plain memref that the map indexes"


def _values(function: Function) -> list[Value]:
    blocks = (block for op in function.ops for region in op.regions for block in region)
    results = (value for op in function.ops for value in op.results)
    return [*results, *(value for block in blocks for value in block.arguments)]


def _signatures(function: Function) -> dict[Op, FunctionType]:
    ops = (op for op in (function.op, *function.symbols) if op.has(FunctionLike))
    return {op: op.attribute("function_type", FunctionType) for op in ops}


def _passed(function: Function) -> set[Type]:
    """The types that go from one function to another, or to an opaque op."""
    opaque = (op for op in function.ops if op.has(CallsOut))
    found = {value.type for op in opaque for value in (*op.operands, *op.results)}
    return found.union(*((*x.inputs, *x.results) for x in _signatures(function).values()))


def _changed(type: FunctionType, plain: Mapping[Type, Type]) -> FunctionType:
    sides = (tuple(plain.get(x, x) for x in side) for side in (type.inputs, type.results))
    return FunctionType(*sides)


def declared_plainly(ours: Op, theirs: Op) -> Op:
    """The source's declaration with plain memrefs, if that is the target's."""
    old, new = (op.attribute("function_type", FunctionType) for op in (ours, theirs))
    plain = {x: plain_type(x, (*new.inputs, *new.results)) for x in (*old.inputs, *old.results)}
    return with_attributes(ours, {"function_type": new}) if _changed(old, plain) == new else ours


def _with_plain(function: Function, plain: Mapping[Type, Type]) -> Function | None:
    if not (retyped := {x: plain[x.type] for x in _values(function) if x.type in plain}):
        return function
    if (edits := views_for(function.ops, plain)) is None:
        return None
    for op, type in _signatures(function).items():
        edits[op] = [with_attributes(op, {"function_type": _changed(type, plain)})]
    return edited(function, Edit(edits, retyped=retyped))


def normalised(source: Function, target: Function) -> Reading:
    """The pair with plain memrefs, for the source's types that are passed, or that go."""
    types = {value.type for value in _values(source)}
    mapped = [x for x in types if isinstance(x, MemRefType) and isinstance(x.layout, AffineMap)]
    if not mapped:
        return Reading(source, target)
    kept, passed = {value.type for value in _values(target)}, _passed(source)
    wanted = (x for x in mapped if x not in kept or (x in passed and strides_of(x) is None))
    plain: dict[Type, Type] = {x: new for x in wanted if (new := plain_type(x, kept)) is not x}
    ours, theirs = (_with_plain(side, plain) for side in (source, target))
    if ours is None or theirs is None:
        return Reading(source, target)
    return Reading(ours, theirs, [_PLAIN] * (not passed.isdisjoint(plain)))

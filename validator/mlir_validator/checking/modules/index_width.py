"""Finding how wide a lowering has made `index`, and giving both programs that width."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from mlir_encodings.assumptions import narrow_index
from mlir_encodings.ir import (
    INDEX,
    Attribute,
    Elements,
    FunctionType,
    IntegerType,
    MemRefType,
    Op,
    Type,
)
from mlir_encodings.ir.attributes import parts
from mlir_encodings.ir.rewriting import Edit, mapped, with_attributes
from mlir_encodings.ir.traits import Constant, Converts, FunctionLike
from mlir_encodings.machine.semantics import INDEX_WIDTH
from mlir_validator.checking.modules.pairing import counterparts, named_ops
from mlir_validator.checking.modules.readings import Reading, edited
from mlir_validator.checking.obligations.problem import Function

_USUAL = (8, 16, 32, 64, 128)
"""The widths that a signature is tried for."""


def _widths(type: Type, lowered: Type) -> Iterator[int]:
    from mlir_encodings.dialects.llvm.conversion import index_types

    return (index.width for index in index_types(type, lowered))


def _of_signatures(source: Op, target: Op) -> Iterator[int]:
    for _, ours, theirs in counterparts(named_ops(source), named_ops(target)):
        if theirs is None or not (ours.has(FunctionLike) and theirs.has(FunctionLike)):
            continue
        for plain, lowered in (ours, theirs), (theirs, ours):
            outer, inner = (x.attribute("function_type", FunctionType) for x in (plain, lowered))
            if inner.is_llvm and not outer.is_llvm:
                from mlir_validator.checking.modules.unlowering import Unlowering

                fits = [n for n in _USUAL if Unlowering.of(lowered, outer, IntegerType(n))]
                yield from fits * (len(fits) == 1)


def _of_casts(ops: list[Op]) -> Iterator[int]:
    for op in ops:
        if op.has(Converts) and len(op.operands) == len(op.results) == 1:
            old, new = op.operands[0].type, op.results[0].type
            yield from (*_widths(old, new), *_widths(new, old))


def _of_constants(ops: list[Op]) -> Iterator[int]:
    """Lowering may leave `index` as the type of a constant's attribute."""
    for op in (op for op in ops if op.has(Constant) and op.results):
        own = getattr(op.attributes.get("value"), "type", None)
        if own is not None and own != op.results[0].type:
            yield from _widths(own, op.results[0].type)


@lru_cache(maxsize=4)
def index_widths(source: Op, target: Op) -> list[int]:
    """The one width that signatures and casts show. Constants only suggest one, after the usual."""
    ops = [*source.walk(), *target.walk()]
    shown = {*_of_signatures(source, target), *_of_casts(ops)}
    widths = shown or set(_of_constants(ops))
    if len(widths) != 1 or min(widths) >= INDEX.width:
        return [INDEX.width]
    return [INDEX.width] * (not shown) + list(widths)


def _with_index(function: Function, index: IntegerType) -> Function:
    def new(attribute: Attribute) -> Attribute:
        if isinstance(attribute, Elements) and attribute.type.element == INDEX:
            size = 1 << index.width
            return Elements(
                replace(attribute.type, element=index),
                tuple(bits % size for bits in attribute.values),
                tuple((at, bits % size) for at, bits in attribute.exceptions),
            )
        return index if attribute == INDEX else attribute

    edits = {}
    for op in function.module.walk():
        own = {name: mapped(x, new) for name, x in op.attributes.items() if INDEX in parts([x])}
        if own or op is function.module:
            edits[op] = [
                with_attributes(
                    op, own | {INDEX_WIDTH: index.width} if op is function.module else own
                )
            ]
    return edited(function, Edit(edits, types=lambda type: mapped(type, new)))


def narrowed(source: Function, target: Function, width: int) -> Reading:
    ops = [*source.ops, *target.ops]
    blocks = (block for op in ops for region in op.regions for block in region)
    values = [
        *(x for op in ops for x in op.results),
        *(x for block in blocks for x in block.arguments),
    ]
    types = list(parts(value.type for value in values))
    if INDEX not in types and not any(isinstance(type, MemRefType) for type in types):
        return Reading(source, target)
    index = replace(INDEX, width=width)
    return Reading(_with_index(source, index), _with_index(target, index), [narrow_index(width)])

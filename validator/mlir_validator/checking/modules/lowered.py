"""Bringing two programs to one calling convention, where one or both are in LLVM's."""

from collections.abc import Iterator

from mlir_encodings.dialects.shared.support import unsupported_part
from mlir_encodings.ir import INDEX, AggregateType, FunctionType, IntegerType, Op
from mlir_encodings.ir.symbols import is_declaration, symbol_table
from mlir_validator.checking.modules.adapting import (
    Adapter,
    with_outer_declarations,
    with_outer_signature,
)
from mlir_validator.checking.modules.index_width import index_widths, narrowed
from mlir_validator.checking.modules.readings import Reading
from mlir_validator.checking.obligations.problem import Function


def _type(function: Op) -> FunctionType:
    return function.attribute("function_type", FunctionType)


def _unlowering(function: Op, other: Op, width: int) -> Adapter | None:
    if not _type(function).is_llvm or _type(other).is_llvm:
        return None
    from mlir_validator.checking.modules.unlowering import Unlowering

    return Unlowering.of(function, _type(other), IntegerType(width))


def _by_fields(function: Op) -> Adapter | None:
    type = _type(function)
    wholes = [x for x in (*type.inputs, *type.results) if isinstance(x, AggregateType)]
    if not wholes or any(map(unsupported_part, wholes)):
        return None
    from mlir_validator.checking.modules.fields import ByFields

    return ByFields(function)


def declared_alike(ours: Op, theirs: Op, modules: tuple[Op, Op]) -> tuple[Op, Op]:
    """Two declarations, of which one that was lowered has the other's signature again."""
    width = index_widths(*modules)[-1]
    first, second = _unlowering(ours, theirs, width), _unlowering(theirs, ours, width)
    return first.outer if first else ours, second.outer if second else theirs


def _unlowered(function: Function, other: Function, width: int) -> Function:
    paths, declared = symbol_table(function.module).paths, symbol_table(other.module).declarations
    adapters = {
        op: adapter
        for op in filter(is_declaration, function.symbols)
        if paths[op] in declared and (adapter := _unlowering(op, declared[paths[op]], width))
    }
    function = with_outer_declarations(function, adapters)
    adapter = _unlowering(function.op, other.op, width)
    return with_outer_signature(function, adapter) if adapter else function


def _without_aggregates(function: Function, is_alike: bool) -> Function:
    declared = filter(is_declaration, function.symbols)
    function = with_outer_declarations(function, {x: by for x in declared if (by := _by_fields(x))})
    adapter = _by_fields(function.op) if is_alike else None
    return with_outer_signature(function, adapter) if adapter else function


def with_one_convention(source: Function, target: Function) -> Iterator[Reading]:
    """One for each width that `index` may have been given."""
    for width in index_widths(source.module, target.module):
        ours, theirs = _unlowered(source, target, width), _unlowered(target, source, width)
        is_alike = ours.type == theirs.type
        ours, theirs = _without_aggregates(ours, is_alike), _without_aggregates(theirs, is_alike)
        yield Reading(ours, theirs) if width == INDEX.width else narrowed(ours, theirs, width)

"""Bringing two programs to one calling convention, where one or both are in LLVM's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlir_encodings.dialects.shared.support import unsupported_part
from mlir_encodings.ir import (
    INDEX,
    AggregateType,
    FunctionType,
    IntegerType,
    MemRefType,
    Op,
    StridedLayout,
    SymbolRef,
    TensorType,
    Type,
)
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import has_body, is_declaration, symbol_table
from mlir_encodings.ir.traits import Call
from mlir_validator.checking.modules.adapting import (
    Adapter,
    with_outer_declarations,
    with_outer_signature,
)
from mlir_validator.checking.modules.index_width import index_widths, narrowed
from mlir_validator.checking.modules.pairing import WRAPS, wrapped_name
from mlir_validator.checking.modules.ranks import has_unranked
from mlir_validator.checking.modules.readings import Reading, edited
from mlir_validator.checking.obligations.problem import Function

_SHARE_WITH_POINTERS = 0.75
_ROW_MAJOR = "callers pass each tensor in a row-major buffer"
_DESCRIPTORS = "what the source casts to a memref is the descriptor of one"


def _type(function: Op) -> FunctionType:
    return function.attribute("function_type", FunctionType)


def _as_passed(type: FunctionType) -> FunctionType:
    """A tensor goes in as a row-major buffer, and may come out in any layout."""

    def held(each: Type, is_result: bool) -> Type:
        if not isinstance(each, TensorType):
            return each
        layout = StridedLayout((None,) * len(each.shape), None) if is_result else None
        return MemRefType(each.shape, each.element, layout)

    inputs = tuple(held(each, False) for each in type.inputs)
    return replace(type, inputs=inputs, results=tuple(held(each, True) for each in type.results))


def _unlowering(function: Op, outer: FunctionType | None, width: int) -> Adapter | None:
    if outer is None or not _type(function).is_llvm or outer.is_llvm:
        return None
    from mlir_validator.checking.modules.c_wrappers import CInterface
    from mlir_validator.checking.modules.unlowering import Unlowering

    kind = CInterface if wrapped_name(function) else Unlowering
    return kind.of(function, _as_passed(outer), IntegerType(width))


def _plain_type(module: Op, function: Op) -> FunctionType | None:
    """Its type, or the one that it shows to have had before it was lowered."""
    if not _type(function).is_llvm:
        return _type(function)
    from mlir_validator.checking.modules.descriptors import type_before_lowering

    name = wrapped_name(function)
    wrapped = name and symbol_table(module).named(SymbolRef((name,)), function)
    return type_before_lowering(module, wrapped or function, has_body(function))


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
    first, second = _unlowering(ours, _type(theirs), width), _unlowering(theirs, _type(ours), width)
    return first.outer if first else ours, second.outer if second else theirs


def _calling_by_wrappers(function: Function, other: Function) -> Function:
    """Where `other` declares a function, each declared wrapper for C takes its name."""
    table, declared = symbol_table(function.module), symbol_table(other.module).declarations
    names: dict[Op, str] = {}
    for op in filter(is_declaration, function.symbols):
        if (name := wrapped_name(op)) and (name,) in declared and table.paths[op] not in declared:
            names[op] = name
            if inner := table.named(SymbolRef((name,)), op):
                names[inner] = f"{name}, which calls its wrapper"
    edits = {
        op: [with_attributes(op, {"sym_name": name, WRAPS: is_declaration(op) or None})]
        for op, name in names.items()
    }
    for user in table.symbol_users() if names else ():
        for op, callee in table.uses(user):
            if callee in names and (call := op.trait(Call)):
                edits[op] = [with_attributes(op, {call.callee: SymbolRef((names[callee],))})]
    return edited(function, Edit(edits)) if edits else function


def _outer_type(sides: Sequence[tuple[Op, Op]]) -> FunctionType | None:
    """For the source's function and the target's, each with its module."""
    plain = next((_type(op) for _, op in sides if not _type(op).is_llvm), None)
    is_alike = _type(sides[0][1]) == _type(sides[1][1])
    return plain or (_plain_type(*sides[0]) if is_alike else None)


def ranking_descriptors(function: Function) -> Function:
    if not (function.has_pointers and has_unranked(function)):
        return function
    from mlir_validator.checking.modules.unranked_descriptors import with_ranked_descriptors

    return with_ranked_descriptors(function)


def _unlowered(function: Function, source: Function, target: Function, width: int) -> Function:
    modules, paths = (source.module, target.module), symbol_table(function.module).paths
    adapters = {}
    for op in filter(is_declaration, function.symbols):
        sides = [(x, y) for x in modules if (y := symbol_table(x).declarations.get(paths[op]))]
        if len(sides) == 2 and (adapter := _unlowering(op, _outer_type(sides), width)):
            adapters[op] = adapter
    outer = _outer_type([(each.module, each.op) for each in (source, target)])
    function = ranking_descriptors(with_outer_declarations(function, adapters))
    adapter = _unlowering(function.op, outer, width)
    return with_outer_signature(function, adapter) if adapter else function


def _without_aggregates(function: Function, is_alike: bool) -> Function:
    declared = filter(is_declaration, function.symbols)
    function = with_outer_declarations(function, {x: by for x in declared if (by := _by_fields(x))})
    adapter = _by_fields(function.op) if is_alike else None
    return with_outer_signature(function, adapter) if adapter else function


def _with_pointers(source: Function, target: Function) -> Iterator[Reading]:
    if not (source.has_pointers or target.has_pointers):
        yield Reading(source, target)
        return
    from mlir_validator.checking.modules.pointees import by_pointees, with_tokens

    if exact := by_pointees(source, target):
        yield replace(exact, share=_SHARE_WITH_POINTERS if source.has_pointers else 1.0)
    if source.has_pointers or exact is None:
        yield Reading(with_tokens(source), with_tokens(target), only_proves=exact is not None)


def with_one_convention(source: Function, target: Function) -> Iterator[Reading]:
    """For each width that `index` may have been given, and each way to pass a pointer."""
    widths = index_widths(source.module, target.module)
    source, target = _calling_by_wrappers(source, target), _calling_by_wrappers(target, source)
    for width in widths:
        ours, theirs = (_unlowered(side, source, target, width) for side in (source, target))
        has_tensors = any(isinstance(type, TensorType) for type in source.type.inputs)
        notes = [_ROW_MAJOR] * (has_tensors and target.type.is_llvm)
        notes += [_DESCRIPTORS] * (
            source.type.is_llvm and ours.type != source.type and target.type.is_llvm
        )
        is_alike = ours.type == theirs.type
        ours, theirs = _without_aggregates(ours, is_alike), _without_aggregates(theirs, is_alike)
        wide = Reading(ours, theirs) if width == INDEX.width else narrowed(ours, theirs, width)
        for reading in _with_pointers(wide.source, wide.target):
            yield replace(reading, notes=[*notes, *wide.notes])

"""Finding the memrefs in a lowered signature, from the casts that its conversion has left."""

from collections.abc import Sequence
from functools import lru_cache

from mlir_encodings.dialects.llvm.memory.flow import Path, origin_of
from mlir_encodings.dialects.shared.descriptor_types import ALIGNED, ALLOCATED, rank_of
from mlir_encodings.ir import FunctionType, MemRefType, Op, StructType, Type, Value
from mlir_encodings.ir.symbols import has_body, symbol_table
from mlir_encodings.ir.traits import Call, Converts
from mlir_encodings.values.aggregates import leaf_types
from mlir_validator.checking.modules.readings import exits_of

Origins = tuple[tuple[Value, Path], ...]


def _origins(function: Op, value: Value, path: Path, type: Type) -> Origins:
    return tuple(origin_of(function, value, path + leaf) for leaf, _ in leaf_types(type))


@lru_cache(maxsize=16)
def _memrefs(function: Op) -> dict[Origins, Type]:
    """By where the parts of their descriptors come from."""
    found: dict[Origins, Type] = {}
    for op in function.walk():
        if not (op.has(Converts) and len(op.operands) == len(op.results) == 1):
            continue
        for whole, memref in (op.operands[0], op.results[0]), (op.results[0], op.operands[0]):
            if isinstance(memref.type, MemRefType) and rank_of(whole.type) is not None:
                parts = _origins(function, whole, (), whole.type)
                is_bare = parts[ALLOCATED] == parts[ALIGNED] and None not in memref.type.shape
                found.setdefault(parts[:1] if is_bare else parts, memref.type)
    return found


def _arguments(function: Op, values: Sequence[Value]) -> tuple[Type, ...]:
    memrefs, types, at = _memrefs(function), [], 0
    origins = tuple(origin_of(function, value) for value in values)
    while at < len(values):
        parts = next((x for x in memrefs if origins[at : at + len(x)] == x), None)
        types.append(memrefs[parts] if parts else values[at].type)
        at += len(parts) if parts else 1
    return tuple(types)


def _results(function: Op, values: Sequence[Value]) -> tuple[Type, ...]:
    if len(values) != 1:
        return tuple(value.type for value in values)
    [value], memrefs = values, _memrefs(function)
    whole = memrefs.get(_origins(function, value, (), value.type), value.type)
    if not isinstance(whole, StructType) or len(whole.fields) < 2:
        return (whole,)
    fields = enumerate(whole.fields)
    packed = tuple(memrefs.get(_origins(function, value, (at,), x), x) for at, x in fields)
    return (whole,) if packed == whole.fields else packed


def type_before_lowering(module: Op, function: Op, by_body: bool) -> FunctionType | None:
    """As far as its body shows that, or else its first call. None if it shows none."""
    table, type = symbol_table(module), function.attribute("function_type", FunctionType)
    uses = (
        (x, op) for x in table.symbol_users() for op, named in table.uses(x) if named is function
    )
    if by_body and has_body(function):
        user, given = function, function.regions[0][0].arguments
        returned = [_results(user, exit.operands) for exit in exits_of(function)]
    elif call := next(((user, op) for user, op in uses if op.has(Call)), None):
        user, given, returned = call[0], call[1].operands, [_results(call[0], call[1].results)]
    else:
        return None
    found = FunctionType(_arguments(user, given), returned[0] if returned else type.results)
    return found if found != type and not type.is_variadic else None

"""Unranked memrefs that a lowered program hands to code outside, as a rank and a pointer."""

from dataclasses import replace

from mlir_encodings.dialects.llvm.conventions import Builder
from mlir_encodings.dialects.llvm.conversion import lowered_type
from mlir_encodings.dialects.llvm.memory.flow import definitions, origin_of
from mlir_encodings.dialects.shared.descriptor_types import MOST_AXES
from mlir_encodings.dialects.unranked import ranked
from mlir_encodings.ir import IntegerType, Op, StructType, Value
from mlir_encodings.ir.rewriting import Edit
from mlir_encodings.ir.symbols import is_declaration, is_definition, symbol_table
from mlir_encodings.ir.traits import Constant, Converts
from mlir_encodings.ir.types import UnrankedType
from mlir_encodings.ir.uses import users
from mlir_validator.checking.modules.readings import edited
from mlir_validator.checking.obligations.problem import Function


def _rank(function: Op, whole: Value) -> int | None:
    maker = definitions(function).get(origin_of(function, whole, (0,))[0])
    is_number = maker and maker.has(Constant) and isinstance(maker.results[0].type, IntegerType)
    rank = maker.attributes.get("value") if maker and is_number else None
    return int(rank) if isinstance(rank, int) and 0 <= rank <= MOST_AXES else None


def with_ranked_descriptors(function: Function) -> Function:
    """Where the rank is a constant, each call gets the memref whose descriptor is there by then."""
    table, edits = symbol_table(function.module), dict[Op, list[Op]]()
    for user in filter(is_definition, function.ops):
        for cast in (op for op in user.walk() if op.has(Converts) and len(op.operands) == 1):
            [whole], [memref, *others] = cast.operands, cast.results
            if others or not isinstance(memref.type, UnrankedType):
                continue
            index = whole.type.fields[0] if isinstance(whole.type, StructType) else None
            if not isinstance(index, IntegerType) or whole.type != lowered_type(memref.type, index):
                continue
            calls, rank = users(user, memref), _rank(user, whole)
            callees = (table.callee(call, user) for call in calls)
            if rank is None or not all(each and is_declaration(each) for each in callees):
                continue
            edits[cast], type = [], ranked(memref.type, rank)
            for call in calls:
                build, (*before, last) = Builder(call.location, index), edits.get(call, [call])
                descriptor = build.load(build.leaves(whole)[1], lowered_type(type, index))
                new = build.cast(descriptor, type)
                operands = tuple(new if x is memref else x for x in last.operands)
                edits[call] = [*before, *build.ops, replace(last, operands=operands)]
    return edited(function, Edit(edits)) if edits else function

"""Readings of programs for a GPU: without their tokens, and for one size of subgroup."""

from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.traits import FunctionLike, Queued, UsesSubgroups
from mlir_validator.checking.modules.readings import edited
from mlir_validator.checking.obligations.problem import Function


def without_tokens(function: Function) -> Function:
    if not any(op.has(Queued) for op in function.ops):
        return function
    from mlir_encodings.dialects.gpu.tokens import synchronous

    parts = (op for op in function.ops if op.has(FunctionLike))
    edits = {op: new for part in parts for op, new in synchronous(part).items()}
    return edited(function, Edit(edits)) if edits else function


def subgroup_sizes(source: Function, target: Function) -> list[int]:
    """Those that the target may run with, the commonest first. None if it cannot matter."""
    users = [(x.module, {op for op in x.ops if op.has(UsesSubgroups)}) for x in (source, target)]
    if not any(ops for _, ops in users):
        return []
    from mlir_encodings.dialects.gpu.subgroups import SIZES, possible_sizes

    allowed = possible_sizes(*users[1]) or possible_sizes(*users[0])
    return [size for size in SIZES if size in allowed]


def with_subgroups_of(function: Function, size: int) -> Function:
    from mlir_encodings.dialects.gpu.subgroups import SIZE

    module = function.module
    return edited(function, Edit({module: [with_attributes(module, {SIZE: size})]}))

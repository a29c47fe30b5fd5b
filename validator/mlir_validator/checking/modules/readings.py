"""A pair of functions, restated so that the engines can compare them."""

from collections.abc import Collection

from mlir_encodings.dialects.bufferization.annotations import erasures
from mlir_encodings.ir import Dictionary, Op
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import name_of, symbol_table
from mlir_encodings.ir.traits import Returns
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.obligations.problem import Function


@dataclass(frozen=True)
class Reading:
    source: Function
    target: Function
    notes: Collection[str] = ()
    """What it takes the callers to do."""
    only_proves: bool = False
    """Whether it is a rougher form of an earlier one, so that only a proof of it counts."""
    share: float = 1.0
    """Of the time that is left."""


def edited(function: Function, edit: Edit) -> Function:
    """The function in a copy of its module. `edit` keeps the number and order of the members."""
    copy = edit.applied_to(function.module)
    position = symbol_table(function.module).symbol_users().index(function.op)
    return Function(copy, symbol_table(copy).symbol_users()[position])


def without_annotations(function: Function) -> Function:
    """They would make an op differ from itself."""
    edits = {op: [with_attributes(op, gone)] for op in function.ops if (gone := erasures(op))}
    return edited(function, Edit(edits)) if edits else function


def attribute_groups(function: Op, key: str, count: int) -> list[Dictionary]:
    return [*function.array(key, Dictionary, ()), *[Dictionary(())] * count][:count]


def exits_of(function: Op) -> list[Op]:
    return [op for block in function.regions[0] for op in block.ops[-1:] if op.has(Returns)]


def restated(function: Function, new: Op, edit: Edit) -> Function:
    """`new` shares its body with the function, which stays as it is for those that call it."""
    table, new = symbol_table(function.module), edit.applied_to(new)
    if all(x is not function.op for user in table.symbol_users() for _, x in table.uses(user)):
        return edited(function, Edit({function.op: [new]}))
    name = f"{name_of(new)}, as its callers outside see it"
    ops = [function.op, with_attributes(new, {"sym_name": name})]
    copy = Edit({function.op: ops}).applied_to(function.module)
    position = table.symbol_users().index(function.op) + 1
    return Function(copy, symbol_table(copy).symbol_users()[position])

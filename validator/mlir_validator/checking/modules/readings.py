"""A pair of functions, restated so that the engines can compare them."""

from collections.abc import Collection

from mlir_encodings.dialects.bufferization.annotations import erasures
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.obligations.problem import Function


@dataclass(frozen=True)
class Reading:
    source: Function
    target: Function
    notes: Collection[str] = ()
    """What it takes the callers to do."""


def edited(function: Function, edit: Edit) -> Function:
    """The function in a copy of its module. `edit` keeps the number and order of the members."""
    copy = edit.applied_to(function.module)
    position = symbol_table(function.module).symbol_users().index(function.op)
    return Function(copy, symbol_table(copy).symbol_users()[position])


def without_annotations(function: Function) -> Function:
    """They would make an op differ from itself."""
    edits = {op: [with_attributes(op, gone)] for op in function.ops if (gone := erasures(op))}
    return edited(function, Edit(edits)) if edits else function

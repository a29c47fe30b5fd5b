"""The table of custom forms, and what several of them share."""

from collections.abc import Callable
from typing import TypeVar

from mlir_encodings.ir import Block, Op, ShapedType, Type
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax
from mlir_validator.syntax.op_names import names_in

Form = Callable[[OpSyntax, Draft], None]
"""Reads what follows the op's name."""
F = TypeVar("F", bound=Form)

FORMS: dict[str, Form] = {}


def form(names: str) -> Callable[[F], F]:
    def register(parse: F) -> F:
        FORMS.update(dict.fromkeys(names_in(names), parse))
        return parse

    return register


def shaped(syntax: OpSyntax, type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise syntax.invalid(f"expected a ranked tensor, memref or vector type, not {type}")
    return type


def with_entry_block(op: Op) -> None:
    if not op.regions[0]:
        op.regions = ((Block(),), *op.regions[1:])


def implicit(terminator: str) -> Callable[[Op], None]:
    """Ends each region of an op with `terminator`, where the text leaves it out."""

    def finish(op: Op) -> None:
        with_entry_block(op)
        for region in filter(None, op.regions):
            ops = region[-1].ops
            if not ops or ops[-1].name != terminator:
                ops.append(Op(terminator, location=op.location))
                if terminator == "scf.forall.in_parallel":
                    ops[-1].regions = ((Block(),),)

    return finish

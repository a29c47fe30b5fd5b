"""The builtin dialect."""

from mlir_encodings.errors import Location
from mlir_encodings.ir import Block, Op
from mlir_validator.syntax.dialects.regions import with_entry_block
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

MODULE = "builtin.module"

declare("builtin.unrealized_conversion_cast", "?( %a* : T* )? to U* {}", "a:T* -> U")


@form(MODULE)
def _module(syntax: OpSyntax, op: Draft) -> None:
    if syntax.sees("@"):
        op.attributes["sym_name"] = syntax.symbol()
    syntax.keyword_attributes(op)
    op.regions.append(syntax.region())
    op.finish = with_entry_block


def module_of(ops: list[Op], file: str) -> Op:
    """The module that a file's top-level ops stand for."""
    if len(ops) == 1 and ops[0].name == MODULE:
        return ops[0]
    return Op(MODULE, regions=((Block((), ops),),), location=Location(file))

"""The func dialect."""

from mlir_encodings.ir import Attribute, Dictionary, FunctionType, Type
from mlir_validator.syntax.dialects.regions import with_entry_block
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import YIELD, declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax, Use

declare("func.return", *YIELD)
declare("func.call", "callee=symbol ( %a* ) {} : FUNCTION", "a")
declare("func.constant", "{} value=symbol : T", "-> T")


@form("func.func")
def function_form(syntax: OpSyntax, op: Draft) -> None:
    def decorated() -> tuple[Type, Attribute]:
        return syntax.type(), syntax.attribute() if syntax.sees("{") else Dictionary(())

    def parameter() -> tuple[Type, Attribute]:
        if syntax.sees("%"):
            names.append(syntax.use())
            syntax.expect(":")
        return decorated()

    names: list[Use] = []
    if visibility := syntax.keyword("public", "private", "nested"):
        op.attributes["sym_visibility"] = visibility
    op.attributes["sym_name"] = syntax.symbol()
    inputs = syntax.listed("()", parameter)
    results: list[tuple[Type, Attribute]] = []
    if syntax.accept("->"):
        is_list = syntax.sees("(")
        results = syntax.listed("()", decorated) if is_list else [(syntax.type(), Dictionary(()))]
    for key, side in ("arg_attrs", inputs), ("res_attrs", results):
        if any(attributes != Dictionary(()) for _, attributes in side):
            op.attributes[key] = tuple(attributes for _, attributes in side)
    types = tuple(type for type, _ in inputs)
    op.attributes["function_type"] = FunctionType(types, tuple(type for type, _ in results))
    syntax.keyword_attributes(op)
    if syntax.sees("{") and not syntax.sees("{-#"):
        op.regions.append(syntax.region(syntax.pair(names, types) if names else None))
        op.finish = with_entry_block
    else:
        op.regions.append(())

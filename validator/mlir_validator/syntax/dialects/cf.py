"""The cf dialect."""

from mlir_encodings.ir import I1, Elements, IntegerType, VectorType
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

declare("cf.assert", "%c , msg=string {}", "c:i1")


def _target(syntax: OpSyntax, op: Draft) -> None:
    op.successors.append(syntax.successor())
    op.groups.append([])
    if syntax.accept("("):
        op.groups[-1] = syntax.typed_uses()
        syntax.expect(")")


@form("cf.br")
def _branch(syntax: OpSyntax, op: Draft) -> None:
    _target(syntax, op)
    syntax.attributes(op)


@form("cf.cond_br")
def _conditional_branch(syntax: OpSyntax, op: Draft) -> None:
    op.add([syntax.use()], I1)
    if syntax.keyword("weights"):
        syntax.expect("(")
        op.attributes["branch_weights"] = syntax.integers()
        syntax.expect(")")
    for _ in range(2):
        syntax.expect(",")
        _target(syntax, op)
    syntax.attributes(op)
    op.record_segments()


@form("cf.switch")
def _switch(syntax: OpSyntax, op: Draft) -> None:
    flag, type = syntax.argument()
    if not isinstance(type, IntegerType):
        raise syntax.invalid("a switch needs an integer")
    op.add([flag], type)
    syntax.expect(",", "[", "default", ":")
    _target(syntax, op)
    cases = []
    while syntax.accept(","):
        cases.append(syntax.integer() % (1 << type.width))
        syntax.expect(":")
        _target(syntax, op)
    syntax.expect("]")
    syntax.attributes(op)
    if cases:
        values = cases[:1] if len(set(cases)) == 1 else cases
        op.attributes["case_values"] = Elements(VectorType((len(cases),), type), tuple(values))
    op.attributes["case_operand_segments"] = tuple(map(len, op.groups[2:]))
    op.groups[2:] = [[operand for group in op.groups[2:] for operand in group]]
    op.record_segments()

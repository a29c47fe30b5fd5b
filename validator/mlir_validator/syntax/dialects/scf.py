"""The scf dialect."""

from mlir_encodings.ir import I1, INDEX
from mlir_validator.syntax.dialects.regions import (
    branches,
    carried,
    implicit,
    induction_variables,
    loop_body,
    with_entry_block,
)
from mlir_validator.syntax.dialects.registry import form, has_no_terminator, verifier
from mlir_validator.syntax.dialects.rules import check_branches, gives_results
from mlir_validator.syntax.dialects.templates import YIELD, declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax, Use

declare("scf.yield", *YIELD)
declare("scf.condition", "( %c ) {} ?( %a* : T* )?", "c:i1 a:T*")
declare("scf.execute_region", "ARROW ?( no_inline no_inline=unit )? REGION {}", "-> A")
declare("scf.forall.in_parallel", "REGION {}", "", finish=with_entry_block)
declare("scf.reduce", "?( ( %a* : T* ) REGION* )? {}", "a:T*")
declare("scf.reduce.return", "%a {} : T", "a:T")
verifier("scf.index_switch execute_region")(gives_results)
verifier("scf.if")(check_branches)
has_no_terminator["scf.forall.in_parallel"] = True


@form("scf.for")
def _for(syntax: OpSyntax, op: Draft) -> None:
    if syntax.keyword("unsigned"):
        op.attributes["unsignedCmp"] = True
    variable, bounds = syntax.use(), []
    for token in "=", "to", "step":
        syntax.expect(token)
        bounds.append(syntax.use())
    arguments, inits = carried(syntax, op, "iter_args")
    type = syntax.type() if syntax.accept(":") else INDEX
    op.add(bounds, type)
    op.groups.append(inits)
    loop_body(syntax, op, [(variable, type), *arguments], "scf.yield")


@form("scf.if")
def _if(syntax: OpSyntax, op: Draft) -> None:
    op.add([syntax.use()], I1)
    branches(syntax, op, "scf.yield")


@form("scf.forall")
def _forall(syntax: OpSyntax, op: Draft) -> None:
    def bounds(token: str) -> tuple[list[Use], tuple[int, ...]]:
        syntax.expect(token)
        return syntax.mixed("()")

    variables = induction_variables(syntax)
    rank = len(variables)
    if syntax.next_word() == "in":
        ranges = [([], (0,) * rank), bounds("in"), ([], (1,) * rank)]
    else:
        ranges = [bounds(token) for token in ("=", "to", "step")]
    for name, (uses, numbers) in zip(("LowerBound", "UpperBound", "Step"), ranges, strict=True):
        if len(numbers) != rank:
            raise syntax.invalid(f"expected {rank} bounds and steps")
        op.add(uses)
        op.attributes[f"static{name}"] = numbers
    arguments, outputs = carried(syntax, op, "shared_outs")
    op.groups.append(outputs)
    op.record_segments()
    loop_body(syntax, op, variables + arguments, "scf.forall.in_parallel", regions=1)


@form("scf.parallel")
def _parallel(syntax: OpSyntax, op: Draft) -> None:
    variables = induction_variables(syntax)
    for token in "=", "to", "step":
        syntax.expect(token)
        op.groups.append(syntax.pair(syntax.listed("()", syntax.use), [INDEX] * len(variables)))
    inits = syntax.listed("()", syntax.use) if syntax.keyword("init") else []
    op.results = syntax.arrow_types()
    op.groups.append(syntax.pair(inits, op.results))
    op.record_segments()
    loop_body(syntax, op, variables, "scf.reduce")


@form("scf.while")
def _while(syntax: OpSyntax, op: Draft) -> None:
    names, values = syntax.assignments() if syntax.sees("(") else ([], [])
    syntax.expect(":")
    signature = syntax.function_type()
    op.groups.append(syntax.pair(values, signature.inputs))
    op.results = signature.results
    op.regions.append(syntax.region(syntax.pair(names, signature.inputs)))
    syntax.expect("do")
    op.regions.append(syntax.region())
    syntax.keyword_attributes(op)


@form("scf.index_switch")
def _index_switch(syntax: OpSyntax, op: Draft) -> None:
    op.add([syntax.use()])
    syntax.attributes(op)
    op.results = syntax.types() if syntax.accept("->") else []
    cases = []
    while syntax.keyword("case"):
        cases.append(syntax.integer())
        op.regions.append(syntax.region())
    syntax.expect("default")
    op.regions.insert(0, syntax.region())
    syntax.set(op, "cases", tuple(cases))
    op.finish = implicit("scf.yield")

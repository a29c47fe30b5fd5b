"""The builtin, func, cf and scf dialects."""

from mlir_encodings.ir import (
    I1,
    INDEX,
    Attribute,
    Block,
    Dictionary,
    Elements,
    FunctionType,
    IntegerType,
    Op,
    Type,
    VectorType,
)
from mlir_validator.syntax.dialects.registry import form, implicit, with_entry_block
from mlir_validator.syntax.dialects.templates import declare
from mlir_validator.syntax.grammar.operations import Argument, Draft, OpSyntax, Use

for name in "func.return", "scf.yield", "affine.yield", "vector.yield":
    declare(name, "{} ?( %a* : T* )?", "a:T*")
declare("func.call", "callee=symbol ( %a* ) {} : FUNCTION", "a")
declare("func.constant", "{} value=symbol : T", "-> T")
declare("cf.assert", "%c , msg=string {}", "c:i1")
declare("scf.condition", "( %c ) {} ?( %a* : T* )?", "c:i1 a:T*")
declare("scf.reduce.return", "%a {} : T", "a:T")
declare("builtin.unrealized_conversion_cast", "?( %a* : T* )? to U* {}", "a:T* -> U")


@form("builtin.module")
def _module(syntax: OpSyntax, op: Draft) -> None:
    if syntax.sees("@"):
        op.attributes["sym_name"] = syntax.symbol()
    syntax.keyword_attributes(op)
    op.regions.append(syntax.region())
    op.finish = with_entry_block


@form("func.func")
def _function(syntax: OpSyntax, op: Draft) -> None:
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
        op.regions.append(syntax.empty_region())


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


def carried(syntax: OpSyntax, op: Draft, keyword: str) -> tuple[list[Argument], list[Argument]]:
    """An optional `keyword(%a = %x) -> types`, as block arguments and as operands."""
    names, values = syntax.assignments() if syntax.keyword(keyword) else ([], [])
    op.results = syntax.arrow_types()
    return syntax.pair(names, op.results), syntax.pair(values, op.results)


def loop_body(syntax: OpSyntax, op: Draft, arguments: list[Argument], terminator: str) -> None:
    op.regions.append(syntax.region(arguments))
    syntax.attributes(op)
    op.finish = implicit(terminator)


def branches(syntax: OpSyntax, op: Draft, terminator: str) -> None:
    op.results = syntax.arrow_types()
    op.regions.append(syntax.region())
    has_else = syntax.keyword("else")
    op.regions.append(syntax.region() if has_else else syntax.empty_region())
    syntax.attributes(op)

    def finish(converted: Op) -> None:
        if has_else and not converted.regions[1]:
            converted.regions = (converted.regions[0], (Block(),))
        implicit(terminator)(converted)

    op.finish = finish


def induction_variables(syntax: OpSyntax) -> list[Argument]:
    return [(use, INDEX) for use in syntax.listed("()", syntax.use)]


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
    loop_body(syntax, op, variables + arguments, "scf.forall.in_parallel")


@form("scf.forall.in_parallel")
def _in_parallel(syntax: OpSyntax, op: Draft) -> None:
    op.regions.append(syntax.region())
    syntax.attributes(op)
    op.finish = with_entry_block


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


@form("scf.reduce")
def _reduce(syntax: OpSyntax, op: Draft) -> None:
    if syntax.accept("("):
        op.groups.append(syntax.typed_uses())
        syntax.expect(")")
        op.regions = syntax.separated(syntax.region)
    syntax.attributes(op)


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


@form("scf.execute_region")
def _execute_region(syntax: OpSyntax, op: Draft) -> None:
    op.results = syntax.arrow_types()
    if syntax.keyword("no_inline"):
        op.attributes["no_inline"] = True
    op.regions.append(syntax.region())
    syntax.attributes(op)

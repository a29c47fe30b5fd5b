"""The affine dialect."""

from collections.abc import Iterator
from typing import TypeVar

from mlir_encodings.ir import (
    DYNAMIC,
    INDEX,
    AffineMap,
    AffineSet,
    Elements,
    IntegerType,
    Op,
    ShapedType,
    Symbol,
    TensorType,
)
from mlir_validator.syntax.dialects.arith import REDUCTION_KINDS
from mlir_validator.syntax.dialects.regions import branches, carried, induction_variables, loop_body
from mlir_validator.syntax.dialects.registry import (
    form,
    has_ordered_maps,
    inline_maps,
    kinds_attribute,
    upgrader,
    verifier,
)
from mlir_validator.syntax.dialects.rules import check_branches, gives_results, types_of
from mlir_validator.syntax.dialects.templates import YIELD, declare, shaped
from mlir_validator.syntax.grammar.affine import InlineMap
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax
from mlir_validator.syntax.grammar.scanner import VALUE, Scanner

A = TypeVar("A", AffineMap, AffineSet)

declare("affine.delinearize_index", "%a into (%b/static_basis) {} : T*", "a:index b:index -> T")
declare(
    "affine.linearize_index",
    "?( disjoint disjoint=unit )? [ %a* ] by (%b/static_basis) {} : T",
    "a:index b:index -> T",
    segments=True,
)
declare("affine.yield", *YIELD)
verifier("affine.parallel")(gives_results)
verifier("affine.if")(check_branches)
kinds_attribute["affine.parallel"] = "reductions"
has_ordered_maps["affine.for"] = True


@upgrader("affine.delinearize_index")
def _dynamic_basis(op: Op) -> None:
    op.attributes.setdefault("static_basis", (DYNAMIC,) * (len(op.operands) - 1))


def _applied(syntax: OpSyntax, op: Draft, kind: type[A]) -> A:
    """`#map(%dims)[%symbols]`."""
    found = syntax.attribute()
    if not isinstance(found, kind):
        raise syntax.invalid(f"expected an affine {'map' if kind is AffineMap else 'set'}")
    dims = syntax.listed("()", syntax.use)
    symbols = syntax.listed("[]", syntax.use) if syntax.sees("[") else []
    # Only the total is checked for affine.min and affine.max, as in MLIR.
    split_fits = len(dims) == found.dims or op.name in ("affine.min", "affine.max")
    if not split_fits or len(dims + symbols) != found.dims + found.symbols:
        raise syntax.invalid(f"expected {found.dims} dimensions and {found.symbols} symbols")
    op.add(dims + symbols)
    return found


@form("affine.apply min max")
def _apply(syntax: OpSyntax, op: Draft) -> None:
    op.attributes["map"] = _applied(syntax, op, AffineMap)
    syntax.attributes(op)
    op.results = [INDEX]


@form("affine.if")
def _if(syntax: OpSyntax, op: Draft) -> None:
    op.attributes["condition"] = _applied(syntax, op, AffineSet)
    branches(syntax, op, "affine.yield")


def _bound(syntax: OpSyntax, op: Draft, combiner: str) -> AffineMap:
    is_combined = syntax.keyword(combiner)
    if syntax.sees("%"):
        op.add([syntax.use()])
        return AffineMap(0, 1, (Symbol(0),))
    if not syntax.sees(("#", "affine_map")):
        op.add([])
        return AffineMap(0, 0, (syntax.integer(),))
    bound = _applied(syntax, op, AffineMap)
    if len(bound.results) > 1 and not is_combined:
        raise syntax.invalid(f"a bound with several results needs '{combiner}'")
    return bound


@form("affine.for")
def _for(syntax: OpSyntax, op: Draft) -> None:
    variable = syntax.use()
    syntax.expect("=")
    op.attributes["lowerBoundMap"] = _bound(syntax, op, "max")
    syntax.expect("to")
    op.attributes["upperBoundMap"] = _bound(syntax, op, "min")
    step = op.attributes["step"] = syntax.integer() if syntax.keyword("step") else 1
    if step <= 0:
        raise syntax.invalid("the step must be positive")
    arguments, inits = carried(syntax, op, "iter_args")
    op.groups.append(inits)
    op.record_segments()
    loop_body(syntax, op, [(variable, INDEX), *arguments], "affine.yield")


@form("affine.load store vector_load vector_store")
def _access(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    subscripts = InlineMap(syntax)
    subscripts.subscripts()
    op.attributes["map"] = subscripts.map
    syntax.attributes(op)
    buffer = shaped(syntax, syntax.colon_type())
    value = buffer.element
    if "vector" in op.name:
        syntax.expect(",")
        value = syntax.type()
    is_store = op.name.endswith("store")
    op.groups.append(syntax.pair(uses, [value, buffer] if is_store else [buffer]))
    op.add(subscripts.operands)
    op.results = [] if is_store else [value]


@verifier("affine.load store vector_load vector_store")
def _subscripted(op: Op) -> None:
    base, *_ = types_of(op.operands[op.name.endswith("store") :]) or [INDEX]
    if isinstance(base, ShapedType) and len(op.attribute("map", AffineMap).results) != len(
        base.shape
    ):
        raise op.invalid(f"needs a subscript for each dimension of {base}")


@inline_maps("affine.load store vector_load vector_store prefetch")
def _subscripts(scanner: Scanner) -> dict[str, AffineMap]:
    scanner.separated(lambda: scanner.require(VALUE, "a value"))
    inline = InlineMap(scanner)
    inline.subscripts()
    return {"map": inline.map}


def _parallel_bounds(scanner: Scanner) -> Iterator[tuple[str, InlineMap, list[int]]]:
    for token, name, combiner in ("=", "lower", "max"), ("to", "upper", "min"):
        scanner.expect(token)
        inline = InlineMap(scanner)
        yield name, inline, inline.bounds(combiner)


@inline_maps("affine.parallel")
def _parallel_maps(scanner: Scanner) -> dict[str, AffineMap]:
    scanner.bracketed_text()
    return {f"{name}BoundsMap": inline.map for name, inline, _ in _parallel_bounds(scanner)}


@form("affine.parallel")
def _parallel(syntax: OpSyntax, op: Draft) -> None:
    def reduction() -> int:
        kind = syntax.string()
        if kind not in REDUCTION_KINDS:
            raise syntax.invalid(f"'{kind}' is not a kind of reduction")
        return REDUCTION_KINDS.index(kind)

    variables = induction_variables(syntax)
    for name, bounds, groups in _parallel_bounds(syntax):
        type = TensorType((len(groups),), IntegerType(32))
        sizes = groups[:1] if len(set(groups)) == 1 else groups
        op.attributes[f"{name}BoundsGroups"] = Elements(type, tuple(sizes))
        op.attributes[f"{name}BoundsMap"] = bounds.map
        op.add(bounds.operands)
    steps = syntax.listed("()", syntax.integer) if syntax.keyword("step") else [1] * len(variables)
    op.attributes["steps"] = tuple(steps)
    reductions = syntax.listed("()", reduction) if syntax.keyword("reduce") else []
    op.attributes["reductions"] = tuple(reductions)
    op.results = syntax.arrow_types()
    loop_body(syntax, op, variables, "affine.yield")

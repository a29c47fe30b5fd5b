"""The index dialect."""

from mlir_encodings.ir import I1, DialectAttribute
from mlir_validator.syntax.dialects.arith import INTEGER_PREDICATES, choice
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import CAST, declare, template
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

declare(
    "index.add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu "
    "shl shrs shru and or xor",
    "%a , %b {}",
    "a:index b:index -> index",
)
declare("index.casts castu", *CAST)
declare("index.sizeof", "{}", "-> index")
declare("index.constant", "{} value=integer", "-> index")

_compare_indices = template("( %a , %b ) {}", "a:index b:index -> i1")


@form("index.bool.constant")
def _boolean(syntax: OpSyntax, op: Draft) -> None:
    syntax.attributes(op)
    syntax.set(op, "value", bool(choice(syntax, ("false", "true"))))
    op.results = [I1]


@form("index.cmp")
def _cmp(syntax: OpSyntax, op: Draft) -> None:
    predicate = INTEGER_PREDICATES[choice(syntax, INTEGER_PREDICATES)]
    op.attributes["pred"] = DialectAttribute("index.cmp_predicate", predicate)
    _compare_indices(syntax, op)

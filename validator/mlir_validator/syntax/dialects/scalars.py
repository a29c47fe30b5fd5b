"""The arith, math, index and ub dialects."""

from mlir_encodings.ir import I1, DialectAttribute
from mlir_validator.syntax import op_names as names
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import declare, template
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_FAST = "?( fastmath fastmath=<arith.fastmath> )?"
_OVERFLOW = "?( overflow overflowFlags=<arith.overflow> )?"
_BINARY = "a:T b:T -> T"
_CAST = "a:T -> U"
_INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_PREDICATES = ("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                     "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true")  # fmt: skip
_ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")

declare(names.WRAPPING, f"%a , %b {_OVERFLOW} {{}} : T", _BINARY)
declare(names.EXACT, "%a , %b ?( exact isExact=unit )? {} : T", _BINARY)
declare(names.INTEGER_BINARY, "%a , %b {} : T", _BINARY)
declare("arith.addui_extended", "%a , %b {} : T , U", "a:T b:T -> T U")
declare("arith.mulsi_extended mului_extended", "%a , %b {} : T", "a:T b:T -> T T")
declare("arith.trunci", f"%a {_OVERFLOW} {{}} : T to U", _CAST)
declare("arith.extf", f"%a {_FAST} {{}} : T to U", _CAST)
declare("arith.extsi extui sitofp uitofp fptosi fptoui", "%a {} : T to U", _CAST)
declare("arith.index_cast index_castui bitcast", "%a {} : T to U", _CAST)
for group in names.FLOAT_UNARY:
    declare(group, f"%a {_FAST} {{}} : T", "a:T -> T")
for group in names.FLOAT_BINARY:
    declare(group, f"%a , %b {_FAST} {{}} : T", _BINARY)
declare("math.fma", f"%a , %b , %c {_FAST} {{}} : T", "a:T b:T c:T -> T")
declare("math.clampf", f"%a to [ %b , %c ] {_FAST} {{}} : T", "a:T b:T c:T -> T")
declare("math.sincos", f"%a {_FAST} {{}} : T", "a:T -> T T")
declare("math.fpowi", f"%a , %b {_FAST} {{}} : T , U", "a:T b:U -> T")
declare(names.FLOAT_TESTS, "%a {} : T", "a:T -> T.mask")
declare("math.absi ctlz cttz ctpop", "%a {} : T", "a:T -> T")
declare("math.ipowi", "%a , %b {} : T", _BINARY)
declare(
    "index.add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu "
    "shl shrs shru and or xor",
    "%a , %b {}",
    "a:index b:index -> index",
)
declare("index.casts castu", "%a {} : T to U", _CAST)
declare("index.sizeof", "{}", "-> index")
declare("index.constant", "{} value=integer", "-> index")
declare("ub.poison", "{} ?( < value=any > )? : T", "-> T")
declare("ub.unreachable", "{}", "")

_compare_integers = template(", %a , %b {} : T", "a:T b:T -> T.mask")
_compare_floats = template(f", %a , %b {_FAST} {{}} : T", "a:T b:T -> T.mask")
_compare_indices = template("( %a , %b ) {}", "a:index b:index -> i1")
_fastmath = template(f"{_FAST} {{}}", "")


def _choice(syntax: OpSyntax, choices: tuple[str, ...]) -> int:
    start = syntax.position
    word = syntax.name()
    if word not in choices:
        raise syntax.invalid(f"expected one of {', '.join(choices)}", start)
    return choices.index(word)


@form("arith.constant")
def _constant(syntax: OpSyntax, op: Draft) -> None:
    syntax.attributes(op)
    value, type = syntax.typed_attribute()
    if type is None:
        raise syntax.invalid("expected a constant with a type")
    syntax.set(op, "value", value)
    op.results = [type]


@form("index.bool.constant")
def _boolean(syntax: OpSyntax, op: Draft) -> None:
    syntax.attributes(op)
    syntax.set(op, "value", bool(_choice(syntax, ("false", "true"))))
    op.results = [I1]


@form("arith.cmpi")
def _cmpi(syntax: OpSyntax, op: Draft) -> None:
    op.attributes["predicate"] = _choice(syntax, _INTEGER_PREDICATES)
    _compare_integers(syntax, op)


@form("arith.cmpf")
def _cmpf(syntax: OpSyntax, op: Draft) -> None:
    op.attributes["predicate"] = _choice(syntax, _FLOAT_PREDICATES)
    _compare_floats(syntax, op)


@form("index.cmp")
def _cmp(syntax: OpSyntax, op: Draft) -> None:
    predicate = _INTEGER_PREDICATES[_choice(syntax, _INTEGER_PREDICATES)]
    op.attributes["pred"] = DialectAttribute("index.cmp_predicate", predicate)
    _compare_indices(syntax, op)


@form("arith.truncf")
def _truncf(syntax: OpSyntax, op: Draft) -> None:
    use = syntax.use()
    if mode := syntax.keyword(*_ROUNDING_MODES):
        op.attributes["roundingmode"] = _ROUNDING_MODES.index(mode)
    _fastmath(syntax, op)
    op.add([use], syntax.colon_type())
    syntax.expect("to")
    op.results = [syntax.type()]


@form("arith.select")
def _select(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    syntax.attributes(op)
    *condition, type = syntax.colon_types()
    op.groups.append(syntax.pair(uses, [*(condition or [I1]), type, type]))
    op.results = [type]

"""The arith dialect."""

from functools import partial

from mlir_encodings.ir import I1, INDEX, DialectAttribute, FloatType, IntegerType, Op, OpaqueType
from mlir_validator.syntax.dialects.registry import defaults, form, verifier
from mlir_validator.syntax.dialects.rules import check_uniform, element_of, types_of
from mlir_validator.syntax.dialects.templates import CAST, declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

FAST = "?( fastmath fastmath=<arith.fastmath> )?"
_OVERFLOW = "?( overflow overflowFlags=<arith.overflow> )?"
BINARY = "a:T b:T -> T"
INTEGER_PREDICATES = "eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge"
_FLOAT_PREDICATES = "false|oeq|ogt|oge|olt|ole|one|ord|ueq|ugt|uge|ult|ule|une|uno|true"
_ROUNDING = "?( roundingmode=to_nearest_even|downward|upward|toward_zero|to_nearest_away )?"
_COMPARISON = "a:T b:T -> T.mask"
REDUCTION_KINDS = ("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu",
                   "minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori",
                   "xori")  # fmt: skip
"""In the order of their numbers in MLIR 22."""
NO_FAST_MATH = DialectAttribute("arith.fastmath", "none")

_WRAPPING = "arith.addi subi muli shli"
_EXACT = "arith.divsi divui shrsi shrui"
_PLAIN = "arith.ceildivsi ceildivui floordivsi remsi remui andi ori xori maxsi maxui minsi minui"
_FLOAT = "arith.addf subf mulf divf remf maximumf minimumf maxnumf minnumf"

declare(_WRAPPING, f"%a , %b {_OVERFLOW} {{}} : T", BINARY)
declare(_EXACT, "%a , %b ?( exact isExact=unit )? {} : T", BINARY)
declare(_PLAIN, "%a , %b {} : T", BINARY)
declare("arith.addui_extended", "%a , %b {} : T , U", "a:T b:T -> T U")
declare("arith.mulsi_extended mului_extended", "%a , %b {} : T", "a:T b:T -> T T")
declare("arith.trunci", f"%a {_OVERFLOW} {{}} : T to U", "a:T -> U")
declare("arith.extf", f"%a {FAST} {{}} : T to U", "a:T -> U")
declare("arith.extsi extui sitofp uitofp fptosi fptoui", *CAST)
declare("arith.index_cast index_castui bitcast", *CAST)
declare("arith.truncf", f"%a {_ROUNDING} {FAST} {{}} : T to U", "a:T -> U")
declare("arith.cmpi", f"predicate={INTEGER_PREDICATES} , %a , %b {{}} : T", _COMPARISON)
declare("arith.cmpf", f"predicate={_FLOAT_PREDICATES} , %a , %b {FAST} {{}} : T", _COMPARISON)
declare("arith.negf", f"%a {FAST} {{}} : T", "a:T -> T")
declare(_FLOAT, f"%a , %b {FAST} {{}} : T", BINARY)
defaults(_WRAPPING, "arith.trunci", overflowFlags=DialectAttribute("arith.overflow", "none"))
defaults(_FLOAT, "arith.negf cmpf", fastmath=NO_FAST_MATH)
verifier(_WRAPPING, _EXACT, _PLAIN)(partial(check_uniform, IntegerType))
verifier(_FLOAT, "arith.negf")(partial(check_uniform, FloatType))


@form("arith.constant")
def _constant(syntax: OpSyntax, op: Draft) -> None:
    syntax.attributes(op)
    value, type = syntax.typed_attribute()
    if type is None:
        raise syntax.invalid("expected a constant with a type")
    syntax.set(op, "value", value)
    op.results = [type]


@form("arith.select")
def _select(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    syntax.attributes(op)
    *condition, type = syntax.colon_types()
    op.groups.append(syntax.pair(uses, [*(condition or [I1]), type, type]))
    op.results = [type]


@verifier("arith.extsi extui extf trunci truncf")
def _resize(op: Op) -> None:
    sides = [element_of(type) for type in types_of(op.operands + op.results)]
    if any(isinstance(side, OpaqueType) for side in sides):
        return
    kind = FloatType if op.name.endswith("f") else IntegerType
    widths = [side.width for side in sides if isinstance(side, kind) and side != INDEX]
    if "trunc" in op.name:
        widths.reverse()
    if len(widths) != 2 or widths[0] >= widths[1]:
        raise op.invalid(f"cannot convert {' to '.join(map(str, sides))}")

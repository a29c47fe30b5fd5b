"""Attributes that differ a little from a given one, and ops that can take another's place."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlir_encodings.ir import (
    DYNAMIC,
    AffineBinary,
    AffineConstraint,
    AffineExpr,
    AffineMap,
    AffineSet,
    Attribute,
    DialectAttribute,
    Dim,
    Elements,
    FloatBits,
    FloatType,
    Symbol,
    Type,
)
from mlir_encodings.ir.attributes import Unit
from mlir_encodings.terms import ieee
from mlir_validator.syntax.grammar.constants import float_bits

_ALIKE_OPS = {
    "arith": """addi subi muli andi ori xori maxsi minsi maxui minui shli shrsi shrui,
        divsi divui remsi remui ceildivsi ceildivui floordivsi, mulsi_extended mului_extended,
        addf subf mulf divf remf, maximumf minimumf maxnumf minnumf, extsi extui,
        sitofp uitofp bitcast, fptosi fptoui bitcast, index_cast index_castui""",
    "math": """exp expm1 exp2 log log1p log2 tanh sin cos sqrt rsqrt erf erfc cbrt,
        floor ceil round roundeven trunc absf, absi ctlz cttz ctpop, copysign powf atan2,
        isfinite isinf isnan isnormal""",
    "index": """add sub mul mins maxs minu maxu and or xor, shl shrs shru, casts castu,
        divs divu rems remu ceildivs ceildivu floordivs""",
    "affine": "min max",
    "memref": "alloc alloca",
    "vector": "maskedload expandload, maskedstore compressstore",
    "complex": "add sub mul div, neg conj sign exp sqrt, re im abs angle, eq neq",
    "tosa": """add sub maximum minimum pow, bitwise_and bitwise_or bitwise_xor add intdiv,
        logical_left_shift logical_right_shift, logical_and logical_or logical_xor,
        equal greater greater_equal, reduce_all reduce_any, abs bitwise_not clz identity,
        abs ceil floor exp tanh sigmoid reciprocal,
        reduce_sum reduce_max reduce_min reduce_product""",
    "stablehlo": """add subtract multiply maximum minimum, divide remainder power, and or xor,
        shift_left shift_right_logical shift_right_arithmetic, convert bitcast_convert, real imag,
        abs negate sign not popcnt count_leading_zeros, sine cosine tanh exponential logistic,
        ceil floor round_nearest_afz round_nearest_even""",
    "chlo": "is_inf is_neg_inf is_pos_inf, square erf sinh",
    "llvm": """add sub mul and or xor shl lshr ashr, sdiv udiv srem urem, fadd fsub fmul fdiv frem,
        sext zext, sitofp uitofp, fptosi fptoui, mlir.zero mlir.undef,
        intr.smax intr.smin intr.umax intr.umin, intr.fshl intr.fshr,
        intr.maximum intr.minimum intr.maxnum intr.minnum intr.copysign,
        intr.floor intr.ceil intr.round intr.roundeven intr.trunc intr.fabs intr.sqrt,
        intr.ctpop intr.bswap intr.bitreverse, intr.ctlz intr.cttz, intr.memcpy intr.memmove,
        intr.sadd.sat intr.uadd.sat intr.ssub.sat intr.usub.sat,
        intr.vector.reduce.add intr.vector.reduce.mul intr.vector.reduce.smax
        intr.vector.reduce.umax intr.vector.reduce.smin intr.vector.reduce.xor""",
    "gpu": "thread_id block_id block_dim grid_dim global_id",
}
_ALIKE_WORDS = """none nsw nuw, parallel reduction, add mul minsi maxsi minui maxui and or xor,
    add mul minimumf maximumf minnumf maxnumf, add sub mul max_signed min_signed max_unsigned,
    cast_signed cast_unsigned, eq ne slt sle sgt sge ult ule ugt uge, EQ NE LT LE GT GE,
    SIGNED UNSIGNED, FLOAT TOTALORDER, PROPAGATE IGNORE, SINGLE_ROUND DOUBLE_ROUND,
    BILINEAR NEAREST_NEIGHBOR, true false, x y z"""
_WORD = re.compile(r"-?\w+")
_MOST_ENTRIES = 8


def _alike(word: str, groups: str) -> list[str]:
    own = (group for group in map(str.split, groups.split(",")) if word in group)
    return sorted({other for group in own for other in group} - {word})


def ops_like(name: str) -> list[str]:
    dialect, _, rest = name.partition(".")
    return [f"{dialect}.{other}" for other in _alike(rest, _ALIKE_OPS.get(dialect, ""))]


def _near(number: int) -> list[int]:
    return sorted({number + 1, number - 1, number * 2, 0} - {number})


def _near_bits(bits: int, type: Type) -> list[int]:
    width = getattr(type, "width", 0)
    if not isinstance(type, FloatType):
        return [number % (1 << width) for number in _near(bits)]
    numbers = (0.0, 1.0, 2 * ieee.from_bits(type, bits)) if width >= 16 else ()
    numbers = [each for each in numbers if not math.isnan(each)]
    return [bits ^ 1 << width - 1, bits ^ 1, *(float_bits(each, type) for each in numbers)]


def _like(old: Attribute, new: Attribute) -> Attribute:
    """Integers and arrays carry their type."""
    new = type(old)(new)
    if hasattr(old, "type"):
        new.type = old.type
    return new


def _changed(entries: Sequence, variants) -> Iterator[tuple]:
    """With one entry changed, or two neighbours swapped."""
    for at, entry in itertools.islice(enumerate(entries), _MOST_ENTRIES):
        yield from ((*entries[:at], new, *entries[at + 1 :]) for new in variants(entry))
        if at and entry != entries[at - 1]:
            yield (*entries[: at - 1], entry, entries[at - 1], *entries[at + 1 :])


def _expressions(expression: AffineExpr, names: Sequence[AffineExpr]) -> Iterator[AffineExpr]:
    match expression:
        case int():
            yield from _near(expression)
        case AffineBinary(operator, left, right):
            yield from (replace(expression, left=new) for new in _expressions(left, names))
            yield from (replace(expression, right=new) for new in _expressions(right, names))
            for other in _alike(operator, "+ -, floordiv ceildiv mod"):
                yield replace(expression, operator=other)
            yield left
        case _:
            yield from (name for name in (*names, 0) if name != expression)
            for operator, number in (("+", 1), ("floordiv", 2), ("mod", 2)):
                yield AffineBinary(operator, expression, number)


def variants_of(attribute: Attribute) -> Iterator[Attribute]:
    if isinstance(attribute, AffineMap | AffineSet):
        names = [*map(Dim, range(attribute.dims)), *map(Symbol, range(attribute.symbols))]
    match attribute:
        case Unit():
            return
        case bool():
            yield not attribute
        case int() if attribute != DYNAMIC:
            yield from (_like(attribute, number) for number in _near(attribute))
        case tuple():
            yield from (_like(attribute, new) for new in _changed(attribute, variants_of))
        case FloatBits(bits, type):
            yield from (FloatBits(new, type) for new in _near_bits(bits, type))
        case Elements(type, values, ()) if len(values) <= _MOST_ENTRIES**2:
            for new in _changed(tuple(values), lambda bits: _near_bits(bits, type.element)):
                yield Elements(type, new)
        case DialectAttribute(_, body):
            for found in itertools.islice(_WORD.finditer(body), 4 * _MOST_ENTRIES):
                is_number = found[0].lstrip("-").isdigit()
                for new in _near(int(found[0])) if is_number else _alike(found[0], _ALIKE_WORDS):
                    yield replace(
                        attribute, body=f"{body[: found.start()]}{new}{body[found.end() :]}"
                    )
        case AffineMap(_, _, results):
            for new in _changed(results, lambda result: _expressions(result, names)):
                yield replace(attribute, results=new)
        case AffineSet(_, _, constraints):

            def others(old: AffineConstraint) -> Iterator[AffineConstraint]:
                yield replace(old, equality=not old.equality)
                yield from (replace(old, expression=e) for e in _expressions(old.expression, names))

            yield from (replace(attribute, constraints=x) for x in _changed(constraints, others))

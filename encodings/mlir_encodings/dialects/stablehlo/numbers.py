"""Arithmetic on single elements, which depends on what kind of number their type declares."""

from collections.abc import Callable, Sequence
from enum import Enum

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.nans import bits_of
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.ir import I1, ComplexType, FloatType, Type
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, floats, ite
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Scalar, choose
from mlir_encodings.values.typing_rules import is_unsigned, scalar_type


class Kind(Enum):
    FLOAT = 0
    SIGNED = 1
    UNSIGNED = 2
    BOOLEAN = 3
    COMPLEX = 4


def kind_of(type: Type) -> Kind:
    element = scalar_type(type)
    if isinstance(element, FloatType):
        return Kind.FLOAT
    if isinstance(element, ComplexType):
        return Kind.COMPLEX
    if element.width == 1:
        return Kind.BOOLEAN
    return Kind.UNSIGNED if is_unsigned(type) else Kind.SIGNED


def _same(name: str) -> tuple[str | None, ...]:
    return None, name, name, name


SCALAR_OPS: dict[str, tuple[str | None, ...]] = {
    "add": ("arith.addf", "arith.addi", "arith.addi", "arith.ori"),
    "subtract": ("arith.subf", "arith.subi", "arith.subi"),
    "multiply": ("arith.mulf", "arith.muli", "arith.muli", "arith.andi"),
    "maximum": ("arith.maximumf", "arith.maxsi", "arith.maxui", "arith.ori"),
    "minimum": ("arith.minimumf", "arith.minsi", "arith.minui", "arith.andi"),
    "and": _same("arith.andi"),
    "or": _same("arith.ori"),
    "xor": _same("arith.xori"),
    "popcnt": _same("math.ctpop"),
    "count_leading_zeros": _same("math.ctlz"),
    "abs": ("math.absf", "math.absi"),
    "atan2": ("math.atan2",),
    "cbrt": ("math.cbrt",),
    "ceil": ("math.ceil",),
    "cosine": ("math.cos",),
    "exponential": ("math.exp",),
    "exponential_minus_one": ("math.expm1",),
    "floor": ("math.floor",),
    "is_finite": ("math.isfinite",),
    "log": ("math.log",),
    "log_plus_one": ("math.log1p",),
    "round_nearest_afz": ("math.round",),
    "round_nearest_even": ("math.roundeven",),
    "rsqrt": ("math.rsqrt",),
    "sine": ("math.sin",),
    "sqrt": ("math.sqrt",),
    "tan": ("math.tan",),
    "tanh": ("math.tanh",),
}
"""What each op is for each kind of number, where it is just another dialect's op."""
_ON_FLOATS = {
    "divide": ("arith.divf",),
    "negate": ("arith.negf",),
    "power": ("math.powf",),
    "remainder": ("arith.remf",),
}

_ON_COMPLEX = {
    "abs": "abs", "add": "add", "atan2": "atan2", "cosine": "cos", "divide": "div",
    "exponential": "exp", "exponential_minus_one": "expm1", "log": "log", "log_plus_one": "log1p",
    "multiply": "mul", "negate": "neg", "power": "pow", "rsqrt": "rsqrt", "sign": "sign",
    "sine": "sin", "sqrt": "sqrt", "subtract": "sub", "tan": "tan", "tanh": "tanh",
}  # fmt: skip
"""The ops of the `complex` dialect."""
_TEXTBOOK: dict[str, Callable[..., tuple[Real, ...]]] = {
    "abs": lambda x, y: ((x * x + y * y).apply("math.sqrt"),),
    "divide": lambda a, b, c, d: tuple(
        part / (c * c + d * d) for part in (a * c - b * -d, a * -d + b * c)
    ),
    "exponential": lambda x, y: tuple(
        y.apply(name) * x.apply("math.exp") for name in ("math.cos", "math.sin")
    ),
}
"""Formulas that overflow sooner. The specification leaves that to the implementation."""


def _on_complex(m: Machine, name: str, type: Type, operands: Sequence[Scalar]) -> Scalar:
    if name in ("maximum", "minimum"):
        a, b = operands
        wins = compared(m, "GT" if name == "maximum" else "LT", type, a, b)
        return scalar_op(m, "arith.select", wins, a, b, type=a.type)
    if name not in _ON_COMPLEX:
        raise m.op.unsupported("on complex numbers")
    result_type = operands[0].parts[0].type if name == "abs" else None
    careful = scalar_op(m, f"complex.{_ON_COMPLEX[name]}", *operands, type=result_type)
    if name not in _TEXTBOOK:
        return careful
    parts = [x.scalar for x in _TEXTBOOK[name](*(Real(m, x) for z in operands for x in z.parts))]
    plain = Scalar.complex(*parts) if len(parts) == 2 else parts[0]
    return choose(m.choose("expansion"), careful, plain)


def applied(m: Machine, name: str, type: Type, *operands: Scalar) -> Scalar:
    """The op `name` on elements of `type`, if some other dialect's op does its work."""
    if (kind := kind_of(type)) is Kind.COMPLEX:
        return _on_complex(m, name, type, operands)
    ops = SCALAR_OPS.get(name) or _ON_FLOATS[name]
    if kind.value >= len(ops) or (found := ops[kind.value]) is None:
        raise m.op.unsupported(f"on {type}")
    return scalar_op(m, found, *operands, type=I1 if name == "is_finite" else None)


def whole_number(value: Scalar, type: Type) -> Term:
    return value.signed if kind_of(type) is Kind.SIGNED else value.unsigned


def from_whole_number(number: Term, type: Type, poison: Term) -> Scalar:
    element = scalar_type(type)
    if isinstance(element, ComplexType):
        return converted(from_whole_number(number, element.part, poison), element.part, element)
    if isinstance(element, FloatType):
        return Scalar(element, floats.integer_to_float(number, element), poison)
    if kind_of(type) is Kind.BOOLEAN:
        return Scalar.boolean(number.ne(0), poison)
    return Scalar.wrapping(element, number, poison)


def converted(value: Scalar, old: Type, new: Type) -> Scalar:
    """A float that is too large for an integer type gives that type's bound, and NaN gives 0."""
    element, x = scalar_type(new), value.value
    if value.type == element:
        return value
    if isinstance(element, ComplexType):
        is_complex = isinstance(value.type, ComplexType)
        parts = value.parts if is_complex else [value, Scalar.constant(value.type, 0)]
        was = parts[0].type if is_complex else old
        return Scalar.complex(*(converted(part, was, element.part) for part in parts))
    if isinstance(value.type, ComplexType):
        return converted(value.parts[0], value.type.part, new)
    if not isinstance(value.type, FloatType):
        return from_whole_number(whole_number(value, old), new, value.poison)
    if isinstance(element, FloatType):
        return Scalar(element, floats.fconvert(x, element), value.poison)
    if kind_of(new) is Kind.BOOLEAN:
        return Scalar.boolean(~floats.fequal(x, floats.floating(value.type, 0)), value.poison)
    low, high = value_range(element.width, kind_of(new) is Kind.SIGNED)
    whole = floats.float_to_integer(x, low, high)
    bound = ite(floats.is_nan(x), 0, ite(floats.is_negative(x), low, high))
    return Scalar.wrapping(element, ite(whole > high, bound, whole), value.poison)


RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "EQ": Term.eq,
    "NE": Term.ne,
    "LT": Term.__lt__,
    "LE": Term.__le__,
    "GT": Term.__gt__,
    "GE": Term.__ge__,
}
_PREDICATES = {"EQ": 1, "GT": 2, "GE": 3, "LT": 4, "LE": 5, "NE": 13}
"""Of `arith.cmpf`."""


def _in_total_order(m: Machine, value: Scalar) -> Term:
    """An integer that grows as the float does, with the zeros and the NaNs apart."""
    bits = bits_of(m, value.value)
    return ite(bits < 0, -(1 << value.width - 1) - 1 - bits, bits)


def compared(
    m: Machine, direction: str, type: Type, a: Scalar, b: Scalar, is_total: bool = False
) -> Scalar:
    if kind_of(type) is Kind.COMPLEX:
        (x, y), (u, v) = a.parts, b.parts
        first, second = (compared(m, direction, x.type, *pair) for pair in ((x, u), (y, v)))
        return choose(floats.fequal(x.value, u.value), second, first)
    if kind_of(type) is not Kind.FLOAT:
        left, right = whole_number(a, type), whole_number(b, type)
    elif is_total:
        left, right = _in_total_order(m, a), _in_total_order(m, b)
    else:
        return scalar_op(m, "arith.cmpf", a, b, attributes={"predicate": _PREDICATES[direction]})
    return Scalar.boolean(RELATIONS[direction](left, right), a.poison | b.poison)


def sign_of(x: Term) -> Term:
    """Of a float. A zero or a NaN is its own sign."""
    zero, one = (floats.floating(floats.format_of(x), number) for number in (0, 1))
    return ite(floats.fless(x, zero), floats.fneg(one), ite(floats.fless(zero, x), one, x))

"""Ops that compute each element from those at the same index."""

from collections.abc import Callable, Collection
from functools import partial

from mlir_encodings.dialects.arith.comparisons import FLOAT_PREDICATES, INTEGER_PREDICATES
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.arithmetic import (
    checked,
    converted,
    extreme_op,
    is_float,
    saturated,
    scaled,
    with_either_zero,
)
from mlir_encodings.dialects.tosa.operands import (
    ZERO_POINTS,
    ignores_nans,
    only_element,
    pointwise,
    refuse_unsigned,
    require_unless_poison,
    zero_points,
)
from mlir_encodings.dialects.tosa.tolerance import encodes_inexact
from mlir_encodings.ir import I1, FloatBits, FloatType, IntegerType, Op
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE, elements, fits, floats, ite, maximum, power_of_two, wrap
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import is_unsigned, result_type, scalar_type

Rule = Callable[..., Scalar]

_OF_A_FLOAT = ("ceil", "cos", "erf", "exp", "floor", "log", "rsqrt", "sin", "tanh")
_BITWISE = {
    f"tosa.{family}_{name}": f"arith.{name}i"
    for family in ("bitwise", "logical")
    for name in ("and", "or", "xor")
}
_RELATIONS = {"tosa.equal": "eq", "tosa.greater": "gt", "tosa.greater_equal": "ge"}


def on_elements(
    *names: str, attributes: Collection[str] = (), any_sign: bool = False
) -> Callable[[Rule], Rule]:
    """Register `rule(machine, op, *scalars)` for ops that broadcast all of their operands."""

    def register(rule: Rule) -> Rule:
        @encodes_inexact(*names, attributes=attributes)
        def encoding(m: Machine, op: Op, *operands: Tensor) -> Tensor:
            count = rule.__code__.co_argcount - 2
            if len(operands) != count or not all(isinstance(x, Tensor) for x in operands):
                raise op.invalid(f"needs {count} tensor(s)")
            if not any_sign:
                refuse_unsigned(op)
            return pointwise(m, op, operands, partial(rule, m, op))

        return rule

    return register


def _real(m: Machine, op: Op, x: Scalar) -> Real:
    if not is_float(x):
        raise op.unsupported(f"on {x.type}")
    return Real(m, x)


@on_elements(*(f"tosa.{name}" for name in _OF_A_FLOAT))
def function(m: Machine, op: Op, x: Scalar) -> Scalar:
    return _real(m, op, x).apply(op.name.replace("tosa", "math")).scalar


@on_elements("tosa.reciprocal")
def reciprocal(m: Machine, op: Op, x: Scalar) -> Scalar:
    return (1 / _real(m, op, x)).scalar


@on_elements("tosa.sigmoid")
def sigmoid(m: Machine, op: Op, x: Scalar) -> Scalar:
    return (1 / ((-_real(m, op, x)).apply("math.exp") + 1)).scalar


@on_elements("tosa.pow")
def power(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    x, y = _real(m, op, a), Real(m, b)
    is_defined = (x > 0) | (x.equals(0) & (y > 0))
    is_defined &= ~y.is_nan & ~floats.is_infinite(a.value) & ~floats.is_infinite(b.value)
    require_unless_poison(
        m, (a, b), is_defined, "{} to the power {} is undefined", a.value, b.value
    )
    return x.apply("math.powf", y).scalar


@on_elements("tosa.add", "tosa.sub")
def add(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    adds = op.name == "tosa.add"
    if is_float(a):
        return scalar_op(m, "arith.addf" if adds else "arith.subf", a, b)
    return checked(m, a.type, a.signed + b.signed * (1 if adds else -1), a, b)


@on_elements("tosa.abs")
def absolute(m: Machine, op: Op, x: Scalar) -> Scalar:
    if is_float(x):
        return scalar_op(m, "math.absf", x)
    return checked(m, x.type, maximum(x.signed, -x.signed), x)


@on_elements("tosa.intdiv", "tosa.int_div")
def divide(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return scalar_op(m, "arith.divsi", a, b)


@on_elements(*_BITWISE, any_sign=True)
def bitwise(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return scalar_op(m, _BITWISE[op.name], a, b)


@on_elements("tosa.bitwise_not", "tosa.logical_not", any_sign=True)
def invert(m: Machine, op: Op, x: Scalar) -> Scalar:
    return scalar_op(m, "arith.xori", x, Scalar.constant(x.type, -1))


@on_elements("tosa.clz", any_sign=True)
def leading_zeros(m: Machine, op: Op, x: Scalar) -> Scalar:
    return scalar_op(m, "math.ctlz", x)


def _shifted(m: Machine, name: str, x: Scalar, by: Scalar) -> Scalar:
    is_short = (by.signed >= 0) & (by.signed < x.width)
    require_unless_poison(m, [by], is_short, "a shift by {} is outside {}", by.signed, x.type)
    return scalar_op(m, name, x, by)


@on_elements("tosa.logical_left_shift", "tosa.logical_right_shift", any_sign=True)
def logical_shift(m: Machine, op: Op, x: Scalar, by: Scalar) -> Scalar:
    return _shifted(m, "arith.shli" if "left" in op.name else "arith.shrui", x, by)


@on_elements("tosa.arithmetic_right_shift", attributes={"round"})
def arithmetic_shift(m: Machine, op: Op, x: Scalar, by: Scalar) -> Scalar:
    floor = _shifted(m, "arith.shrsi", x, by)
    if not op.attribute("round", int):
        return floor
    half = power_of_two(wrap(by.signed - 1, x.width, signed=False), x.width - 1)
    last_out = ite(by.signed > 0, x.signed // half % 2, 0)
    return Scalar.wrapping(x.type, floor.signed + last_out, floor.poison)


@on_elements(*_RELATIONS)
def compare(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    relation = _RELATIONS[op.name]
    if is_float(a):
        name, predicate = "arith.cmpf", FLOAT_PREDICATES.index(f"o{relation}")
    else:
        name, predicate = "arith.cmpi", INTEGER_PREDICATES.index(relation.replace("g", "sg"))
    return scalar_op(m, name, a, b, type=I1, attributes={"predicate": predicate})


@on_elements("tosa.select", any_sign=True)
def select(m: Machine, op: Op, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
    return scalar_op(m, "arith.select", condition, a, b, type=a.type)


def _unless_nan(x: Scalar, usual: Scalar, instead: Scalar) -> Scalar:
    picked = choose(floats.is_nan(x.value), instead, usual)
    return Scalar(picked.type, picked.value, usual.poison)


@on_elements("tosa.maximum", "tosa.minimum", attributes={"nan_mode"})
def extremum(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    best = scalar_op(m, extreme_op(m, op.name.removeprefix("tosa.")[:3], a.type), a, b)
    if is_float(a) and ignores_nans(op):
        best = _unless_nan(b, _unless_nan(a, best, b), a)
    return with_either_zero(m, best)


def _bound(op: Op, x: Scalar, end: str) -> Scalar:
    """MLIR 19 has a bound of each kind, which need not fit the type."""
    name = (
        f"{end}_val" if f"{end}_val" in op.attributes else f"{end}_{'fp' if is_float(x) else 'int'}"
    )
    if is_float(x):
        bound = op.attribute(name, FloatBits)
        return Scalar.constant(x.type, elements.decode(scalar_type(bound.type), bound.bits))
    value, (low, high) = (
        op.attribute(name, int),
        value_range(x.width, not is_unsigned(op.operands[0].type)),
    )
    return Scalar.constant(x.type, value if name.endswith("val") else min(max(value, low), high))


@on_elements(
    "tosa.clamp",
    attributes={"min_val", "max_val", "nan_mode", "min_int", "max_int", "min_fp", "max_fp"},
    any_sign=True,
)
def clamp(m: Machine, op: Op, x: Scalar) -> Scalar:
    low, high = _bound(op, x, "min"), _bound(op, x, "max")
    lower, upper = (partial(scalar_op, m, extreme_op(m, kind, x.type)) for kind in ("min", "max"))
    in_order = (
        Real(m, high) >= Real(m, low) if is_float(x) else upper(low, high).value.eq(high.value)
    )
    m.require(in_order, "the bounds {} and {} are not in order", low.value, high.value)
    if not is_float(x):
        return lower(upper(x, low), high)
    inside = upper(lower(x, high), low)
    return with_either_zero(m, _unless_nan(x, inside, low) if ignores_nans(op) else inside)


@encodes_inexact("tosa.mul", attributes={"shift"})
def multiply(m: Machine, op: Op, left: Tensor, right: Tensor, *given: Tensor) -> Tensor:
    refuse_unsigned(op)
    type = result_type(op)
    written = Scalar.constant(IntegerType(64), op.attribute("shift", int, 0))
    shift = wrap(m.index(only_element(m, given[0]) if given else written, "a shift"), 8, False)
    most = 63 if isinstance(type, IntegerType) and left.element_type.width == 32 else 0
    m.require(shift <= most, "the shift {} is not in 0..{}", shift, most)

    def element(a: Scalar, b: Scalar) -> Scalar:
        name = "arith.mulf" if is_float(a) else "arith.muli"
        if most == 0 or shift.eq(0) is TRUE:
            return scalar_op(m, name, converted(m, a, type), converted(m, b, type))
        exact = scaled(a.signed, b.signed, shift)
        reason = "{} does not fit {}"
        require_unless_poison(m, (a, b), shift.eq(0) | fits(exact, type.width), reason, exact, type)
        return Scalar.wrapping(type, exact, a.poison | b.poison)

    return pointwise(m, op, (left, right), element)


@encodes_inexact("tosa.negate", attributes={ZERO_POINTS})
def negate(m: Machine, op: Op, source: Tensor, *given: Tensor) -> Tensor:
    refuse_unsigned(op)
    type = result_type(op)
    before, after = zero_points(m, op, given, input_zp=source.element_type, output_zp=type)

    def element(x: Scalar) -> Scalar:
        if isinstance(type, FloatType):
            return scalar_op(m, "arith.negf", x)
        exact = before.signed - x.signed + after.signed
        return saturated(type, checked(m, IntegerType(max(32, x.width)), exact, x, before, after))

    return pointwise(m, op, [source], element)

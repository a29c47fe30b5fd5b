"""Each integer op against a plain big-integer definition, over all inputs of a small width."""

import itertools
import math
import operator
from fractions import Fraction

import pytest

from mlir_encodings.errors import InvalidInput, Unsupported
from mlir_encodings.ir import I1, INDEX, IntegerType
from support.expressions import plain_wrap
from support.running import POISON
from support.scalars import UB, NotingMachine, on_literals, on_unknowns, scalar_op

I2, I4, I8 = IntegerType(2), IntegerType(4), IntegerType(8)
FLAG_SETS = ["none", "nsw", "nuw", "nsw, nuw"]
widths = pytest.mark.parametrize("type", [I1, I4], ids=str)


def unsigned(value, type):
    return value % 2**type.width


def readings(type, signed, *values):
    return [value if signed else unsigned(value, type) for value in values]


def breaks(flags, type, compute, operand_type, *values):
    for flag, signed in [("nsw", True), ("nuw", False)]:
        exact = compute(*readings(operand_type, signed, *values))
        if flag in flags and plain_wrap(exact, type.width, signed) != exact:
            return True
    return False


def check(op, types, definition, handles_poison=False):
    """`definition` gives UB, POISON, an exact result, or a list of those."""
    symbolic = on_unknowns(op, types)
    domains = [[*range(type.minimum, type.maximum + 1), POISON] for type in types]
    for values in itertools.product(*domains):
        expected = POISON if POISON in values and not handles_poison else definition(*values)
        if expected is not UB:
            exact = expected if isinstance(expected, list) else [expected] * len(op.results)
            pairs = zip(exact, op.results, strict=True)
            expected = [x if x is POISON else plain_wrap(x, to.type.width) for x, to in pairs]
        assert on_literals(op, types, values) == expected, values
        for hidden in (0, -1):
            assert symbolic(values, hidden) == expected, values


@widths
@pytest.mark.parametrize("flags", FLAG_SETS)
@pytest.mark.parametrize("name", ["add", "sub", "mul"])
def test_flagged_arithmetic(type, flags, name):
    compute = getattr(operator, name)
    op = scalar_op(f"arith.{name}i", type, overflowFlags=flags)
    check(
        op, [type] * 2, lambda *x: POISON if breaks(flags, type, compute, type, *x) else compute(*x)
    )


@widths
@pytest.mark.parametrize(
    ("name", "rounding", "exact"),
    [
        *[(name, math.trunc, False) for name in ("divsi", "divui", "remsi", "remui")],
        *[(name, math.trunc, True) for name in ("divsi", "divui")],
        *[(name, math.ceil, False) for name in ("ceildivsi", "ceildivui")],
        ("floordivsi", math.floor, False),
    ],
)
def test_division(type, name, rounding, exact):
    signed = name.endswith("si")

    def definition(a, b):
        if b in (0, POISON) or (signed and b == -1 and a in (type.minimum, POISON)):
            return UB
        if a is POISON:
            return POISON
        a, b = readings(type, signed, a, b)
        quotient = rounding(Fraction(a, b))
        return POISON if exact and a % b else a - quotient * b if "rem" in name else quotient

    op = scalar_op(f"arith.{name}", type, **{"isExact": True} if exact else {})
    check(op, [type] * 2, definition, handles_poison=True)


@widths
@pytest.mark.parametrize("flags", FLAG_SETS)
def test_shift_left(type, flags):
    def definition(a, b):
        b = unsigned(b, type)
        return (
            POISON if b >= type.width or breaks(flags, type, lambda x: x << b, type, a) else a << b
        )

    check(scalar_op("arith.shli", type, overflowFlags=flags), [type] * 2, definition)


@widths
@pytest.mark.parametrize("exact", [{}, {"isExact": True}])
@pytest.mark.parametrize("name", ["shrsi", "shrui"])
def test_shift_right(type, exact, name):
    def definition(a, b):
        a, b = a if name == "shrsi" else unsigned(a, type), unsigned(b, type)
        return POISON if b >= type.width or (exact and a >> b << b != a) else a >> b

    check(scalar_op(f"arith.{name}", type, **exact), [type] * 2, definition)


@widths
@pytest.mark.parametrize(
    ("name", "compute"),
    [
        *{"andi": operator.and_, "ori": operator.or_, "xori": operator.xor}.items(),
        *{"minsi": min, "minui": min, "maxsi": max, "maxui": max}.items(),
    ],
)
def test_total_binary_ops(type, name, compute):
    op, signed = scalar_op(f"arith.{name}", type), name.endswith("si")
    check(op, [type] * 2, lambda *x: compute(*readings(type, signed, *x)))


@widths
@pytest.mark.parametrize(
    ("number", "name"),
    list(enumerate(["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])),
)
def test_comparisons(type, number, name):
    op, compare = scalar_op("arith.cmpi", I1, predicate=number), getattr(operator, name[-2:])
    check(op, [type] * 2, lambda *x: int(compare(*readings(type, name[0] == "s", *x))))


@widths
@pytest.mark.parametrize(
    ("name", "compute"),
    [("addui", operator.add), ("mului", operator.mul), ("mulsi", operator.mul)],
)
def test_extended_ops(type, name, compute):
    def definition(a, b):
        exact = compute(*readings(type, name == "mulsi", a, b))
        return [exact, exact >> type.width]

    op = scalar_op(f"arith.{name}_extended", type, I1 if name == "addui" else type)
    check(op, [type] * 2, definition)


def test_select_passes_on_only_the_poison_that_it_picks():
    def definition(condition, a, b):
        return POISON if condition is POISON else a if condition else b

    check(scalar_op("arith.select", I4), [I1, I4, I4], definition, handles_poison=True)


@widths
@pytest.mark.parametrize(
    ("name", "to"), [("extsi", I8), ("extui", I8), ("index_cast", INDEX), ("index_castui", INDEX)]
)
def test_extensions(type, name, to):
    check(
        scalar_op(f"arith.{name}", to), [type], lambda a: unsigned(a, type) if "ui" in name else a
    )


@pytest.mark.parametrize("to", [I1, I2], ids=str)
@pytest.mark.parametrize("flags", FLAG_SETS)
def test_truncation(to, flags):
    op = scalar_op("arith.trunci", to, overflowFlags=flags)
    check(op, [I4], lambda a: POISON if breaks(flags, to, int, I4, a) else a)


@widths
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ctlz", lambda digits: len(digits) - len(digits.lstrip("0"))),
        ("cttz", lambda digits: len(digits) - len(digits.rstrip("0"))),
        ("ctpop", lambda digits: digits.count("1")),
    ],
)
def test_bit_counts(type, name, count):
    check(
        scalar_op(f"math.{name}", type),
        [type],
        lambda a: count(f"{unsigned(a, type):0{type.width}b}"),
    )


@widths
def test_absolute_value_and_power(type):
    check(scalar_op("math.absi", type), [type], abs)
    op = scalar_op("math.ipowi", type)
    check(op, [type] * 2, lambda a, b: UB if a == 0 and b < 0 else int(Fraction(a) ** b))


@pytest.mark.parametrize(
    ("name", "attributes", "values", "reason"),
    [
        ("addi", {"overflowFlags": "nsw"}, (100, 100), "100 + 100 = 200 does not fit i8: nsw"),
        ("shli", {"overflowFlags": "nuw"}, (-1, 1), "255 << 1 = 510 does not fit i8: nuw"),
        ("shli", {"overflowFlags": "nsw"}, (1, 8), "a shift by 8 is not below the width of i8"),
        ("divsi", {"isExact": True}, (-7, 2), "-7 / 2 leaves -1: exact broken"),
        ("shrui", {"isExact": True}, (5, 1), "5 >> 1 shifts out bits that are set"),
        ("shrui", {"isExact": True}, (5, 9), "a shift by 9"),
    ],
)
def test_poison_has_one_reason_that_tells_the_arithmetic(name, attributes, values, reason):
    machine = NotingMachine()
    on_literals(scalar_op(f"arith.{name}", I8, **attributes), [I8, I8], values, machine)
    [given] = machine.reasons
    assert given.startswith(reason)


def test_unknown_flags_and_predicates_are_refused():
    with pytest.raises(Unsupported, match="'saturate'"):
        on_literals(scalar_op("arith.addi", I4, overflowFlags="saturate"), [I4, I4], [1, 1])
    with pytest.raises(InvalidInput, match="no predicate -1"):
        on_literals(scalar_op("arith.cmpi", I1, predicate=-1), [I4, I4], [1, 1])

"""What no native run shows of float ops: poison, flags, rounding modes and open results."""

import itertools
import math
from fractions import Fraction
from random import Random

import pytest

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import BF16, F16, F32, F64, I1, IntegerType
from mlir_encodings.machine import Semantics
from mlir_encodings.terms import elements, floats, ieee
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.values import Scalar
from support.expressions import same
from support.running import POISON
from support.scalars import NotingMachine, on_literals, on_unknowns, scalar_op

I4, I32 = IntegerType(4), IntegerType(32)
INF, NAN = math.inf, math.nan
VALUES = [0.0, -0.0, 1.0, -2.5, INF, -INF, NAN]


def result(op, types, values):
    """The one result, which literals and unknowns must agree on."""
    [folded], [evaluated] = on_literals(op, types, values), on_unknowns(op, types)(values, 0.0)
    assert folded is evaluated if POISON in (folded, evaluated) else same(folded, evaluated)
    return folded


@pytest.mark.parametrize(("name", "low", "high"), [("fptosi", -8, 7), ("fptoui", 0, 15)])
def test_a_cast_out_of_range_is_poison(name, low, high):
    op = scalar_op(f"arith.{name}", I4)
    for value in [*(n / 4 for n in range(-40, 70)), INF, -INF, NAN]:
        inside, found = (
            math.isfinite(value) and low <= int(value) <= high,
            result(op, [F16], [value]),
        )
        assert found % 16 == int(value) % 16 if inside else found is POISON


@pytest.mark.parametrize(
    ("flags", "a", "b", "expected"),
    [
        ("none", 0.0, INF, NAN),
        ("nnan", 0.0, INF, POISON),
        ("nnan", NAN, 1.0, POISON),
        ("nnan", 2.0, INF, INF),
        ("ninf", 0.0, INF, POISON),
        ("ninf", 60000.0, 2.0, POISON),
        ("ninf", NAN, 1.0, NAN),
        ("nnan,ninf", 3.0, 2.0, 6.0),
        ("fast", NAN, 1.0, POISON),
        ("none", POISON, 1.0, POISON),
    ],
)
def test_broken_fastmath_promises_are_poison(flags, a, b, expected):
    assert repr(result(scalar_op("arith.mulf", F16, fastmath=flags), [F16] * 2, [a, b])) == repr(
        expected
    )


def test_promises_cover_the_operands_of_tests():
    for op in (
        scalar_op("arith.cmpf", I1, predicate=14, fastmath="nnan"),
        scalar_op("math.isnan", I1, fastmath="nnan"),
    ):
        arity = 2 if op.name == "arith.cmpf" else 1
        assert result(op, [F32] * arity, [NAN] * arity) is POISON
        assert result(op, [F32] * arity, [INF] * arity) == 0


@pytest.mark.parametrize(
    ("flags", "permissions"),
    [
        ("nnan", None),
        ("nsz,ninf", {"nsz"}),
        ("fast", {"reassoc", "nsz", "arcp", "contract", "afn"}),
    ],
)
def test_permissions_relax_the_result(flags, permissions):
    unknown = Scalar(F32, elements.value_of(elements.state(F32)))
    [root] = NotingMachine().apply(scalar_op("math.sqrt", F32, fastmath=flags), [unknown])
    assert root.value.data == permissions


def test_an_unknown_flag_is_unsupported():
    with pytest.raises(Unsupported, match="'sloppy'"):
        on_literals(scalar_op("arith.negf", F32, fastmath="sloppy"), [F32], [1.0])


@pytest.mark.parametrize(("wide", "narrow"), [(F32, F16), (F32, BF16), (F64, F32)], ids=str)
@pytest.mark.parametrize("mode", ["even", "down", "up", "zero", "away"])
def test_rounding_modes(wide, narrow, mode):
    number = ["even", "down", "up", "zero", "away"].index(mode)
    op, last = scalar_op("arith.truncf", narrow, roundingmode=number), ieee.to_bits(narrow, INF) - 1
    for value in VALUES:
        assert same(result(op, [wide], [value]), value)
    for bits in [0, 1, last - 1, last, *Random(0).sample(range(last), 6)]:
        inner, outer = ieee.from_bits(narrow, bits), ieee.from_bits(narrow, bits + 1)
        gap = inner - ieee.from_bits(narrow, bits - 1) if bits == last else outer - inner
        for part, sign in itertools.product(map(Fraction, (0.25, 0.5, 0.75)), (1, -1)):
            outward = {
                "even": part > 0.5 or (part == 0.5 and bits % 2),
                "down": sign < 0,
                "up": sign > 0,
                "zero": False,
                "away": part >= 0.5,
            }[mode]
            found = result(op, [wide], [sign * (inner + gap * part)])
            assert same(found, sign * (outer if outward else inner))


@pytest.mark.parametrize(("outer", "inner"), list(itertools.product([min, max], repeat=2)))
def test_nested_extreme_numbers_skip_nans(outer, inner):
    def plain(pick, *values):
        numbers = [x for x in values if not math.isnan(x)]
        return pick(numbers, key=lambda x: (x, math.copysign(1, x)), default=NAN)

    first, second = (scalar_op(f"arith.{pick.__name__}numf", F32) for pick in (inner, outer))
    unknown, machine = elements.state(F32), NotingMachine()
    other = elements.state(F32)
    x, y = (Scalar(F32, elements.value_of(state)) for state in (unknown, other))
    for c in VALUES:
        constant = Scalar.constant(F32, c)
        [early] = machine.apply(second, [*machine.apply(first, [x, constant]), y])
        [late] = machine.apply(second, [*machine.apply(first, [x, y]), constant])
        evaluate = Evaluator([early.value, late.value])
        for a, b in itertools.product(VALUES, repeat=2):
            found = evaluate({unknown: (a, False), other: (b, False)}.get)
            assert same(found[0], plain(outer, plain(inner, a, c), b))
            assert same(found[1], plain(outer, plain(inner, a, b), c))


@pytest.mark.parametrize(
    ("name", "to", "open_values", "fixed_values"),
    [
        ("arith.bitcast", I32, [NAN], [INF]),
        ("math.copysign", F32, [1.0, NAN], [NAN, -1.0]),
    ],
)
def test_results_that_mlir_leaves_open_are_marked(name, to, open_values, fixed_values):
    for values, marks in [(open_values, 1), (fixed_values, 0)]:
        machine = NotingMachine()
        on_literals(scalar_op(name, to), [F32] * len(values), values, machine)
        assert len(machine.reasons) == marks


@pytest.mark.parametrize(
    ("offsets", "expected"), [([], 0), ([1], 1), ([-1], -1), ([2, -2], 0), ([0, 1], 0)]
)
def test_a_folded_constant_may_be_one_unit_off(offsets, expected):
    def near_e(offset):
        return ieee.from_bits(F32, ieee.to_bits(F32, ieee.round_to(F32, math.e)) + offset)

    folded = frozenset(floats.floating(F32, near_e(offset)) for offset in offsets)
    machine = NotingMachine(Semantics(folded_constants=folded))
    assert on_literals(scalar_op("math.exp", F32), [F32], [1.0], machine) == [near_e(expected)]


def test_exact_functions_get_no_such_allowance():
    machine = NotingMachine(
        Semantics(folded_constants=frozenset({floats.floating(F32, 2 + 2**-22)}))
    )
    assert on_literals(scalar_op("math.sqrt", F32), [F32], [4.0], machine) == [2.0]


@pytest.mark.parametrize(
    ("type", "least_normal"),
    [(F16, 2.0**-14), (BF16, 2.0**-126), (F32, 2.0**-126), (F64, 2.0**-1022)],
)
def test_classes_that_have_no_lowering(type, least_normal):
    for value in [*VALUES, -least_normal, least_normal - ieee.smallest(type), ieee.largest(type)]:
        assert result(scalar_op("math.isinf", I1), [type], [value]) == -math.isinf(value)
        normal = least_normal <= abs(value) < INF
        assert result(scalar_op("math.isnormal", I1), [type], [value]) == -normal


@pytest.mark.parametrize("compare", [floats.fless, floats.fequal])
def test_only_a_widening_is_looked_through_when_floats_are_compared(compare):
    for old, new, is_dropped in [(F32, F64, True), (F64, F32, False)]:
        a, b = (elements.value_of(elements.state(old)) for _ in range(2))
        converted = floats.fconvert(a, new), floats.fconvert(b, new)
        assert (compare(*converted) is compare(a, b)) == is_dropped

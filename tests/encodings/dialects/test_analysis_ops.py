"""The ops of MLIR's test dialect that state or ask for bounds. No lowering can run them."""

import pytest

from mlir_validator import validate
from support.command_line import function
from support.running import POISON, execute


def limits(umin, umax, smin, smax):
    return f"{{umin = {umin} : i8, umax = {umax} : i8, smin = {smin} : i8, smax = {smax} : i8}}"


def within(*ends, name="%x", type="i8"):
    return f'{name} = "test.with_bounds"() <{limits(*ends)}> : () -> {type}'


def verdict(arguments, type, source, target):
    texts = (function(arguments, type, *x, f"return %r : {type}") for x in (source, target))
    return validate(*texts).verdict


def expected(right):
    return "proved" if right else "counterexample"


@pytest.mark.parametrize(
    ("ends", "right"),
    [
        ((0, 127, -128, 127), True),
        ((0, 255, 0, 127), True),
        ((0, 128, -128, 127), False),
        ((0, 255, -1, 127), False),
    ],
)
@pytest.mark.parametrize(("narrow", "wide"), [("i8", "i16"), ("vector<2xi8>", "vector<2xi16>")])
def test_a_value_is_within_both_pairs_of_limits(ends, right, narrow, wide):
    source, target = (
        (within(*ends, type=narrow), f"%r = arith.{cast} %x : {narrow} to {wide}")
        for cast in ("extsi", "extui")
    )
    assert verdict("", wide, source, target) == expected(right)


def test_values_of_other_ranges_are_unrelated():
    both = within(0, 9, 0, 9), within(0, 8, 0, 8, name="%y")
    source, target = ((*both, f"%r = arith.addi %x, {other} : i8") for other in ("%x", "%y"))
    assert verdict("", "i8", source, target) == "counterexample"


@pytest.mark.parametrize(("high", "right"), [(4, True), (5, False)])
def test_a_target_that_makes_up_a_value_gets_any_in_its_range(high, right):
    target = [within(4, high, 4, high, name="%r")]
    assert verdict("", "i8", ["%r = arith.constant 4 : i8"], target) == expected(right)


@pytest.mark.parametrize(
    ("claim", "right"), [((3, 6, 3, 6), True), ((3, 5, 3, 6), False), ((3, 6, 4, 6), False)]
)
def test_a_reflected_range_must_hold(claim, right):
    start = within(2, 5, 2, 5), '%y = "test.increment"(%x) : (i8) -> i8'
    source, target = (
        (*start, f'%r = "test.reflect_bounds"(%y) {found} : (i8) -> i8')
        for found in ("", f"<{limits(*claim)}>")
    )
    assert verdict("", "i8", source, target) == expected(right)


def test_an_increment_that_wraps_either_way_is_poison():
    text = function("%x: i8", "i8", '%r = "test.increment"(%x) : (i8) -> i8', "return %r : i8")
    found = [execute(text, x).results[0] for x in (-128, -2, -1, 0, 126, 127)]
    assert found == [-127, -1, POISON, 1, 127, POISON]


@pytest.mark.parametrize(("value", "right"), [(3, True), (4, False)])
def test_a_constant(value, right):
    target = [f'%r = "test.constant"() <{{value = {value} : i8}}> : () -> i8']
    assert verdict("", "i8", ["%r = arith.constant 3 : i8"], target) == expected(right)


BOUNDED = '%x = "test.value_with_bounds"() <{min = 2 : index, max = 7 : index}> : () -> index'


def reified(kind, name="%r"):
    return f'{name} = "test.reify_bound"(%x) <{{type = "{kind}"}}> : (index) -> index'


@pytest.mark.parametrize(
    ("kind", "bound", "right"),
    [
        ("LB", 2, True), ("LB", -5, True), ("LB", 3, False),
        ("UB", 8, True), ("UB", 99, True), ("UB", 7, False),
        ("EQ", 2, False),
    ],
)  # fmt: skip
def test_any_bound_may_be_reified(kind, bound, right):
    target = BOUNDED, f"%r = arith.constant {bound} : index"
    assert verdict("", "index", (BOUNDED, reified(kind)), target) == expected(right)


@pytest.mark.parametrize(("bound", "right"), [(7, True), (6, False)])
def test_a_scalable_upper_bound_is_closed(bound, right):
    scalable = "scalable, vscale_min = 1, vscale_max = 16"
    source = BOUNDED, reified("UB").replace('"UB"', f'"UB", {scalable}')
    target = BOUNDED, f"%r = arith.constant {bound} : index"
    assert verdict("", "index", source, target) == expected(right)


def test_a_bound_that_is_used_twice_is_one_number():
    source = function("", "index, index", BOUNDED, reified("LB"), "return %r, %r : index, index")
    target = source.replace(reified("LB"), "%r = arith.constant 0 : index")
    assert validate(source, target.replace("%r, %r", "%r, %x")).verdict == "unknown"


def test_a_target_may_not_give_any_bound_for_the_value_itself():
    assert verdict("%x: index", "index", [reified("EQ")], [reified("LB")]) != "proved"

"""What a function without a body may do, and what its attributes take away."""

import pytest

from mlir_validator import validate
from support.command_line import function

CALL = "func.call @g() : () -> ()"
DIVIDE = "%r = arith.divui %x, %x : i8"
LOAD = "%r = memref.load %m[] : memref<i8>"
NO_MEMORY = "llvm.readnone"
HIDDEN = """memref.global "private" @count : memref<i8> = dense<0>
"""
GET = "%m = memref.get_global @count : memref<i8>"


def verdict(prelude, arguments, source, target):
    texts = (prelude + function(arguments, "i8", *x, "return %r : i8") for x in (source, target))
    return validate(*texts).verdict


def declared(attributes):
    return f"func.func private @g() attributes {{{attributes}}}\n"


@pytest.mark.parametrize(("attributes", "right"), [("", False), ("will_return", True)])
def test_ub_moves_ahead_only_of_a_call_that_returns(attributes, right):
    found = verdict(declared(attributes), "%x: i8", (CALL, DIVIDE), (DIVIDE, CALL))
    assert found == ("proved" if right else "counterexample")


@pytest.mark.parametrize(("attributes", "right"), [("", False), (NO_MEMORY, True)])
def test_a_load_moves_only_past_a_call_that_writes_nothing(attributes, right):
    found = verdict(declared(attributes), "%m: memref<i8>", (CALL, LOAD), (LOAD, CALL))
    assert found == ("proved" if right else "counterexample")


@pytest.mark.parametrize("right", [False, True], ids=["with a setter", "without"])
def test_a_call_changes_a_private_global_only_through_a_public_function(right):
    store = "memref.store %v, %m[] : memref<i8>"
    setter = function("%v: i8", "", GET, store, "return", name="set") if not right else ""
    prelude = HIDDEN + declared("") + setter
    found = verdict(prelude, "", (GET, CALL, LOAD), (GET, LOAD, CALL))
    assert found == ("proved" if right else "counterexample")


@pytest.mark.parametrize(("name", "right"), [("expf", True), ("logf", False)])
def test_a_function_of_libm_is_its_math_op(name, right):
    source = function("%x: f32", "f32", "%r = math.exp %x : f32", "return %r : f32")
    target = source.replace("math.exp %x : f32", f"func.call @{name}(%x) : (f32) -> f32")
    report = validate(source, f"func.func private @{name}(f32) -> f32\n{target}")
    assert report.verdict == ("proved" if right else "counterexample")


def test_a_dropped_assertion_and_a_leak_are_right_with_a_warning():
    check = 'cf.assert %c, "positive"'
    alloc, free = "%m = memref.alloc() : memref<i8>", "memref.dealloc %m : memref<i8>"
    source = function("%c: i1", "", check, alloc, free, "return")
    for line, warning in (check, "drops the assertion"), (free, "leaks a buffer"):
        [report] = validate(source, source.replace(line, "")).functions
        assert report.verdict == "proved"
        assert [warning in each for each in report.warnings] == [True]

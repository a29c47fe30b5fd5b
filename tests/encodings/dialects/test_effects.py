import pytest

from mlir_encodings.errors import Unsupported
from support.unrolled import unrolled

DECLARATIONS = """
!m = memref<i32>
func.func private @take(!m)
func.func private @tick()
func.func private @ask() -> i1
func.func private @give() -> !m
"""
STORE, LOAD = "memref.store %x, %m[] : !m\n", "%r = memref.load %m[] : !m\n"
TAKE, TICK = "call @take(%m) : (!m) -> ()\n", "call @tick() : () -> ()\n"
FRESH, GLOBAL = "%m = memref.alloc() : !m\n", "%m = memref.get_global @g : !m\n"


def running(body, declarations=""):
    return unrolled(
        f"{DECLARATIONS}{declarations}\nfunc.func @f(%x: i32) -> i32 {{ {body}\nreturn %r : i32 }}"
    )


def is_argument(tensor):
    return {array.data[0] for array in tensor.at(()).element.free} == {"%x"}


@pytest.mark.parametrize(
    ("body", "declarations", "shared"),
    [
        (FRESH + STORE + TICK, "", False),
        (FRESH + STORE + TAKE, "", True),
        (FRESH + TAKE + STORE + TICK, "", True),
        ("%m = call @give() : () -> !m\n" + STORE + TICK, "", True),
        (GLOBAL + STORE + TICK, "memref.global @g : !m", True),
        (GLOBAL + STORE + TICK, 'memref.global "private" @g : !m = dense<0>', True),
    ],
    ids=["local", "operand", "escaped", "returned", "public global", "private global"],
)
def test_a_call_reads_and_writes_just_the_memory_that_it_can_reach(body, declarations, shared):
    run = running(body + LOAD, declarations)
    seen = [each.contents for each in run.effects[-1].memory]
    assert any(map(is_argument, seen)) == shared
    assert is_argument(run.results[0]) != shared


def test_a_freed_buffer_is_left_alone():
    run = running(FRESH + TAKE + STORE + LOAD + "memref.dealloc %m : !m\n" + TICK)
    assert (run.machine.violations, run.machine.outside.effects[-1].operands) == ([], ())


def test_each_effect_gets_an_answer_of_its_own():
    twice = '%a = "test.op"(%x) : (i32) -> i32\n%b = "test.op"(%x) : (i32) -> i32\n'
    assert not running(twice + "%r = arith.subi %a, %b : i32").results[0].at(()).value.is_literal


def test_attributes_tell_opaque_ops_apart():
    def name(attributes):
        return (
            running(f'%r = "test.op"() {{{attributes}}} : () -> i32')
            .machine.outside.effects[0]
            .name
        )

    assert name("a = 1, b = 2") == name("b = 2, a = 1") != name("a = 2, b = 1")


def test_a_loop_that_waits_for_the_outside_is_not_taken_for_endless():
    loop = """%r = scf.while () : () -> i32 {
      %more = func.call @ask() : () -> i1
      scf.condition(%more) %x : i32
    } do { ^bb0(%y: i32): scf.yield }"""
    assert all(
        "never ends" not in violation.reason for violation in running(loop).machine.violations
    )


def test_an_opaque_op_with_a_region_is_unsupported():
    with pytest.raises(Unsupported):
        running('%r = "test.op"() ({ "test.end"() : () -> () }) : () -> i32')


def test_a_mutable_global_may_hold_its_initial_value_or_any_other():
    def result(initial):
        declaration = f"memref.global @g : !m = dense<{initial}>"
        return running(GLOBAL + LOAD, declaration).results[0].at(()).element

    assert result(1) is not result(2)
    assert "@g" in {array.data[0] for array in result(1).free}

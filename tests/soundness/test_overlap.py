"""Each way to prove a pair for all overlaps, with twins that are right only without overlap."""

import pytest

from mlir_validator import validate
from support.command_line import function

VECTOR = "memref<?xi32>"
START = (
    "%c0 = arith.constant 0 : index",
    "%c1 = arith.constant 1 : index",
    f"%n = memref.dim %b, %c0 : {VECTOR}",
)
LOAD, STORE = f"%x = memref.load %a[%i] : {VECTOR}", f"memref.store %x, %b[%i] : {VECTOR}"
FOR, PARALLEL = (
    "scf.for %i = %c0 to %n step %c1 {",
    "scf.parallel (%i) = (%c0) to (%n) step (%c1) {",
)
COPY = f"linalg.copy ins(%a : {VECTOR}) outs(%b : {VECTOR})"
BACKWARDS = (
    FOR.replace("%i", "%j"),
    "%last = arith.subi %n, %c1 : index",
    "%i = arith.subi %last, %j : index",
)
RENAMED = (FOR.replace("%i", "%j"), "%i = arith.muli %j, %c1 : index")


def copying(*body):
    return function(f"%a: {VECTOR}, %b: {VECTOR}", "", *START, *body, "return")


def loop(*header):
    return copying(*header, LOAD, STORE, "}")


def assert_wrong_only_with_overlap(source, target):
    assert validate(source, target, may_alias=False).verdict == "proved"
    [found] = validate(source, target).functions
    assert found.verdict == "counterexample"
    assert found.counterexample.story.startswith("This counterexample needs")
    assert "Without overlap the verdict is: proved" in found.counterexample.story


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (loop(FOR), loop(*RENAMED)),
        (loop(PARALLEL), loop(FOR)),
        (loop(PARALLEL), loop(*BACKWARDS)),
        (copying(COPY), loop(PARALLEL)),
    ],
    ids=["same stores", "threads in a row", "threads in reverse", "points as threads"],
)
def test_a_right_pair_is_proved_for_every_overlap(source, target):
    assert validate(source, target).verdict == "proved"


@pytest.mark.parametrize("header", [(PARALLEL,), BACKWARDS], ids=["threads", "reversed"])
def test_a_sequential_loop_keeps_its_order(header):
    assert_wrong_only_with_overlap(loop(FOR), loop(*header))


def test_a_thread_may_load_only_what_the_sources_does():
    fill = "%x = arith.constant 1 : i32"
    dead = f"%dead = memref.load %a[%c0] : {VECTOR}"
    source = copying(dead, fill, PARALLEL, STORE, "}")
    assert_wrong_only_with_overlap(source, copying(fill, PARALLEL, dead, STORE, "}"))


def test_arguments_of_different_types_overlap_too():
    store, load = "memref.store %v, %a[] : memref<i8>", "%r = memref.load %b[] : memref<f32>"
    source, target = (
        function("%a: memref<i8>, %b: memref<f32>, %v: i8", "f32", *body, "return %r : f32")
        for body in ((store, load), (load, store))
    )
    assert_wrong_only_with_overlap(source, target)


@pytest.mark.parametrize("promise", ["llvm.noalias", "memref.distinct_objects"])
def test_a_promise_in_the_source_rules_overlap_out(promise):
    source, target = loop(FOR), loop(*BACKWARDS)
    if promise == "llvm.noalias":
        source = source.replace(f"%a: {VECTOR}", f"%a: {VECTOR} {{llvm.noalias}}")
    else:
        distinct = f"%p, %q = memref.distinct_objects %a, %b : {VECTOR}, {VECTOR}\n"
        source = source.replace(FOR, distinct + FOR).replace("%a[", "%p[").replace("%b[", "%q[")
    assert validate(source, target).verdict == "proved"

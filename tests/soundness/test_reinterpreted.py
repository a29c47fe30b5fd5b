"""Views that are given by offset and strides: returned, and accessed inside loops."""

import pytest

from mlir_validator import validate
from support.command_line import function

ALIASES = "!m = memref<?x?xi8, strided<[?, ?], offset: ?>>\n"
METADATA = """%base, %offset, %sizes:2, %steps:2 = memref.extract_strided_metadata %m
  : !m -> memref<i8>, index, index, index, index, index"""
SUBVIEW = "%v = memref.subview %m[%i, 0] [%n, %sizes#1] [1, 1] : !m to !m"
BY_ADDRESS = """%gap = arith.muli %i, {} : index
%start = arith.addi %offset, %gap : index
%v = memref.reinterpret_cast %base to offset: [%start], sizes: [{}, %sizes#1],
  strides: [%steps#0, {}] : memref<i8> to !m"""
RIGHT = BY_ADDRESS.format("%steps#0", "%n", "%steps#1")
WRONG = {
    "offset": BY_ADDRESS.format("%steps#1", "%n", "%steps#1"),
    "size": BY_ADDRESS.format("%steps#0", "%i", "%steps#1"),
    "stride": BY_ADDRESS.format("%steps#0", "%n", "%steps#0"),
}


def returning(view, marks=""):
    arguments = f"%m: !m {marks}, %i: index, %n: index"
    return ALIASES + function(arguments, "!m", METADATA, view, "return %v : !m")


def filling(view):
    start = "%n = arith.constant 1 : index", "%zero = arith.constant 0 : index", METADATA
    loop = (
        "scf.for %i = %zero to %sizes#0 step %n {",
        view,
        "linalg.fill ins(%x : i8) outs(%v : !m)",
    )
    return ALIASES + function("%m: !m, %x: i8", "", *start, *loop, "}", "return")


@pytest.mark.parametrize("program", [returning, filling])
def test_the_same_view_is_proved(program):
    assert validate(program(SUBVIEW), program(RIGHT)).verdict == "proved"


@pytest.mark.parametrize("fault", WRONG)
def test_another_view_is_refuted(fault):
    assert validate(returning(SUBVIEW), returning(WRONG[fault])).verdict == "counterexample"


@pytest.mark.parametrize("fault", WRONG)
def test_another_view_in_a_loop_has_no_proof(fault):
    report = validate(filling(SUBVIEW), filling(WRONG[fault]), method="prove")
    assert report.verdict in ("unknown", "counterexample")


def test_another_view_of_a_distinct_argument_has_no_proof():
    texts = (returning(view, "{llvm.noalias}") for view in (SUBVIEW, WRONG["offset"]))
    assert validate(*texts, method="prove").verdict in ("unknown", "counterexample")

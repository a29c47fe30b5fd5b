"""Memrefs that are poison, that die with a loop's trip, or whose strides are spelled as a map."""

import pytest

from mlir_encodings.ir import StridedLayout
from mlir_encodings.ir.strides import strides_of
from mlir_validator import validate
from mlir_validator.syntax import Text, read_program

PICK = """func.func @f(%c: i1, %a: KIND<2xi32>, %b: KIND<2xi32>) -> KIND<2xi32> {
  %r = arith.select %c, %a, %b : KIND<2xi32>
  USE
  return %r : KIND<2xi32>
}"""
LOAD = "%c0 = arith.constant 0 : index\n%e = memref.load %r[%c0] : memref<2xi32>"


@pytest.mark.parametrize(("use", "verdict"), [("", "proved"), (LOAD, "counterexample")])
def test_a_memref_picked_by_poison_may_be_returned_but_not_read(use, verdict):
    source = PICK.replace("KIND", "tensor").replace("USE", "")
    assert validate(source, PICK.replace("KIND", "memref").replace("USE", use)).verdict == verdict


def test_a_memref_picked_by_poison_holds_poison():
    same = PICK.replace("KIND", "memref").replace("USE", "").replace("%a, %b :", "%a, %a :")
    direct = same.replace("return %r", "return %a")
    assert validate(same, direct).verdict == "proved"
    assert validate(direct, same).verdict == "counterexample"


LAST_TRIP = """func.func @f(%m: memref<i32>, %x: i32) -> i32 {
  %b = affine.for %i = 0 to 2 iter_args(%held = %m) -> memref<i32> {
    %t = memref.MAKE() : memref<i32>
    memref.store %x, %t[] : memref<i32>
    affine.yield %t : memref<i32>
  }
  %r = memref.load %b[] : memref<i32>
  return %r : i32
}"""


@pytest.mark.parametrize(("make", "verdict"), [("alloc", "proved"), ("alloca", "counterexample")])
def test_a_stack_buffer_dies_with_its_trip(make, verdict):
    source = "func.func @f(%m: memref<i32>, %x: i32) -> i32 { return %x : i32 }"
    assert validate(source, LAST_TRIP.replace("MAKE", make)).verdict == verdict


def mapped(expression):
    return f"memref<2x3xi32, affine_map<(i, j)[s, t] -> ({expression})>>"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("i * 4 + j + 16", StridedLayout((4, 1), 16)),
        ("(i * 2 + 1) * 3 - j", StridedLayout((6, -1), 3)),
        ("i * s + t + j", StridedLayout((None, 1), None)),
        ("i * s + s + j", None),
        ("i * s * 2 + j", None),
        ("i * 3 + j + s + 1", None),
        ("i * 3 + j floordiv 2", None),
        ("i", None),
        ("j, i", None),
    ],
)
def test_the_strides_of_a_map(expression, expected):
    program = read_program(Text("a.mlir", f"func.func private @f({mapped(expression)})"))
    [type] = program.module.body().ops[0].attributes["function_type"].inputs
    assert strides_of(type) == expected


@pytest.mark.parametrize(("stride", "verdict"), [(4, "proved"), (3, "counterexample")])
def test_an_argument_has_the_strides_of_its_map(stride, verdict):
    type = "memref<2x3xi32, affine_map<(i, j) -> (i * 4 + j + 16)>>"
    source = f"""func.func @f(%m: {type}) -> index {{
      %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
        : {type} -> memref<i32>, index, index, index, index, index
      %known = arith.constant {stride} : index
      return %strides#0 : index
    }}"""
    assert validate(source, source.replace("return %strides#0", "return %known")).verdict == verdict

"""Ops of which only the data flow is known: terminators, elementwise test ops, Winograd tiles."""

import pytest

from mlir_validator import validate

BRANCHES = """func.func @f(%x: i8) -> i8 {
  "my.pick"(%x) [^first, ^second, ^third] : (i8) -> ()
^first:
  %y = arith.addi %x, %x : i8
  cf.br ^second(%y : i8)
^second(%z: i8):
  return %z : i8
^third:
  "my.leave"(%x) : (i8) -> ()
}"""
SHIFT = "%one = arith.constant 1 : i8\n%y = arith.shli %x, %one"


@pytest.mark.parametrize(
    ("old", "new", "right"),
    [
        ("%y = arith.addi %x, %x", SHIFT, True),
        ("arith.addi", "arith.muli", False),
        ("^first, ^second, ^third", "^third, ^second, ^first", False),
        ("return %z", "return %x", False),
        ('"my.leave"(%x) : (i8) -> ()', "return %x : i8", False),
        ("my.leave", "my.abort", False),
    ],
)
def test_an_unknown_terminator_may_go_anywhere_with_any_values(old, new, right):
    verdict = validate(BRANCHES, BRANCHES.replace(old, new)).verdict
    assert verdict in (("proved",) if right else ("unknown", "unsupported"))


MAPPED = """!t = tensor<?xi8>
func.func @f(%a: !t, %b: !t, %i: index) -> i8 {
  %t = "test.elementwise_mappable"(%a, %b) : (!t, !t) -> !t
  %r = tensor.extract %t[%i] : !t
  return %r : i8
}"""
ON_SCALARS = """!t = tensor<?xi8>
func.func @f(%a: !t, %b: !t, %i: index) -> i8 {
  %x = tensor.extract %a[%i] : !t
  %y = tensor.extract %b[%i] : !t
  %r = "test.elementwise_mappable"(%x, %y) : (i8, i8) -> i8
  return %r : i8
}"""


def test_a_mappable_op_is_one_function_of_scalars():
    assert validate(MAPPED, ON_SCALARS, method="prove").verdict == "proved"
    assert validate(MAPPED, ON_SCALARS.replace("%x, %y", "%y, %x")).verdict == "counterexample"


TILES = """!in = tensor<1x6x4x1xf32>
!part = tensor<1x4x4x1xf32>
!out = tensor<4x4x2x1x1x1xf32>
!one = tensor<4x4x1x1x1x1xf32>
func.func @f(%a: !in, %o: !out, %p: !one) -> !one {{
{}
  return %r : !one
}}"""
WHOLE = """%t = "linalg.winograd_input_transform"(%a, %o) <{fmr = 0 : i32}> : (!in, !out) -> !out
%r = tensor.extract_slice %t[0, 0, 1, 0, 0, 0] [4, 4, 1, 1, 1, 1] [1, 1, 1, 1, 1, 1] : !out to !one
"""
PART = """%s = tensor.extract_slice %a[0, ROW, 0, 0] [1, 4, 4, 1] [1, 1, 1, 1] : !in to !part
%r = "linalg.winograd_input_transform"(%s, %p) <{fmr = 0 : i32}> : (!part, !one) -> !one"""


@pytest.mark.parametrize(("row", "verdict"), [("2", "proved"), ("1", "unknown")])
def test_a_winograd_tile_depends_on_its_part_of_the_input(row, verdict):
    target = TILES.format(PART.replace("ROW", row))
    assert validate(TILES.format(WHOLE), target, method="prove").verdict == verdict

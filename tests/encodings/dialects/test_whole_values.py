"""Poison and UB of scalar ops that are applied to tensors, vectors and memrefs."""

import pytest

from mlir_encodings.errors import Unsupported
from support.running import POISON, execute

DIVIDE = """func.func @f(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.divui %a, %b : tensor<?xi8>
  return %r : tensor<?xi8>
}"""
SELECT = """func.func @f(%c: i1, %a: TYPE, %b: TYPE) -> TYPE {
  %r = arith.select %c, %a, %b : TYPE
  return %r : TYPE
}"""


def test_poison_is_per_element_and_ub_is_for_the_whole():
    assert execute(DIVIDE, [POISON, 6], [1, 2]).results == [[POISON, 3]]
    assert execute(DIVIDE, [4, 6], [1, 0]).ub == "the divisor is zero"
    assert "differ" in execute(DIVIDE, [4, 6], [1]).ub


def test_one_condition_picks_a_whole_tensor_of_any_shape():
    text = SELECT.replace("TYPE", "tensor<?xi8>")
    assert execute(text, -1, [1], [2, POISON]).results == [[1]]
    assert execute(text, 0, [1], [2, POISON]).results == [[2, POISON]]
    assert execute(text, POISON, [1], [2]).results == [[POISON]]


def test_one_condition_picks_a_buffer():
    text = """func.func @f(%c: i1, %a: memref<i8>, %b: memref<i8>, %x: i8) {
      %r = arith.select %c, %a, %b : memref<i8>
      memref.store %x, %r[] : memref<i8>
      return
    }"""
    assert execute(text, 0, 1, 2, 9).memory == {"%a": 1, "%b": 9}
    assert "poison" in execute(text, POISON, 1, 2, 9).ub


@pytest.mark.parametrize(
    ("type", "expected"),
    [("f32", POISON), ("vector<2xi1>", [POISON] * 2), ("tensor<1xi8>", [POISON])],
)
def test_poison_constants(type, expected):
    text = f"func.func @f() -> {type} {{\n%p = ub.poison : {type}\nreturn %p : {type}\n}}"
    assert execute(text).results == [expected]


@pytest.mark.parametrize(
    "line",
    ["ub.poison : complex<i32>", "arith.bitcast %a : memref<1xi32> to memref<1xf32>"],
)
def test_what_has_no_model_is_unsupported(line):
    with pytest.raises(Unsupported):
        execute(f"func.func @f(%a: memref<1xi32>) {{\n%r = {line}\nreturn\n}}", [1])


def test_resource_constants():
    text = """func.func @f() -> tensor<2xi16> {
      %c = arith.constant dense_resource<blob> : tensor<2xi16>
      return %c : tensor<2xi16>
    }
    {-# dialect_resources: {builtin: {blob: "0x020000000100FEFF"}} #-}"""
    assert execute(text).results == [[1, -2]]

"""Where MLIR leaves a result open, a source may pick one, and a target must allow them all."""

import pytest

from mlir_validator import validate


def scalar(body):
    return f"""func.func @f(%x: f32, %y: f32, %p: f32, %q: f32) -> (f32, f32) {{
      %other = arith.maxnumf %p, %q : f32
      {body}
      return %other, %r : f32, f32
    }}"""


def by_comparing(predicate, first="%x", second="%y"):
    return f"""%wins = arith.cmpf {predicate}, {first}, {second} : f32
      %best = arith.select %wins, {first}, {second} : f32
      %nan = arith.cmpf uno, {first}, {first} : f32
      %r = arith.select %nan, {second}, %best : f32"""


MAXNUM, MINNUM = "%r = arith.maxnumf %x, %y : f32", "%r = arith.minnumf %x, %y : f32"


@pytest.mark.parametrize(
    ("source", "target", "verdict"),
    [
        (MAXNUM, by_comparing("ugt"), "proved"),
        (MAXNUM, by_comparing("uge"), "proved"),
        (MAXNUM, by_comparing("ugt", "%y", "%x"), "proved"),
        (MINNUM, by_comparing("ult"), "proved"),
        (MAXNUM, by_comparing("ogt"), "counterexample"),
        (MAXNUM, MINNUM, "counterexample"),
        (by_comparing("ugt"), MAXNUM, "counterexample"),
        (by_comparing("ule"), MINNUM, "counterexample"),
    ],
)
def test_a_target_may_settle_a_tie_but_not_bring_one_in(source, target, verdict):
    assert validate(scalar(source), scalar(target)).verdict == verdict


@pytest.mark.parametrize("unused", ["", "%unused = arith.maxnumf %y, %q : f32"])
def test_a_tie_elsewhere_in_the_source_is_no_licence(unused):
    exact = "%r = arith.maximumf %x, %y fastmath<nnan> : f32"
    [report] = validate(scalar(f"{unused}\n{exact}"), scalar(MAXNUM), explain=True).functions
    assert report.verdict == "counterexample"
    assert "choice of tie" in report.counterexample.story
    assert validate(scalar(MAXNUM.replace(" :", " fastmath<nnan> :")), scalar(exact)).verdict == (
        "proved"
    )


def largest(size, stop):
    return f"""func.func @f(%a: tensor<{size}xf32>, %x: f32) -> f32 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = arith.constant {stop} : index
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %x) -> f32 {{
        %e = tensor.extract %a[%i] : tensor<{size}xf32>
        %new = arith.maxnumf %e, %acc : f32
        scf.yield %new : f32
      }}
      return %r : f32
    }}"""


@pytest.mark.parametrize("size", [4, 20_000])
def test_a_fault_beside_a_possible_tie_is_found_at_any_size(size):
    assert validate(largest(size, size), largest(size, size - 1)).verdict == "counterexample"
    swapped = largest(size, size).replace("%e, %acc", "%acc, %e")
    assert validate(largest(size, size), swapped).verdict == "proved"


LATE_STORE = """func.func @f(%x: i32, %y: i32, %z: i32) -> tensor<i32> {
  %m = memref.alloc() : memref<i32>
  memref.store BEFORE, %m[] : memref<i32>
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  memref.store AFTER, %m[] : memref<i32>
  return %t : tensor<i32>
}"""
THROUGH_A_BUFFER = """func.func @f(%x: i32, %y: i32, %z: i32) -> tensor<i32> {
  %t = tensor.from_elements BEFORE : tensor<i32>
  %m = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  memref.store AFTER, %m[] : memref<i32>
  return %t : tensor<i32>
}"""


@pytest.mark.parametrize("template", [LATE_STORE, THROUGH_A_BUFFER], ids=["tensor", "buffer"])
@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [("%x", "%y", "unknown"), ("%y", "%x", "unknown"), ("%y", "%z", "counterexample")],
)
def test_a_target_is_refuted_if_both_a_copy_and_an_alias_are_wrong(
    template, before, after, verdict
):
    source = """func.func @f(%x: i32, %y: i32, %z: i32) -> tensor<i32> {
      %t = tensor.from_elements %x : tensor<i32>
      return %t : tensor<i32>
    }"""
    target = template.replace("BEFORE", before).replace("AFTER", after)
    assert validate(source, target).verdict == verdict


def test_a_parallel_loop_that_races_on_its_output_has_ub():
    copy = """func.func @f(%a: tensor<4xi32>, %o: tensor<4xi32>) -> tensor<4xi32> {
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (OUT)>],
          iterator_types = ["parallel"]} ins(%a : tensor<4xi32>) outs(%o : tensor<4xi32>) {
      ^body(%e: i32, %old: i32):
        linalg.yield %e : i32
      } -> tensor<4xi32>
      return %r : tensor<4xi32>
    }"""
    plain, racing = (copy.replace("OUT", out) for out in ("i", "i floordiv 2"))
    assert validate(plain, racing).verdict == "counterexample"
    assert validate(racing, plain).verdict == "vacuous"


MULTIPLY_ADD = """func.func @f(%a: vector<1xf32>, %b: f32, %c: vector<1xf32>) -> vector<1xf32> {
  %wide = vector.broadcast %b : f32 to vector<1xf32>
  %product = arith.mulf %a, %wide : vector<1xf32>
  %r = LAST
  return %r : vector<1xf32>
}"""


@pytest.mark.parametrize(
    ("operands", "strict", "verdict"),
    [
        ("%a, %b, %c", False, "unknown"),
        ("%a, %b, %c", True, "counterexample"),
        ("%c, %b, %a", False, "counterexample"),
    ],
)
def test_an_outer_product_is_refuted_for_fusing_only_if_floats_are_strict(
    operands, strict, verdict
):
    source = MULTIPLY_ADD.replace("LAST", "arith.addf %product, %c : vector<1xf32>")
    target = MULTIPLY_ADD.replace("LAST", f"vector.outerproduct {operands} : vector<1xf32>, f32")
    [report] = validate(source, target, strict_float=strict, timeout=4).functions
    assert report.verdict == verdict
    assert any("as one" in warning for warning in report.warnings) == (verdict == "unknown")

"""Either zero may win a tie in `maxnumf`. A source may pick one, and a target must allow both."""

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
    assert report.counterexample.witness["other_zero"]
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

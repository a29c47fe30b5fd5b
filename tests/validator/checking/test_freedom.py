"""What a source leaves open is never stretched into a proof, nor narrowed into an alarm."""

import pytest

from support.tilings_by_hand import Twins, fold, loop, reduction
from support.tilings_loops import ADDF, BACKWARDS, HORNER, steps
from support.tilings_trials import first_try_only

ZERO = "%zero = arith.constant 0.0 : E\n"


def sum_of(inner):
    return ZERO + reduction(inner + "%new = arith.addf %acc, %s : E")


def repeated(index):
    scaled = f"%w = tensor.extract %b[{index}] : T\n%y = arith.mulf %e, %w : E\n"
    step = scaled + "%new = arith.addf %acc, %y : E"
    return loop(reduction(step, init="%r_acc", result="%r_new"))


TWO_WAYS = f"""%s, %u = scf.for %i = %c0 to %n step %c1 iter_args(%v = %x, %w = %x) -> (E, E) {{
  %back = arith.subi %last, %i : index
  {steps("%i", init="%v", result="%v2")}
  {steps("%back", init="%w", result="%w2")}
  scf.yield %v2, %w2 : E, E
}}
%r = arith.xori %s, %u : E"""

STRETCHED = {
    "a loop inside a reduction is reordered": (
        Twins(sum_of(fold(ADDF, init="%zero", result="%s")), None, element="f32"),
        sum_of(fold(ADDF, BACKWARDS, init="%zero", result="%s")),
    ),
    "two reductions change places": (
        Twins(reduction(ADDF, result="%s") + reduction(ADDF, "%b", "%s"), None, element="f32"),
        reduction(ADDF, "%b", result="%s") + reduction(ADDF, init="%s"),
    ),
    "a loop around a reduction is reordered": (
        Twins(repeated("%i"), None, element="f32"),
        repeated(BACKWARDS),
    ),
    "one loop takes two orders of one op": (
        Twins(reduction(HORNER, result="%s") + "%r = arith.xori %s, %s : E", None),
        TWO_WAYS,
    ),
}


@pytest.mark.parametrize("name", STRETCHED)
def test_no_proof_stretches_a_licence(name):
    twins, target = STRETCHED[name]
    with first_try_only():
        assert twins.report(target, "prove").verdict == "unknown"


@pytest.mark.parametrize("test", ["eq, %c0, %c0", "eq, %q, %c0"])
def test_a_source_that_is_not_modelled_does_not_count_as_undefined(test):
    source = f"""%taken = arith.cmpi {test} : index
      %r = scf.if %taken -> E {{
        %wide = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1]
          : M to memref<8xE>
        %c7 = arith.constant 7 : index
        %beyond = memref.load %wide[%c7] : memref<8xE>
        scf.yield %beyond : E
      }} else {{
        scf.yield %x : E
      }}"""
    report = Twins(source, None, length=2).report("%r = arith.ori %x, %x : E")
    assert report.verdict == "unknown"


@pytest.mark.parametrize(("flags", "is_wrong"), [("arcp", False), ("nnan", True)])
def test_a_reciprocal_may_round_even_when_the_quotient_is_whole(flags, is_wrong):
    divisor = "%d = arith.constant 41.0 : E\n"
    source = f"{divisor}%r = arith.divf %d, %d fastmath<{flags}> : E"
    target = f"""{divisor}%one = arith.constant 1.0 : E
      %inverse = arith.divf %one, %d : E
      %r = arith.mulf %d, %inverse : E"""
    report = Twins(source, None, element="f32", length=1).report(target, "run")
    assert (report.verdict == "counterexample") == is_wrong

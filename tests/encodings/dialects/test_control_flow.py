import itertools

import pytest

from mlir_encodings.errors import Unsupported
from mlir_encodings.machine import OutOfReach, ViolationKind
from support.runner import assert_agrees_with_runner
from support.running import POISON, execute
from support.unrolled import evaluated, unrolled

PROGRAM = """
func.func @gcd(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  cf.br ^head(%a, %b : i8, i8)
^head(%x: i8, %y: i8):
  %twice = arith.addi %x, %x : i8
  %done = arith.cmpi eq, %y, %zero : i8
  cf.cond_br %done, ^exit, ^body
^body:
  %rest = arith.remui %x, %y : i8
  cf.br ^head(%y, %rest : i8, i8)
^exit:
  return %twice : i8
}
func.func @switch(%k: i8, %b: i8) -> i8 {
  %r = scf.execute_region -> i8 {
    cf.switch %k : i8, [default: ^out(%k : i8), -1: ^out(%b : i8), 3: ^square]
  ^square:
    %s = arith.muli %b, %b : i8
    scf.yield %s : i8
  ^out(%x: i8):
    scf.yield %x : i8
  }
  return %r : i8
}
func.func @factorial(%n: i8, %acc: i8) -> i8 {
  %one = arith.constant 1 : i8
  %done = arith.cmpi ule, %n, %one : i8
  cf.cond_br %done, ^exit, ^more
^exit:
  return %acc : i8
^more:
  %less = arith.subi %n, %one : i8
  %r = call @factorial(%less, %acc) : (i8, i8) -> i8
  %product = arith.muli %r, %n : i8
  return %product : i8
}
"""
UNDEFINED = """
func.func @check(%c: i1) {
  cf.assert %c, "must be {set}"
  return
}
func.func @spin(%c: i1) {
  cf.br ^again
^again:
  cf.cond_br %c, ^again, ^exit
^exit:
  return
}
func.func @dead_end(%c: i1) {
  cf.cond_br %c, ^never, ^exit
^never:
  ub.unreachable
^exit:
  return
}
"""
PAIRS = list(itertools.product([0, 1, 3, 4, -1], [0, 2, 12]))


def test_agrees_with_the_runner():
    calls = [(name, *pair) for name in ("gcd", "switch") for pair in PAIRS]
    calls += [("factorial", 5, 1), ("factorial", 0, 9)]
    assert_agrees_with_runner(PROGRAM, calls, ["--convert-scf-to-cf"])


@pytest.mark.parametrize("name", ["gcd", "switch", "factorial"])
def test_a_symbolic_run_gives_what_each_concrete_one_does(name):
    run = unrolled(PROGRAM, name)
    for arguments in [pair for pair in PAIRS if name != "factorial" or pair[0] >= 0]:
        assert evaluated(run, arguments) == (
            execute(PROGRAM, *arguments, function=name).results,
            [],
        )


def test_recursion_beyond_the_bound_is_recorded():
    assert evaluated(unrolled(PROGRAM, "factorial"), (30, 1))[1] == [ViolationKind.APPROXIMATED]


def test_deep_recursion_is_out_of_reach():
    with pytest.raises(OutOfReach):
        execute(PROGRAM, -1, 1, function="factorial")


def test_a_chain_of_diamonds_takes_linear_work():
    diamond = """
    ^join{0}(%x{0}: i8):
      %c{0} = arith.cmpi slt, %x{0}, %b : i8
      cf.cond_br %c{0}, ^add{0}, ^join{1}(%x{0} : i8)
    ^add{0}:
      %y{0} = arith.addi %x{0}, %a : i8
      cf.br ^join{1}(%y{0} : i8)
    """
    text = f"""func.func @f(%a: i8, %b: i8) -> i8 {{
      cf.br ^join0(%a : i8)
      {"".join(diamond.format(n, n + 1) for n in range(40))}
    ^join40(%r: i8):
      return %r : i8
    }}"""
    assert evaluated(unrolled(text, work=2000), (2, 61)) == ([62], [])


@pytest.mark.parametrize(
    ("name", "defined", "undefined", "reason"),
    [
        ("check", -1, 0, "the assertion fails: must be {set}"),
        ("check", -1, POISON, "poison is used as a branch condition"),
        ("spin", 0, -1, "the loop never ends"),
        ("spin", 0, POISON, "poison is used as a branch condition"),
        ("dead_end", 0, -1, "this point is marked unreachable"),
    ],
)
def test_undefined_behaviour(name, defined, undefined, reason):
    assert execute(UNDEFINED, defined, function=name).ub is None
    assert execute(UNDEFINED, undefined, function=name).ub == reason


def test_a_branch_decided_by_the_path_is_an_endless_loop():
    run = unrolled(UNDEFINED, "spin")
    assert (evaluated(run, [0])[1], evaluated(run, [-1])[1]) == ([], [ViolationKind.UB])


def test_an_unrealized_cast_only_renames_integers():
    text = """func.func @f(%x: i64) -> {0} {{
      %r = builtin.unrealized_conversion_cast %x : i64 to {0}
      return %r : {0}
    }}"""
    assert execute(text.format("index"), -3).results == [-3]
    with pytest.raises(Unsupported):
        execute(text.format("f64"), -3)

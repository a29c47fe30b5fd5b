"""Corners of what a verdict means, and of how it is told."""

import pytest

from mlir_validator.outputs.ci.findings import clipped
from mlir_validator.outputs.printable import printable
from mlir_validator.outputs.terminal import render_report
from mlir_validator.pipelines.api import validate
from mlir_validator.verdicts.report import Report, Verdict
from support.snippets import function

HELPER = """func.func private @helper(%x: i32) -> i32 {
  %y = arith.ori %x, %x : i32
  return %y : i32
}
func.func @f(%x: i32) {
"""


@pytest.mark.parametrize(
    "use",
    [
        '"test.op"() {run = @helper} : () -> ()',
        "%k = arith.constant 0 : i32\n func.call @helper(%k) : (i32) -> i32\n"
        '"test.op"() {run = [{first = @helper}]} : () -> ()',
    ],
)
def test_a_private_function_that_an_opaque_op_names_is_checked(use):
    source = f"{HELPER}{use}\nreturn\n}}"
    assert validate(source, source.replace("ori", "andi")).verdict == "proved"
    assert validate(source, source.replace("ori", "addi")).verdict == "counterexample"


def test_a_story_says_which_run_of_an_opaque_op_gave_poison():
    twice = '%r = "test.op"() : () -> i1\n%s = "test.op"() : () -> i1\n'
    report = validate(function(" -> i1", twice), function(" -> i1", twice + "scf.if %s {}"))
    story = report.functions[0].counterexample.story
    assert "result 0 of test.op() -> (i1) (effect 1) = poison" in story
    assert "except" not in story


@pytest.mark.parametrize("command", ["::error::x", " \t::stop-commands::x", "see ##[error]x"])
def test_users_text_is_never_a_command_to_github(command):
    def obeyed(text):
        return [n for n in text.split("\n") if n.lstrip().startswith("::") or "##[" in n]

    text = f"first\n{command}\n"
    assert not obeyed(printable(text))
    assert not obeyed(render_report(Report(verdict=Verdict.ERROR, reason=text)))
    assert not any(obeyed(clipped("x" * 99 + command, limit)) for limit in range(20, 80))
    assert printable("@a::b, ## c") == "@a::b, ## c"


def test_a_report_shows_characters_that_would_reorder_its_text():
    assert "\\u202e" in render_report(Report(verdict=Verdict.ERROR, reason="a\u202eb"))


def test_repeated_squaring_is_proved():
    squares = "".join(f"%x{n + 1} = arith.muli %x{n}, %x{n} : i32\n" for n in range(40))
    source, target = (
        function("x0: i32 -> i32", f"{squares}%r = arith.addi {operands} : i32")
        for operands in ("%x40, %x0", "%x0, %x40")
    )
    assert validate(source, target).verdict == "proved"


def test_a_loop_that_runs_on_at_one_size_is_refuted_at_another():
    signature, step = "a: i32; n: index -> i32", "%t = arith.xori %s, %a : i32"
    source = f"""%r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %a) -> i32 {{
      {step}
      scf.yield %t : i32
    }}"""
    target = f"""cf.br ^test(%c0, %a : index, i32)
    ^test(%i: index, %s: i32):
      %go = arith.cmpi PREDICATE, %i, %n : index
      cf.cond_br %go, ^body, ^end
    ^body:
      {step}
      %next = arith.addi %i, %c1 : index
      cf.br ^test(%next, %t : index, i32)
    ^end:
      %r = arith.ori %s, %s : i32"""
    verdicts = [
        validate(function(signature, source), function(signature, text)).verdict
        for text in (target.replace("PREDICATE", each) for each in ("slt", "sge"))
    ]
    assert verdicts == ["proved", "counterexample"]

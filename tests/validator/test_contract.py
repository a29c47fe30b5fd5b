"""Corners of what a verdict means, and of how it is told."""

import pytest

from mlir_validator.api import validate
from mlir_validator.printable import printable
from mlir_validator.publishing.findings import clipped
from mlir_validator.rendering import render_report
from mlir_validator.report import Report, Verdict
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

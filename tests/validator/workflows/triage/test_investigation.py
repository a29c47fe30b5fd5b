from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, Transform, find_compiler
from mlir_validator.syntax import Text, load_text
from mlir_validator.verdicts.report import Verdict
from mlir_validator.workflows.triage.investigation import investigate, triage
from support.findings import PATIENT, function
from support.needs import PROJECT, need_tool


class Replacing(Compiler):
    """A compiler whose pass `--swap=OLD:NEW` replaces text."""

    name = version = "replacing"

    def _command(self, input_name, transform, embedded):
        return [self.name, *transform.arguments, input_name]

    def _compile(self, text, transform, timeout):
        content = text.content
        for argument in transform.arguments:
            content = content.replace(*argument.partition("=")[2].split(":"))
        return content


def swapped(program, *swaps):
    transform = Transform(tuple(f"--swap={swap}" for swap in swaps))
    return investigate(Text("in.mlir", program), Replacing(), transform, Options(), PATIENT)


ARITHMETIC = function(
    "(%a: i32, %b: i32, %m: memref<i32>) -> (i32, i32)",
    "%product = arith.muli %a, %b : i32",
    "memref.store %product, %m[] : memref<i32>",
    "%sum = arith.addi %product, %b : i32",
    "%mixed = arith.xori %sum, %a : i32",
    "return %product, %mixed : i32, i32",
)


def test_a_long_pipeline_comes_down_to_one_op_and_four_values():
    passes = "canonicalize cse symbol-dce transform-interpreter canonicalize sccp cse inline"
    transform = Transform(tuple(f"--{name}" for name in passes.split()))
    text = load_text(PROJECT / "benchmarks" / "triage_pipeline.mlir")
    compiler = find_compiler(need_tool("mlir-opt-22"))
    found = triage(text, compiler, transform, Options(timeout=8), PATIENT)
    assert found.step.name == "transform.structured.tile_reduction_using_for"
    assert found.failure == "poison"
    assert found.payload_lines <= 15
    assert found.evidence.input_values <= 4
    assert found.transform.arguments == ()
    assert found.transform.schedule.content.count("transform.structured.") == 2
    assert (found.blame.op.name, found.blame.origin.name) == ("arith.addi", "arith.addi")
    assert found.blame.traced
    [repair] = found.repairs
    assert "nsw" in found.target.text.content
    assert "nsw" not in repair.target


def test_the_guilty_pass_of_a_nested_pipeline():
    program = function(
        "(%x: i8) -> i8",
        "%c = arith.constant 100 : i8",
        "%a = arith.addi %x, %c overflow<nsw> : i8",
        "%b = arith.addi %a, %c overflow<nsw> : i8",
        "return %b : i8",
    )
    pipeline = "--pass-pipeline=builtin.module(symbol-dce,func.func(cse,canonicalize,sccp))"
    compiler = find_compiler(need_tool("mlir-opt-22"))
    found = triage(Text("in.mlir", program), compiler, Transform((pipeline,)), Options(), PATIENT)
    assert [each.outcome for each in found.steps] == [
        *["changed nothing"] * 2,
        "counterexample",
        "not reached",
    ]
    assert found.command[1:] == (
        "--pass-pipeline=builtin.module(func.func(canonicalize))",
        "input.mlir",
    )


def test_shrinking_keeps_only_what_the_bug_needs():
    program = function("(%a: i8) -> i8", "return %a : i8", name="other") + ARITHMETIC
    found = swapped(program, "muli %a, %b:muli %b, %a", "addi:subi", "xori:ori")
    assert [each.outcome for each in found.steps] == ["proved", "counterexample", "not reached"]
    assert found.transform.arguments == ("--swap=addi:subi",)
    assert found.source.text.content == function(
        "(%b: i8, %product: i8) -> i8",
        "%sum = arith.addi %product, %b : i8",
        "return %sum : i8",
    )


def test_a_bug_that_needs_the_users_own_spelling_is_reported_unshrunk():
    found = swapped(ARITHMETIC.replace("addi ", "addi  "), "addi  :subi ")
    assert found.source.text.content == ARITHMETIC.replace("addi ", "addi  ")
    assert found.notes == (
        "The input is not shrunk, since it no longer fails once it is printed again.",
    )


def test_a_right_transform_is_no_finding():
    assert swapped(ARITHMETIC, "muli %a, %b:muli %b, %a").verdict is Verdict.PROVED


def test_a_wrong_whole_without_a_refuted_step_is_said_to_be_so():
    found = swapped(ARITHMETIC, "arith.addi:spirv.IAdd", "spirv.IAdd:arith.subi")
    assert found.step is None
    assert "counterexample" not in [each.outcome for each in found.steps]
    assert "no single step" in found.notes[0]


def test_a_wrong_step_is_found_though_the_end_cannot_be_validated():
    found = swapped(ARITHMETIC, "addi:subi", "arith.xori:spirv.BitwiseXor")
    assert found.step.text == "--swap=addi:subi"


def test_a_step_whose_output_cannot_be_read_shares_the_blame():
    found = swapped(ARITHMETIC, "arith.xori:arith.ori(", "ori(:ori")
    assert [each.outcome.partition(":")[0] for each in found.steps] == [
        "cannot be the last step",
        "counterexample",
    ]
    assert any("may lie earlier, in swap" in note for note in found.notes)


def test_shrinking_does_not_come_to_need_overlap():
    text = load_text(PROJECT / "tests/cases/miscompiles/affine-fusion-past-subview-copy/src.mlir")
    compiler, transform = (
        find_compiler(need_tool("mlir-opt-22")),
        Transform(("--affine-loop-fusion",)),
    )
    found = triage(text, compiler, transform, Options(), PATIENT)
    assert "overlap" not in found.report.counterexample.story

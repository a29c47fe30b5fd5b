"""`mlir-validate lit` on small suites, with real compilers."""

import json
import sys

import pytest

from mlir_validator.cli.main import main
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.lit.results import ChunkResult, SuiteReport
from support.needs import need_tool

FOLDS = """
func.func @folds(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.addi %x, %zero : i32
  return %r : i32
}
"""
TRUNCATES = """
func.func @truncates(%x: index) -> index {
  %narrow = arith.index_cast %x : index to i16
  %r = arith.index_cast %narrow : i16 to index
  return %r : index
}
"""
SCHEDULED = """
func.func @f(%a: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %r = linalg.matmul ins(%a, %a : tensor<4x4xi32>, tensor<4x4xi32>)
      outs(%a : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %r : tensor<4x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %m
        : (!transform.any_op) -> !transform.any_op
    %r:2 = transform.structured.tile_using_for %op tile_sizes [2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""
LOOSE = """
%x = "test.op"() : () -> i32
%zero = arith.constant 0 : i32
%r = arith.addi %x, %zero : i32
"test.op"(%r) : (i32) -> ()
"""


@pytest.fixture
def lit(tmp_path, capsys):
    def run(tests, *flags):
        for name, text in tests.items():
            (tmp_path / "suite" / name).parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else text.encode()
            (tmp_path / "suite" / name).write_bytes(data)
        code = main(["lit", str(tmp_path / "suite"), "--jobs", "1", "--no-cache", *flags])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in flags else out + err

    return run


def test_each_chunk_gets_a_verdict_or_a_reason_with_its_line(lit):
    chunks = [
        FOLDS,
        TRUNCATES,
        "\n// expected-error @below {{oops}}\nnonsense\n",
        FOLDS.replace("arith.addi %x", "spirv.IMul %zero"),
        "\nfunc.func private @declared()\n",
        "\nnonsense\n",
    ]
    run = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics -canonicalize | FileCheck %s"
    tests = {"a.mlir": run + "// -----".join(chunks), "Inputs/b.mlir": "", "c.mlir": FOLDS}
    code, report = lit(tests, "--tool", need_tool("mlir-opt-22"), "--json")
    found = [(each.get("line"), each.get("skipped", each["outcome"])) for each in report["chunks"]]
    assert found == [
        (2, "proved"),
        (8, "counterexample"),
        (15, "expects-failure"),
        (17, "unsupported"),
        (23, "no-code"),
        (25, "error"),
        (None, "no-run-line"),
    ]
    assert (code, report["format"], report["verdict"]) == (1, 1, "counterexample")
    assert report["unsupported"] == [{"name": "spirv.IMul", "count": 1}]
    assert report["chunks"][1]["report"]["functions"][0]["line"] == 8


def test_a_schedule_runs_only_in_the_stage_that_asks_for_it(lit):
    runs = ["-cse", "-transform-interpreter", "-cse | mlir-opt -transform-interpreter"]
    text = "".join(f"// RUN: mlir-opt %s {run}\n" for run in runs) + SCHEDULED
    code, report = lit({"a.mlir": text}, "--tool", need_tool("mlir-opt-22"), "--json")
    methods = [chunk["report"]["functions"][0]["method"] for chunk in report["chunks"]]
    assert (code, methods, report["unchanged"]) == (0, ["identity", "prove", "prove"], 1)


def test_a_lowering_to_other_functions_is_unsupported_and_a_refusal_an_error(lit):
    tool = ("--tool", need_tool("mlir-opt-22"))
    code, text = lit({"a.mlir": "// RUN: mlir-opt %s -convert-func-to-emitc" + FOLDS}, *tool)
    assert code == 3
    assert "     1  emitc.func" in text
    code, text = lit({"a.mlir": "// RUN: mlir-opt %s -no-such-pass" + FOLDS}, *tool)
    assert code == 2
    assert "a.mlir:2 (RUN at line 1): error" in text


def test_functions_of_another_dialect_are_unsupported_and_not_absent(lit):
    tool, run = ("--tool", need_tool("mlir-opt-22")), "// RUN: mlir-opt %s -cse\n"
    code, text = lit({"a.mlir": run + "emitc.func @f() {\n emitc.return\n}"}, *tool)
    assert code == 3 and "     1  emitc.func" in text
    assert "no function with a body" in lit({"a.mlir": run + "emitc.func private @f()"}, *tool)[1]


def test_xdsl_tests_with_ops_outside_functions(lit):
    run = "// RUN: xdsl-opt %s -p canonicalize --split-input-file='// ='== | filecheck %s"
    run = run.replace("%s", "%s --verify-diagnostics", 1)
    code, text = lit({"a.mlir": f"{run}{LOOSE}// ==={FOLDS}// ===\nbad"}, "--tool", "xdsl-opt")
    assert code == 0
    assert "chunks:    2 proved, 1 skipped" in text
    assert "unchanged" not in text


def test_syntax_that_only_xdsl_has_is_read_in_generic_form(lit):
    body = 'scf.for %i = %n to %n step %n {\n"test.op"(%i) : (index) -> ()\nyield\n}'
    text = f"// RUN: xdsl-opt %s -p cse\n%n = arith.constant 1 : index\n{body}"
    assert lit({"a.mlir": text}, "--tool", "xdsl-opt", "--json")[1]["outcomes"] == {"proved": 1}


def test_a_wrong_tool_is_caught_outside_functions_and_only_it_runs(lit, tmp_path):
    tool = tmp_path / "wrong.py"
    tool.write_text("import sys\nprint(open(sys.argv[-1]).read().replace('addi', 'muli'))")
    made = tmp_path / "made"
    run = f"// RUN: touch {made} && my-opt %s -fold -o {made} > {made}; my-opt %s -x=`touch {made}`"
    flags = ("--tool", f"{sys.executable} {tool}", "--tool-name", "my-opt")
    code, text = lit({"a.mlir": run + LOOSE}, *flags)
    assert code == 1
    assert "@<top level>: counterexample" in text
    assert not made.exists()


def test_a_test_is_read_however_it_was_saved(lit):
    text = "// RUN: mlir-opt %s \\\n// RUN: -p canonicalize" + FOLDS
    tests = {
        "bom.mlir": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "utf-16.mlir": text.encode("utf-16"),
        "latin-1.mlir": f"// caf\xe9\n{text}".encode("latin-1"),
    }
    code, report = lit(tests, "--tool", "builtin", "--json")
    assert (code, report["outcomes"], report["unchanged"]) == (0, {"proved": 3}, 0)


def test_a_given_substitution_is_plain_text_and_outranks_the_suites(lit):
    tests = {
        "lit.cfg": "config.substitutions.append(('%{pass}', 'dce'))",
        "a.mlir": "// RUN: $OPT %s -p %{pass}\n// REDEFINE: %{pass} = dce\n"
        f"// RUN: $OPT2 %s -p %{{pass}}{FOLDS}",
    }
    given = ["$OPT=mlir-opt", "$OPT2=xdsl-opt", "%{pass}=cse"]
    flags = [word for each in given for word in ("--substitute", each)]
    _, report = lit(tests, "--tool", "builtin", "--json", *flags)
    assert [chunk["stages"] for chunk in report["chunks"]] == [[["-p", "cse"]], [["-p", "dce"]]]


def test_validating_nothing_is_an_error(lit):
    code, text = lit({"a.mlir": "// RUN: iree-opt %s -cse" + FOLDS}, "--tool", "builtin")
    assert code == 2
    assert "nothing was validated; the commonest reason is that it needs iree-opt" in text


def test_bad_usage(lit):
    assert lit({}, "--tool", "builtin")[1].endswith("suite: no such file or folder\n")
    code, text = lit({"a.mlir": "// RUN: gone-opt %s -cse" + FOLDS}, "--tool", "gone-opt")
    assert (code, text.count("was not found")) == (2, 1)


def test_a_type_is_ranked_once_whatever_its_parameters():
    names = ["!a.b<1>", "a.op", "!a.b<2>"]
    reports = [Report(verdict=Verdict.UNSUPPORTED, unsupported=name) for name in names]
    chunks = tuple(ChunkResult(test="t", report=report) for report in reports)
    report = SuiteReport(chunks=chunks, compiler="", seconds=0)
    assert report.unsupported == [("!a.b", 2), ("a.op", 1)]


def test_a_changed_global_is_not_skipped_for_want_of_a_function(lit, tmp_path):
    tool = tmp_path / "wrong.py"
    tool.write_text("import sys\nprint(open(sys.argv[-1]).read().replace('<1>', '<2>'))")
    run = "// RUN: my-opt %s -fold\n"
    tests = {"a.mlir": run + FOLDS, "b.mlir": run + "memref.global @g : memref<i8> = dense<1>"}
    code, text = lit(tests, "--tool", f"{sys.executable} {tool}", "--tool-name", "my-opt")
    assert code == 3 and "the passes change its symbols" in text

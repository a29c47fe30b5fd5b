"""Triage knows a plug-in's function, loop and pure op by their traits alone."""

import os
import sys

import pytest

from support.command_line import cli_process
from support.findings import PATIENT
from support.needs import need_tool

PLUGIN = """
from mlir_encodings.dialects.scf.sequential import for_
from mlir_encodings.ir.traits import CountedLoop, FunctionLike, Pure, Returns, Terminator
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Scalar

declare("toy.kernel", traits={FunctionLike})
declare("toy.done", traits={Returns})
declare("toy.next", traits={Terminator})
encodes("toy.loop", traits={CountedLoop})(for_)


@encodes("toy.twice", traits={Pure})
def twice(m, op, x):
    return Scalar.wrapping(x.type, 2 * x.signed, x.poison)


@encodes("toy.thrice", traits={Pure})
def thrice(m, op, x):
    return Scalar.wrapping(x.type, 3 * x.signed, x.poison)
"""
OTHER = """
"toy.kernel"() ({
  "toy.done"() : () -> ()
}) {sym_name = "other", function_type = () -> ()} : () -> ()
"""
KERNEL = """"toy.kernel"() ({
^entry(%x: i32, %y: i32):
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = "toy.loop"(%c0, %c3, %c1, %x) ({
  ^body(%i: index, %carried: i32):
    %doubled = "toy.twice"(%carried) : (i32) -> i32
    %sum = arith.addi %doubled, %y : i32
    "toy.next"(%sum) : (i32) -> ()
  }) : (index, index, index, i32) -> i32
  "toy.done"(%r) : (i32) -> ()
}) {sym_name = "f", function_type = (i32, i32) -> i32} : () -> ()
"""
TOOL = "import sys; print(open(sys.argv[-1]).read().replace('toy.twice', 'toy.thrice'))"


@pytest.fixture(params=["mlir-opt-22", None], ids=["mlir-opt", "no-mlir"])
def triage(request, tmp_path):
    (tmp_path / "toy_ops.py").write_text(PLUGIN)
    (record := tmp_path / "toy-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[mlir_validator.dialects]\ntoy = toy_ops\n")
    (tmp_path / "in.mlir").write_text(OTHER + KERNEL)
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        "PATH": os.path.dirname(need_tool(request.param)) if request.param else "",
    }

    def run(*words):
        flags = "--json", "--budget", PATIENT, "--out", tmp_path / "out"
        outcome = cli_process("triage", tmp_path / "in.mlir", *flags, *words, env=env)
        assert outcome.code == 1, outcome
        return outcome.json["triage"], (tmp_path / "out" / "input.mlir").read_text()

    return run


def test_they_are_shrunk_and_no_reproducer_is_promised(triage, tmp_path):
    found, shrunk = triage("--tool", f'{sys.executable} -c "{TOOL}"', "--", "--fold")
    assert '%doubled = "toy.twice"(%x) : (i8) -> i8' in shrunk
    assert found["lines"] == 5
    assert (found["step"], found["blamed"]["op"]) == ("fold", "toy.thrice")
    assert found["origin"] == {"op": "toy.twice", "line": 3}
    assert found["runner"] == {
        "status": "cannot run",
        "why": "no reproducer can be lowered, as MLIR does not know toy.kernel",
    }
    assert not (tmp_path / "out" / "reproducer.mlir").exists()


def test_a_pair_loses_its_other_function_and_gets_its_carried_value_back(triage, tmp_path):
    (tmp_path / "wrong.mlir").write_text(OTHER + KERNEL.replace("(%carried)", "(%x)"))
    found, shrunk = triage("--target", tmp_path / "wrong.mlir")
    assert "other" not in shrunk
    [repair] = found["repairs"]
    assert repair["summary"] == "use the carried %carried, not %x, on line 8"
    assert '+    %doubled = "toy.twice"(%carried)' in repair["diff"]

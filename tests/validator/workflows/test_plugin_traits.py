"""Each workflow handles a plug-in's function, loop and pure op, on the word of their traits."""

import os
import re
import sys
from pathlib import Path

import pytest

from support.command_line import cli_process, written

MANUAL = (Path(__file__).parents[3] / "docs/adding-a-dialect.md").read_text()
[PLUGIN] = [each for each in re.findall(r"```python\n(.*?)```", MANUAL, re.S) if "declare(" in each]
KERNEL = """
"toy.kernel"() ({
^entry(%n: index, %x: i8):
  %unused = "toy.twice"(%x) : (i8) -> i8
  %y = "toy.repeat"(%n, %x) ({
  ^trip(%i: index, %carried: i8):
    %next = "toy.twice"(%carried) : (i8) -> i8
    "toy.next"(%next) : (i8) -> ()
  }) : (index, i8) -> i8
  "toy.done"(%y) : (i8) -> ()
}) {sym_name = "twice", function_type = (index, i8) -> i8} : () -> ()
"""
SHIFTED = KERNEL.replace(
    '%next = "toy.twice"(%carried) : (i8)',
    """%one = "arith.constant"() <{value = 1 : i8}> : () -> i8
    %next = "arith.shli"(%carried, %one) : (i8, i8)""",
)
SQUARING = r"""
import re, sys
files = [word for word in sys.argv[1:] if not word.startswith("-")]
text = open(files[0]).read() if files else sys.stdin.read()
print(re.sub(r'"toy.twice"\((%\w+)\) : \(i8\)', r'"arith.muli"(\1, \1) : (i8, i8)', text))
"""
TWINS = pytest.mark.parametrize(
    ("target", "verdict", "code"),
    [(SHIFTED, "proved", 0), (SHIFTED.replace("shli", "shrui"), "counterexample", 1)],
    ids=["right", "wrong"],
)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "toy_functions.py").write_text(PLUGIN)
    record = tmp_path / "toy-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[mlir_validator.dialects]\ntoy = toy_functions\n")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    return lambda *words: cli_process(*words, "--json", env=env)


def verdicts(report):
    return [(function["name"], function["verdict"]) for function in report["functions"]]


def tool_that_prints(folder, text):
    (folder / "tool.py").write_text(f"print({text!r})")
    return f"{sys.executable} {folder / 'tool.py'}"


@TWINS
def test_pair(run, tmp_path, target, verdict, code):
    outcome = run("pair", *written(tmp_path, KERNEL, target))
    assert (outcome.code, verdicts(outcome.json)) == (code, [("twice", verdict)])


@TWINS
@pytest.mark.parametrize("flags", [(), ("--function", "twice")])
def test_pair_of_chunks(run, tmp_path, flags, target, verdict, code):
    texts = ("// -----\n".join(["module {}\n", KERNEL, last]) for last in (KERNEL, target))
    outcome = run("pair", *written(tmp_path, *texts), *flags)
    assert outcome.code == code
    assert verdicts(outcome.json) == [("twice", "proved"), ("twice", verdict)]


@TWINS
def test_gate(run, tmp_path, target, verdict, code):
    (tmp_path / "k.mlir").write_text(KERNEL)
    (tmp_path / "t.toml").write_text('arguments = ["-fold"]')
    manifest = 'format = 1\n[[cross]]\nkernels = ["k.mlir"]\ntransforms = ["t.toml"]'
    (tmp_path / "corpus.toml").write_text(manifest)
    outcome = run("gate", tmp_path, "--no-cache", "--tool", tool_that_prints(tmp_path, target))
    [entry] = outcome.json["entries"]
    assert (outcome.code, verdicts(entry["report"])) == (code, [("twice", verdict)])


@TWINS
def test_lit(run, tmp_path, target, verdict, code):
    (tmp_path / "t.mlir").write_text(f"// RUN: toy-opt %s -fold{KERNEL}")
    tool = ("--tool", tool_that_prints(tmp_path, target), "--tool-name", "toy-opt")
    outcome = run("lit", tmp_path / "t.mlir", *tool)
    [chunk] = outcome.json["chunks"]
    assert (outcome.code, verdicts(chunk["report"])) == (code, [("twice", verdict)])


def test_triage_opens_the_loop_and_drops_the_unused_op(run, tmp_path):
    (tmp_path / "k.mlir").write_text(KERNEL)
    (tmp_path / "tool.py").write_text(SQUARING)
    tool = ("--tool", f"{sys.executable} {tmp_path / 'tool.py'}")
    outcome = run("triage", tmp_path / "k.mlir", *tool, "--out", tmp_path / "out", "--budget=20")
    found = outcome.json["triage"]
    assert outcome.code == 1
    assert (found["origin"]["op"], found["blamed"]["op"]) == ("toy.twice", "arith.muli")
    shrunk = re.findall(r'"(toy\.\w+)"', (tmp_path / "out/input.mlir").read_text())
    assert shrunk == ["toy.kernel", "toy.twice", "toy.done"]

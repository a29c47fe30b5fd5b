"""Files that are split at a marker, and files that can be read only in part."""

import json
import subprocess

import pytest

from mlir_validator.cli.main import main
from mlir_validator.syntax import Text, split_chunks
from support.command_line import cli, written
from support.needs import need_tool

RIGHT = "func.func @f(%x: i8) -> i8 {\n  %r = arith.addi %x, %x : i8\n  return %r : i8\n}\n"
WRONG = RIGHT.replace("addi", "muli")


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, texts, *flags):
        paths = [tmp_path / f"{at}.mlir" for at in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        code = main([name, "--json", *flags[:1], *map(str, paths), *flags[1:]])
        report = json.loads(capsys.readouterr().out)
        return code, [(f["name"], f["verdict"], f.get("line")) for f in report["functions"]]

    return run


@pytest.mark.parametrize(
    "between", ["// -----\n", "// ----- // second\n", " // a // ----- ", "// -----0\n", "// ----\n"]
)
def test_a_file_is_split_where_mlir_splits_it(between):
    text = f"func.func private @a(){between}func.func private @b()\n"
    tool = [need_tool("mlir-opt-22"), "--split-input-file"]
    printed = subprocess.run(tool, input=text, capture_output=True, text=True, check=True).stdout
    chunks = split_chunks(Text("t", text))
    assert len(chunks) == printed.count("module")
    place = [[line.find("@b") for line in each.split("\n")] for each in (chunks[-1].content, text)]
    assert place[0] == place[1]


@pytest.mark.parametrize("tool", ["builtin", "mlir-opt-22"])
@pytest.mark.parametrize("marker", ["// -----", "==="])
def test_run_takes_a_marker_and_chunks_of_comments(command, tool, marker):
    passes = ["-p", "cse"] if tool == "builtin" else ["--cse"]
    tool = tool if tool == "builtin" else need_tool(tool)
    text = f"// RUN: x\n{marker}\n{RIGHT}{marker} // again\n{RIGHT}{marker}\n"
    found = command("run", [text], f"--tool={tool}", "--", f"--split-input-file={marker}", *passes)
    assert found == (0, [("f", "proved", 3), ("f", "proved", 8)])


@pytest.mark.parametrize(
    ("flag", "ours", "theirs"),
    [
        ("--split-input-file", "// -----", "// -----"),
        ("--split-input-file====", "===", "==="),
        ("--split-input-file====", "===", "// -----"),
    ],
)
def test_pair_takes_a_marker(command, flag, ours, theirs):
    source, target = ours.join(["// none\n", RIGHT, RIGHT]), ["module {\n}\n", RIGHT, WRONG]
    code, found = command("pair", [source, theirs.join(target)], flag)
    assert (code, [verdict for _, verdict, _ in found]) == (1, ["proved", "counterexample"])


def test_what_a_target_makes_of_mere_comments_is_not_passed_over(command):
    texts = [f"{first}// -----\n{RIGHT}" for first in ("// none\n", WRONG)]
    assert command("pair", texts, "--split-input-file")[0] == 2


WIDE = "func.func @bad(%x: i9000) -> (i9000) attributes {a} {\n  return %x : i9000\n}\n"
CUSTOM = "func.func @bad() -> tensor<2xi8> {\n  %r = own.op 1\n  return %r : tensor<2xi8>\n}\n"
GENERIC = """"func.func"() <{function_type = (i9000) -> (), sym_name = "bad"}> ({
^bb0(%x: i9000): "func.return"() : () -> ()
}) : () -> ()
"""


@pytest.mark.parametrize(
    ("bad", "verdict"), [(WIDE, "unsupported"), (GENERIC, "unsupported"), (CUSTOM, "error")]
)
def test_a_function_that_cannot_be_read_costs_only_itself(command, bad, verdict):
    bad += bad.replace("bad", "worse")
    _, found = command("pair", [bad + RIGHT, bad + WRONG])
    expected = [("bad", verdict), ("worse", verdict), ("f", "counterexample")]
    assert [each[:2] for each in found] == expected
    assert command("pair", [bad + RIGHT] * 2)[0] != 0
    code, found = command("pair", [bad + RIGHT] * 2, "--function=f")
    assert (code, found) == (0, [("f", "proved", bad.count("\n") + 1)])


@pytest.mark.parametrize("bad", [WIDE, RIGHT.replace("%r =", "é ="), RIGHT.replace("%x, %x", '"')])
def test_a_chunk_that_cannot_be_read_costs_only_itself(command, bad):
    texts = [f"{bad}// -----\n{last}" for last in (RIGHT, WRONG)]
    code, found = command("pair", texts, "--split-input-file")
    assert (code, found[-1][:2]) == (1 if bad is WIDE else 2, ("f", "counterexample"))


def test_no_chunks_verdict_or_warning_is_hidden_by_anothers(tmp_path):
    first, second = (RIGHT.replace("%x, %x", f"%x, %{name}") for name in "uv")
    targets = [first, second, RIGHT + RIGHT.replace("@f", "@new")]
    files = written(tmp_path, *("// -----\n".join(each) for each in ([RIGHT] * 3, targets)))
    outcome = cli("pair", *files, "--split-input-file")
    assert outcome.code == 2 and all(x in outcome.out for x in (".mlir:2:", ".mlir:7:", "@new"))


def test_its_callers_go_with_it_on_either_side(command):
    program = "func.func private @p() {{\n{}\nreturn\n}}\n"
    program += "func.func @g() {{\ncall @p() : () -> ()\nreturn\n}}\n"
    texts = [program.format(op) + RIGHT for op in ("", "%c = arith.constant 0 : i9000")]
    for pair in (texts, texts[::-1]):
        code, found = command("pair", pair)
        assert code == 3
        assert {("g", "unsupported", 2), ("f", "proved", 9)} <= set(found)


def test_it_may_still_write_the_globals_that_it_names(command):
    text = """
    memref.global "private" @g : memref<i8> = dense<1>
    func.func @bad(%x: i8, %y: i9000) {
      %g = memref.get_global @g : memref<i8>
      memref.store %x, %g[] : memref<i8>
      return
    }
    func.func @f() -> i8 {
      %g = memref.get_global @g : memref<i8>
      %r = memref.load %g[] : memref<i8>
      return %r : i8
    }"""
    folded = text.replace("memref.load %g[] : memref<i8>", "arith.constant 1 : i8")
    assert command("pair", [text, folded], "--function=f")[0] != 0


def test_an_invalid_function_still_stops_the_file(command):
    assert command("pair", [RIGHT + RIGHT.replace("@f(%x", "@g(%y")] * 2) == (2, [])

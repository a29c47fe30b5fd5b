"""MLIR files as editors and compilers save them."""

import subprocess

import pytest

from support import saving
from support.command_line import FLAGGED, PLAIN, cli, function, written
from support.needs import need_tool

MARKER = "// -----\n"


@pytest.fixture(params=["mlir-opt-22", "builtin"])
def tool(request, monkeypatch):
    if request.param == "builtin":
        monkeypatch.setenv("PATH", "")
        return "builtin"
    return need_tool(request.param)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my kernels (é)").mkdir()
    return tmp_path / "my kernels (é)"


def from_windows(text):
    located = text.replace(" : i8\n", ' : i8 loc("C:\\\\my dir\\\\a.py":1:2)\n')
    return "\ufeff" + located.replace("  ", "\t").replace("\n", "\r\n").rstrip()


def verdicts(outcome):
    return [(each["verdict"], each["line"]) for each in outcome.json["functions"]]


def test_a_pair_of_chunks_that_repeat_a_name(folder, tool):
    texts = MARKER.join([FLAGGED, PLAIN]), MARKER.join([PLAIN, FLAGGED])
    outcome = cli("pair", *written(folder, *map(from_windows, texts)), "--json")
    assert verdicts(outcome) == [("proved", 1), ("counterexample", 6)]


def test_chunks_that_do_not_line_up_are_an_error(folder, tool):
    texts = MARKER.join([PLAIN, PLAIN]), MARKER.join([PLAIN, PLAIN, FLAGGED])
    assert cli("pair", *written(folder, *texts)).code == 2


def test_a_marker_may_be_a_mere_comment(folder, tool):
    caller = function("%x: i8", "i8", "%y = call @f(%x) : (i8) -> i8", "return %y : i8", name="g")
    outcome = cli("pair", *written(folder, *[PLAIN + MARKER + caller] * 2), "--json")
    assert verdicts(outcome) == [("proved", 1), ("proved", 6)]


def test_a_run_on_chunks(folder, tool):
    source, _ = written(folder, from_windows(MARKER.join([PLAIN, FLAGGED])), "")
    outcome = cli("run", source, "--tool", tool, "--json", "--", "--cse", "--split-input-file")
    assert verdicts(outcome) == [("proved", 1), ("proved", 6)]


def test_bytecode(folder):
    tool = need_tool("mlir-opt-22")
    argv = [tool, "--emit-bytecode"]
    saved = [subprocess.check_output(argv, input=text.encode()) for text in (PLAIN, FLAGGED)]
    source, target = written(folder, *saved)
    assert cli("pair", source, target).code == 1
    assert cli("run", target, "--tool", tool, "--", "--canonicalize").code == 0


@pytest.mark.parametrize("kind", saving.KINDS)
def test_how_a_file_is_saved_changes_nothing(kind, tmp_path):
    for form, outcome in saving.outcomes(kind, saving.FOR_ANY_FILE, tmp_path).items():
        # TOML is UTF-8 by definition.
        may_refuse = kind in ("manifest", "baseline") and form.startswith("UTF-16")
        assert outcome == saving.SAME or (may_refuse and outcome == saving.REFUSED), form


def test_how_mlir_is_printed_changes_nothing(tmp_path):
    need_tool("mlir-opt-22")
    assert set(saving.outcomes("MLIR", saving.FOR_MLIR, tmp_path).values()) == {saving.SAME}

import json
import shlex
import subprocess
from importlib.resources import files

import pytest

from mlir_validator.cli.main import main
from support.findings import PATIENT, function, tiled_copy
from support.needs import need_tool

CHAIN = function(
    "(%x: i8) -> i8",
    "%c = arith.constant 100 : i8",
    "%a = arith.addi %x, %c overflow<nsw> : i8",
    "%b = arith.addi %a, %c overflow<nsw> : i8",
    "return %b : i8",
)


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("chain", CHAIN), ("right", tiled_copy()), ("wrong", tiled_copy("%out"))):
        (tmp_path / f"{name}.mlir").write_text(text)


def triage(*words):
    return main(["triage", "--budget", str(PATIENT), *words])


def lit_status(test):
    """The exit code of the first RUN line that fails."""
    for line in test.read_text().splitlines():
        if line.startswith("// RUN: "):
            line = (
                line.replace("%s", str(test)).replace("%S", str(test.parent)).replace("%t", "tmp")
            )
            tool, *words = shlex.split(line.removeprefix("// RUN: "))
            if (
                status := main(words)
                if tool == "mlir-validate"
                else subprocess.call([tool, *words])
            ):
                return status
    return 0


def test_every_command_in_the_folder_works(tmp_path, capsys):
    need_tool("mlir-runner-22")
    assert (
        triage("chain.mlir", "--tool", "mlir-opt-22", "--json", "--", "--cse", "--canonicalize")
        == 1
    )
    folder, printed = tmp_path / "triage", json.loads(capsys.readouterr().out)
    assert printed == json.loads((folder / "finding.json").read_text())
    assert (printed["verdict"], printed["triage"]["step"]) == ("counterexample", "canonicalize")
    made = subprocess.run(printed["triage"]["command"], cwd=folder, capture_output=True, text=True)
    assert made.stdout.strip() == (folder / "target.mlir").read_text().strip()
    ran = subprocess.run(["sh", folder / "run.sh"], capture_output=True, text=True)
    assert "WRONG: arith.addi" in ran.stdout
    assert ran.stdout.strip() in (folder / "report.md").read_text()
    assert main(["replay", str(folder / "witness.json")]) == 1
    test = folder / "test.mlir"
    assert lit_status(test) == 1
    test.write_text(test.read_text().replace("--canonicalize", "--cse"))
    assert lit_status(test) == 0
    assert not any(str(tmp_path) in file.read_text() for file in folder.iterdir())


def test_a_fixed_pair_replaces_an_earlier_report(tmp_path, capsys):
    assert triage("wrong.mlir", "--target", "right.mlir", "--out", "out") == 1
    ((folder := tmp_path / "out") / "schedule.mlir").write_text("old")
    (folder / "input.mlir").unlink()
    (folder / "input.mlir").symlink_to(tmp_path / "chain.mlir")
    assert triage("right.mlir", "--target", "wrong.mlir", "--out", "out") == 1
    assert "use the carried %carried, not %out" in capsys.readouterr().out
    assert not (folder / "schedule.mlir").exists()
    assert (tmp_path / "chain.mlir").read_text() == CHAIN
    assert lit_status(folder / "test.mlir") == 1


@pytest.mark.parametrize("content", ["", "[]", '{"triage": 1}', '{"severity": "high"}'])
def test_another_tools_finding_does_not_make_a_folder_a_report(content, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "finding.json").write_text(content)
    assert triage("right.mlir", "--target", "wrong.mlir", "--out", "out") == 2
    assert [file.read_text() for file in folder.iterdir()] == [content]


def test_the_chunks_of_a_split_file_are_triaged_one_by_one(tmp_path, capsys):
    (tmp_path / "split.mlir").write_text(f"{tiled_copy()}// -----\n{CHAIN}")
    words = "split.mlir", "--tool", need_tool("mlir-opt-22"), "--", "--split-input-file"
    assert triage(*words, "--cse") == 0
    assert capsys.readouterr().out.count("@f: proved") == 2
    assert triage(*words, "--canonicalize") == 1
    assert "overflow<nsw>" in (tmp_path / "triage" / "input.mlir").read_text()


def test_the_chunks_of_a_fixed_pair_are_triaged_one_by_one(tmp_path):
    for name, last in (("before", tiled_copy()), ("after", tiled_copy("%out"))):
        (tmp_path / f"{name}.mlir").write_text(f"{CHAIN}// -----\n{last}")
    assert triage("before.mlir", "--target", "before.mlir") == 0
    assert triage("before.mlir", "--target", "after.mlir") == 1
    assert "overflow" not in (tmp_path / "triage" / "input.mlir").read_text()
    assert lit_status(tmp_path / "triage" / "test.mlir") == 1


def test_nothing_is_written_for_a_right_pair(tmp_path):
    assert triage("right.mlir", "--target", "right.mlir") == 0
    assert not (tmp_path / "triage").exists()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["absent.mlir"], "no such file"),
        (["right.mlir", "--tool", "builtin"], "no transform to run"),
        (["right.mlir", "--tool", "no-such-opt", "--", "--cse"], "was not found"),
        (["right.mlir", "--target", "wrong.mlir", "--", "--cse"], "finished program"),
        (["right.mlir", "--target", "wrong.mlir", "--budget", "nan"], "positive number"),
        (["right.mlir", "--target", "wrong.mlir", "--equivalent"], "one direction"),
        (["right.mlir", "--target", "wrong.mlir", "--out", "."], "could replace"),
        (["right.mlir", "--target", "wrong.mlir", "--out", ".."], "not a report"),
        (["right.mlir", "--target", "wrong.mlir", "--out", "chain.mlir"], "cannot write"),
    ],
)
def test_bad_usage_is_an_error(words, complaint, capsys):
    assert triage(*words) == 2
    assert complaint in capsys.readouterr().err


def test_the_embedded_compiler_gets_a_readable_report_without_mlir(tmp_path, monkeypatch):
    kernel = files("mlir_validator.cli").joinpath("kernels", "subi-nuw.mlir")
    (tmp_path / "kernel.mlir").write_text(kernel.read_text())
    monkeypatch.setenv("PATH", "")
    assert triage("kernel.mlir", "--tool", "builtin") == 1
    shrunk = (tmp_path / "triage" / "input.mlir").read_text()
    assert "%next = arith.subi %acc, %x overflow<nuw> : i8" in shrunk
    [repair] = json.loads((tmp_path / "triage" / "finding.json").read_text())["triage"]["repairs"]
    kept = [line[1:] for line in repair["diff"].splitlines()[2:] if line[0] in " -"]
    assert set(kept) <= set((tmp_path / "triage" / "target.mlir").read_text().splitlines())

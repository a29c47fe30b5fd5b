import json
import subprocess

import pytest

from mlir_validator.cli.main import main
from mlir_validator.workflows.starter import WORKFLOW
from support.needs import need_tool


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("tool", [None, "mlir-opt-22"])
def test_the_starter_passes_its_gate(tmp_path, capsys, monkeypatch, tool):
    flags = ["--tool", need_tool(tool)] if tool else []
    if not tool:
        monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path / "cache"))
    assert main(["init", str(tmp_path)]) == 0
    assert f"mlir-validate gate {tmp_path / 'corpus'}" in capsys.readouterr().out
    assert main(["gate", str(tmp_path / "corpus"), "--jobs", "1", "--json", *flags]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["outcomes"] == {"proved": 16, "counterexample": 1}
    assert report["standings"] == {"known-bug": 1, "ok": 16}


def test_nothing_is_overwritten_or_added_to(tmp_path, capsys):
    main(["init", str(tmp_path)])
    (tmp_path / WORKFLOW).write_text("mine")
    (tmp_path / "corpus/kernels/row-sum.mlir").unlink()
    before = contents(tmp_path)
    assert main(["init", str(tmp_path), "--install-from", "vendor/validator"]) == 0
    assert contents(tmp_path) == before
    assert capsys.readouterr().out.count("was there already") == 2


def test_a_folder_that_holds_something_else_is_refused(tmp_path, capsys):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/fuzz.bin").write_text("x")
    assert main(["init", str(tmp_path)]) == 2
    assert "--corpus" in capsys.readouterr().err
    assert list(contents(tmp_path)) == [tmp_path / "corpus/fuzz.bin"]
    assert main(["init", str(tmp_path), "--corpus", "test/mlir gate"]) == 0
    assert 'CORPUS: "test/mlir gate"' in (tmp_path / WORKFLOW).read_text()


@pytest.mark.parametrize(
    "flags", [("--corpus", "../x"), ("--install-from", "${{ secrets.A }}"), ("--corpus", "a\nb")]
)
def test_bad_options_write_nothing(tmp_path, flags):
    assert main(["init", str(tmp_path / "repository"), *flags]) == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("", ""),
        ("https://example.org/us/validator@v1", "git+https://example.org/us/validator@v1"),
        ("git@example.org:us/validator.git", "git+ssh://git@example.org/us/validator.git"),
        ("validator", "./validator"),
        ('third party/"v": #1', r"third party/\"v\": #1"),
    ],
)
def test_the_workflow_is_valid_and_says_where_to_install_from(tmp_path, given, written):
    main(["init", str(tmp_path), "--install-from", given])
    assert f'VALIDATOR: "{written}"\n' in (tmp_path / WORKFLOW).read_text()
    done = subprocess.run([need_tool("actionlint"), tmp_path / WORKFLOW], capture_output=True)
    assert done.returncode == 0, done.stdout

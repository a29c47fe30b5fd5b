import fcntl
import json
import shutil
from pathlib import Path

import pytest

from mlir_validator.cli.main import main
from mlir_validator.compilers import find_compiler
from mlir_validator.workflows.hunt.state import load_state


@pytest.fixture
def saved(tmp_path):
    """A hunt that was stopped with a batch and a write-up still to do."""
    path = tmp_path / "hunt.json"
    shutil.copy(Path(__file__).with_name("format-1.json"), path)
    state = load_state(path)
    state.tools = {"builtin": find_compiler("builtin").version}
    state.save(path)
    return tmp_path


def hunt(folder, *more):
    return main(["hunt", "--tool", "builtin", "--jobs", "1", "--out", str(folder), *more])


def test_a_hunt_goes_on_where_it_stopped(saved, capsys):
    assert hunt(saved, "--seed", "7", "--trials", "30", "--json") == 1
    state = json.loads(capsys.readouterr().out)
    assert state == json.loads((saved / "hunt.json").read_text())
    assert (state["next_batch"], state["unfinished"]) == (3, [])
    assert sum(state["outcomes"].values()) == 30
    assert all(group["triage"] for group in state["groups"])
    report = saved / state["groups"][0]["folder"] / "report" / "report.md"
    assert "nsw" in report.read_text()

    assert hunt(saved, "--seed", "7", "--trials", "30") == 1
    assert "tile_reduction_using_for with overflow flags" in capsys.readouterr().out
    assert load_state(saved / "hunt.json").outcomes.total() == 30


def test_another_hunts_folder_is_left_alone(saved, capsys):
    before = (saved / "hunt.json").read_text()
    assert hunt(saved, "--seed", "8") == 2
    assert "seed 7" in capsys.readouterr().err
    assert (saved / "hunt.json").read_text() == before


def test_two_hunts_cannot_share_a_folder(tmp_path, capsys):
    with open(tmp_path / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert hunt(tmp_path) == 2
    assert "another hunt is running" in capsys.readouterr().err


def test_a_hunt_that_checked_nothing_does_not_pass(tmp_path, capsys):
    assert hunt(tmp_path, "--minutes", "1e-9") == 2
    assert "no trial reached a verdict" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--tool", "no-such-opt"], "was not found"),
        (["--minutes", "nan"], "positive number of minutes"),
        (["--equivalent"], "leave out --equivalent"),
        (["--", "--cse"], "chooses the passes itself"),
    ],
)
def test_bad_usage_is_an_error(tmp_path, capsys, words, said):
    assert hunt(tmp_path / "out", *words) == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

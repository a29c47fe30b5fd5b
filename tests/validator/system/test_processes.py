import os
import signal
import subprocess
import sys

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator.system.processes import find_mlir_opt, run_process


def test_streams_and_exit_code():
    finished = run_process(["sh", "-c", "cat; echo oops >&2; exit 3"], "café", 30)
    assert (finished.returncode, finished.stdout, finished.stderr) == (3, "café", "oops\n")


def test_tools_that_cannot_run(tmp_path):
    with pytest.raises(InvalidInput, match="not found"):
        run_process([str(tmp_path / "tool")], None, 30)
    (tmp_path / "tool").write_text("")
    with pytest.raises(InvalidInput, match="not executable"):
        run_process([str(tmp_path / "tool")], None, 30)
    with pytest.raises(InvalidInput, match="did not finish"):
        run_process(["sleep", "600"], None, 0.05)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_tools_children_too(tmp_path, number):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    argv = ["sh", "-c", '(sleep 0.2; echo up; sleep 30; echo survived) > "$0" & wait', str(pipe)]
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"from mlir_validator.system.processes import run_process; run_process({argv}, None, 60)"
    )
    with (
        subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as runner,
        pipe.open() as output,
    ):
        assert output.readline() == "up\n"
        runner.send_signal(number)
        assert output.read() == ""


def test_the_plain_name_wins_and_then_the_highest_version(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_mlir_opt() is None
    for name in "mlir-opt-9", "mlir-opt-22", "mlir-opt":
        (tmp_path / name).touch(0o755)
        assert find_mlir_opt() == str(tmp_path / name)

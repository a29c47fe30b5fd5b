"""However a command ends, and wherever TMPDIR is, no process and no folder is left."""

import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest

from support.command_line import PLAIN, cli
from support.needs import need_tool
from support.processes import eventually, is_gone

SCHEDULE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
"""
# A shell that starts a job in the background has it ignore SIGINT, and nohup SIGHUP.
MAIN = (
    "import signal, sys; from mlir_validator.cli.main import main\n"
    "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    "signal.signal(signal.SIGHUP, signal.SIG_DFL); sys.exit(main())"
)
HANGING = """#!/bin/sh
case "$1" in --help|--version) exit;; esac
sleep 600 &
cat >/dev/null
echo > started
wait
"""
MANIFEST = 'format = 1\n[[cross]]\nkernels = ["kernels/*.mlir"]\ntransforms = ["transforms/*"]\n'
COMMANDS = {
    "run": ["run", "corpus/kernels/a.mlir", "--tool=./opt", "--", "--cse"],
    "gate": ["gate", "corpus", "--tool=./opt", "--no-cache", "--jobs=1"],
}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_signal_leaves_nothing(tmp_path, command, name):
    for path, text in {
        "opt": HANGING,
        "corpus/corpus.toml": MANIFEST,
        "corpus/kernels/a.mlir": PLAIN,
        "corpus/transforms/cse.toml": 'arguments = ["--cse"]',
    }.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    (tmp_path / "opt").chmod(0o755)
    (scratch := tmp_path / "[a] *").mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", MAIN, *COMMANDS[command]],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        process_group=0,
    ) as process:
        started = eventually(lambda: (tmp_path / "started").exists() or process.poll())
        assert process.returncode is None, process.stderr.read()
        descendants = psutil.Process(process.pid).children(recursive=True)
        folders = os.listdir(scratch)
        os.killpg(process.pid, getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    assert started and folders and len(descendants) >= 2
    assert process.returncode in (128 + getattr(signal, name), -signal.SIGKILL)
    assert name == "SIGKILL" or not os.listdir(scratch)
    assert eventually(lambda: all(is_gone(each.pid) for each in descendants))
    assert not os.listdir(scratch)


@pytest.mark.parametrize("name", ["a b", "a,b", "{a'\"=)"])
@pytest.mark.parametrize("passes", [[], ["--pass-pipeline=builtin.module(cse)"]])
def test_a_schedule_runs_whatever_tmpdir_is_called(tmp_path, monkeypatch, name, passes):
    (scratch := tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    (scratch / "a.mlir").write_text(PLAIN)
    (scratch / "s.mlir").write_text(SCHEDULE)
    children = psutil.Process().children()
    words = ["--tool", need_tool("mlir-opt-22"), "--schedule", scratch / "s.mlir", "--", *passes]
    assert cli("run", scratch / "a.mlir", *words).code == 0
    assert sorted(os.listdir(scratch)) == ["a.mlir", "s.mlir"]
    assert set(psutil.Process().children()) <= set(children)

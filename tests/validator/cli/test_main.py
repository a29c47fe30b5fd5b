import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mlir_validator.cli import pair
from mlir_validator.cli.common import use_colour
from mlir_validator.cli.main import COMMANDS, main
from mlir_validator.version import VERSION
from support.command_line import COMMAND, FLAGGED, PLAIN, cli, cli_process, function, written

# Factoring a product of two 64-bit primes keeps any solver busy.
FACTORING = function(
    "%a: i64, %b: i64",
    "i1",
    "%x = arith.extui %a : i64 to i128",
    "%y = arith.extui %b : i64 to i128",
    "%p = arith.muli %x, %y : i128",
    f"%n = arith.constant {11400714819323198549 * 9876543210987654331} : i128",
    "%r = arith.cmpi eq, %p, %n : i128",
    "return %r : i1",
)
NEVER = function("%a: i64, %b: i64", "i1", "%r = arith.constant false", "return %r : i1")


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_version():
    assert cli_process("--version").out == f"mlir-validator {VERSION}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0
    assert f"mlir-validate {command}" in capsys.readouterr().out


@pytest.mark.parametrize("words", [["--help"], ["pair", "--help"], ["run", "--help"]])
def test_help_imports_nothing_heavy(words):
    outcome = cli_process(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert "argparse" in imported
    assert not imported & {"z3", "xdsl", "numpy", "mlir_validator.pipelines.validation"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["prove"], "invalid choice"),
        (["pair", "a"], "required: TGT"),
        (["pair", "a", "b", "--time", "3"], "unrecognized arguments"),
        (["pair", "a", "b", "--scratch", "7"], "expected START:END"),
        (["pair", "-", "-"], "only one file can come from standard input"),
        (["pair", "a", "b", "--witness", "-"], "name a file"),
        (["run", "a", "--timeout", "0"], "positive number of seconds"),
        (["run", "a", "--timeout", "nan"], "positive number of seconds"),
        (["run", "a", "--scratch", "9:3"], "START <= END"),
    ],
)
def test_bad_usage_is_an_error_and_still_json(words, message):
    outcome = cli(*words, "--json")
    assert (outcome.code, outcome.json["verdict"], outcome.json["format"]) == (2, "error", 1)
    assert message in outcome.json["reason"]
    assert message in outcome.err
    assert cli(*words).out == ""


def test_no_command_lists_them():
    outcome = cli()
    assert outcome.code == 2
    assert all(command in outcome.err for command in COMMANDS)


def test_a_crash_does_not_look_like_a_counterexample_or_bad_input(monkeypatch):
    monkeypatch.setattr(pair, "run", lambda _: 1 // 0)
    outcome = cli("pair", "a", "b")
    assert outcome.code == 3
    assert "internal error, please report it: ZeroDivisionError" in outcome.err


def test_colour_needs_a_terminal_and_consent(monkeypatch):
    controller, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    with open(controller), open(terminal, "w") as screen, open(os.devnull, "w") as file:
        assert use_colour(screen)
        assert not use_colour(file)
        monkeypatch.setenv("NO_COLOR", "1")
        assert not use_colour(screen)


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "ops"], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_ascii_terminal_gets_a_story_that_quotes_unicode(tmp_path):
    paths = written(tmp_path, PLAIN, FLAGGED.replace("<nsw> : i8", "<nsw> : i8 // größer"))
    outcome = cli_process("pair", *paths, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (outcome.code, outcome.err) == (1, "")
    assert "nsw broken" in outcome.out


def test_the_timeout_holds_inside_the_solver(tmp_path):
    outcome = cli_process("pair", *written(tmp_path, FACTORING, NEVER), "--timeout", 1, "--json")
    assert (outcome.code, outcome.json["verdict"]) == (3, "unknown")


def interrupted(words, is_ready):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*COMMAND, *map(str, words)],
        stdout=pipe,
        stderr=pipe,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(is_ready)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[1], process.returncode
        finally:
            process.kill()


def test_ctrl_c_stops_the_solver(tmp_path):
    queries = tmp_path / "queries"
    words = ["pair", *written(tmp_path, FACTORING, NEVER), "--timeout", 600, "--emit-smt", queries]
    assert interrupted(words, queries.exists) == ("mlir-validate: interrupted\n", 130)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ctrl_c_leaves_no_compiler_behind(tmp_path):
    source, _ = written(tmp_path, PLAIN, PLAIN)
    tool, note = tmp_path / "slow-opt", tmp_path / "pids"
    tool.write_text(
        f"#!/bin/sh\nsleep 600 &\necho $$ $! > {note}.new\nmv {note}.new {note}\nwait\n"
    )
    tool.chmod(0o755)
    words = ["run", source, "--tool", tool, "--timeout", 600, "--", "--cse"]
    assert interrupted(words, note.exists) == ("mlir-validate: interrupted\n", 130)
    wait_for(lambda: not any(map(is_running, note.read_text().split())))

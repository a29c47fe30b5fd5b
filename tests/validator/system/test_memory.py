"""The cap on memory, and checks that do not stop when asked."""

import os
import resource
import sys
import threading
import time

import pytest

from mlir_validator import validate
from mlir_validator.checking.isolation import run_isolated
from mlir_validator.checking.solving.budget import Deadline, TimedOut
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.system.memory import OverMemoryLimit, memory_cap, resident
from mlir_validator.system.processes import run_process
from support.command_line import FLAGGED, PLAIN, cli, cli_process, function, written
from support.extremes import ENDLESS


def test_a_check_that_passes_the_cap_is_unknown(tmp_path):
    make, _ = ENDLESS["a loop of 2^62 steps"]
    paths = written(tmp_path, make(1), make(2))
    outcome = cli_process("pair", *paths, "--memory-limit", 1, "--json")
    assert (outcome.code, outcome.json["verdict"]) == (3, "unknown")
    assert "--memory-limit allows (1 MiB)" in outcome.json["reason"]
    assert "Traceback" not in outcome.err


def test_the_next_function_is_still_checked(monkeypatch):

    from mlir_validator.pipelines import functions

    real = functions.problem_of

    def greedy(pair, *others):
        hoard = []
        while pair.source.op.attributes["sym_name"] == "f":
            hoard.append(b"x" * (40 << 20))
            time.sleep(0.02)
        return real(pair, *others)

    monkeypatch.setattr(functions, "problem_of", greedy)
    source, target = (PLAIN + text.replace("@f", "@g") for text in (PLAIN, FLAGGED))
    before = resource.getrlimit(resource.RLIMIT_DATA), sys.getrecursionlimit()
    first, second = validate(source, target, memory_limit=200).functions
    assert (first.verdict, second.verdict) == ("unknown", "counterexample")
    assert "(200 MiB)" in first.reason
    assert (resource.getrlimit(resource.RLIMIT_DATA), sys.getrecursionlimit()) == before


def test_what_the_process_held_before_does_not_count():
    held = b"x" * (300 << 20)
    assert resident([os.getpid()]) > len(held)
    make, _ = ENDLESS["a loop of 2^62 steps"]
    assert "time ran out" in validate(make(1), make(2), memory_limit=200, timeout=1).reason


def test_reading_counts(monkeypatch):
    monkeypatch.setenv("PATH", "")
    type = "tensor<1000000xi7>"
    value = f'%c = arith.constant dense<"0x{"0102" * 500_000}"> : {type}'
    text = function("", type, value, f"return %c : {type}")
    report = validate(text, text, memory_limit=10)
    assert (report.verdict, report.functions) == ("unknown", ())
    assert "(10 MiB)" in report.reason


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits mapped data")
def test_one_huge_allocation_is_refused():
    script = """
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.system.memory import memory_cap
from mlir_validator.pipelines.functions import guarded
with memory_cap(100):
    print(guarded("f", lambda: bytes(2 << 30), Solver(Deadline.after(60))).reason)
"""
    assert "--memory-limit" in run_process([sys.executable, "-c", script], None, 60).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits address space")
def test_a_verdict_is_reached_in_little_address_space(tmp_path):
    def as_ulimit_does():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    outcome = cli_process("pair", *written(tmp_path, PLAIN, FLAGGED), preexec_fn=as_ulimit_does)
    assert outcome.code == 1
    assert "@f: counterexample" in outcome.out


def test_a_compiler_counts(tmp_path):
    tool = tmp_path / "greedy-opt"
    greed = "import sys, time; '--version' in sys.argv or (b'x' * (300 << 20), time.sleep(60))"
    tool.write_text(f"#!{sys.executable}\n{greed}\n")
    tool.chmod(0o755)
    source, _ = written(tmp_path, PLAIN, "")
    outcome = cli("run", source, "--tool", tool, "--memory-limit", 200, "--json", "--", "--cse")
    assert (outcome.code, outcome.json["verdict"]) == (3, "unknown")
    assert "(200 MiB)" in outcome.json["reason"]


def test_a_child_inherits_no_limit():
    script = "import resource; print(resource.getrlimit(resource.RLIMIT_DATA))"
    with memory_cap(500):
        run_isolated(list, Solver(Deadline.after(60)))
        said = run_process([sys.executable, "-c", script], None, 60).stdout
    assert said.strip() == str(resource.getrlimit(resource.RLIMIT_DATA))


def test_a_slow_child_gets_all_of_its_input():
    script = "import sys, time; time.sleep(0.5); print(len(sys.stdin.read()))"
    assert run_process([sys.executable, "-c", script], "x" * 10**6, 60).stdout == "1000000\n"


@pytest.mark.parametrize(("seconds", "error"), [(0.1, TimedOut), (60, OverMemoryLimit)])
def test_a_check_that_ignores_its_deadline_is_ended(seconds, error):
    threads = []

    def stubborn():
        threads.append(threading.current_thread())
        hoard = b"x" * (100 << 20) if error is OverMemoryLimit else b"x"
        while hoard:
            pass

    with memory_cap(50), pytest.raises(error):
        run_isolated(stubborn, Solver(Deadline.after(seconds)))
    threads[0].join(30)
    assert not threads[0].is_alive()


def test_a_bad_limit_is_refused(tmp_path):
    assert cli("pair", *written(tmp_path, PLAIN, PLAIN), "--memory-limit", 0).code == 2
    with pytest.raises(ValueError, match="memory limit"):
        validate(PLAIN, PLAIN, memory_limit=0)

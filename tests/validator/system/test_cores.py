import json
import os
import signal
import subprocess
import sys

import pytest

from mlir_validator.system import cores
from support.command_line import FLAGGED, PLAIN, written
from support.needs import PROJECT
from support.processes import eventually, is_gone

AT_ONCE = "from mlir_validator.system import cores; cores._SECONDS_ALONE = 0\n"


def python(script, *arguments):
    """In a process of its own, since pytest's may have threads."""
    argv = [sys.executable, "-c", AT_ONCE + script, *map(str, arguments)]
    return subprocess.Popen(argv, cwd=PROJECT / "tests", stdout=subprocess.PIPE, text=True)


def test_results_keep_their_order_and_a_crash_costs_one():
    script = """
import json, os
from support.chores import behave
def run(tasks): return cores.spread(lambda task: [task, behave(task)], tasks, lambda *why: why)
alone = run("ab")
with cores.forking(2):
    shared = run(["a", "crash", "b", "c"])
    try: run(["a", "raise"])
    except ValueError as error: raised = str(error)
    def refuse(): raise BlockingIOError
    os.fork = refuse
    print(json.dumps([os.getpid(), alone + run("ab"), shared, raised]))
"""
    pid, alone, shared, raised = json.loads(python(script).communicate()[0])
    assert alone == [["a", pid], ["b", pid]] * 2
    assert [task for task, _ in shared] == ["a", "crash", "b", "c"]
    assert "signal 9" in shared.pop(1)[1]
    assert pid not in {worker for _, worker in shared}
    assert raised == "on purpose"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_busy_copies_end_with_their_parent(number):
    script = """
import os
def work(_): os.write(1, b"%d\\n" % os.getpid()); sum(range(10**11))
with cores.forking(2): cores.spread(work, "ab", None)
"""
    with python(script) as parent:
        pids = [int(parent.stdout.readline()) for _ in range(2)]
        parent.send_signal(number)
    assert eventually(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize("marker", ["", "// -----\n"])
def test_a_file_gets_the_same_report_from_any_number_of_jobs(tmp_path, marker):
    def module(*bodies):
        return marker.join(body.replace("@f", f"@f{n}") for n, body in enumerate(bodies))

    files = written(tmp_path, module(FLAGGED, PLAIN, PLAIN), module(PLAIN, FLAGGED, PLAIN))
    script = """
import os, sys
from mlir_validator.cli.main import main
os.register_at_fork(before=lambda: print("null", flush=True))
for jobs in "12": main(["pair", "--json", "--jobs", jobs, *sys.argv[1:]])
"""
    output, _ = python(script, *files, *["--split-input-file"] * bool(marker)).communicate()
    one, *forks, two = map(json.loads, output.splitlines())
    for function in one["functions"] + two["functions"]:
        del function["seconds"]
    assert one == two and forks == [None, None]
    assert [each["verdict"] for each in two["functions"]] == ["proved", "counterexample", "proved"]


@pytest.mark.parametrize(("quota", "count"), [("max 100000", 8), ("150000 100000", 2), ("", 8)])
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, quota, count):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(cores, "_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8))
    assert cores.available_cores() == count

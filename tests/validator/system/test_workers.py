import itertools
import signal
import subprocess
import sys

import pytest

from mlir_validator.system.batches import run_batched
from mlir_validator.system.workers import WorkerFailure, Workers
from support import chores
from support.needs import PROJECT
from support.processes import eventually, is_gone


def test_a_worker_stays_warm_between_tasks_and_runs():
    with Workers(1) as workers:
        pids = {pid for _ in range(2) for _, pid in workers.run(chores.behave, "abc")}
    assert len(pids) == 1
    assert is_gone(*pids)


@pytest.mark.parametrize(
    ("task", "time_limit", "kind", "words"),
    [
        ("crash", None, "crashed", "signal 9"),
        ("exit", None, "crashed", "code 7"),
        ("raise", None, "raised", "ValueError: on purpose"),
        ("hang", 4, "hung", "within 4 s"),
        ("gorge", None, "memory", "200 MiB"),
        ("gorging child", None, "memory", "200 MiB"),
    ],
)
def test_a_failure_costs_one_task(task, time_limit, kind, words):
    with Workers(1, 200 << 20) as workers:
        results = dict(workers.run(chores.behave, ["a", task, "b"], time_limit))
    failure = results.pop(task)
    assert failure.kind == kind
    assert words in failure.message
    assert [type(pid) for pid in results.values()] == [int, int]


def test_tasks_may_be_endless_and_leaving_ends_the_workers():
    with Workers(2) as workers:
        results = workers.run(chores.behave, itertools.count())
        pids = {pid for _, pid in itertools.islice(results, 10)}
    assert all(map(is_gone, pids))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_ending_the_parent_leaves_no_process(tmp_path, number):
    note = tmp_path / "pids"
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from support import chores; from mlir_validator.system.workers import Workers\n"
        "with Workers() as workers: list(workers.run(chores.start_child_and_wait, sys.argv[1:]))"
    )
    argv = [sys.executable, "-c", script, note]
    with subprocess.Popen(argv, cwd=PROJECT / "tests", stderr=subprocess.DEVNULL) as parent:
        started = eventually(lambda: note.exists() and note.read_text().endswith("\n"))
        parent.send_signal(number)
    assert started
    assert eventually(lambda: all(is_gone(int(pid)) for pid in note.read_text().split()))


def test_a_crash_in_a_batch_costs_one_job_and_unanswered_jobs_run_later():
    jobs = ["a", "crash", "b", "c", "d", "e", "f", "g"]
    with Workers(1) as workers:
        results = dict(run_batched(lambda batches: workers.run(chores.first_two, batches), jobs, 4))
    assert isinstance(results.pop("crash"), WorkerFailure)
    assert results == {job: job.upper() for job in "abcdefg"}

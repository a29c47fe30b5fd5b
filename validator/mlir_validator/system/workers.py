"""Warm worker processes. One that crashes, hangs or runs out of memory costs a single task.

A worker is a fresh interpreter, so a task's function must be importable by name (or a
`functools.partial` of one), and tasks and results must pickle. Each worker leads a session of its
own, by which the compilers that it started are counted towards its memory, and ended with it.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, Literal, Protocol, Self, TypeVar

import psutil

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.failures import failed
from mlir_validator.system.memory import resident

Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.2
_ALLOCATIONS_PER_COLLECTION = 100_000
_START = "import sys; sys.path[:] = sys.argv[2:]; from {} import serve; serve(int(sys.argv[1]))"


@dataclass(frozen=True)
class WorkerFailure:
    """What a task gives in place of its result."""

    kind: Literal["crashed", "hung", "memory", "raised"]
    message: str


class Pool(Protocol):
    jobs: int

    def run(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], time_limit: float | None
    ) -> Iterator[tuple[Task, Result | WorkerFailure]]: ...


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Up to `jobs` processes, started when needed and kept warm from one `run` to the next.

    Limits are in bytes and seconds.
    """

    def __init__(self, jobs: int | None = None, memory_limit: int | None = None) -> None:
        self.jobs = jobs or available_cores()
        self._memory_limit = memory_limit
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in list(self._workers):
            self._end(worker)

    def run(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        time_limit: float | None = None,
    ) -> Iterator[tuple[Task, Result | WorkerFailure]]:
        """Each task with what `function` made of it, as they finish.

        `tasks` is drawn from only when a worker is free, so it may be endless.
        """
        waiting = iter(tasks)
        busy: dict[_Worker, Task] = {}
        try:
            while True:
                while len(busy) < self.jobs and (drawn := [*islice(waiting, 1)]):
                    worker = self._idle(busy)
                    busy[worker] = drawn[0]
                    worker.begin(function, drawn[0])
                if not busy:
                    return
                wait([worker.connection for worker in busy], _POLL_SECONDS)
                for worker in list(busy):
                    for result in self._collect(worker, time_limit):
                        yield busy.pop(worker), result
        finally:
            for worker in busy:
                self._end(worker)

    def _idle(self, busy: Iterable[_Worker]) -> _Worker:
        for worker in [each for each in self._workers if each not in busy]:
            # An idle worker has nothing to say, unless it has died.
            if not worker.connection.poll():
                return worker
            self._end(worker)
        self._workers.append(_Worker())
        return self._workers[-1]

    def _collect(self, worker: _Worker, time_limit: float | None) -> list[Any]:
        """The worker's result, if its task has come to an end."""
        limit = self._memory_limit
        if worker.connection.poll():
            try:
                result, reusable = worker.connection.recv()
            except (EOFError, OSError):
                return [WorkerFailure("crashed", f"the worker {_ending(self._end(worker))}")]
            # What earlier tasks left in memory must not be held against a later one.
            if not reusable or (limit and worker.memory() > limit / 2):
                self._end(worker)
            return [result]
        if time_limit is not None and time.monotonic() - worker.began > time_limit:
            self._end(worker)
            return [WorkerFailure("hung", f"the worker did not finish within {time_limit:g} s")]
        if limit and worker.memory() > limit:
            self._end(worker)
            return [WorkerFailure("memory", f"the worker needed more than {limit >> 20} MiB")]
        return []

    def _end(self, worker: _Worker) -> int:
        if worker in self._workers:
            _kill_session(worker.process.pid)
            worker.connection.close()
            worker.process.communicate()
            self._workers.remove(worker)
        return worker.process.returncode


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        self.began = time.monotonic()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START.format(__name__), str(theirs.fileno()), *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                # The order of a set must not change a verdict from run to run.
                env={"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", **os.environ},
            )

    def begin(self, function: Callable[[Task], object], task: Task) -> None:
        with suppress(ConnectionError):  # Its death shows when its answer is awaited.
            self.connection.send((function, task))
        self.began = time.monotonic()

    def memory(self) -> int:
        return resident(_session(self.process.pid))


def _session(leader: int) -> list[int]:
    members = []
    for pid in psutil.pids():
        with suppress(OSError):
            if pid and os.getsid(pid) == leader:
                members.append(pid)
    return members


def _kill_session(leader: int) -> None:
    if leader != os.getpid():
        _kill(leader)  # First, so that it starts nothing more.
    for pid in sorted(_session(leader), key=lambda pid: pid == leader):
        _kill(pid)


def _kill(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def _ending(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"


def _attempt(function: Callable[[Task], Result], task: Task) -> Result | WorkerFailure:
    try:
        return function(task)
    except MemoryError:
        return WorkerFailure("memory", "the worker ran out of memory")
    except Exception as error:
        return WorkerFailure("raised", failed(error).reason or "")


def serve(descriptor: int) -> None:
    """A worker's life."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threads = threading.active_count()
    with suppress(EOFError, ConnectionError):
        while True:
            result = _attempt(_call, connection.recv_bytes())
            for thread in threading.enumerate()[threads:]:
                thread.join(_POLL_SECONDS)
            # A thread that is still at work would slow every later task.
            connection.send((result, threading.active_count() <= threads))


def _call(message: bytes) -> Any:
    function, task = pickle.loads(message)
    return function(task)


def _end_with_parent() -> None:
    """The parent holds standard input open, so even its being killed closes it."""
    os.read(0, 1)
    _kill_session(os.getpid())

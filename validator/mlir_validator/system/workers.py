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
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, Literal, Protocol, Self, TypeVar

import psutil

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.cores import available_cores
from mlir_validator.system.endings import unwinding_on_termination
from mlir_validator.system.failures import failed
from mlir_validator.system.memory import resident
from mlir_validator.system.scratch import Sweeper, rely_on
from mlir_validator.system.z3_settings import own_the_process

Task = TypeVar("Task")
Result = TypeVar("Result")

_POLL_SECONDS = 0.2
_ALLOCATIONS_PER_COLLECTION = 100_000
_START = "import sys; sys.path[:] = sys.argv[3:]; from {} import main; main(*sys.argv[1:3])"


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


class Workers:
    """Up to `jobs` processes, started when needed and kept warm from one `run` to the next.

    Limits are in bytes and seconds.
    """

    def __init__(self, jobs: int | None = None, memory_limit: int | None = None) -> None:
        self.jobs = jobs or available_cores()
        self._memory_limit = memory_limit
        self._workers: list[Worker] = []
        self._sweeper: Sweeper | None = None
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        self._resources.enter_context(unwinding_on_termination())
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in list(self._workers):
            self._end(worker)
        self._sweeper = None
        self._resources.close()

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
        busy: dict[Worker, Task] = {}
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

    def _idle(self, busy: Iterable[Worker]) -> Worker:
        for worker in [each for each in self._workers if each not in busy]:
            # An idle worker has nothing to say, unless it has died.
            if not worker.connection.poll():
                return worker
            self._end(worker)
        self._workers.append(self._start())
        return self._workers[-1]

    def _start(self) -> Worker:
        self._sweeper = self._sweeper or self._resources.enter_context(closing(Sweeper()))
        return _Interpreter(self._sweeper)

    def _collect(self, worker: Worker, time_limit: float | None) -> list[Any]:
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

    def _end(self, worker: Worker) -> int:
        if worker in self._workers:
            _kill_session(worker.pid)
            worker.connection.close()
            worker.exit_code = worker.wait()
            self._workers.remove(worker)
        return worker.exit_code


class Worker(ABC):
    """A process that runs `serve` on the other end of `connection`."""

    connection: Connection
    pid: int
    began = 0.0
    exit_code = 0

    @abstractmethod
    def wait(self) -> int:
        """Its exit code, once it has been killed. This releases all that it had."""

    def begin(self, function: Callable[[Task], object], task: Task) -> None:
        with suppress(ConnectionError):  # Its death shows when its answer is awaited.
            self.connection.send((function, task))
        self.began = time.monotonic()

    def memory(self) -> int:
        return resident(_session(self.pid))


class _Interpreter(Worker):
    def __init__(self, sweeper: Sweeper) -> None:
        self._sweeper = sweeper
        self.connection, theirs = Pipe()
        with theirs:
            arguments = [str(theirs.fileno()), sweeper.prefix, *sys.path]
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START.format(__name__), *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno(), sweeper.lifeline.ours],
                start_new_session=True,
                # The order of a set must not change a verdict from run to run.
                env={"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", **os.environ},
            )
        self.pid = self._process.pid

    def wait(self) -> int:
        self._process.communicate()
        self._sweeper.sweep_after(self.pid)
        return self._process.returncode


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


def main(descriptor: str, scratch_prefix: str) -> None:
    """The life of a worker that is a fresh interpreter."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    rely_on(scratch_prefix)
    os.set_inheritable(int(descriptor), False)
    own_the_process()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    serve(Connection(int(descriptor)))


def serve(connection: Connection) -> None:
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

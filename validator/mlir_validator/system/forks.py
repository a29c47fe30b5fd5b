"""Workers that are copies of this process, so that only their results need to pickle."""

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any, TypeVar

from mlir_validator.system.endings import Lifeline
from mlir_validator.system.workers import Worker, WorkerFailure, Workers, serve

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[int], object]
"""Set in each copy."""


class _CannotFork(Exception):
    """A limit on processes or on memory allows no more."""


def _do(at: int) -> object:
    return _work(at)


class _Fork(Worker):
    def __init__(self, work: Callable[[int], object]) -> None:
        global _work
        self._lifeline = Lifeline()
        self.connection, theirs = Pipe()
        with theirs:
            try:
                self.pid = os.fork()
            except OSError:
                self._lifeline.close()
                raise _CannotFork from None
            if self.pid == 0:
                try:
                    os.setsid()
                    gc.freeze()  # A collection would copy each page that it looks at.
                    self._lifeline.tie(os.getpid())
                    os.close(self._lifeline.ours)
                    self.connection.close()
                    _work = work
                    serve(theirs)
                finally:
                    os._exit(1)

    def wait(self) -> int:
        self._lifeline.close()
        with suppress(ChildProcessError):  # Whoever started us may have had SIGCHLD ignored.
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 0


class _Forks(Workers):
    def __init__(self, jobs: int, work: Callable[[int], object]) -> None:
        super().__init__(jobs)
        self._work = work

    def _start(self) -> Worker:
        return _Fork(self._work)


def map_in_forks(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    lost: Callable[[Item, str], Result],
    jobs: int,
) -> list[Result]:
    """What a copy raised on, or could not be made for, is done here, to end as it would alone."""
    done: dict[int, Any] = {}
    with suppress(_CannotFork), _Forks(jobs, lambda at: function(items[at])) as forks:
        for at, result in forks.run(_do, range(len(items))):
            if not isinstance(result, WorkerFailure):
                done[at] = result
            elif result.kind != "raised":
                done[at] = lost(items[at], result.message)
    return [done[at] if at in done else function(item) for at, item in enumerate(items)]

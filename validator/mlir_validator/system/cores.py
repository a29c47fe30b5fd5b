"""Spreading work over the cores, in copies of this process that already hold its data."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_ALONE = 0.2
"""Less work is not worth a fork. It also loads what every copy would load again."""
_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_jobs: ContextVar[int | None] = ContextVar("jobs", default=1)


def available_cores() -> int:
    """A container sees all of its host's cores, even if its quota is for fewer."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, _QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


@contextmanager
def forking(jobs: int | None) -> Iterator[None]:
    """Lets `spread` use that many processes, or one a core. Only a process's owner may say so."""
    token = _jobs.set(jobs)
    try:
        yield
    finally:
        _jobs.reset(token)


def spread(
    function: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, str], Result]
) -> list[Result]:
    """`function` of each item. Where its process dies, `lost` gives the result, and is told why."""
    results: list[Result] = []
    ends = time.monotonic() + _SECONDS_ALONE
    for at, item in enumerate(items):
        # A copy has one thread, and would wait for ever for a lock that another one held.
        may_fork = time.monotonic() >= ends and threading.active_count() == 1
        if may_fork and (jobs := min(_jobs.get() or available_cores(), len(items) - at)) > 1:
            from mlir_validator.system.forks import map_in_forks

            with forking(1):
                return results + map_in_forks(function, items[at:], lost, jobs)
        results.append(function(item))
    return results

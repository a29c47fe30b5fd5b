"""The cap on memory. Long-running work looks at it now and then, as it does at the clock."""

import os
import resource
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

_SLACK = 512 << 20
"""Room for what is mapped and never touched, and for what is taken between two looks."""


class OverMemoryLimit(MemoryError):
    """The work in hand has passed its cap."""


class _Cap(NamedTuple):
    mebibytes: int
    ceiling: int
    """In resident bytes of the whole process."""


_cap: ContextVar[_Cap | None] = ContextVar("cap", default=None)


@contextmanager
def memory_cap(mebibytes: int) -> Iterator[None]:
    """Lets the work inside take that much more than the process holds now. An outer cap stands."""
    token = _cap.set(_cap.get() or _Cap(mebibytes, resident([os.getpid()]) + (mebibytes << 20)))
    try:
        yield
    finally:
        _cap.reset(token)


def check_memory(more: int = 0) -> None:
    """Raises if the cap is passed, counting `more` bytes: a child's, or those about to be taken."""
    if (cap := _cap.get()) and resident([os.getpid()]) + more > cap.ceiling:
        raise OverMemoryLimit(
            f"it needs more of this machine's memory than --memory-limit allows "
            f"({cap.mebibytes} MiB)"
        )


def why_out_of_memory(error: MemoryError) -> str:
    """The reason for the verdict `unknown`."""
    if isinstance(error, OverMemoryLimit):
        return str(error)
    return "it needs more of this machine's memory than there is, or than --memory-limit allows"


def resident(pids: Iterable[int]) -> int:
    """The bytes that those processes hold. One that has ended holds none."""
    return sum(_sizes(pid)[0] for pid in pids)


def with_descendants(pid: int) -> list[int]:
    import psutil

    with suppress(psutil.Error):
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    return []


def _sizes(pid: int) -> tuple[int, int]:
    """Resident bytes, and on Linux those that count towards `RLIMIT_DATA`."""
    # Importing psutil would take longer than most proofs.
    with suppress(OSError), open(f"/proc/{pid}/statm", "rb") as file:
        pages = file.read().split()
        return int(pages[1]) * resource.getpagesize(), int(pages[5]) * resource.getpagesize()
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss, 0
    return 0, 0


@contextmanager
def refusing_huge_allocations(stack_bytes: int) -> Iterator[None]:
    """Makes one allocation far past the cap a `MemoryError`, since no look would come in time.

    Start no process inside: it would inherit the limit. So would one that another thread starts,
    which is why a process that has other threads is left alone.
    """
    cap, (held, data) = _cap.get(), _sizes(os.getpid())
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if not (cap and data) or threading.active_count() > 1 or soft != resource.RLIM_INFINITY:
        yield
        return
    limit = data + stack_bytes + max(cap.ceiling - held, 0) + _SLACK
    resource.setrlimit(resource.RLIMIT_DATA, (min(limit, 2**62), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))

"""Running the installed command, and measuring what it took."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from publish import COMMAND


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process, which is never below that of the process that measures."""
    output: bytes
    cpu_seconds: float
    """With the processes that it started."""


def process(
    arguments: Sequence[str | Path], command: str = COMMAND, cores: int | None = None
) -> Run:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    started = time.monotonic()
    with subprocess.Popen([command, *arguments], stdout=subprocess.PIPE) as child:
        os.sched_setaffinity(0, allowed)
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(time.monotonic() - started, usage.ru_maxrss / 1024, output, cpu_seconds)

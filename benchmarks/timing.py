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
    """The peak, which is never below that of the process that measures."""
    output: bytes


def process(arguments: Sequence[str | Path]) -> Run:
    started = time.monotonic()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Run(time.monotonic() - started, usage.ru_maxrss / 1024, output)

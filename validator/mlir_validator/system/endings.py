"""What happens when this process is told to end, or is killed."""

import fcntl
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Makes SIGTERM and SIGHUP unwind the stack, as Ctrl-C does, unless they have a handler."""

    def leave(number: int, frame: FrameType | None) -> None:
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    candidates = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    taken = [number for number in candidates if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


class Lifeline:
    """A pipe that is never written to. However this process ends, the kernel closes our end."""

    def __init__(self) -> None:
        ends = os.pipe()
        # A child's standard streams would replace an end that took the number of a closed one.
        self.theirs, self.ours = (fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 3) for end in ends)
        for end in ends:
            os.close(end)

    def tie(self, group: int) -> None:
        """Has Linux kill a process group, of which a member holds `theirs`, when `ours` closes.

        Unlike a parent-death signal, this reaches a wrapper script's children too.
        """
        if sys.platform == "linux":
            with suppress(OSError):  # The group has ended already.
                fcntl.fcntl(self.theirs, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(self.theirs, fcntl.F_SETOWN, -group)
                fcntl.fcntl(self.theirs, fcntl.F_SETFL, os.O_ASYNC)

    def close(self) -> None:
        os.close(self.theirs)
        os.close(self.ours)

"""Running a check where the caller can always stop it, and where deep terms fit on the stack."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from mlir_encodings.terms.core import term_scope
from mlir_validator.engines.budget import TimedOut
from mlir_validator.engines.solver import Solver

T = TypeVar("T")

_STACK_BYTES = 1 << 30
_RECURSION_LIMIT = 200_000
_POLL_SECONDS = 0.05
_GRACE_POLLS = 6


def run_isolated(check: Callable[[], T], solver: Solver) -> T:
    """`check()`, in a thread of its own, which leaves this one free for Ctrl-C and the clock."""
    outcome: list[T | BaseException] = []
    done = threading.Event()

    def work() -> None:
        try:
            with term_scope():
                outcome.append(check())
        except BaseException as error:
            outcome.append(error)
        finally:
            solver.close()
            done.set()

    def stop() -> None:
        solver.deadline.cancel()
        for _ in range(_GRACE_POLLS):
            solver.interrupt()
            if done.wait(_POLL_SECONDS):
                return

    limit, stack = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        threading.Thread(target=work, daemon=True).start()
        threading.stack_size(stack)
        while not done.wait(_POLL_SECONDS) and solver.deadline.remaining > 0:
            pass
    finally:
        if not done.is_set():
            stop()
        if done.is_set():
            sys.setrecursionlimit(limit)
    if not outcome:
        raise TimedOut
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]

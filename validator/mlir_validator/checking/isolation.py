"""Running a check where the caller can always stop it, and where deep terms fit on the stack."""

import resource
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from mlir_encodings.terms.core import term_scope
from mlir_validator.checking.solving.budget import TimedOut
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.system.memory import check_memory, refusing_huge_allocations

T = TypeVar("T")

_STACK_BYTES = 1 << 30
"""Address space. Only the part that is used counts as memory."""
_BYTES_PER_FRAME = _STACK_BYTES // 200_000
_POLL_SECONDS = 0.05
_GRACE_POLLS = 3


class _Abandoned(BaseException):
    """Ends a check that does not look at its deadline. No engine catches it."""


def run_isolated(check: Callable[[], T], solver: Solver) -> T:
    """`check()`, in a thread of its own, while this one minds Ctrl-C, the clock and the memory."""
    outcome: list[T | BaseException] = []
    done, deadline = threading.Event(), solver.deadline

    def work() -> None:
        try:
            try:
                with term_scope():
                    outcome.append(check())
            finally:
                solver.close()
        except BaseException as error:
            outcome.append(error)
        finally:
            done.set()

    thread, limit = threading.Thread(target=work, daemon=True), sys.getrecursionlimit()
    stack = _stack_bytes()
    sys.setrecursionlimit(max(limit, stack // _BYTES_PER_FRAME))
    with refusing_huge_allocations(stack):
        try:
            _start(thread, stack)
            while not done.wait(_POLL_SECONDS) and deadline.remaining > 0:
                check_memory()
        finally:
            if thread.is_alive() and not done.is_set():
                with _abandoning_quietly():
                    _stop(thread, done, solver)
            if done.is_set():
                thread.join()
            if not thread.is_alive():
                sys.setrecursionlimit(limit)
    if not outcome or isinstance(outcome[0], _Abandoned):
        raise TimedOut
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]


def _stack_bytes() -> int:
    """Under `ulimit -v` or `ulimit -d` even an unused stack counts, so it takes only a share."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    shares = [limit // 8 >> 20 << 20 for limit in limits if limit != resource.RLIM_INFINITY]
    return min([_STACK_BYTES, *shares])


def _start(thread: threading.Thread, stack_bytes: int) -> None:
    usual = threading.stack_size(stack_bytes)
    try:
        thread.start()
    except RuntimeError:
        raise MemoryError from None
    finally:
        threading.stack_size(usual)


@contextmanager
def _abandoning_quietly() -> Iterator[None]:
    """The exception may arrive in a destructor, such as Z3's, and Python would print that."""
    usual = sys.unraisablehook
    sys.unraisablehook = lambda it: None if it.exc_type is _Abandoned else usual(it)
    try:
        yield
    finally:
        sys.unraisablehook = usual


def _is_loading(thread: threading.Thread) -> bool:
    """A library whose import is cut short stays broken for every later check.

    So does an object of Z3's that is half made, whose destructor then prints a traceback.
    """
    frame = sys._current_frames().get(thread.ident or 0)
    while frame:
        module, function = frame.f_globals.get("__name__"), frame.f_code.co_name
        if module == "importlib._bootstrap" or (module, function) == ("z3.z3", "__init__"):
            return True
        frame = frame.f_back
    return False


def _stop(thread: threading.Thread, done: threading.Event, solver: Solver) -> None:
    """Asks first, since the check then says how far it got."""
    for poll in range(2 * _GRACE_POLLS):
        solver.deadline.cancel()
        solver.interrupt()
        if poll == _GRACE_POLLS:
            import ctypes

            while _is_loading(thread) and not done.wait(_POLL_SECONDS):
                pass
            identity, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, error)
        if done.wait(_POLL_SECONDS):
            return

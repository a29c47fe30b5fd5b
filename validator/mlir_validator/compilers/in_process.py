"""Running xDSL in our own process as if it were another: with a time limit, and no output."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from mlir_encodings.errors import LocatedError, Location
from mlir_validator.compilers.diagnostics import hang, quoted, refusal
from mlir_validator.compilers.interface import CompilerFailure
from mlir_validator.syntax import Text
from mlir_validator.system.failures import internal_error, is_our_fault


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no pass catches it."""


def xdsl_version() -> str:
    from importlib.metadata import version

    return f"xDSL {version('xdsl')}"


def run_in_process(tool: str, work: Callable[[], str], text: Text, timeout: float) -> str:
    """What `work` returns. Every way in which it fails becomes a `CompilerFailure`."""
    from xdsl.utils.exceptions import DiagnosticException, ParseError

    ignored = io.StringIO()
    try:
        with redirect_stdout(ignored), redirect_stderr(ignored), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with _time_limit(timeout):
                return work()
    except _OutOfTime:
        raise hang(tool, timeout) from None
    except (CompilerFailure, MemoryError):
        raise
    except LocatedError as error:
        raise refusal(tool, str(error)) from None
    except ParseError as error:
        place = error.span.get_location()
        raise refusal(tool, f"{Location(text.name, place.line, place.col)}: {error.msg}") from None
    except (DiagnosticException, NotImplementedError) as error:
        raise refusal(tool, f"{text.name}: {str(error) or type(error).__name__}") from None
    except Exception as error:
        said = internal_error(error) if is_our_fault(error) else f"{type(error).__name__}: {error}"
        raise CompilerFailure(quoted(f"{tool} crashed", said), kind="crashed") from error


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Unlike an alarm signal, this works on any thread and disturbs no other timer."""
    import ctypes

    thread = ctypes.c_ulong(threading.get_ident())
    ended = threading.Lock()

    def interrupt() -> None:
        if ended.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_OutOfTime))

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        ended.acquire(blocking=False)
        timer.cancel()
        # An interruption that is already under way lands here, not in the caller's later work.
        timer.join()

"""Runs other programs, without a shell, and leaves none of their processes behind."""

import os
import re
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import IO

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.endings import Lifeline, unwinding_on_termination
from mlir_validator.system.memory import check_memory, resident, with_descendants

_VERSIONED = re.compile(r"mlir-opt-([0-9]+)")
_POLL_SECONDS = 0.2
_chore: ContextVar[Callable[[], object] | None] = ContextVar("chore", default=None)


class ToolTimeout(InvalidInput):
    """The tool ran past its time, and was killed."""


@dataclass(frozen=True, slots=True)
class Finished:
    """`returncode` is the negated signal number if a signal ended the process."""

    returncode: int
    stdout: str
    stderr: str


@contextmanager
def meanwhile(chore: Callable[[], object]) -> Iterator[None]:
    """Calls `chore` whenever a tool has been started, to use the time that it takes to load."""
    token = _chore.set(chore)
    try:
        yield
    finally:
        _chore.reset(token)


def run_process(argv: Sequence[str], stdin: str | bytes | None, timeout: float) -> Finished:
    """Runs `argv` to its end. A tool that is missing, can't start or hangs is `InvalidInput`."""
    data = stdin.encode(errors="replace") if isinstance(stdin, str) else stdin
    with (
        unwinding_on_termination(),
        closing(Lifeline()) as lifeline,
        _start(argv, lifeline) as process,
    ):
        # `communicate` writes no more input once it has timed out, so a thread does the writing.
        feeder = threading.Thread(target=_feed, args=(process.stdin, data or b""), daemon=True)
        process.stdin = None
        try:
            feeder.start()
            if chore := _chore.get():
                chore()
            output, errors = _output(process, timeout)
        except subprocess.TimeoutExpired:
            raise ToolTimeout(f"'{argv[0]}' did not finish within {timeout:g} s") from None
        finally:
            # The whole group, since a wrapper script's children outlive the script.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    feeder.join(_POLL_SECONDS)
    return Finished(
        process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")
    )


def _output(process: "subprocess.Popen[bytes]", timeout: float) -> tuple[bytes, bytes]:
    ends = time.monotonic() + timeout
    while (left := ends - time.monotonic()) > _POLL_SECONDS:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_POLL_SECONDS)
        check_memory(resident(with_descendants(process.pid)))
    return process.communicate(timeout=max(left, 0))


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        pipe.write(data)


def _start(argv: Sequence[str], lifeline: Lifeline) -> "subprocess.Popen[bytes]":
    if not argv:
        raise InvalidInput("the command to run is empty")
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, process_group=0, pass_fds=[lifeline.theirs]
        )
    except FileNotFoundError:
        raise InvalidInput(f"the tool '{argv[0]}' was not found") from None
    except PermissionError:
        raise InvalidInput(f"the tool '{argv[0]}' is not executable") from None
    except (OSError, ValueError) as error:
        raise InvalidInput(f"the tool '{argv[0]}' could not be started: {error}") from None
    lifeline.tie(process.pid)
    return process


def find_mlir_opts() -> list[str]:
    """Every mlir-opt on PATH: the plain name first, then the versioned ones, newest first."""
    versions: set[int] = set()
    for directory in os.get_exec_path():
        with suppress(OSError):
            versions.update(_versions_in(directory, os.stat(directory or ".").st_mtime_ns))
    names = ["mlir-opt", *(f"mlir-opt-{version}" for version in sorted(versions, reverse=True))]
    return [path for path in map(shutil.which, names) if path]


@lru_cache
def _versions_in(directory: str, modified: int) -> list[int]:
    """`modified` keeps the answer fresh. Listing all of PATH takes as long as reading a kernel."""
    matches = map(_VERSIONED.fullmatch, os.listdir(directory or "."))
    return [int(match[1]) for match in matches if match]


def find_mlir_opt() -> str | None:
    return next(iter(find_mlir_opts()), None)

"""Turning what a failed compiler printed into a short message about the user's own files."""

import errno
import os
import re
import signal
from collections.abc import Mapping

from mlir_validator.compilers.interface import CompilerFailure
from mlir_validator.system.processes import Finished

_MOST_LINES = 12
_MOST_COLUMNS = 300
_STACK_DUMP = re.compile(r"^(PLEASE submit a bug report|Stack dump|Please report issues)", re.M)
_WHOLE_OP = re.compile(r"^[^\n]*note: see current operation:.*?(?=^\S+:\d+:\d+: |\Z)", re.M | re.S)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?:[ \t].*\n)*", re.M)
_PYTHON_REFUSALS = re.compile(r"xdsl\.utils\.\w+\.\w+|Unrecognized passes")
_SIGNAL_IN_SHELL = 128
_SIGNALS_IN_LAUNCHER = range(256 - signal.SIGSEGV, 256 - signal.SIGQUIT)
"""A launcher in Python, such as iree-opt's, exits with its child's negative return code."""
_COULD_NOT_START = (126, 127)
"""The exit codes of a shell, and of the loader that misses a library."""
_MACHINE_TROUBLES = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EIO, errno.EMFILE, errno.EROFS)


def failure_of(tool: str, finished: Finished, names: Mapping[str, str]) -> CompilerFailure:
    """`names` maps the names that the compiler saw to the user's."""
    said = finished.stderr.strip() or finished.stdout.strip()
    for seen, own in names.items():
        said = said.replace(seen, own)
    code = finished.returncode
    dump, tracebacks = _STACK_DUMP.search(said), list(_TRACEBACK.finditer(said))
    if tracebacks:
        said = said[tracebacks[-1].end() :]
    elif dump:
        said = said[: dump.start()]
    if name := _signal_name(code):
        return CompilerFailure(quoted(f"{tool} crashed with {name}", said), kind="crashed")
    if dump or (tracebacks and not _PYTHON_REFUSALS.search(said)):
        return CompilerFailure(quoted(f"{tool} crashed", said), kind="crashed")
    # None of these is a refusal, which a gate would take for the mending of a known bug.
    if code in (0, *_COULD_NOT_START):
        what = "could not start" if code else "printed no program"
        return CompilerFailure(quoted(f"{tool} {what}", said), kind="crashed")
    if any(os.strerror(number).lower() in said.lower() for number in _MACHINE_TROUBLES):
        return CompilerFailure(quoted(f"{tool} could not finish", said), kind="crashed")
    if not said:
        return CompilerFailure(f"{tool} failed with exit code {code}, and gave no reason")
    return refusal(tool, _WHOLE_OP.sub("", said))


def refusal(tool: str, said: str) -> CompilerFailure:
    return CompilerFailure(quoted(f"{tool} refused the transform", said))


def hang(tool: str, timeout: float) -> CompilerFailure:
    return CompilerFailure(f"{tool} did not finish within {timeout:g} s", kind="hung")


def with_advice(failure: CompilerFailure, advice: str) -> CompilerFailure:
    return CompilerFailure(f"{failure.message}\n{advice}", failure.location, failure.kind)


def quoted(headline: str, said: str) -> str:
    lines = [line.rstrip() for line in said.splitlines() if line.strip()]
    shown = [
        line if len(line) <= _MOST_COLUMNS else line[:_MOST_COLUMNS] + "..."
        for line in lines[:_MOST_LINES]
    ]
    if len(lines) > _MOST_LINES:
        shown.append(f"({len(lines) - _MOST_LINES} more lines)")
    return "\n  ".join([f"{headline}:", *shown]) if shown else headline


def _signal_name(code: int) -> str | None:
    code = code - 256 if code in _SIGNALS_IN_LAUNCHER else code
    number = -code if code < 0 else code - _SIGNAL_IN_SHELL
    try:
        return signal.Signals(number).name
    except ValueError:
        return None

"""Chooses the command, and turns whatever stops it into a message and an exit code."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from typing import NoReturn

from mlir_validator.system.z3_settings import own_the_process
from mlir_validator.version import VERSION

PROGRAM = "mlir-validate"
COMMANDS = {
    "demo": "tile a few kernels, and show what is proved and what breaks",
    "pair": "check that one program refines another",
    "run": "run a transform on a program, then validate its output",
    "pipeline": "validate each pass of a pipeline, as it runs or from its dumps",
    "replay": "run both programs on a saved counterexample",
    "ops": "list the supported ops",
    "gate": "validate a corpus, and fail on what is new",
    "merge": "join the results of a gate's shards",
    "compare": "show what a change to a compiler broke or mended",
    "lit": "validate what the RUN lines of a lit suite do",
    "init": "set up a gate in a repository",
    "triage": "find the guilty pass, shrink the input, and write a bug report",
    "hunt": "generate kernels and schedules, and look for miscompiles",
}
"""Each has a module of its name here, with `add_arguments(parser)` and `run(arguments) -> int`."""

_WITHOUT_TOOL_ARGUMENTS = {"demo", "pair", "replay", "ops", "merge"}
_WITHOUT_EXIT_HANDLERS = {"demo", "pair", "run", "replay", "ops"}
_IMPLIED_VALUES = {"--split-input-file": "--split-input-file=// -----"}
"""As in mlir-opt, these take a value only after `=`, which argparse cannot be told."""
_EXIT_CODES = (
    "exit codes: 0 proved, 1 counterexample, 2 error, 3 bounded, vacuous, unknown or unsupported. "
    f"'{PROGRAM} COMMAND --help' lists a command's options."
)
_INTERRUPTED, _BROKEN_PIPE = 130, 141
_ALLOCATIONS_PER_COLLECTION = 200_000


class _UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _UsageError(f"{message} (see '{self.prog} --help')")


def _parser(command: str | None) -> argparse.ArgumentParser:
    """Only `command` gets its options, so that no other command's module is imported."""
    parser = _Parser(
        prog=PROGRAM,
        description="Translation validation for MLIR: prove a transform right, or break it.",
        epilog=_EXIT_CODES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mlir-validator {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        own = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if name == command:
            import_module(f"mlir_validator.cli.{name}").add_arguments(own)
    return parser


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Our own arguments, and the compiler's."""
    if "--" not in words or words[0] in _WITHOUT_TOOL_ARGUMENTS:
        return words, []
    at = words.index("--")
    return words[:at], words[at + 1 :]


def _dispatch(words: list[str]) -> int:
    ours, theirs = _split(words)
    command = ours[0] if ours and ours[0] in COMMANDS else None
    try:
        parser = _parser(command)
        if not ours:
            parser.print_help(sys.stderr)
            return 2
        arguments = parser.parse_args([_IMPLIED_VALUES.get(word, word) for word in ours])
        arguments.tool_arguments = tuple(theirs)
        with _capped(arguments):
            code: int = import_module(f"mlir_validator.cli.{command}").run(arguments)
    except BrokenPipeError:
        raise
    except Exception as error:
        return _complain(error, "--json" in ours)
    return code


def _capped(arguments: argparse.Namespace) -> AbstractContextManager[None]:
    """A command with workers caps each of those, and not the process that gathers results."""
    from mlir_validator.system.memory import memory_cap

    works_here = "memory_limit" in arguments and "jobs" not in arguments
    return memory_cap(arguments.memory_limit) if works_here else nullcontext()


def _complain(error: Exception, as_json: bool) -> int:
    from mlir_encodings.errors import LocatedError
    from mlir_validator.cli.common import print_json
    from mlir_validator.outputs.printable import printable
    from mlir_validator.system.failures import failed
    from mlir_validator.verdicts.report import Report, Verdict

    if isinstance(error, _UsageError | OSError):
        report = Report(verdict=Verdict.ERROR, reason=str(error))
    elif sys.flags.dev_mode and not isinstance(error, LocatedError | MemoryError):
        raise error
    else:
        # Python's own exit code for our bug is 1, which would claim a counterexample.
        report = failed(error)
    print(printable(f"{PROGRAM}: {report.verdict}: {report.reason}"), file=sys.stderr)
    if as_json:
        print_json(report.to_json())
    return report.exit_code()


def _run(words: list[str]) -> int:
    try:
        code = _dispatch(words)
        if sys.stdout is not None:
            sys.stdout.flush()
    except KeyboardInterrupt:
        print(f"{PROGRAM}: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except OSError as error:
        print(f"{PROGRAM}: error: cannot write the output: {error.strerror}", file=sys.stderr)
        return 2
    return code


def main(argv: Sequence[str] | None = None) -> int:
    """With no `argv` the process is ours: it is tuned for one command, and may end here."""
    if argv is not None:
        return _run(list(argv))
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    own_the_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    code = _run(sys.argv[1:])
    if _WITHOUT_EXIT_HANDLERS.intersection(sys.argv[1:2]):
        # Freeing every term would take longer than many a proof.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        os._exit(code)
    return code

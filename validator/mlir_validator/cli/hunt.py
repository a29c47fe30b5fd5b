"""`mlir-validate hunt`."""

import math
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.cli.common import (
    add_jobs_option,
    add_validation_options,
    options_of,
    positive,
    print_json,
)
from mlir_validator.compilers import find_compiler
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import DECIDED, counted
from mlir_validator.workflows.hunt.causes import Kind
from mlir_validator.workflows.hunt.hunter import Hunt, run_hunt
from mlir_validator.workflows.hunt.searching import OUR_BUG
from mlir_validator.workflows.hunt.state import State

_TIMEOUT = 3.0
_SECONDS_BETWEEN_LINES = 30.0
_KINDS: dict[Kind, tuple[str, str]] = {
    "miscompile": ("miscompile", "miscompiles"),
    "unsound schedule": ("unsound schedule", "unsound schedules"),
    "crash": ("crash", "crashes"),
    "error": ("error", "errors"),
}


def _minutes(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a positive number of minutes, not '{text}'")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--tool",
        action="append",
        metavar="CMD",
        help="an opt-like command, or 'builtin'; repeatable "
        "(default: an mlir-opt from PATH, else builtin)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add("--minutes", type=_minutes, default=10, metavar="M", help="default: %(default)s")
    add("--trials", type=positive, metavar="N", help="stop once the hunt has tried this many")
    add_jobs_option(parser)
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="for the findings; a hunt that is already there goes on (default: hunt-SEED)",
    )
    add_validation_options(parser)
    # MLIR's loop passes take it for granted that arguments are apart, which is no news.
    parser.set_defaults(timeout=_TIMEOUT, may_alias=False)


def run(arguments: Namespace) -> int:
    if arguments.tool_arguments:
        raise InvalidInput("hunt chooses the passes itself; put the tool's own flags in --tool")
    if arguments.equivalent:
        raise InvalidInput("hunt checks one direction: leave out --equivalent")
    hunt = Hunt(
        compilers=[find_compiler(tool) for tool in arguments.tool or [None]],
        folder=arguments.out or Path(f"hunt-{arguments.seed}"),
        seed=arguments.seed,
        seconds=arguments.minutes * 60,
        options=options_of(arguments),
        trials=arguments.trials,
        jobs=arguments.jobs,
    )
    with _Progress() as progress:
        state = run_hunt(hunt, progress.show)
    if not any(state.outcomes[name] for name in DECIDED):
        raise InvalidInput(f"no trial reached a verdict ({_outcomes(state) or 'too little time'})")
    if arguments.json:
        print_json(state.to_json())
    else:
        print("\n".join(map(printable, _summary(state, hunt.folder))))
    return 1 if state.of_kind("miscompile") else 3 if state.outcomes[OUR_BUG] else 0


class _Progress:
    """A status line that a terminal redraws, and that a log gets now and then."""

    def __enter__(self) -> "_Progress":
        self._erase = "\r\x1b[K" * sys.stderr.isatty()
        self._shown = time.monotonic()
        return self

    def __exit__(self, *exception: object) -> None:
        print(self._erase, end="", file=sys.stderr, flush=True)

    def show(self, state: State, news: str) -> None:
        if news:
            print(self._erase + printable(news), file=sys.stderr, flush=True)
        if self._erase or time.monotonic() - self._shown >= _SECONDS_BETWEEN_LINES:
            end = "" if self._erase else "\n"
            print(self._erase + _status(state), end=end, file=sys.stderr, flush=True)
            self._shown = time.monotonic()


def _status(state: State) -> str:
    minutes, seconds = divmod(round(state.seconds), 60)
    found = (counted(len(state.of_kind(kind)), *names) for kind, names in _KINDS.items())
    return f"{minutes}:{seconds:02} · {state.outcomes.total():,} trials · {', '.join(found)}"


def _outcomes(state: State) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in state.outcomes.most_common())


def _summary(state: State, folder: Path) -> Iterator[str]:
    for kind, (_, plural) in _KINDS.items():
        if groups := state.of_kind(kind):
            yield f"{plural.capitalize()}:"
        for group in groups:
            example, trials = group.example, counted(group.failures, "trial", "trials")
            yield f"  {group.cause.tool}: {group.cause} ({trials})"
            note = {
                "miscompile": f"{example.failure}; {group.triage or 'not triaged yet'}",
                "unsound schedule": example.precondition,
            }.get(kind, " ".join(example.failure.split())[:160])
            yield f"    {folder / group.folder}: {note}"
    yield _status(state)
    yield f"  {_outcomes(state)}"

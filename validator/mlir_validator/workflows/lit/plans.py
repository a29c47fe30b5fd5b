"""Following a program through a test's commands: from its file, through pipes and `%t`."""

import os
import re
from collections.abc import Iterator
from dataclasses import field, replace
from pathlib import Path

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.workflows.lit.directives import run_lines
from mlir_validator.workflows.lit.guards import check_options
from mlir_validator.workflows.lit.invocations import invocation_of
from mlir_validator.workflows.lit.shell import Command
from mlir_validator.workflows.lit.skips import Skip, Why
from mlir_validator.workflows.lit.substitutions import Substitutions

_ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Settings:
    tool_names: frozenset[str]
    """What RUN lines call the chosen tool."""
    features: frozenset[str] = frozenset()
    substitutions: Substitutions = field(default_factory=Substitutions)
    allowed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Plan:
    """A file, and the arguments of each call of the tool that transforms it."""

    source: Path
    stages: tuple[tuple[str, ...], ...] = ()
    marker: str | None = None
    expects_diagnostics: bool = False


def plans_of(test: Path, content: str, settings: Settings) -> Iterator[tuple[int, Plan | Skip]]:
    """For each RUN line its plans, or else one reason. Raises `Skip` for the test as a whole."""
    test = test.absolute()
    follower = _Follower(test, settings)
    seen: dict[Plan, int] = {}
    for line, found in run_lines(test, content, settings.substitutions, settings.features):
        outcomes = [found] if isinstance(found, Skip) else follower.line(found)
        plans = [each for each in outcomes if isinstance(each, Plan)]
        skips = [each for each in outcomes if isinstance(each, Skip)]
        for plan in plans:
            if plan in seen:
                yield line, Skip(Why.REPEATED, f"line {seen[plan]} runs the same passes")
            else:
                seen[plan] = line
                yield line, plan
        # A FileCheck or a diff after `&&` is not worth a word if the tool has a part in the line.
        own = [skip for skip in skips if skip.why is not Why.OTHER_PROGRAM]
        yield from ((line, skip) for skip in (own if own or plans else skips[:1]))


def plain_name(program: str) -> str:
    """`mlir-opt` for `/usr/bin/mlir-opt-22` or `%mlir-opt`."""
    return re.sub(r"(-\d+)?(\.exe)?$", "", os.path.basename(program).lstrip("%"), count=1)


class _Follower:
    def __init__(self, test: Path, settings: Settings) -> None:
        self._test = test
        self._settings = settings
        self._files: dict[str, Plan | Skip] = {}
        """What the files that the test writes would hold. None is really written."""

    def line(self, found: list[list[Command]]) -> list[Plan | Skip]:
        return [*map(self._pipeline, found)] or [Skip(Why.NO_PASS, "the RUN line is empty")]

    def _pipeline(self, commands: list[Command]) -> Plan | Skip:
        """The longest plan, which ends where another program takes over."""
        flowing: Plan | Skip = Skip(Why.NO_INPUT, "it gives the tool no input")
        outcome: Plan | Skip | None = None
        for command in commands:
            if command.stdin is not None:
                flowing = self._read(command.stdin)
            words, prefix = _unwrapped(command.words)
            name, output = plain_name(words[0]) if words else "", command.stdout
            if name in self._settings.tool_names:
                flowing, written = self._call(words[1:], flowing, prefix)
                output = written or output
                if not (isinstance(outcome, Plan) and outcome.stages and isinstance(flowing, Skip)):
                    outcome = flowing
            elif name == "cat" and len(words) <= 2:
                flowing = self._read(words[1]) if words[1:] not in ([], ["-"]) else flowing
            elif name == "tee" and not any(word.startswith("-") for word in words[1:]):
                self._files |= dict.fromkeys(words[1:], flowing)
            else:
                flowing = Skip(Why.OTHER_PROGRAM, f"it needs {name or command.words[0]}")
                outcome = outcome or flowing
            if output is not None:
                appended = Skip(Why.NO_INPUT, "its input is pieced together with '>>'")
                self._files[output] = appended if command.appends else flowing
                flowing = Skip(Why.NO_INPUT, "its input was sent to a file")
        if isinstance(outcome, Skip) or (outcome and outcome.stages):
            return outcome
        return Skip(Why.NO_PASS, "it runs no pass")

    def _call(
        self, words: list[str], piped: Plan | Skip, prefix: Skip | None
    ) -> tuple[Plan | Skip, str | None]:
        """What the tool makes, and the file that it is told to write."""
        output = None
        try:
            call = invocation_of(words, self._exists)
            output = call.output
            if prefix:
                raise prefix
            if len(call.inputs) > 1:
                raise Skip(Why.UNREADABLE, "it gives the tool more than one input")
            given = piped if call.inputs in ([], ["-"]) else self._read(call.inputs[0])
            if isinstance(given, Skip):
                raise given
            check_options(call.options, self._settings.allowed)
        except Skip as skip:
            return skip, output
        return replace(
            given,
            stages=(*given.stages, call.arguments) if call.transforms else given.stages,
            marker=given.marker or call.marker,
            expects_diagnostics=given.expects_diagnostics or call.expects_diagnostics,
        ), output

    def _exists(self, name: str) -> bool:
        return name in self._files or os.path.isfile(self._test.parent / name)

    def _read(self, name: str) -> Plan | Skip:
        if not self._exists(name):
            return Skip(Why.NO_INPUT, f"there is no file {name}")
        return self._files.get(name) or Plan(Path(os.path.normpath(self._test.parent / name)))


def _unwrapped(words: list[str]) -> tuple[list[str], Skip | None]:
    """The command proper, and why what stood before it rules out a verdict."""
    prefix = None
    for at, word in enumerate(words):
        if word in ("not", "!", "--crash"):
            prefix = Skip(Why.EXPECTS_FAILURE, "'not' expects the tool to fail")
        elif word == "env" or _ASSIGNMENT.fullmatch(word):
            prefix = prefix or Skip(Why.UNSAFE, "it changes the tool's environment")
        else:
            return words[at:], prefix
    return [], prefix

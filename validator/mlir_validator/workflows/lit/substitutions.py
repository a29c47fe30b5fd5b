"""What lit replaces in a RUN line. Lit does the replacing, within bounds that are set here."""

import re
from typing import Any

from lit import TestRunner

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.workflows.lit.skips import Skip, Why

_LONGEST = 1 << 14
_MOST_ROUNDS = 64
_RUNAWAY = rf"(?s)\A(?:.{{{_LONGEST}}}|(?=.*%if ).*%if(?! +\S)).*"
"""Each definition can double a line, and lit never gets past a `%if` that starts no condition."""
_STOPPED = "\0"
_PATH = re.compile(r"\0(\d+)\0")
_DEFINABLE = re.compile(r"%\{[A-Za-z_][-\w:]*\}")


@dataclass(frozen=True)
class Substitutions:
    patterns: tuple[tuple[str, str], ...] = ()
    """Each regular expression with its replacement, in the order in which they apply."""
    rounds: int | None = None
    """Lit's `recursiveExpansionLimit`."""

    def after(self, first: "Substitutions") -> "Substitutions":
        """With `first` in front, in place of any that have the same pattern."""
        taken = dict(first.patterns)
        rest = (pair for pair in self.patterns if pair[0] not in taken)
        return Substitutions((*first.patterns, *rest), self.rounds)


def pattern_of(name: str) -> str:
    """One that matches just `name`. REDEFINE finds a `%{name}` only if it is not escaped."""
    return name if _DEFINABLE.fullmatch(name) else re.escape(name)


class Expander:
    """The substitutions in force at one line of a test, which is a `lit.Test.Test`."""

    def __init__(self, test: Any, given: Substitutions) -> None:
        self._features = test.config.available_features
        self._named = list(given.patterns)
        self._rounds = given.rounds and min(given.rounds, _MOST_ROUNDS)
        output, base = TestRunner.getTempPaths(test)
        paths = TestRunner.getDefaultSubstitutions(test, output, base)
        paths.append((r"%/?T|%\{/?T:real\}", output))  # Suites for lit before 22 have these.
        self._paths: list[str] = [path for _, path in paths]
        # A number stands for each path until the words are split, so a path may hold anything.
        self._numbered = [(pattern, f"\0{at}\0") for at, (pattern, _) in enumerate(paths)]

    def define(self, directive: Any) -> None:
        # What a lit.cfg computes is not known here, so DEFINE and REDEFINE are taken alike.
        directive.new_subst = all(directive.name != pattern for pattern, _ in self._named)
        if len(directive.value) > _LONGEST:
            raise Skip(Why.UNREADABLE, "this definition is too long", directive.start_line_number)
        directive.adjust_substitutions(self._named)

    def expanded(self, command: str) -> str:
        line: str = re.sub(TestRunner.kPdbgRegex, r"\2", command, count=1)
        if not re.match(_RUNAWAY, line.replace("%%", "_")):
            guarded = [each for pair in self._named for each in (pair, (_RUNAWAY, _STOPPED))]
            [line] = TestRunner.applySubstitutions(
                [line], guarded + self._numbered, self._features, self._rounds
            )
            if line != _STOPPED:
                return line
        raise Skip(Why.UNREADABLE, "its substitutions grow too long, or a %if has no condition")

    def with_paths(self, word: str) -> str:
        return _PATH.sub(lambda match: self._paths[int(match[1])], word)

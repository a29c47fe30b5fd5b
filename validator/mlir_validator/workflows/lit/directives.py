"""A test's RUN lines, after its DEFINEs and conditions."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from mlir_validator.workflows.lit.conditions import holds
from mlir_validator.workflows.lit.skips import Skip, Why
from mlir_validator.workflows.lit.substitutions import expanded

_DIRECTIVE = re.compile(r"(?<![\w-])(?:(RUN|(?:RE)?DEFINE|REQUIRES|UNSUPPORTED|XFAIL):|END\.\s*$)")
_DEFINITION = re.compile(r"(%\{[A-Za-z_][-\w:]*\})\s*=\s*(.*)")
_LINE = re.compile(r"%\(line(?: *([-+]) *(\d{1,9}))?\)")


@dataclass(frozen=True)
class RunLine:
    line: int
    text: str | Skip


def run_lines(content: str, named: Mapping[str, str], features: Collection[str]) -> list[RunLine]:
    """Raises `Skip` if lit would not run the test, or would expect it to fail."""
    named, runs = dict(named), []
    for line, keyword, text in _directives(content):
        try:
            if keyword == "RUN":
                runs.append(RunLine(line, _or_skip(text, named, features)))
            elif keyword.endswith("DEFINE"):
                _define(keyword, text, named)
            else:
                _check_conditions(keyword, text, features)
        except Skip as skip:
            raise Skip(skip.why, skip.reason, line) from None
    if not runs:
        raise Skip(Why.NO_RUN_LINE, "it has no RUN line")
    return runs


def _directives(content: str) -> Iterator[tuple[int, str, str]]:
    """Each directive's first line, keyword and text, with its continuations joined."""
    start, keyword, parts = 0, "", list[str]()
    for number, line in enumerate(content.split("\n"), 1):
        if not (match := _DIRECTIVE.search(line)):
            continue
        if match[1] is None or (parts and match[1] != keyword):
            break
        if not parts:
            start, keyword = number, match[1]
        text = _with_line(line[match.end() :].strip(), number)
        parts.append(text.removesuffix("\\"))
        if not text.endswith("\\"):
            yield start, keyword, " ".join(parts)
            parts = []
    if parts:
        reason = f"this {keyword} line ends in '\\', but no {keyword} line continues it"
        raise Skip(Why.UNREADABLE, reason, start)


def _with_line(text: str, number: int) -> str:
    return _LINE.sub(
        lambda match: str(number + (int(match[1] + match[2]) if match[1] else 0)), text
    )


def _or_skip(text: str, named: Mapping[str, str], features: Collection[str]) -> str | Skip:
    try:
        return expanded(text, named, features)
    except Skip as skip:
        return skip


def _define(keyword: str, text: str, named: dict[str, str]) -> None:
    if not (match := _DEFINITION.fullmatch(text)):
        raise Skip(Why.UNREADABLE, f"expected '{keyword}: %{{name}} = text'")
    named[match[1]] = match[2].strip()


def _check_conditions(keyword: str, text: str, features: Collection[str]) -> None:
    for condition in filter(None, (each.strip() for each in text.split(","))):
        if keyword == "XFAIL":
            if condition == "*" or holds(condition, features):
                raise Skip(Why.EXPECTS_FAILURE, f"XFAIL: {condition}")
        elif holds(condition, features) != (keyword == "REQUIRES"):
            raise Skip(Why.REQUIRES, f"{keyword}: {condition}")

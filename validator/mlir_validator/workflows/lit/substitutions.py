"""What lit replaces in a RUN line."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from mlir_validator.workflows.lit.conditions import holds
from mlir_validator.workflows.lit.skips import Skip, Why

_MOST_ROUNDS = 32
_LONGEST = 1 << 16
_PERCENT = "\0"
"""Stands for an escaped percent sign until the paths are in."""
_BRANCH = r"%\{((?:(?!%if\b|%\}).)*)%\}"
_INNERMOST_IF = re.compile(rf"%if\b([^%]*){_BRANCH}(?:\s*%else\s*{_BRANCH}|(?!\s*%else))")
_PATH = re.compile(r"%(?:basename_t|[/:]?[sSptT]|\{(?:/?[sSptT]:\w+|pathsep|fs-sep)\})")


def expanded(line: str, named: Mapping[str, str], features: Collection[str]) -> str:
    """`line` with its named substitutions and `%if`s worked out. Paths come later."""
    names = re.compile("|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)")
    # A lit.cfg may rename `opt` to `opt --flag`, which must not go round again.
    again = {name: text for name, text in named.items() if name not in text or name[0] == "%"}

    def replacement(match: re.Match[str]) -> str:
        return named.get(match[0], match[0])

    def branch(match: re.Match[str]) -> str:
        return match[2] if holds(match[1], features) else match[3] or ""

    for _ in range(_MOST_ROUNDS):
        before = line = line.replace("%%", _PERCENT)
        if len(line) + sum(len(named.get(name, "")) for name in names.findall(line)) > _LONGEST:
            break
        line = names.sub(replacement, line)
        line, named = _INNERMOST_IF.sub(branch, line), again
        if line == before:
            if re.search(r"%(if|else)\b", line):
                raise Skip(Why.UNREADABLE, "expected '%if CONDITION %{ ... %} %else %{ ... %}'")
            return line
    raise Skip(Why.UNREADABLE, "its substitutions never end, or grow too long")


def with_paths(word: str, test: Path) -> str:
    """`word` with `%s` and its kin. It is one word already, so a path may hold anything."""
    output = test.parent / "Output"
    paths = {"s": test, "S": test.parent, "p": test.parent, "T": output}
    paths["t"] = output / f"{test.name}.tmp"
    others = {"%basename_t": test.name, "%{pathsep}": os.pathsep, "%{fs-sep}": os.sep}

    def replacement(match: re.Match[str]) -> str:
        if match[0] in others:
            return others[match[0]]
        path = paths[match[0].lstrip("%{/:")[0]]
        if match[0].endswith(":stem}"):
            return path.stem
        return path.name if match[0].endswith(":basename}") else str(path)

    return _PATH.sub(replacement, word).replace(_PERCENT, "%")

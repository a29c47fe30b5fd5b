"""Reading a corpus's TOML and JSON files, with errors that name the file and the line."""

from __future__ import annotations

import json
import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax import limits
from mlir_validator.system.files import read_text
from mlir_validator.verdicts.codec import decoded, require_every_field

T = TypeVar("T")

_STEP = re.compile(r"\.(\w+)(?:\[(\d+)\])?")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_STRING_OR_COMMENT = re.compile(r"""\"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?|'[^'\n]*+'?|#.*""")


@dataclass(frozen=True)
class Table:
    """A TOML table or a JSON object, and where it is written."""

    path: Path
    text: str
    values: dict[str, Any]
    line: int = 1

    def error(self, message: str, key: str | None = None) -> InvalidInput:
        return InvalidInput(message, Location(str(self.path), self._line_of(key)))

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(f"unknown key '{key}'{suggestion(key, keys)}", key)

    def require_format(self, number: int) -> None:
        found = self.values.get("format")
        if type(found) is not int:
            raise self.error(f"the file must begin with 'format = {number}'", "format")
        if found != number:
            raise self.error(f"this version reads format {number}, and no other", "format")

    def string(self, key: str, default: str | None = None) -> str:
        value = self.values.get(key, default)
        if key not in self.values and default is not None:
            return default
        if value is None:
            raise self.error(f"'{key}' is missing")
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise self.error(f"'{key}' must be a string that is not empty", key)
        return value

    def switch(self, key: str) -> bool:
        if not isinstance(value := self.values.get(key, False), bool):
            raise self.error(f"'{key}' must be true or false", key)
        return value

    def choice(self, key: str, allowed: Collection[str]) -> str | None:
        value = self.string(key, "")
        if value and value not in allowed:
            raise self.error(f"'{key}' cannot be '{value}'{suggestion(value, allowed)}", key)
        return value or None

    def strings(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(
            isinstance(each, str) and "\0" not in each for each in value
        ):
            raise self.error(f'\'{key}\' must be a list of strings, such as ["a", "b"]', key)
        return tuple(value)

    def table(self, key: str) -> Table:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.error(f"'{key}' must be a table, written [{key}]", key)
        return Table(self.path, self.text, value, self._line_of(key))

    def tables(self, key: str) -> list[Table]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise self.error(f"write each '{key}' as a table headed [[{key}]]", key)
        lines = self._lines_of(key)
        lines = lines if len(lines) == len(value) else [self._line_of(key)] * len(value)
        return [Table(self.path, self.text, *each) for each in zip(value, lines, strict=True)]

    def as_a(self, kind: type[T]) -> T:
        """The dataclass that the table holds whole."""
        try:
            require_every_field(self.values, kind)
            return decoded(self.values, kind)
        except ValueError as error:
            line, earlier = self.line, 0
            # It ends with a place such as `$.groups[1].folder`: the second `folder` in `groups`.
            for key, index in _STEP.findall(str(error).partition(" - at `$")[2]):
                lines = replace(self, line=line)._lines_of(key)[earlier:]
                line, earlier = next(iter(lines), line), int(index or 0)
            raise InvalidInput(str(error), Location(str(self.path), line)) from None

    def _line_of(self, key: str | None) -> int:
        return next(iter(self._lines_of(key)), self.line) if key else self.line

    def _lines_of(self, key: str) -> list[int]:
        written = re.compile(rf"""(?<![^\s\[{{,])["']?{re.escape(key)}["']?\s*[=:\].]""")
        numbered = enumerate(self.text.split("\n")[self.line - 1 :], self.line)
        return [at for at, line in numbered if written.search(line) and line.lstrip()[0] != "#"]


def suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, known, n=1)
    return f"; did you mean '{close[0]}'?" if close else f"; choose from {', '.join(known)}"


def _refuse_deep_keys(path: Path, text: str) -> None:
    """A dotted key costs tomllib the square of its length, in time and in memory."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > limits.NESTING:
            parts = re.split(r"[=,]", _STRING_OR_COMMENT.sub("", line))
            if any(part.count(".") > limits.NESTING for part in parts):
                raise InvalidInput(limits.TOO_DEEP, Location(str(path), number))


def load_toml(path: Path, text: str | None = None) -> Table:
    text = read_text(path) if text is None else text
    _refuse_deep_keys(path, text)
    try:
        return Table(path, text, tomllib.loads(text))
    except RecursionError:
        raise InvalidInput(limits.TOO_DEEP, Location(str(path))) from None
    except ValueError as error:
        place = _TOML_PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        said = _TOML_PLACE.sub("", str(error))
        raise InvalidInput(f"not valid TOML: {said}", Location(str(path), line)) from None


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written} is not a finite number")
    return number


def load_json(path: Path) -> Table:
    text = read_text(path)
    try:
        values = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise InvalidInput(limits.TOO_DEEP, Location(str(path))) from None
    except ValueError as error:
        said, line = getattr(error, "msg", error), getattr(error, "lineno", 1)
        raise InvalidInput(f"not valid JSON: {said}", Location(str(path), line)) from None
    if not isinstance(values, dict):
        raise InvalidInput("the file must hold one JSON object", Location(str(path), 1))
    return Table(path, text, values)

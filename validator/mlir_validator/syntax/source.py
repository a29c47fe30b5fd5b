"""The user's text, cleared of what has no meaning, with every op still on its line and column."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from mlir_encodings.errors import InvalidInput, Location, Unsupported
from mlir_validator.syntax import limits, weights
from mlir_validator.syntax.grammar.brackets import LOOSE_STRING, STRING, closing
from mlir_validator.syntax.screening import screen
from mlir_validator.syntax.texts import Span, Text, as_plain_lines, blanked

_STRING_OR_COMMENT = re.compile(rf"({LOOSE_STRING}|//[^\n]*)")
_UP_TO_BAD_STRING = re.compile(r'(?:[^"]++|"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9a-fA-F]{2})*+")*+')
_LOCATION = re.compile(rf"{LOOSE_STRING}|(#[\w$.-]++\s*+=\s*+loc\s*+\(|(?<![\w$.%@^#!-])loc\s*+\()")
_PREFIX_BACKWARDS = re.compile(r"\.(?<=[A-Za-z_]\.)(\w++)(?<=[A-Za-z_])(?![$.%@^-])")
"""Backwards it starts with a literal, which the search skips to many times faster."""
_BUILTIN_RESOURCES = re.compile(rf'(?<![\w$.-])builtin"?\s*+:\s*+\{{((?:{STRING}|[^"}}]++)*+)')
_RESOURCE = re.compile(rf'({STRING}|(?<![\w$.-])[\w$.-]++)\s*+:\s*+"0x([0-9a-fA-F]*+)"')


class Source:
    """`content` is ASCII where it is valid, and has no comments and no `loc(...)`."""

    def __init__(self, text: Text, as_outline: bool = False) -> None:
        self.name = text.name
        if len(text.outline) > limits.FILE_BYTES:
            raise InvalidInput(
                f"the text exceeds {limits.FILE_BYTES >> 20} MiB", Location(self.name)
            )
        self.content, code = without_comments(as_plain_lines(text.outline))
        self._check_characters()
        screen(code, self.location)
        self._check_strings()
        if "loc" in self.content:
            self.content = blanked(self.content, _locations(self.content))
        if text.blobs and not as_outline:
            self.content = weights.restored(self.content)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.content.split("\n"))]

    def location(self, offset: int) -> Location:
        line = bisect_right(self._line_starts, min(offset, len(self.content)))
        return Location(self.name, line, offset - self._line_starts[line - 1] + 1)

    def offset(self, line: int, column: int) -> int | None:
        known = 0 < line < len(self._line_starts) and column > 0
        return self._line_starts[line - 1] + column - 1 if known else None

    def prefixes(self) -> set[str]:
        """The dialect of each op, type and attribute, and perhaps a few other words."""
        return {word[::-1] for word in set(_PREFIX_BACKWARDS.findall(self.content[::-1]))}

    def resources(self) -> dict[str, str]:
        """The hex digits of each blob in the `{-# ... #-}` sections that constants can name."""
        found: dict[str, str] = {}
        start = len(self.content.partition("{-#")[0])
        for group in _BUILTIN_RESOURCES.finditer(self.content, start):
            for entry in _RESOURCE.finditer(self.content, *group.span(1)):
                # Each dump in a log has its own section, and the last must not hide the others.
                if found.setdefault(name := entry[1].strip('"'), entry[2]) != entry[2]:
                    problem = f"the resource '{name}' has two values: give each dump its own file"
                    raise Unsupported(problem, self.location(entry.start()), "a repeated resource")
        return found

    def without_schedules(self) -> str:
        """`content` without transform-dialect schedules, which are never part of a program."""
        if "transform." not in self.content:
            return self.content
        from mlir_validator.syntax.dialects.transform import without_schedule

        return without_schedule(self.content, keep_lines=True)

    def _check_characters(self) -> None:
        if not self.content.isascii() or "\0" in self.content:
            stray = re.search(r"[^\x01-\x7f]", self.content)
            assert stray
            raise InvalidInput(f"unexpected character {stray[0]!a}", self.location(stray.start()))

    def _check_strings(self) -> None:
        """xDSL's lexer takes exponential time on a string that is not well formed."""
        valid = _UP_TO_BAD_STRING.match(self.content)
        if valid and valid.end() < len(self.content):
            problem = "this string is not closed, or holds an unknown escape"
            raise InvalidInput(problem, self.location(valid.end()))


def without_comments(content: str) -> tuple[str, str]:
    """The text, and the same with blanks inside its strings."""
    pieces = _STRING_OR_COMMENT.split(content) if '"' in content or "/" in content else [content]
    pieces[1::2] = strings = ["" if found[0] == "/" else _plain(found) for found in pieces[1::2]]
    plain = "".join(pieces)
    pieces[1::2] = [string[:1].ljust(len(string)) for string in strings]
    return plain, "".join(pieces)


def _plain(found: str) -> str:
    """Escapes in a string what would shift columns or split a batch."""
    if not found.isascii():
        data = found.encode(errors="replace")
        found = "".join(chr(byte) if byte < 128 else f"\\{byte:02X}" for byte in data)
    return found.replace("// -----", "//\\20-----") if "/" in found else found


def _locations(content: str) -> Iterator[Span]:
    position: int | None = 0
    while position is not None and (match := _LOCATION.search(content, position)):
        position = closing(content, match.end() - 1) if match[1] else match.end()
        if match[1] and position:
            yield match.start(), position

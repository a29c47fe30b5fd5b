"""A position in MLIR text, and the tokens that all of its syntax is made of."""

import re
from collections.abc import Callable
from typing import TypeVar

from mlir_encodings.errors import InvalidInput, Location, Unsupported
from mlir_validator.syntax import limits
from mlir_validator.syntax.grammar.brackets import STRING, closing

T = TypeVar("T")

WORD = re.compile(r"[A-Za-z_][\w$.]*+")
SUFFIX = r"(?:[0-9]++|[A-Za-z_$.-][\w$.-]*+)"
VALUE = re.compile(rf"%{SUFFIX}(?:#[0-9]{{1,9}})?")
_SPACE = re.compile(r"(?:\s++|//[^\n]*+)*+")
_BLANKS = frozenset(" \t\r\n\v\f/")
_INTEGER = re.compile(r"0x[0-9a-fA-F]++|[0-9]++")
_STRING = re.compile(STRING)
_ESCAPE = re.compile(rb"\\([0-9a-fA-F]{2}|.)")
_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


class Scanner:
    """`position` is always at the start of a token."""

    def __init__(self, text: str, locate: Callable[[int], Location]) -> None:
        self.text = text
        self.locate = locate
        self.position = 0
        self.seek(0)

    def seek(self, position: int) -> None:
        if self.text[position : position + 1] in _BLANKS and (
            space := _SPACE.match(self.text, position)
        ):
            position = space.end()
        self.position = position

    def invalid(self, problem: str, position: int | None = None) -> InvalidInput:
        return InvalidInput(problem, self.locate(self._blamed() if position is None else position))

    def _blamed(self) -> int:
        """The next token, or the end of the last one if that closes its line."""
        before = self.text[max(self.position - 4096, 0) : self.position]
        gap = before[len(before.rstrip()) :]
        return self.position - len(gap) if "\n" in gap and gap != before else self.position

    def unsupported(self, what: str) -> Unsupported:
        return Unsupported(f"{what} is not supported", self.locate(self._blamed()), what)

    def sees(self, start: str | tuple[str, ...]) -> bool:
        return self.text.startswith(start, self.position)

    def accept(self, punctuation: str) -> bool:
        if not self.text.startswith(punctuation, self.position):
            return False
        self.seek(self.position + len(punctuation))
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not (self.keyword(token) if token[0].isalpha() else self.accept(token)):
                raise self.invalid(f"expected '{token}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.seek(found.end())
        return found

    def require(self, pattern: re.Pattern[str], what: str) -> str:
        found = self.match(pattern)
        if not found:
            raise self.invalid(f"expected {what}")
        return found[0]

    def next_word(self) -> str:
        found = WORD.match(self.text, self.position)
        return found[0] if found else ""

    def keyword(self, *choices: str) -> str:
        """Consumes and returns the next word if it is one of `choices`, else returns ''."""
        word = self.next_word()
        return word if word in choices and self.accept(word) else ""

    def word(self) -> str:
        return self.require(WORD, "a name")

    def to_integer(self, digits: str) -> int:
        if len(digits) >= limits.LITERAL_DIGITS:
            raise self.unsupported(limits.TOO_MANY_DIGITS)
        return int(digits, 16 if "x" in digits else 10)

    def integer(self) -> int:
        """A signed 64-bit integer."""
        sign = -1 if self.accept("-") else 1
        value = sign * self.to_integer(self.require(_INTEGER, "an integer"))
        if not -(2**63) <= value < 2**63:
            raise self.invalid("the integer does not fit 64 bits")
        return value

    def string(self) -> str:
        def unescape(escape: re.Match[bytes]) -> bytes:
            if len(escape[1]) == 2:
                return bytes.fromhex(escape[1].decode())
            if escape[1] not in _ESCAPES:
                raise self.invalid("unknown escape in a string")
            return _ESCAPES[escape[1]]

        body = self.require(_STRING, "a string")[1:-1]
        if "\\" not in body:
            return body
        return _ESCAPE.sub(unescape, body.encode()).decode(errors="backslashreplace")

    def separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def listed(self, brackets: str, item: Callable[[], T]) -> list[T]:
        """A comma-separated list, perhaps empty, between the two characters of `brackets`."""
        self.expect(brackets[0])
        items = [] if self.sees(brackets[1]) else self.separated(item)
        self.expect(brackets[1])
        return items

    def bracketed_text(self) -> str:
        """The raw text between the bracket that comes next and its partner."""
        start = self.position
        if not self.sees(("(", "[", "{", "<")):
            raise self.invalid("expected a bracket")
        if (end := closing(self.text, start)) is None:
            raise self.invalid("this bracket is never closed")
        self.seek(end)
        return self.text[start + 1 : end - 1]

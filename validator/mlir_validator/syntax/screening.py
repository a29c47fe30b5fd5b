"""Refuses a text that is past a limit before any parser sees it, since that could take minutes."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from operator import sub

from mlir_encodings.errors import InvalidInput, Location, Unsupported
from mlir_validator.syntax import limits

Locate = Callable[[int], Location]

# Each pattern starts with a literal, which the search skips to many times faster.
_LIST = re.compile(r"dense<\s*+\[")
_WIDTH = re.compile(r"i([0-9]{4,}+)\b")
_NAMED = re.compile(r"[%@^#!][\w$.-]*\Z")
_NUMBER_START = re.compile(r"(?<!\w)[0-9]x?\Z")
_HEX_DIGITS = bytes(b"01"[chr(byte) in "0123456789abcdefABCDEF"] for byte in range(256))
_NOT_AN_ANGLE = re.compile(r"<(?=\s*+=)")
_CHANGE = {**dict.fromkeys(b"([{<", 1), **dict.fromkeys(b")]}>", -1)}


def screen(code: str, locate: Locate) -> None:
    """`code` is ASCII, with no comments, and only blanks inside its strings."""
    for check in _constants, _widths, _literals:
        for offset, what in check(code):
            raise Unsupported(f"{what} is not supported", locate(offset), what)
    _check_depth(code, b"()[]{}", locate)
    _check_depth(_NOT_AN_ANGLE.sub(" ", code.replace("->", "  ")), b"<>", locate)


def _constants(code: str) -> Iterator[tuple[int, str]]:
    end = 0
    while (found := _LIST.search(code, end)) and (end := code.find(">", found.end())) > 0:
        if code.count(",", found.end(), end) >= limits.CONSTANT_ELEMENTS:
            yield found.start(), limits.TOO_MANY_ELEMENTS


def _widths(code: str) -> Iterator[tuple[int, str]]:
    for found in _WIDTH.finditer(code):
        is_wide = len(found[1]) > 9 or int(found[1]) > limits.INTEGER_BITS
        if is_wide and not _NAMED.search(code, max(found.start() - 64, 0), found.start()):
            yield found.start(), limits.TOO_WIDE


def _literals(code: str) -> Iterator[tuple[int, str]]:
    digits, end = code.encode().translate(_HEX_DIGITS), 0
    while (start := digits.find(b"1" * limits.LITERAL_DIGITS, end)) >= 0:
        if any(_NUMBER_START.search(code, max(start - 2, 0), at) for at in (start, start + 1)):
            yield start, limits.TOO_MANY_DIGITS
        if (end := digits.find(b"0", start)) < 0:
            return


def _check_depth(code: str, brackets: bytes, locate: Locate) -> None:
    kept = code.encode().translate(None, bytes(set(range(256)) - set(brackets)))
    depths = list(accumulate(map(_CHANGE.__getitem__, kept), initial=0))
    if min(depths) < 0:
        # The `>=` of an affine set closes nothing.
        depths = list(map(sub, depths, accumulate(depths, min)))
    if limits.NESTING + 1 in depths:
        places = re.finditer(f"[{re.escape(brackets.decode())}]", code)
        [place] = islice(places, (count := depths.index(limits.NESTING + 1)) - 1, count)
        raise InvalidInput(limits.TOO_DEEP, locate(place.start()))

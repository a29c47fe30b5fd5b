"""Finds the brackets that belong together, in MLIR text and in pass pipelines."""

import re
from collections.abc import Iterator

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
LOOSE_STRING = STRING + "?"
"""An unclosed string runs to the end of its line, so that no search starts inside it again."""

_CODE = re.compile(rf"{LOOSE_STRING}|//[^\n]*+|([(\[{{])|([)\]}}])")
_TYPE = re.compile(rf"{LOOSE_STRING}|->|>=|<=|([<(\[{{])|([>)\]}}])")
_LIST = re.compile(rf"{LOOSE_STRING}|([(\[{{])|([)\]}}])|,")


def _outermost(text: str, start: int, tokens: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The tokens after which no bracket is open. Group 1 opens one, and group 2 closes it."""
    depth = 0
    for token in tokens.finditer(text, start):
        if token.lastindex:
            depth += 1 if token[1] else -1
        if depth == 0:
            yield token


def closing(text: str, opening: int) -> int | None:
    """The offset just past the partner of the bracket at `opening`, if it has one."""
    tokens = _TYPE if text.startswith("<", opening) else _CODE
    return next((token.end() for token in _outermost(text, opening, tokens)), None)


def split_commas(text: str) -> list[str]:
    """The entries of a list such as a pass pipeline, where `//` starts no comment."""
    cuts = [token.start() for token in _outermost(text, 0, _LIST) if token[0] == ","]
    parts = (text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True))
    return [part.strip() for part in parts if part.strip()]

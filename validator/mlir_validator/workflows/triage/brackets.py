"""Moving through MLIR text and pass pipelines by their brackets."""

import re
from collections.abc import Iterable, Iterator

from mlir_validator.syntax.grammar.brackets import STRING

Span = tuple[int, int]
Change = tuple[Span, str]
_TOKEN = re.compile(rf"{STRING}|[()\[\]{{}},^]")


def depths(content: str, start: int = 0) -> Iterator[tuple[int, str, int]]:
    """Each bracket, comma and caret outside strings, with its offset and the depth around it."""
    depth = 0
    for match in _TOKEN.finditer(content, start):
        token = match[0]
        depth -= token in ")]}"
        if token[0] != '"':
            yield match.start(), token, depth
        depth += token in "([{"


def closer(content: str, start: int) -> int:
    """The offset of the bracket that closes the one around `start`, or the end of the text."""
    return next((at for at, _, depth in depths(content, start) if depth < 0), len(content))


def split_commas(content: str) -> list[str]:
    cuts = [at for at, token, depth in depths(content) if token == "," and depth == 0]
    parts = (content[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(content)], strict=True))
    return [part.strip() for part in parts if part.strip()]


def changed(content: str, changes: Iterable[Change]) -> str:
    """`content` with spans replaced. They must not overlap."""
    pieces, position = [], 0
    for (start, end), new in sorted(changes, key=lambda change: change[0]):
        pieces += [content[position:start], new]
        position = max(end, position)
    return "".join([*pieces, content[position:]])

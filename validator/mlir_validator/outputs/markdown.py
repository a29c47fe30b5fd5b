"""Putting users' text into GitHub's Markdown so that it stays text."""

import re
from collections.abc import Iterable, Sequence

from mlir_validator.outputs.printable import printable

_MARKUP = re.compile(r"[\\`*\[\]~$!#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_REFERENCE = re.compile(r"(@|#(?=\d))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"})


def text(content: str) -> str:
    """`content` on one line, fit for a paragraph, a heading, a list item or a table's cell."""
    escaped = _MARKUP.sub(r"\\\g<0>", _one_line(content))
    escaped = _LIST_NUMBER.sub(r"\1\\\2", escaped)
    # GitHub finds "@name" and "#12" after rendering, so only splitting the text stops a mention.
    return "<!---->".join(
        part.translate(_ENTITIES) for part in _REFERENCE.sub("\\1\n", escaped).split("\n")
    )


def code(content: str) -> str:
    """`content` as inline code, also fit for a table's cell."""
    line = _one_line(content)
    if "|" in line or not line:
        return f"<code>{text(line)}</code>"
    fence, padding = _fence(line, 1), " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def block(content: str, language: str = "text") -> str:
    """`content` as a fenced block. It must start a line, outside any list or table."""
    fence = _fence(content, 3)
    return f"{fence}{language}\n{printable(content).rstrip()}\n{fence}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _one_line(content: str) -> str:
    return printable(" ".join(content.split()))


def _fence(content: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", content))])

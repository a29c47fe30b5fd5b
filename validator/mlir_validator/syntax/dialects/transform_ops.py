"""Divides a schedule into its ops, whose syntax only the compiler knows."""

import re
from typing import NamedTuple

from mlir_validator.syntax.dialects.transform import SEQUENCE, sequence_spans
from mlir_validator.syntax.grammar.brackets import STRING, closing
from mlir_validator.syntax.grammar.operations import RESULT

MATCH = "transform.structured.match"
_END = "transform.yield"
_TOKEN = re.compile(
    rf"(?P<results>(?:{RESULT.pattern}\s*,\s*)*+{RESULT.pattern}\s*=\s*)?"
    rf'(?<![\w!#.@%"])"?(?P<name>transform\.[\w.]+)"?|{STRING}|(?P<bracket>[(\[{{])'
)


class ScheduleOp(NamedTuple):
    name: str
    text: str


def handles_made(text: str) -> set[str]:
    found = _TOKEN.match(text)
    return handles_in(found["results"] or "") if found else set()


def handles_in(text: str) -> set[str]:
    return {name for name, _ in RESULT.findall(text)}


def divided(content: str, entry: str) -> tuple[str, list[ScheduleOp], str] | None:
    """The ops of the sequence `entry` but for its terminator, between the text around them."""
    header = re.compile(rf"{SEQUENCE}\s+@{re.escape(entry)}(?=\s*\()")
    for start, end in sequence_spans(content):
        if not (token := header.match(content, start)):
            continue
        found, position = [], token.end()
        while token := _TOKEN.search(content, position, end):
            found += [token] if token["name"] else []
            after = closing(content, token.start()) if token["bracket"] else None
            position = after if after and after < end else token.end()
        cuts = [*(token.start() for token in found), end - 1]
        ops = [
            ScheduleOp(token["name"], content[token.start() : stop].strip())
            for token, stop in zip(found, cuts[1:], strict=True)
            if token["name"] != _END
        ]
        if found:
            return content[: cuts[0]], ops, content[cuts[len(ops)] :]
    return None

"""Smaller numbers in the words of a step. Options and schedules have no IR without their tool."""

import re
from collections.abc import Callable

from mlir_validator.syntax.grammar.brackets import STRING

Rewrite = Callable[[str], str]
Numbers = Callable[[int], int]
# Only numbers that any value suits. A smaller vector size, say, would be the schedule's mistake.
_TILE = r"tile[_-]sizes?|num_threads|split_factor|packed_sizes|\bfactor|virtual-vector-size"
_TILES = re.compile(rf"((?:{_TILE})\s*=?\s*(?:\[|array<i\d+:\s*)?)(\d+(?:\s*,\s*\d+)*)")
_SIZE = re.compile(rf"{STRING}|((?<=[a-z]<)(?:[\d?]+x)+|(?<![\w$.%#@^:<-])\d+(?![\w.]))")


def names_tiles(attribute: str) -> bool:
    return bool(re.search(_TILE, attribute))


def tiles_in(text: str) -> set[int]:
    return {int(n) for _, numbers in _TILES.findall(text) for n in numbers.split(",")}


def _each(text: str, new: Numbers) -> str:
    return re.sub(r"\d+", lambda number: str(new(int(number[0]))), text)


def tiles(new: Numbers) -> Rewrite:
    return lambda text: _TILES.sub(lambda found: found[1] + _each(found[2], new), text)


def less_tile(position: int) -> Rewrite:
    def shorter(found: re.Match[str]) -> str:
        entries = [entry.strip() for entry in found[2].split(",")]
        return found[1] + ", ".join(entries[:position] + entries[position + 1 :])

    return lambda text: _TILES.sub(shorter, text)


def sizes(new: Numbers) -> Rewrite:
    return lambda text: _SIZE.sub(
        lambda found: _each(found[0], new) if found[1] else found[0], text
    )


def narrowed(wide: int, narrow: int) -> Rewrite:
    return lambda text: re.sub(rf"(?:(?<=[\d?]x)|(?<![\w$.%@<]))i{wide}\b", f"i{narrow}", text)

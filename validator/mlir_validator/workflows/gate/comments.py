"""The comments of a TOML file, kept with their keys while the file is written anew."""

import tomllib
from collections.abc import Iterator
from dataclasses import field
from typing import Any

from mlir_encodings.lazy_dataclasses import dataclass

Key = tuple[str, ...]
"""A top-level key or table, and then a key of that table."""


@dataclass
class Comments:
    above: dict[Key, list[str]] = field(default_factory=dict)
    beside: dict[Key, str] = field(default_factory=dict)

    @staticmethod
    def of(text: str) -> "Comments":
        """`text` is valid TOML."""
        comments, waiting, table = Comments(), list[str](), Key()
        for statement, values, comment in _statements(text):
            if not values:
                waiting += [comment] if comment else []
                continue
            if statement.lstrip().startswith("["):
                key = table = _path(values)
            else:
                key = (*table, *_path(values))
            comments.above.setdefault(key[:2], []).extend(waiting)
            waiting = []
            if comment:
                comments.beside[key[:2]] = f"{comments.beside.get(key[:2], '')}  {comment}"
        comments.above[()] = waiting
        return comments

    def around(self, lines: dict[Key, str]) -> Iterator[str]:
        """`lines` with their comments. One whose key is in no table any more goes to the end."""
        above, beside = {key: list(each) for key, each in self.above.items()}, dict(self.beside)
        homes = {key[1:]: key for key in reversed(lines) if key[1:]}
        for key in [key for key in above if key and key not in lines]:
            orphans = [*above.pop(key), *([beside.pop(key).strip()] if key in beside else [])]
            above.setdefault(homes.get(key[1:], ()), []).extend(orphans)
        for key, line in lines.items():
            yield from [""] * line.startswith("[")
            yield from above.get(key, ())
            yield line + beside.get(key, "")
        if above.get(()):
            yield from ("", *above[()])


def _statements(text: str) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each with its values and its comment. A `#` starts one only if all before it is whole."""
    begun = ""
    for line in text.split("\n"):
        marks = [at for at, character in enumerate(line) if character == "#"]
        for end in (*marks, len(line)):
            try:
                values = tomllib.loads(begun + line[:end])
            except tomllib.TOMLDecodeError:
                continue
            yield begun + line[:end], values, line[end:].rstrip()
            begun = ""
            break
        else:
            begun += f"{line}\n"


def _path(values: object) -> Key:
    if not isinstance(values, dict) or not values:
        return ()
    key = next(iter(values))
    return key, *_path(values[key])

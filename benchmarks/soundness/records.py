"""What a campaign finds is plain data, one record for each entry, kept as lines of JSON."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput, Location

FORMAT = 1
Record = dict[str, Any]
Extent = dict[str, int]
"""An input's largest dynamic size under `SIZE`, and the magnitude of each integer by its name."""
SIZE = "size"
RUNNER, SIMULATOR = "runner", "simulator"
OPTION_SETS = ("strict", "default")
EVERY = {"default": 3, "engines": 25, "itself": 25, "respelled": 16, "solver": 16}
"""Each of these checks is made on one mutant in so many."""


@dataclass(frozen=True)
class Settings:
    """All that decides an entry's record."""

    seed: int = 0
    each: int = 32
    every: dict[str, int] = field(default_factory=EVERY.copy)


def without_details(reason: str) -> str:
    """What reasons of one kind have in common."""
    reason = re.sub(r"\S+\.mlir:[\d:]+ ", "", reason.partition("\n")[0])
    return re.sub(r"(?<![\w.])-?\d+", "N", re.sub(r"%[\w#.]+", "%x", reason))


def judged(record: Record) -> list[Record]:
    return [mutant for mutant in record["mutants"] if "apart" in mutant]


class Log:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._path, self._stamp = path, {"format": FORMAT, **asdict(settings)}
        self.records: dict[str, Record] = {}
        text = path.read_text() if path.exists() else ""
        for number, line in enumerate(text.splitlines(), 1):
            try:
                record = json.loads(line)
            except json.JSONDecodeError:
                if line.startswith('{"'):
                    continue  # A run was killed as it wrote this. The entry is done again.
                record = None
            if not isinstance(record, dict) or record.get("settings") != self._stamp:
                raise InvalidInput(
                    "not the log of a campaign with these settings", Location(str(path), number)
                )
            self.records[record["entry"]] = record
        self._gap = "\n" if text and not text.endswith("\n") else ""

    def add(self, record: Record) -> None:
        self.records[record["entry"]] = record
        with self._path.open("a") as file:
            print(self._gap + json.dumps(record | {"settings": self._stamp}), file=file)
        self._gap = ""

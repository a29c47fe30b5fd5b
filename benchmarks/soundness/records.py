"""What a campaign finds is plain data, one record for each batch, kept as lines of JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.verdicts.gate import Shard

FORMAT = 2
Record = dict[str, Any]
Extent = dict[str, int]
"""An input's largest dynamic size under `SIZE`, and the magnitude of each integer by its name."""
SIZE = "size"


class Skipped(Exception):
    """Why a pair has no mutants."""


def without_details(reason: str) -> str:
    """What reasons of one kind have in common."""
    reason = re.sub(r"\S+\.mlir:[\d:]+ ", "", reason.partition("\n")[0])
    return re.sub(r"(?<![\w.])-?\d+", "N", re.sub(r"%[\w#.]+", "%x", reason))


def distinct(records: Iterable[Record]) -> Iterator[tuple[Record, Record]]:
    """Each batch with each of its mutants that no earlier one has."""
    seen = set()
    for record in records:
        for mutant in record["mutants"]:
            if mutant["digest"] not in seen:
                seen.add(mutant["digest"])
                yield record, mutant


class Log:
    """A folder with a file for each shard. It reads them all, and appends to its own."""

    def __init__(self, folder: Path, seed: int, shard: Shard) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{shard.index}-of-{shard.count}.jsonl"
        self._stamp = {"format": FORMAT, "seed": seed}
        self.records: dict[str, Record] = {}
        for path in sorted(folder.glob("*.jsonl")):
            self._read(path)

    def _read(self, path: Path) -> None:
        for number, line in enumerate(
            filter(None, path.read_text(errors="replace").splitlines()), 1
        ):
            try:
                record = json.loads(line)
            except json.JSONDecodeError:
                if line.startswith("{"):
                    continue  # A run was killed as it wrote this. The batch is done again.
                record = None
            if not isinstance(record, dict) or record.get("settings") != self._stamp:
                where = Location(str(path), number)
                raise InvalidInput("not the log of a campaign with this seed", where)
            self.records[record["batch"]] = record

    def add(self, record: Record) -> None:
        self.records[record["batch"]] = record
        with self._path.open("a") as file:
            # The line break comes first, in case the last line was cut short.
            file.write("\n" + json.dumps(record | {"settings": self._stamp}))

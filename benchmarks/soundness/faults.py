"""What a campaign's records show to be wrong or undecided, and a case folder for each."""

import json
from collections.abc import Sequence
from pathlib import Path

from soundness.records import Record

from mlir_validator.system.files import write_atomically


def faults(records: Sequence[Record]) -> list[str]:
    found = []
    for record in records:
        if "crash" in record:
            found.append(f"`{record['batch']}` crashed: {record['crash'].strip().splitlines()[-1]}")
        cases = (case for case in record.get("cases", ()) if case["is_fault"])
        found += (f"`{record['batch']}`, {case['table']['why']}" for case in cases)
    return found


def write_cases(records: Sequence[Record], folder: Path) -> None:
    for record in records:
        for number, case in enumerate(record.get("cases", ())):
            kind = "fault" if case["is_fault"] else "undecided"
            own = folder / f"{kind}-{record['batch'].replace('/', '-')}-{number}"
            own.mkdir(parents=True, exist_ok=True)
            table = json.dumps(case["table"], indent=2) + "\n"
            for name, text in (case["texts"] | {"case.json": table}).items():
                write_atomically(own / name, text)

"""Writing a benchmark's figures to reports/."""

import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from mlir_validator.files import write_atomically

REPORTS = Path(__file__).resolve().parent.parent / "reports"


def machine() -> str:
    return (
        f"Measured on {os.cpu_count()} {platform.machine()} cores, with Python "
        f"{platform.python_version()}, Z3 {version('z3-solver')} and xDSL {version('xdsl')}.\n"
        f"The load average was {os.getloadavg()[1]:.1f}."
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def write_report(name: str, text: str) -> None:
    write_atomically(REPORTS / name, text)
    print(text)

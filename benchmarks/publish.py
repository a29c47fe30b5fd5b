"""Running a benchmark's commands, and writing its figures to reports/."""

import json
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mlir_validator.outputs import markdown
from mlir_validator.system.files import write_atomically

REPORTS = Path(__file__).resolve().parent.parent / "reports"
COMMAND = str(Path(sys.executable).with_name("mlir-validate"))


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measured(command: str, *arguments: str | Path) -> tuple[dict[str, Any], float, float]:
    """What the command prints with `--json`, the seconds on the clock, and the CPU seconds."""
    started, cpu = time.monotonic(), _cpu_of_children()
    done = subprocess.run([COMMAND, command, "--json", *arguments], stdout=subprocess.PIPE)
    printed = json.loads(done.stdout)
    if printed.get("verdict") == "error" and "reason" in printed:
        sys.exit(f"'{command}' could not run")
    return printed, time.monotonic() - started, _cpu_of_children() - cpu


def machine() -> str:
    return (
        f"Measured on {os.cpu_count()} {platform.machine()} cores, with Python "
        f"{platform.python_version()}, Z3 {version('z3-solver')} and xDSL {version('xdsl')}.\n"
        f"The load average was {os.getloadavg()[1]:.1f}."
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return markdown.table(header, ([str(cell) for cell in row] for row in rows))


def write_report(name: str, text: str) -> None:
    write_atomically(REPORTS / name, text)
    print(text)


def write_section(name: str, title: str, text: str) -> None:
    """Replaces one section of a page whose other sections are judgements, not measurements."""
    before, heading, rest = (REPORTS / name).read_text("utf-8").partition(f"\n## {title}\n")
    if not heading:
        sys.exit(f"{name} has no section '{title}' for this:\n{text}")
    _, next_heading, after = rest.partition("\n## ")
    write_atomically(REPORTS / name, f"{before}{heading}\n{text.strip()}\n{next_heading}{after}")
    print(text)

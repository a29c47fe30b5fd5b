"""Feeds damaged and extreme inputs to the validator, and writes reports/fuzzing.md."""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import NoReturn
from unittest import mock

from publish import machine, table, write_report
from speed import process

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
fuzzing, extremes = import_module("support.fuzzing"), import_module("support.extremes")

PERCENT = {
    "MLIR, in the built-in reader": 10,
    "MLIR, read and then run against itself": 1,
    "KTDP syntax": 8,
    "schedules, in the embedded compiler": 5,
    "RUN lines": 25,
    "manifests": 15,
    "pipelines": 4,
    "case.json": 5,
    "baselines": 14,
    "gate reports": 3,
    "witnesses, replayed": 10,
}
OUTCOMES = ("accepted", "refused", "crashed", "hung")
HANG_SECONDS = 5
TIMEOUT = 10


class Hang(BaseException):
    """Not an `Exception`, so that the code under test does not catch it."""


def hang(*_: object) -> NoReturn:
    raise Hang


def fuzz(name: str, count: int) -> Counter[str]:
    """The outcomes. Each input that crashes or hangs goes to standard error, as a JSON string."""
    outcomes, chance = Counter[str](), random.Random(name)
    signal.signal(signal.SIGPROF, hang)
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, PATH=""):
        target = fuzzing.TARGETS[name](Path(folder))
        for _ in range(count):
            text = target.make(chance)
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            try:
                outcomes["accepted" if target.accepts(text) else "refused"] += 1
            except (Exception, Hang) as error:
                outcomes["hung" if isinstance(error, Hang) else "crashed"] += 1
                print(name, json.dumps(text), traceback.format_exc(-2), sep="\n", file=sys.stderr)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    return outcomes


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def measured(name: str, source: str, target: str) -> list[str]:
    before = children_cpu()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "source.mlir"), Path(folder, "target.mlir")]
        for file, text in zip(files, (source, target), strict=True):
            file.write_text(text)
        seconds, megabytes, output = process(["pair", *files, "--json", f"--timeout={TIMEOUT}"])
    verdict, cpu = json.loads(output)["verdict"], children_cpu() - before
    return [name, f"`{verdict}`", f"{seconds:.1f}", f"{cpu:.1f}", f"{megabytes:.0f}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=100_000)
    inputs = parser.parse_args().inputs
    # A child's peak memory starts from ours, so the large texts are made last.
    endless = [measured(name, make(1), make(2)) for name, (make, _) in extremes.ENDLESS.items()]
    refused = [measured(name, *[make()] * 2) for name, (make, _) in extremes.PAST_A_LIMIT.items()]
    load, started = os.getloadavg()[0], time.process_time()
    counts = {name: fuzz(name, inputs * PERCENT[name] // 100) for name in fuzzing.TARGETS}
    counts["all"] = total = sum(counts.values(), Counter[str]())
    rows = [[name, *(f"{n:,}" for n in (c.total(), *map(c.__getitem__, OUTCOMES)))]
            for name, c in counts.items()]  # fmt: skip
    columns = ["input", "verdict", "seconds", "seconds of CPU", "peak MB"]
    write_report(
        "fuzzing.md",
        f"""# Bad input

`python benchmarks/fuzzing.py` writes this page. {machine()}

## Damaged inputs

Each is a valid file with a few tokens dropped, repeated, swapped or replaced, from a fixed seed.
All are read in one process, with no mlir-opt. *Refused* is an error of ours, or a skipped RUN
line. *Crashed* is any other exception, or a report of an internal error. *Hung* is
{HANG_SECONDS} s of CPU on one input. They took {time.process_time() - started:.0f} s of CPU in all.

{table(["kind", "inputs", *OUTCOMES], rows)}

## Past a limit

Each row here and below is one whole run of `mlir-validate pair --timeout {TIMEOUT}`, under a
load average of {load:.1f}. [The manual](../docs/reading.md#limits) states the limits.

{table(columns[:-1], [row[:-1] for row in refused])}

## Too large to run

In each pair the target differs from the source in one constant, so there is no proof to find.

{table(columns, endless)}
""",
    )
    return 1 if total["crashed"] or total["hung"] else 0


if __name__ == "__main__":
    sys.exit(main())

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
from timing import Run, process

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
fuzzing, extremes, saving = (
    import_module(f"support.{name}") for name in ("fuzzing", "extremes", "saving")
)

PERCENT = {
    "MLIR, in the built-in reader": 22,
    "MLIR, read and then run against itself": 1,
    "KTDP syntax": 20,
    "schedules, in the embedded compiler": 3,
    "RUN lines": 18,
    "manifests": 12,
    "pipelines": 2,
    "case.json": 2,
    "baselines": 10,
    "gate reports": 2,
    "witnesses, replayed": 8,
}
OUTCOMES = ("accepted", "refused", "crashed", "hung")
HANG_SECONDS = 5
TIMEOUTS = (1, 2, 10)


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


def measured(
    command: str, files: dict[str, str], *flags: str, with_mlir: bool = True
) -> tuple[str, Run]:
    """The verdict of one whole run on `files`, which are names with their texts."""
    path = {} if with_mlir else {"PATH": ""}
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, path):
        for name, text in files.items():
            Path(folder, name).write_text(text)
        run = process([command, *(Path(folder, name) for name in files), "--json", *flags])
    return f"`{json.loads(run.output)['verdict']}`", run


def too_large_to_run() -> str:
    rows = []
    for name, (make, _) in extremes.ENDLESS.items():
        files = {"source.mlir": make(1), "target.mlir": make(2)}
        results = [measured("pair", files, f"--timeout={seconds}") for seconds in TIMEOUTS]
        verdict, longest = results[-1]
        seconds = [f"{run.seconds:.1f}" for _, run in results]
        rows.append([name, verdict, *seconds, f"{longest.megabytes:.0f}"])
    timeouts = [f"seconds, of {seconds}" for seconds in TIMEOUTS]
    return table(["input", "verdict", *timeouts, "peak MB"], rows)


def past_a_limit() -> str:
    rows = []
    for name, (make, _) in extremes.PAST_A_LIMIT.items():
        files = dict.fromkeys(["source.mlir", "target.mlir"], make())
        results = [measured("pair", files, with_mlir=has) for has in (True, False)]
        verdicts = ", ".join(dict.fromkeys(verdict for verdict, _ in results))
        rows.append([name, verdicts, *(f"{run.seconds:.1f}" for _, run in results)])
    for name, (file, text, command) in extremes.NESTED_DOCUMENTS.items():
        verdict, run = measured(command, {file: text})
        rows.append([name, verdict, f"{run.seconds:.1f}", ""])
    return table(["input", "verdict", "seconds", "seconds with no mlir-opt"], rows)


def as_people_save_them() -> dict[str, dict[str, str]]:
    outcomes = {}
    for kind in saving.KINDS:
        forms = saving.FOR_ANY_FILE | (saving.FOR_MLIR if kind == "MLIR" else {})
        with tempfile.TemporaryDirectory() as folder:
            outcomes[kind] = saving.outcomes(kind, forms, Path(folder))
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=100_000)
    inputs = parser.parse_args().inputs
    # A child's peak memory starts from ours, so the large texts are made last.
    endless, refused, saved = too_large_to_run(), past_a_limit(), as_people_save_them()
    forms = [[form, *(kind.get(form, "") for kind in saved.values())] for form in saved["MLIR"]]
    load, started = os.getloadavg()[0], time.process_time()
    counts = {name: fuzz(name, inputs * PERCENT[name] // 100) for name in fuzzing.TARGETS}
    counts["all"] = total = sum(counts.values(), Counter[str]())
    rows = [[name, *(f"{n:,}" for n in (c.total(), *map(c.__getitem__, OUTCOMES)))]
            for name, c in counts.items()]  # fmt: skip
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

## Files as people save them

Each file lies in a folder with spaces and an accent in its name. *Same* is the result that the
plain file gives. *Refused* is an error that names the cause.

{table(["saved with", *saved], forms)}

## Past a limit

Each figure here and below is one whole run of `mlir-validate`, on the clock, under a load average
of {load:.1f}. [The manual](../docs/reading.md#limits) states the limits.

{refused}

## Too large to run

In each pair the target differs from the source in one constant, so there is no proof to find. Each
is given to `pair` with several values of `--timeout`. The verdict and the memory are the last's.

{endless}
""",
    )
    misread = any(saving.DIFFERENT in kind.values() for kind in saved.values())
    return 1 if total["crashed"] or total["hung"] or misread else 0


if __name__ == "__main__":
    sys.exit(main())

"""Checks mlir-tv's tests that use TOSA, and lowers TOSA models. Writes reports/tosa.md's figures.

python benchmarks/tosa.py MLIR_TV_TESTS [MODEL...]
"""

import re
import shlex
import subprocess
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from publish import machine, measured, table, write_section

from mlir_validator import validate

READERS = ("mlir-opt-22", "mlir-opt-19")
LOWERING = (
    "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),canonicalize)"
)


def is_read(path: Path) -> bool:
    runs = (subprocess.run([tool, path], capture_output=True) for tool in READERS)
    return any(run.returncode == 0 for run in runs)


def expectation(text: str) -> str:
    """mlir-tv's verdict in our words. A test that only expects some output has the pair's."""
    if "source is always undefined" in text:
        return "vacuous"
    if "VERIFY-INCORRECT" in text or re.search(r'EXPECT: "Value:', text):
        return "counterexample"
    return "unsupported" if "// UNSUPPORTED" in text else "proved"


def mlir_tv(folder: Path) -> str:
    sources = sorted(folder.rglob("*.src.mlir"))
    pairs = [(x, x.with_name(x.name.replace(".src.", ".tgt."))) for x in sources]
    pairs = [pair for pair in pairs if any("tosa." in path.read_text() for path in pair)]
    readable = [pair for pair in pairs if all(map(is_read, pair))]
    agreeing, others, started = Counter[str](), [], time.process_time()
    for source, target in readable:
        theirs, ours = expectation(source.read_text()), str(validate(source, target).verdict)
        name = source.relative_to(folder).as_posix().removesuffix(".src.mlir")
        if ours == theirs:
            agreeing[ours] += 1
        else:
            others.append([f"`{name}`", theirs, ours])
    counts = ", ".join(f"{count} {verdict}" for verdict, count in agreeing.most_common())
    return f"""{len(pairs)} tests use TOSA, and MLIR 22 or 19 reads both files of {len(readable)}.
Checking those took {time.process_time() - started:.0f} CPU seconds.
{agreeing.total()} have mlir-tv's verdict ({counts}), and these {len(others)} do not:

{table(["test", "mlir-tv", "ours"], others)}"""


def model_row(path: Path) -> list[object]:
    report, seconds, cpu = measured("run", path, "--tool", f"{READERS[0]} {shlex.quote(LOWERING)}")
    return [path.parent.name, report["verdict"], f"{seconds:.1f}", f"{cpu:.1f}"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path)
    parser.add_argument("models", nargs="*", type=Path)
    arguments = parser.parse_args()
    models = table(["model", "verdict", "seconds", "CPU seconds"], map(model_row, arguments.models))
    lowered = f"Each model was lowered to `linalg` and checked, in one command.\n\n{models}\n\n"
    text = f"{lowered * bool(arguments.models)}{mlir_tv(arguments.tests)}\n\n{machine()}"
    write_section("tosa.md", "Figures", text)


if __name__ == "__main__":
    main()

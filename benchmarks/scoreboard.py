"""Gates the corpus from a cold cache and from a warm one, and writes reports/scoreboard.md.

Run it on an idle machine: python benchmarks/scoreboard.py [FOLDER...]
Each FOLDER of pairs is also gated on its own, with one worker and no cache.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from publish import REPORTS, machine, measured, table, write_report

from mlir_validator.verdicts.gate import OUTCOMES, GateReport


def gate(*arguments: str | Path) -> tuple[GateReport, float, float]:
    printed, seconds, cpu = measured("gate", *arguments)
    return GateReport.from_json(printed), seconds, cpu


def by_family(report: GateReport) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in report.entries:
        family = entry.kernel.partition("/")[0] if entry.compiler else "fixed pairs"
        counts[family][entry.outcome] += 1
    outcomes = [outcome for outcome in OUTCOMES if outcome in report.outcomes]
    rows = [[family, *(counts[family][o] or "" for o in outcomes)] for family in sorted(counts)]
    total = ["**all**", *(report.outcomes[outcome] for outcome in outcomes)]
    return table(["kernels", *outcomes], [*rows, total])


def folder_row(folder: Path) -> list[object]:
    report, _, cpu = gate(folder.resolve(), "--jobs", "1", "--no-cache")
    expected = sum(not entry.fails for entry in report.entries)
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in report.outcomes.items())
    return [folder.name, f"{expected} of {len(report.entries)}", outcomes, f"{cpu:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as cache:
        report, cold, _ = gate(REPORTS.parent / "corpus", "--cache", cache)
        _, warm, _ = gate(REPORTS.parent / "corpus", "--cache", cache)
    compilers = sorted({entry.compiler for entry in report.entries if entry.compiler})
    header = ["folder", "as expected", "verdicts", "CPU seconds"]
    pairs = f"""
## Folders of pairs

Each was gated with `--jobs 1 --no-cache`. The expectations in `mlir-tv` are the verdicts of the
[mlir-tv](https://github.com/aqjune/mlir-tv) project on its own tests.
The others are model-labelled. These folders were at hand while the validator was written, so they
are not a blind test. Some expectations allow neither for overlapping arguments, nor for a public
global that the target drops.

{table(header, map(folder_row, folders))}
"""
    write_report(
        "scoreboard.md",
        f"""# Scoreboard

`python benchmarks/scoreboard.py [FOLDER...]` writes this page. {machine()}

## The corpus

`mlir-validate gate corpus` {"passes" if report.passed else "FAILS"} against its baseline, on
{len(report.entries)} entries.
It takes {cold:.0f} s from a cold cache, and {warm:.1f} s from a warm one.
The compilers are {", ".join(compilers)}.
`corpus/baseline.toml` gives the reason for each counterexample.

{by_family(report)}
{pairs * bool(folders)}""",
    )


if __name__ == "__main__":
    main()

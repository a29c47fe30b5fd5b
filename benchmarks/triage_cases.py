"""Triages a folder of known miscompiles in one process, and writes reports/triage.md.

Each case is a folder with src.mlir and case.json, whose `made_by` names a compiler and its
version, and whose `args` are that compiler's arguments.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from publish import REPORTS, machine

from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, Transform, find_compiler
from mlir_validator.outputs.markdown import code, table, text
from mlir_validator.syntax import load_text
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import Report
from mlir_validator.workflows.triage import DEFAULT_BUDGET
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.folder import write_folder
from mlir_validator.workflows.triage.investigation import investigate

HERE = Path(__file__).resolve().parent
PIPELINE = (
    "--canonicalize", "--cse", "--symbol-dce", "--linalg-fold-unit-extent-dims",
    "--transform-interpreter", "--canonicalize", "--linalg-generalize-named-ops",
    "--loop-invariant-code-motion", "--cse",
)  # fmt: skip
NO_PASS = ["--verify-each"]
"""For a case that the compiler breaks just by reading it."""


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str
    why: str
    seconds: float
    cpu_seconds: float
    finding: Finding | None


def installed(made_by: str) -> Compiler | None:
    name, version = made_by.split()
    for tool in (f"{name}-{version.partition('.')[0]}", name):
        if (compiler := find_compiler(tool)).version.endswith(f" {version}"):
            return compiler
    return None


def measure(
    name: str,
    source: Path,
    compiler: Compiler,
    arguments: tuple[str, ...],
    budget: float,
    out: Path,
) -> Outcome:
    started, cpu, finding = time.monotonic(), sum(os.times()[:4]), None
    try:
        # A case's arguments name its schedule by a relative path.
        with chdir(source.parent):
            found = investigate(
                load_text(source.name), compiler, Transform(arguments), Options(), budget
            )
        if isinstance(found, Report):
            status, why = "not refuted", f"{found.verdict}: {found.reason}"
        else:
            confirmation, finding = write_folder(found, out / name), found
            status, why = confirmation.status, confirmation.why
    except LocatedError as error:
        status, why = "error", str(error)
    seconds, cpu = time.monotonic() - started, sum(os.times()[:4]) - cpu
    print(f"{name}: {status} in {seconds:.0f} s: {why}", file=sys.stderr)
    return Outcome(name, status, why, seconds, cpu, finding)


def pipeline_section(outcome: Outcome) -> list[str]:
    found = outcome.finding
    rows = [("time", f"{outcome.seconds:.0f} s ({outcome.cpu_seconds:.1f} s of CPU)")]
    if found and found.step and found.evidence:
        rows += [
            ("guilty step", f"{code(found.step.name)}, one of {len(found.steps)}"),
            ("payload", f"{found.payload_lines} lines, from {found.original_lines}"),
            ("input values", str(found.evidence.input_values)),
            ("proved repair", text("; ".join(each.summary for each in found.repairs) or "none")),
        ]
    return [
        "## A long pipeline",
        f"`benchmarks/triage_pipeline.mlir` has a flagged 128x256 row sum among other functions. "
        f"It goes through {len(PIPELINE)} passes of mlir-opt 22, one of which runs a schedule of "
        f"six ops. The budget is the default, {DEFAULT_BUDGET:g} s.",
        table(("", "measured"), [*rows, ("under mlir-runner", outcome.status)]),
    ]


def cases_section(outcomes: list[Outcome], absent: Counter[str], budget: float) -> list[str]:
    findings = [each.finding for each in outcomes if each.finding]
    misses = [each for each in outcomes if each.status != "confirmed"]
    confirmed, median = len(outcomes) - len(misses), statistics.median
    repairs = Counter(repair.kind for found in findings for repair in found.repairs)
    rows = [
        ("cases whose compiler is installed", str(len(outcomes))),
        ("reproducer confirmed", f"**{confirmed} ({confirmed / len(outcomes):.1%})**"),
        ("guilty step named", str(sum(found.step is not None for found in findings))),
        ("proved repairs", ", ".join(f"{n} {kind}" for kind, n in sorted(repairs.items()))),
        ("median lines of payload", f"{median(f.payload_lines for f in findings):g}"),
        ("median time", f"{median(each.seconds for each in outcomes):.1f} s"),
        ("median CPU time", f"{median(each.cpu_seconds for each in outcomes):.1f} s"),
    ]
    left_out = ", ".join(f"{count} of {name}" for name, count in sorted(absent.items())) or "none"
    return [
        "## Known miscompiles",
        "Each case is model-labelled output of a released compiler. Triage gets its source and the "
        f"compiler's arguments, not its target, with a budget of {budget:g} s. A reproducer is "
        "confirmed when its run under mlir-runner shows a difference, a failed check or a trap in "
        "the target, and none in the source. The reproducer was developed on these same cases. "
        f"Left out, for want of their compiler: {left_out}.",
        table(("", "measured"), rows),
        "### Misses",
        table(("case", "outcome", "why"), [(code(m.name), m.status, text(m.why)) for m in misses]),
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--budget", type=float, default=DEFAULT_BUDGET, help="seconds for a case")
    parser.add_argument("--keep", type=Path, help="a folder for each case's own report")
    parser.add_argument("--out", type=Path, default=REPORTS / "triage.md")
    arguments = parser.parse_args()
    outcomes, absent = [], Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        out = (arguments.keep or Path(scratch)).resolve()
        for path in sorted(arguments.cases.resolve().glob("*/case.json")):
            case, source = json.loads(path.read_text()), path.with_name("src.mlir")
            if compiler := installed(case["made_by"]):
                words = tuple(case.get("args") or NO_PASS)
                outcomes.append(
                    measure(path.parent.name, source, compiler, words, arguments.budget, out)
                )
            else:
                absent[case["made_by"]] += 1
        if not any(each.finding for each in outcomes):
            parser.error("no case of that folder could be triaged")
        compiler, source = find_compiler("mlir-opt-22"), HERE / "triage_pipeline.mlir"
        pipeline = measure("pipeline", source, compiler, PIPELINE, DEFAULT_BUDGET, out)
    paragraphs = [
        "# Triage, measured",
        f"`python benchmarks/triage_cases.py CASES --budget {arguments.budget:g}` writes this "
        f"page, in one process. {machine()} Budgets are wall-clock time, so other load makes them "
        "tighter. `overflow/` holds four whole reports, from "
        "`python benchmarks/overflow_reports.py`.",
        *pipeline_section(pipeline),
        *cases_section(outcomes, absent, arguments.budget),
    ]
    write_atomically(arguments.out, "\n\n".join(paragraphs) + "\n")


if __name__ == "__main__":
    main()

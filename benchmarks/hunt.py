"""Hunts in mlir-opt 22, xDSL and IREE, and writes the section "The run" of reports/hunt.md."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from publish import machine, measured, table, write_section

TOOLS = ("--tool", "mlir-opt-22", "--tool", "xdsl-opt", "--tool", "iree-opt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=45)
    parser.add_argument("--trials", type=int, default=4800)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder for the findings")
    arguments = parser.parse_args()
    flags = f"--seed {arguments.seed} --minutes {arguments.minutes:g} --trials {arguments.trials}"
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.keep or scratch
        state, _, cpu = measured("hunt", *TOOLS, *flags.split(), "--jobs", "1", "--out", out)
    outcomes = state["outcomes"]
    groups = Counter(
        (group["cause"]["tool"], group["cause"]["kind"], (group["triage"] or "").partition(":")[0])
        for group in state["groups"]
    )
    rows = [(*names, count) for names, count in sorted(groups.items())]
    changes = sum(map(len, state["changes"].values()))
    tools = ", ".join(f"{name} ({version})" for name, version in state["tools"].items())
    write_section(
        "hunt.md",
        "The run",
        f"""`python benchmarks/hunt.py {flags}` writes this section. {machine()}
It hunted in {tools}, with one worker, for {state["seconds"] / 60:.1f} minutes and
{cpu / 60:.1f} of CPU, triage included. It saw {changes:,} [changes](../docs/hunt.md#steering) by
{len(state["changes"])} steps.

{table(["trials", *outcomes], [[f"{n:,}" for n in (sum(outcomes.values()), *outcomes.values())]])}

The hunt grouped the failures by cause, and triaged each miscompile. The grouping is a heuristic, so
one bug may be counted twice here.

{table(["tool", "kind", "under mlir-runner", "groups"], rows)}
""",
    )


if __name__ == "__main__":
    main()

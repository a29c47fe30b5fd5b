"""Times `--floats real` and the trial of every input, and writes reports/float-claims.md.

python benchmarks/float_claims.py
"""

import inspect
import sys
import time
from typing import Any

from publish import REPORTS, machine, table, write_report

from mlir_validator import validate

sys.path.append(str(REPORTS.parent / "tests"))
from support.real_pairs import FAULTS, scalar  # type: ignore[import-not-found]

# The claim, its type, both sides in postfix, and `--ulps`.
SWEEPS = [
    ("x / 3 is x * 0.33325", "f16", "x 3.0 divf", "x 0.33325 mulf", 1),
    ("sinh x is (exp x - exp -x) / 2", "bf16", "x sinh", "x exp x negf exp subf 0.5 mulf", 2),
    ("x / 3 is x * 0.33333334", "f32", "x 3.0 divf", "x 0.333333343 mulf", 1),
]


def timed(source: str, target: str, **options: Any) -> tuple[Any, list[str]]:
    started = time.process_time()
    [found] = validate(source, target, timeout=3600, **options).functions
    return found, [f"`{found.verdict}`", f"{time.process_time() - started:.1f}"]


def reals() -> str:
    rows = []
    for rewrite, faults in FAULTS.items():
        _, *parameters = inspect.signature(rewrite).parameters.values()
        sizes = ", ".join(f"{each.name} {each.default}" for each in parameters)
        for fault in (None, *faults):
            _, cells = timed(*rewrite(fault), floats="real")
            rows.append([rewrite.__name__.replace("_", " "), sizes, fault or "none", *cells])
    return table(["rewrite", "sizes", "fault", "verdict", "CPU seconds"], rows)


def sweeps() -> str:
    rows = []
    for claim, type, source, target, ulps in SWEEPS:
        found, cells = timed(scalar(source, type), scalar(target, type), ulps=ulps)
        worst = found.worst_error
        rows.append([claim, f"`{type}`", ulps, f"{worst.tried:,}", worst.ulps, worst.input, *cells])
    header = ["claim", "type", "`--ulps`", "inputs", "worst error", "at", "verdict", "CPU seconds"]
    return table(header, rows)


def main() -> None:
    text = f"""# Weaker claims about floats

`python benchmarks/float_claims.py` writes this page.
{machine()}

## As real numbers

The pairs are those of the tests, so they were known while the prover was written.

{reals()}

## Every input

The time grows with the number of ops. These functions have very few.

{sweeps()}
"""
    write_report("float-claims.md", text)


if __name__ == "__main__":
    main()

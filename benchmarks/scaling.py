"""Times the prover against size, loop depth and chain length, and writes reports/scaling.md.

Run it on an idle machine: python benchmarks/scaling.py
"""

import statistics
import time
from collections.abc import Callable

import matplotlib
from matplotlib.figure import Figure
from programs import matmul, matmul_chain, pair, tiling
from publish import REPORTS, machine, table, write_report

from mlir_validator.checking.options import Method, Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Program
from mlir_validator.verdicts.report import Verdict

SIZES = [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096]
LARGEST_UNROLLED = 64
TILES = [4, 4, 4]
LEVELS = [251, 101, 47, 23, 11, 5]
LENGTHS = [1, 10, 25, 50, 100]
Pair = tuple[Program, Program]


def seconds(programs: Pair, method: Method = "prove", repeats: int = 5) -> float:
    """The median CPU time of the check alone."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        report = validate_programs(*programs, Options(method=method, timeout=1800))
        times.append(time.process_time() - started)
        if report.verdict != Verdict.PROVED:
            raise SystemExit(f"not proved: {report.reason}")
    return statistics.median(times)


def plot(proved: dict[int, float], unrolled: dict[int, float], dynamic: float) -> None:
    matplotlib.rcParams["svg.hashsalt"] = "scaling"
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.loglog(list(unrolled), list(unrolled.values()), "s-", label="unrolled (--method bounded)")
    axes.loglog(list(proved), list(proved.values()), "o-", label="prover")
    axes.axhline(dynamic, linestyle="--", color="gray", label="prover, dynamic shapes")
    axes.set_xticks(SIZES, [f"{size}³" for size in SIZES])
    axes.set_xticks([], minor=True)
    axes.set(xlabel="tiled matmul", ylabel="CPU seconds")
    axes.legend()
    figure.savefig(REPORTS / "scaling.svg", metadata={"Date": None, "Creator": None})


def growth(unit: str, counts: list[int], make: Callable[[int], Pair]) -> str:
    times = {count: seconds(make(count), repeats=3) for count in counts}
    rows = [(n, f"{t:.3f}", f"{1000 * t / n:.0f}") for n, t in times.items()]
    return table([unit, "seconds", "milliseconds each"], rows)


def main() -> None:
    pairs = {size: pair(matmul(size), tiling([TILES])) for size in SIZES}
    seconds(pairs[8])  # Z3 loads on first use.
    proved = {size: seconds(programs, repeats=15) for size, programs in pairs.items()}
    dynamic = seconds(pair(matmul(None), tiling([TILES])))
    unrolled = {n: seconds(pairs[n], "bounded", 1) for n in SIZES if n <= LARGEST_UNROLLED}
    plot(proved, unrolled, dynamic)
    rows = [
        (f"{n}³", f"{proved[n]:.3f}", f"{unrolled[n]:.2f}" if n in unrolled else "not run")
        for n in SIZES
    ]
    rows.append(("dynamic", f"{dynamic:.3f}", ""))
    depth = growth(
        "loops",
        [3 * levels for levels in range(1, len(LEVELS) + 1)],
        lambda loops: pair(matmul(None), tiling([[size] * 3 for size in LEVELS[-loops // 3 :]])),
    )
    chain = growth("ops", LENGTHS, lambda n: pair(matmul_chain(n, None), tiling([[32, 48, 7]])))
    write_report(
        "scaling.md",
        f"""# How the cost of a proof grows

`python benchmarks/scaling.py` writes this page. {machine()}
mlir-opt 22 tiles each program. A time is the median CPU time of the check alone, without start-up
and reading. Every verdict is `proved`.

## Size

An `i32` matmul, tiled by {TILES}. The unrolled encoding is `--method bounded`, timed once.

![CPU time against size, for the prover and for unrolling](scaling.svg)

{table(["size", "prover, seconds", "unrolled, seconds"], rows)}

4096³ costs {proved[4096] / proved[8]:.2f} times what 8³ does. At 64³ the prover is
{unrolled[64] / proved[64]:.0f} times as fast as unrolling.

## Loop depth

A dynamic matmul, tiled on all three loops at each level, by the last sizes of {LEVELS}.

{depth}

## Chain length

Dynamic matmuls that feed one another, each tiled by [32, 48, 7].

{chain}
""",
    )


if __name__ == "__main__":
    main()

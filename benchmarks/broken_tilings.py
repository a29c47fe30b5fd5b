"""Break thousands of tilings, and count the wrong proofs. Writes reports/broken-tilings.md."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from mlir_validator.system.files import write_atomically

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT / "tests"))
tilings, judging = import_module("support.tilings"), import_module("support.tilings_trials")

_BATCH = 50
_RIGHT_EVERY = 20
"""The unbroken twin of every so many tilings is tried too."""

METHOD = """\
## Method

`tests/support/tilings.py` draws a kernel and a tiling of it from each seed, from 0 up.

- **Kernels:** elementwise ops, broadcasts, transposes, reductions, contractions, and convolutions
  with strides and dilations. They have one or two results, `i32` or `f32` elements, tensors or
  memrefs, static or dynamic extents, and may use `linalg.index` or follow a producer. Each result
  has one of 15 combiners, with or without an overflow flag.
- **Tilings:** up to three cuts of any loops in any order, each an `scf.for` (its size constant or
  given at run time), an `scf.forall`, or a peeled, split or unrolled loop. A tile is a structured
  op, a nest of loads and stores, or a partial reduction. A producer may be fused.
- **Faults:** one in each tiling. Its kind is drawn first, and then its place.

Each pair goes to `--method prove`. It counts as *broken* only once another judge refutes it: up
to four concrete runs on random sizes and values, and then `--method bounded`. The other faults
are harmless, such as a bound that only adds an empty tile, or too rare for those judges. All
engines share the ops' encodings, so this tests the proof rules and not the encodings.
"""
QUICK = """
This run used `--quick`. The prover made only its first try, without the second that gives the
solver more effort. The bounded check judged only the wrong flags, for up to 5 s each.
"""


def _trials(quick: bool) -> Iterator[tuple[int, Any]]:
    for first in count(0, _BATCH):
        seeds = range(first, first + _BATCH)
        wanted = [(seed, True) for seed in seeds]
        wanted += [(seed, False) for seed in seeds if seed % _RIGHT_EVERY == _RIGHT_EVERY - 1]
        batch = [tilings.seeded_tiling(*each) for each in wanted]
        yield from zip((seed for seed, _ in wanted), judging.trials(batch, quick), strict=True)


def _row(name: str, trials: Sequence[Any]) -> str:
    columns: list[Callable[[Any], object]] = [
        lambda trial: True,
        lambda trial: trial.refuted_by,
        lambda trial: trial.is_wrong_proof,
        lambda trial: not trial.refuted_by and trial.prover == "proved",
        lambda trial: not trial.refuted_by and trial.prover != "proved",
    ]
    cells = [f"{sum(bool(column(trial)) for trial in trials):,}" for column in columns]
    return f"| {name} | {' | '.join(cells)} |"


def report(done: Sequence[tuple[int, Any]], quick: bool, seconds: float) -> str:
    faulty = [trial for _, trial in done if trial.tiling.fault]
    right = [trial for _, trial in done if not trial.tiling.fault]
    broken = [trial for trial in faulty if trial.refuted_by]
    wrong = [str(seed) for seed, trial in done if trial.is_wrong_proof]
    judges = Counter(trial.refuted_by for trial in broken)
    late = sum("the time ran out" in trial.reason for trial in broken)
    crashed = sum("internal error" in trial.reason for _, trial in done)
    flags = f"{' --quick' * quick} --count {len(broken)}"
    lines = [
        "# Broken tilings",
        "",
        f"Of **{len(broken):,}** broken tilings, the prover accepted **{len(wrong)}**"
        + (f" (seeds {', '.join(wrong)})." if wrong else "."),
        f"It proved {sum(t.prover == 'proved' for t in right):,} of {len(right):,} unbroken ones.",
        "",
        "| fault | planted | broken | broken but proved | not refuted, proved | neither |",
        "| --- | ---: | ---: | ---: | ---: | ---: |",
        *(_row(kind, [t for t in faulty if t.tiling.fault == kind]) for kind in tilings.FAULTS),
        _row("all", faulty),
        "",
        f"Refuted by {', and by '.join(f'{name}: {n:,}' for name, n in judges.most_common())}.",
        f"The prover ran out of time on {late} of them. Internal errors: {crashed}.",
        f"`python benchmarks/broken_tilings.py{flags}` took {seconds:,.0f} s of CPU.",
        "",
    ]
    return "\n".join([*lines, METHOD + QUICK * quick])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000, help="how many broken tilings")
    parser.add_argument("--quick", action="store_true", help="skip the costliest checks")
    parser.add_argument("--output", type=Path, default=PROJECT / "reports/broken-tilings.md")
    arguments = parser.parse_args()
    done, broken = [], 0
    for seed, trial in _trials(arguments.quick):
        done.append((seed, trial))
        broken += bool(trial.tiling.fault and trial.refuted_by)
        if (trial.prover == "proved") == bool(trial.refuted_by) or "internal" in trial.reason:
            outcome = f"{trial.prover}, refuted by {trial.refuted_by}. {trial.reason}"
            print(f"seed {seed}, fault {trial.tiling.fault}: {outcome}", flush=True)
        if broken >= arguments.count or len(done) % _BATCH == 0:
            write_atomically(arguments.output, report(done, arguments.quick, time.process_time()))
        if broken >= arguments.count:
            break
    return int(any(trial.is_wrong_proof for _, trial in done))


if __name__ == "__main__":
    sys.exit(main())

"""Check the validator's verdicts on tiny random pairs against exhaustive enumeration."""

import argparse
import gc
import sys
import time
from pathlib import Path

from .judging import Trial, trials, write_out
from .tables import table


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.enumeration", description=__doc__)
    add = parser.add_argument
    add("--pairs", type=int, default=1000)
    add("--seed", type=int, default=0)
    add("--first", type=int, default=0, help="the number of the first pair, to go on with a run")
    add("--timeout", type=float, default=0.3, help="the validator's, in seconds")
    add("--minutes", type=float, default=float("inf"), help="stop early after so long")
    add("--out", type=Path, default=Path("disagreements"), help="gets a folder for each of those")
    given = parser.parse_args()

    started, done = time.monotonic(), list[Trial]()
    for trial in trials(given.seed, range(given.first, given.first + given.pairs), given.timeout):
        done.append(trial)
        if trial.fault:
            write_out(trial, folder := given.out / f"{given.seed}-{trial.number}")
            print(f"{folder}: {trial.verdict}, but {trial.fault}", file=sys.stderr)
        if len(done) % 500 == 1:
            print(f"pair {trial.number:,} at {time.monotonic() - started:.0f} s", file=sys.stderr)
            # The collector would otherwise go through all earlier trials again and again.
            gc.collect()
            gc.freeze()
        if time.monotonic() - started > 60 * given.minutes:
            break

    seconds, too_large = time.monotonic() - started, sum(t.answered.too_large for t in done)
    different = len({each.answered.pair for each in done})
    print(table(done))
    print(f"\n{len(done):,} pairs from number {given.first:,}, of which {different:,} differ.")
    print(f"They took {seconds:.0f} s. {too_large:,} others were too large to enumerate.")
    return int(any(each.fault for each in done))


sys.exit(main())

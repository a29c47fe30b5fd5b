"""Check the validator's verdicts on tiny random pairs against exhaustive enumeration."""

import argparse
import gc
import sys
import time
from pathlib import Path

from .judging import Trial, trial, write_out
from .tables import table


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.enumeration", description=__doc__)
    add = parser.add_argument
    add("--pairs", type=int, default=1000)
    add("--seed", type=int, default=0)
    add("--first", type=int, default=0, help="the number of the first pair, to go on with a run")
    add("--timeout", type=float, default=1.0, help="the validator's, in seconds")
    add("--minutes", type=float, default=float("inf"), help="stop early after so long")
    add("--out", type=Path, default=Path("disagreements"), help="gets a folder for each of those")
    given = parser.parse_args()

    started, trials = time.monotonic(), list[Trial]()
    for number in range(given.first, given.first + given.pairs):
        if time.monotonic() - started > 60 * given.minutes:
            break
        trials.append(latest := trial(given.seed, number, given.timeout))
        if latest.fault:
            write_out(latest, folder := given.out / f"{given.seed}-{number}")
            print(f"{folder}: {latest.verdict}, but {latest.fault}", file=sys.stderr)
        if number % 500 == 0:
            print(f"pair {number:,} at {time.monotonic() - started:.0f} s", file=sys.stderr)
            # The collector would otherwise go through all earlier trials again and again.
            gc.collect()
            gc.freeze()

    too_large = sum(each.answered.too_large for each in trials)
    print(table(trials))
    print(
        f"\n{len(trials):,} pairs from number {given.first:,} in {time.monotonic() - started:.0f} s."
    )
    print(f"{too_large:,} drawn pairs were too large to enumerate, and were passed over.")
    return int(any(each.fault for each in trials))


sys.exit(main())

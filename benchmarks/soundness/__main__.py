"""Mutate the corpus's proved targets, and look for wrong verdicts. Writes reports/soundness.md."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(PROJECT / "benchmarks"), str(PROJECT / "tests")]


def main() -> int:
    from publish import write_report

    from mlir_validator.gating.corpus import load_corpus
    from soundness.campaign import Campaign, in_fair_order
    from soundness.figures import faults, report

    parser = argparse.ArgumentParser(prog="python benchmarks/soundness", description=__doc__)
    parser.add_argument("--mutants", type=int, default=10_000, help="stop at this many")
    parser.add_argument("--each", type=int, default=24, help="the most mutants of one target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="keeps the results; a later run goes on from them")
    arguments = parser.parse_args()
    log = arguments.log or Path(tempfile.mkdtemp()) / "soundness.jsonl"
    print(f"Each mutant's text and results go to {log}", file=sys.stderr)
    records = list(map(json.loads, log.read_text().splitlines())) if log.exists() else []
    entries, done = load_corpus([PROJECT / "corpus"]), {record["entry"] for record in records}
    campaign = Campaign(entries, arguments.seed)
    for entry in in_fair_order(entries, arguments.seed):
        if sum(len(record["mutants"]) for record in records) >= arguments.mutants:
            break
        if entry.id not in done:
            records.append(campaign.run(entry, arguments.each))
            with log.open("a") as file:
                print(json.dumps(records[-1]), file=file)
    write_report("soundness.md", report(records, arguments.each, arguments.seed))
    return 1 if faults(records) else 0


sys.exit(main())

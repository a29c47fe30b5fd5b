"""Mutate the corpus's proved targets, and look for wrong verdicts. Writes reports/soundness.md."""

import argparse
import gc
import os
import shlex
import sys
import tempfile
from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(PROJECT / "benchmarks"), str(PROJECT / "tests")]


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser(each: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python benchmarks/soundness", description=__doc__)
    add = parser.add_argument
    add("--mutants", type=_positive, default=10_000, help="stop when the runner has judged so many")
    add("--each", type=_positive, default=each, help="the most mutants of one target")
    add("--seed", type=int, default=0)
    add("--jobs", type=_positive, default=os.cpu_count() or 1, help="default: one for each core")
    add("--all-defaults", action="store_true", help="judge default options on every mutant")
    add("--log", type=Path, help="keeps the results; a later run goes on from them")
    add(
        "--only",
        action="append",
        metavar="PATTERN",
        help="just the entries whose id matches, such as 'math/*'; prints the report, and does "
        "not write it; repeatable",
    )
    add(
        "--cases",
        type=Path,
        metavar="DIR",
        help="write a case folder for each fault, and each mutant told apart but not decided",
    )
    return parser


def _warm_up(source: Path) -> None:
    """Load once what each entry's process would load for itself."""
    from mlir_validator.syntax import load_text, read_program

    read_program(load_text(source))
    for module in ("z3", "cvc5"):
        import_module(module)
    gc.freeze()
    gc.set_threshold(100_000)


def main() -> int:
    from publish import REPORTS, write_report
    from soundness.campaign import in_fair_order, run
    from soundness.faults import faults, write_cases
    from soundness.figures import report
    from soundness.records import EVERY, Log, Settings, judged
    from soundness.trial import record_of

    from mlir_encodings.errors import InvalidInput
    from mlir_validator.workflows.gate.corpus import load_corpus
    from mlir_validator.workflows.gate.toolbox import Toolbox

    parser = _parser(Settings.each)
    given = parser.parse_args()
    every = EVERY | ({"default": 1} if given.all_defaults else {})
    settings, patterns = Settings(given.seed, given.each, every), given.only or ["*"]
    path = given.log or Path(tempfile.mkdtemp()) / "soundness.jsonl"
    try:
        corpus = load_corpus([PROJECT / "corpus"])
        entries = [e for e in corpus if any(fnmatchcase(e.id, each) for each in patterns)]
        if not entries:
            raise InvalidInput("no entry matches --only")
        log, toolbox = Log(path, settings), Toolbox(entries, {})
    except (InvalidInput, OSError) as error:
        parser.error(str(error))
    print(f"The results go to {path}", file=sys.stderr)
    _warm_up(entries[0].source)

    work, records, count = partial(record_of, toolbox=toolbox, settings=settings), [], 0
    for record in run(in_fair_order(entries, given.seed), work, log, given.mutants, given.jobs):
        records.append(record)
        count += len(judged(record))
        progress = f"{count:6,} {record['seconds']:5.1f} s  {record['entry']}"
        notes = [f"({record['skipped']})"] if "skipped" in record else faults([record])
        print(progress, *notes, sep=" " if "skipped" in record else "\n    ", file=sys.stderr)

    words = ["--mutants", given.mutants, "--each", given.each, "--seed", given.seed]
    words += ["--all-defaults"] * given.all_defaults
    words += [word for pattern in given.only or () for word in ("--only", pattern)]
    text = report(records, settings, f"{parser.prog} {shlex.join(map(str, words))}", given.jobs)
    # The last section is another benchmark's.
    _, *kept = (REPORTS / "soundness.md").read_text("utf-8").partition("\n## Enumeration\n")
    print(text) if given.only else write_report("soundness.md", text + "".join(kept))
    if given.cases:
        write_cases(records, given.cases)
    return 1 if faults(records) else 0


sys.exit(main())

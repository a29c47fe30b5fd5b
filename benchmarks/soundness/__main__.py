"""Mutate proved targets, run them, and look for wrong verdicts. Writes reports/soundness.md."""

import argparse
import gc
import os
import pkgutil
import random
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(PROJECT / "benchmarks"), str(PROJECT / "tests")]


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    from mlir_validator.verdicts.gate import Shard

    def shard(text: str) -> Shard:
        index, count = map(int, text.split("/"))
        return Shard(index, count)

    parser = argparse.ArgumentParser(prog="python benchmarks/soundness", description=__doc__)
    add = parser.add_argument
    add("--mutants", type=_positive, default=100_000, help="stop when so many have been run")
    add("--seed", type=int, default=0)
    add("--jobs", type=_positive, default=os.cpu_count() or 1, help="default: one for each core")
    add("--log", type=Path, metavar="DIR", help="keeps the results; a later run goes on from them")
    add(
        "--shard",
        type=shard,
        default=Shard(1, 1),
        metavar="I/N",
        help="do one part of N, and write no report; a run on a folder with all their logs does",
    )
    add(
        "--only",
        action="append",
        metavar="PATTERN",
        help="just the families that match, such as 'hunt*'; prints the report, and does not "
        "write it; repeatable",
    )
    add(
        "--cases",
        type=Path,
        metavar="DIR",
        help="write a case folder for each fault, and each mutant told apart but not decided",
    )
    return parser


def _warm_up() -> None:
    """Load once what each batch's process would load for itself."""
    for name in ("mlir_encodings", "mlir_validator.checking"):
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(module.name)
    import_module("z3")
    import_module("mlir_validator.system.z3_settings").own_the_process()
    import_module("soundness.verdicts").stop_shrinking()
    gc.freeze()
    gc.set_threshold(100_000)


def _commit() -> str:
    command = ["git", "-C", PROJECT, "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def main() -> int:
    from publish import REPORTS, write_report
    from soundness.campaign import belongs, run, schedule
    from soundness.faults import faults, write_cases
    from soundness.figures import report
    from soundness.records import Log, Record
    from soundness.seeds import families
    from soundness.trial import Settings, Trial

    from mlir_encodings.errors import InvalidInput

    parser = _parser()
    given, commit = parser.parse_args(), _commit()
    settings, folder = Settings(given.seed), given.log or Path(tempfile.mkdtemp())
    patterns = given.only or ["*"]
    try:
        chosen = {k: x for k, x in families().items() if any(fnmatchcase(k, p) for p in patterns)}
        if not chosen:
            raise InvalidInput(f"--only matches none of {', '.join(families())}")
        log = Log(folder, given.seed, given.shard)
    except (InvalidInput, OSError) as error:
        parser.error(str(error))
    print(f"The results go to {folder}", file=sys.stderr)
    _warm_up()

    def is_chosen(batch: str) -> bool:
        return batch.rpartition("/")[0] in chosen and belongs(batch, given.shard)

    def work(batch: str) -> Record:
        (family, _, number), trial = batch.rpartition("/"), Trial(batch, settings)
        with trial.timing("pairs"):
            seeds = chosen[family].batch(int(number), random.Random(f"{given.seed} {batch}"))
        return trial.record(seeds) | {"commit": commit}

    rates = {name: family.rate for name, family in chosen.items()}
    batches = schedule(rates, {name: x.size for name, x in chosen.items() if x.size is not None})
    wanted = -(-given.mutants // given.shard.count)
    try:
        for record, count in run(batches, is_chosen, work, log, wanted, given.jobs):
            progress = (
                f"{count:7,} {sum(record.get('seconds', {}).values()):5.1f} s  {record['batch']}"
            )
            print(progress, *faults([record]), sep="\n    ", file=sys.stderr)
    except KeyboardInterrupt:
        print(f"Interrupted. Go on with --log {folder}", file=sys.stderr)
        return 130

    records = [record for batch, record in log.records.items() if is_chosen(batch)]
    text = report(records, settings, f"{parser.prog} --mutants {given.mutants} --seed {given.seed}")
    # The last section is another benchmark's.
    _, *kept = (REPORTS / "soundness.md").read_text("utf-8").partition("\n## Enumeration\n")
    is_whole = not given.only and given.shard.count == 1
    write_report("soundness.md", text + "".join(kept)) if is_whole else print(text)
    if given.cases:
        write_cases(records, given.cases)
    return 1 if faults(records) else 0


sys.exit(main())

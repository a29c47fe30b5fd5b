"""Measures the rule for loop nests, and writes a section of reports/loop-nests.md.

Run it as: python benchmarks/loop_nests.py sizes | pairs FOLDER | mutants FOLDER
Each folder in FOLDER has a src.mlir and a tgt.mlir, and is named KERNEL--PIPELINE.
"""

import argparse
import itertools
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import numpy as np
from publish import REPORTS, machine, measured, table, write_section
from soundness.calling import Arrays, dtype_of
from soundness.lowering import GENERIC, lower, optimise
from soundness.mutations import mutants_of

from mlir_encodings.ir import FunctionType, Op
from mlir_encodings.ir.symbols import definitions
from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Program, Text, read_program, read_programs
from soundness import native

REPORT = "loop-nests.md"
KERNELS = REPORTS.parent / "corpus" / "kernels" / "nests"
SIZES = "64", "4096", "?"
REPEATS = 5
SMALL = 40
"""Mutants get buffers of at most this many elements along each axis, so that they can be run."""
COUNTS = (2, 3, 5, 6, 7, 9, 12, 35)
EACH = 16


def checked(source: Path, target: Path) -> tuple[dict, float]:
    report, _, cpu = measured("pair", source, target, "--no-may-alias")
    return report, cpu


def sizes() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "src.mlir"), Path(folder, "tgt.mlir")
        for kernel in ("jacobi-2d", "lu", "gemm"):
            verdicts, times = set(), []
            for size in SIZES:
                text = (KERNELS / f"{kernel}-dyn.mlir").read_text().replace("?", size)
                [text] = optimise([text], ["--canonicalize"])
                source.write_text(text)
                [tiled] = optimise([text], ["--affine-loop-tile=tile-size=24"])
                assert "step 24" in tiled, f"{kernel} was not tiled"
                target.write_text(tiled)
                runs = [checked(source, target) for _ in range(REPEATS)]
                verdicts.update(report["verdict"] for report, _ in runs)
                times.append(statistics.median(cpu for _, cpu in runs))
            cells = [f"{seconds:.2f} s" for seconds in times]
            rows.append([f"`{kernel}`", *cells, f"{times[1] / times[0]:.2f}", ", ".join(verdicts)])
    header = ["kernel", *SIZES[:2], "dynamic", "4096 against 64", "verdicts"]
    text = (
        "The corpus's kernels, after `--affine-loop-tile=tile-size=24`. Each time is the median of "
        f"{REPEATS} runs of the\nwhole command, in CPU seconds.\n\n{table(header, rows)}"
    )
    publish("Cost by size", text, "sizes")


def publish(title: str, text: str, arguments: str) -> None:
    command = f"```sh\npython benchmarks/loop_nests.py {arguments}\n```"
    write_section(REPORT, title, f"{text}\n\n{command}\n\n{machine()}")


def function_of(text: str) -> tuple[Program, Op]:
    program = read_program(Text("kernel.mlir", text))
    return program, next(op for _, op in definitions(program.module))


def executed(texts: Sequence[str], inputs: Sequence[Sequence[Arrays]]) -> list[list | None]:
    """Each text's outputs on its inputs, with bounds checks. None for one that does not compile."""
    _, function = function_of(texts[0])
    plain = optimise(texts, ["--lower-affine"])
    lowered = dict(zip(filter(None, plain), lower([*filter(None, plain)]), strict=True))
    jobs = [(lowered.get(text), own) for text, own in zip(plain, inputs, strict=True)]
    outputs = iter(native.run([native.job_of(x, function, own) for x, own in jobs if x]))
    return [next(outputs) if program else None for program, _ in jobs]


def runner_confirms(case: Path, counterexample: dict) -> bool:
    texts = [(case / name).read_text() for name in ("src.mlir", "tgt.mlir")]
    types, arrays = function_of(texts[0])[1].attribute("function_type", FunctionType).inputs, []
    if "poison" in str(counterexample["arguments"]):
        return False
    for argument, type in zip(counterexample["arguments"], types, strict=True):
        array = np.full(argument["shape"], argument.get("fill") or 0, dtype_of(type))
        if argument.get("values") is not None:
            array = np.array(argument["values"], dtype_of(type)).reshape(argument["shape"])
        for exception in argument.get("exceptions") or ():
            array[tuple(exception["index"])] = exception["value"]
        arrays.append(array)
    ours, theirs = executed(texts, [[arrays]] * 2)
    return bool(ours and theirs) and ours[0] is not None and native.differ(ours[0], theirs[0])


def cases_in(folder: Path) -> list[Path]:
    return sorted(each.parent for each in folder.glob("*/src.mlir"))


def pairs(folder: Path) -> None:
    kinds = "proved", "confirmed", "not confirmed", "undecided"
    counts, names, times = defaultdict(Counter), defaultdict(list), []
    for case in cases_in(folder):
        report, cpu = checked(case / "src.mlir", case / "tgt.mlir")
        kind = "proved" if report["verdict"] == "proved" else "undecided"
        if report["verdict"] == "counterexample":
            is_real = runner_confirms(case, report["functions"][0]["counterexample"])
            kind = "confirmed" if is_real else "not confirmed"
        print(case.name, kind, f"{cpu:.1f}", file=sys.stderr)
        for row in (case.name.partition("--")[2], "all"):
            counts[row][kind] += 1
        names[kind].append(f"`{case.name}`")
        times.append(cpu)
    order = sorted(counts, key=lambda row: (row == "all", row))
    rows = [[row, counts[row].total(), *(counts[row][kind] for kind in kinds)] for row in order]
    lists = [
        f"- {kind.capitalize()}: {', '.join(names[kind])}." for kind in kinds[1:] if names[kind]
    ]
    text = (
        f"{table(['pipeline', 'pairs', *kinds], rows)}\n\nThe whole command takes a median of "
        f"{statistics.median(times):.1f} CPU seconds, and at most {max(times):.1f}.\n\n"
    )
    publish("Verdicts", text + "\n".join(lists), "pairs FOLDER")


def shrunk(text: str) -> str:
    def small(shape: re.Match) -> str:
        return re.sub(r"\d+(?=x)", lambda size: str(min(int(size[0]), SMALL)), shape[0])

    return re.sub(r"memref<(\d+x)+", small, text)


def drawn_inputs(function: Op, chance: random.Random) -> Iterator[Arrays]:
    """Integer arguments are counts: all alike, and then mixed."""
    types = function.attribute("function_type", FunctionType).inputs
    numbers = np.random.default_rng(chance.getrandbits(32))
    for counts in [*([n] for n in COUNTS), *[COUNTS[:5]] * 3]:
        yield [
            np.array(chance.choice(counts), dtype_of(type))
            if dtype_of(type).kind == "i" and not hasattr(type, "shape")
            else numbers.uniform(1, 9, getattr(type, "shape", ())).astype(dtype_of(type))
            for type in types
        ]


@cache
def defined_runs(source: str) -> list[tuple[Arrays, Arrays]]:
    """Inputs on which `source` stays within its buffers, and what it gives."""
    inputs = list(drawn_inputs(function_of(source)[1], random.Random(0)))
    runs = executed([source] * len(inputs), [[each] for each in inputs])
    return [(each, run[0]) for each, run in zip(inputs, runs, strict=True) if run[0] is not None]


def told_apart(source: str, target: str, chance: random.Random) -> tuple[list[str], int]:
    """Some mutants of `target` that execution tells from `source`, and how many were run."""
    program, function = function_of(optimise([target], GENERIC)[0])
    # A right mutant that copies a whole buffer on each trip only runs out of time or memory.
    drawn = (x for x in mutants_of(program, function, chance) if x.kind != "copied buffers")
    texts = [each.text for each in itertools.islice(drawn, 2 * EACH)]
    texts = list(itertools.compress(texts, optimise(texts, GENERIC)))[:EACH]
    defined = defined_runs(source)
    runs = executed(texts, [[each for each, _ in defined]] * len(texts))
    return [
        text
        for text, outputs in zip(texts, runs, strict=True)
        if any(native.differ(x[1], y) for x, y in zip(defined, outputs or (), strict=False))
    ], len(texts)


def mutants(folder: Path, count: int, minutes: float, seed: int, keep: Path | None) -> None:
    chance, ends = random.Random(seed), time.monotonic() + 60 * minutes
    cases, verdicts, tried, used = cases_in(folder), Counter(), 0, set()
    chance.shuffle(cases)
    is_proved: dict[Path, bool] = {}
    for case in itertools.cycle(cases):
        if verdicts.total() >= count or time.monotonic() > ends:
            break
        source, target = (shrunk((case / name).read_text()) for name in ("src.mlir", "tgt.mlir"))
        if case not in is_proved:
            report = validate(source, target, may_alias=False, method="prove")
            is_proved[case] = report.verdict == "proved"
        if not is_proved[case]:
            continue
        wrong, run = told_apart(source, target, chance)
        tried, used = tried + run, used | {case}
        ours, *programs = read_programs([Text("kernel.mlir", each) for each in (source, *wrong)])
        for text, program in zip(wrong, programs, strict=True):
            verdict = validate_programs(ours, program, Options(may_alias=False)).verdict
            verdicts[verdict] += 1
            print(
                verdicts.total(), case.name, verdict, f"{time.process_time():.1f}", file=sys.stderr
            )
            if keep and verdict != "counterexample":
                (kept := keep / f"{case.name}-{verdicts.total()}").mkdir(parents=True)
                (kept / "src.mlir").write_text(source)
                (kept / "tgt.mlir").write_text(text)
    total = verdicts.total()
    rows = [[name, n, f"{n / total:.1%}"] for name, n in verdicts.most_common()]
    rows += [["proved", 0, "0%"]] * ("proved" not in verdicts)
    text = (
        f"Of {tried:,} mutants of {len(used)} proved targets, `mlir-runner` told {total:,} from "
        f"their source. Those got:\n\n{table(['verdict', 'mutants', 'share'], rows)}"
    )
    publish("Mutants", text, f"mutants FOLDER --count {total} --seed {seed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["sizes", "pairs", "mutants"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--count", type=int, default=2000, help="how many wrong mutants to check")
    parser.add_argument("--minutes", type=float, default=120, help="when to stop short of that")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the mutants that are not refuted")
    given = parser.parse_args()
    if given.part == "sizes":
        sizes()
    elif given.folder is None or not cases_in(given.folder):
        parser.error("give a folder of pairs")
    elif given.part == "pairs":
        pairs(given.folder)
    else:
        mutants(given.folder, given.count, given.minutes, given.seed, given.keep)


if __name__ == "__main__":
    main()

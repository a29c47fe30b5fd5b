"""Times whole processes and warm checks. Each command writes its section of reports/speed.md.

Run them on an idle machine: python benchmarks/speed.py {pairs CASES | cores | networks}
CASES is a folder of right pairs, each a folder with src.mlir and tgt.mlir.
"""

import argparse
import compileall
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from networks import resnet18, transformer_block
from programs import compiled, matmul, tiling
from publish import machine, table, write_section
from timing import Run, process

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Transform
from mlir_validator.syntax import load_text
from mlir_validator.workflows.gate.jobs import Validation, validate_batch

BATCH = 32
IMPORT = "import xdsl.parser, z3"
FUNCTIONS = 1000
PAIRS_FOR_EACH_IMPORT = 3


def whole_program(
    source: str, transform: Transform, cores: Sequence[int | None], timeout: int = 600
) -> list[Run]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "source.mlir"), Path(folder, "target.mlir")]
        for file, text in zip(files, compiled(source, transform), strict=True):
            file.write_text(text.content)
        arguments = ["pair", *files, "--json", "--timeout", str(timeout)]
        return [process(arguments, cores=n) for n in cores]


def runs_table(what: str, runs: dict[str, Run]) -> str:
    rows = (
        [name, verdict(run), f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}"]
        for name, run in runs.items()
    )
    return table([what, "verdict", "seconds", "CPU seconds", "peak MB of a process"], rows)


def verdict(run: Run) -> str:
    return str(json.loads(run.output)["verdict"])


def warm(pair: Sequence[Path]) -> float:
    started = time.monotonic()
    validate(*pair, may_alias=False)
    return time.monotonic() - started


def in_a_worker(pairs: Sequence[Sequence[Path]]) -> list[float]:
    """As a worker of `gate` takes them: each pair's check, and its share of a batch's reading."""
    options = Options(may_alias=False)
    jobs = [Validation("", *map(load_text, pair), None, options, False) for pair in pairs]
    seconds: list[float] = []
    while left := jobs[len(seconds) :]:
        seconds += [answer.seconds for answer in validate_batch(left[:BATCH])]
    return seconds


def module_of(count: int) -> str:
    return "".join(matmul(64 + n, name=f"matmul{n}") for n in range(count))


def small_pairs(cases: Path) -> None:
    pairs = [(path, path.with_name("tgt.mlir")) for path in sorted(cases.rglob("src.mlir"))]
    if not pairs:
        sys.exit(f"{cases} holds no src.mlir")
    cold, imports = [], []
    for at, pair in enumerate(pairs):
        # In turns, so that a change in the machine's speed is the same for both.
        if at % PAIRS_FOR_EACH_IMPORT == 0:
            imports.append(process(["-c", IMPORT], sys.executable))
        cold.append(process(["pair", *pair, "--no-may-alias", "--json"]))
    clock, cpu = (
        statistics.median(map(of, cold)) / statistics.median(map(of, imports))
        for of in (lambda run: run.seconds, lambda run: run.cpu_seconds)
    )
    timings = {
        f'`python -c "{IMPORT}"`': [run.seconds for run in imports],
        "`mlir-validate --help`": [process(["--help"]).seconds for _ in range(11)],
        "`mlir-validate pair --no-may-alias`": [run.seconds for run in cold],
        "`validate()` in a warm process, with an mlir-opt for each": list(map(warm, pairs)),
        f"a warm worker of `gate`, which reads {BATCH} with one mlir-opt": in_a_worker(pairs),
    }
    rows = [(what, f"{statistics.median(t):.2f}", f"{max(t):.2f}") for what, t in timings.items()]
    write_section(
        "speed.md",
        "Small pairs",
        f"""`python benchmarks/speed.py pairs CASES` writes this section. {machine()}
The {len(pairs)} pairs are real output of mlir-opt and xDSL on small kernels, and
{sum(verdict(run) == "proved" for run in cold)} of them are proved.

From a cold start, the median pair takes **{clock:.2f} times** as long as importing xDSL's parser
and Z3, and {cpu:.2f} times the CPU time, mlir-opt's included.

{table(["what", "median seconds", "slowest"], rows)}""",
    )


def many_functions() -> None:
    one, two = whole_program(module_of(FUNCTIONS), tiling([[32, 48, 7]]), [1, 2])
    write_section(
        "speed.md",
        "Many functions",
        f"""`python benchmarks/speed.py cores` writes this section. {machine()}
One file holds {FUNCTIONS:,} tiled matmuls, each of another size. `mlir-validate pair`, with its
default `--jobs`, runs **{one.seconds / two.seconds:.2f} times** as fast on two cores as on one.
Reading uses one core.

{runs_table("cores allowed", {"1": one, "2": two})}""",
    )


def large_functions() -> None:
    networks = {"ResNet-18": resnet18(), "transformer block": transformer_block()}
    runs = {name: whole_program(*network, [None], 30)[0] for name, network in networks.items()}
    write_section(
        "speed.md",
        "Networks",
        f"""`python benchmarks/speed.py networks` writes this section. {machine()}
Each is one run of `mlir-validate pair` on one function at its real size (a 224 by 224 image;
512 tokens, 12 heads, width 768), in which mlir-opt 22 tiles each layer and fuses its producers
into it. `benchmarks/networks.py` generates them. The timeout is the default, 30 s. In the
transformer block, fusion repeats float sums, whose order is open.

{runs_table("program", runs)}""",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sections = parser.add_subparsers(required=True)
    pairs = sections.add_parser("pairs")
    pairs.add_argument("cases", type=Path)
    pairs.set_defaults(measure=small_pairs)
    sections.add_parser("cores").set_defaults(measure=many_functions)
    sections.add_parser("networks").set_defaults(measure=large_functions)
    arguments = vars(parser.parse_args())
    # An installed package comes with its bytecode, and a checkout may not.
    for root in "encodings", "validator":
        compileall.compile_dir(Path(__file__).resolve().parents[1] / root, quiet=1)
    arguments.pop("measure")(**arguments)


if __name__ == "__main__":
    main()

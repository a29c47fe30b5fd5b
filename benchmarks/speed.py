"""Times whole processes and warm checks, and writes reports/speed.md.

Run it on an idle machine: python benchmarks/speed.py CASES
CASES is a folder of right pairs, each a folder with src.mlir and tgt.mlir.
"""

import argparse
import compileall
import json
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from networks import resnet18, transformer_block
from programs import compiled, matmul, tiling
from publish import machine, table, write_report
from timing import process

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Transform
from mlir_validator.syntax import load_text
from mlir_validator.workflows.gate.jobs import Validation, validate_batch

BATCH = 32


def whole_program(name: str, source: str, transform: Transform) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "source.mlir"), Path(folder, "target.mlir")]
        texts = compiled(source, transform)
        for file, text in zip(files, texts, strict=True):
            file.write_text(text.content)
        run = process(["pair", *files, "--json", "--timeout", "600"])
    lines, verdict = len(texts[1].content.splitlines()), json.loads(run.output)["verdict"]
    return [name, lines, verdict, f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]


def warm(pair: Sequence[Path]) -> float:
    started = time.monotonic()
    validate(*pair)
    return time.monotonic() - started


def in_a_worker(pairs: Sequence[Sequence[Path]]) -> list[float]:
    """As a worker of `gate` takes them: each pair's check, and its share of a batch's reading."""
    jobs = [Validation("", *map(load_text, pair), None, Options(), False) for pair in pairs]
    seconds: list[float] = []
    while left := jobs[len(seconds) :]:
        seconds += [answer.seconds for answer in validate_batch(left[:BATCH])]
    return seconds


def module_of(count: int) -> str:
    return "".join(matmul(64 + n, name=f"matmul{n}") for n in range(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    # An installed package comes with its bytecode, and a checkout may not.
    for root in "encodings", "validator":
        compileall.compile_dir(Path(__file__).resolve().parents[1] / root, quiet=1)
    sources = sorted(parser.parse_args().cases.rglob("src.mlir"))
    pairs = [(source, source.with_name("tgt.mlir")) for source in sources]
    # These come first: a child's peak memory starts at that of its parent.
    programs = [
        whole_program(f"{count} tiled functions", module_of(count), tiling([[32, 48, 7]]))
        for count in (100, 1000)
    ]
    programs.append(whole_program("ResNet-18", *resnet18()))
    programs.append(whole_program("transformer block", *transformer_block()))
    timings = {
        "`--help`": [process(["--help"]).seconds for _ in range(11)],
        f"{len(pairs)} pairs, each from a cold start": [
            process(["pair", *p]).seconds for p in pairs
        ],
        "each through `validate()` in a warm process, with an mlir-opt of its own": [
            warm(pair) for pair in pairs
        ],
        f"each in a warm worker of `gate`, which reads {BATCH} with one mlir-opt": in_a_worker(
            pairs
        ),
    }
    rows = [(what, f"{statistics.median(t):.2f}", f"{max(t):.2f}") for what, t in timings.items()]
    write_report(
        "speed.md",
        f"""# Speed

`python benchmarks/speed.py CASES` writes this page. {machine()}
Times are on the clock, in seconds, with mlir-opt 22 as the reader. The pairs are real output of
mlir-opt and xDSL on small kernels, across all supported dialects.

{table(["what", "median", "slowest"], rows)}

## Large programs

Each is one run of `mlir-validate pair`. A network is one function at its real size (a 224 by 224
image; 512 tokens, 12 heads, width 768), in which mlir-opt 22 tiles each layer and fuses its
producers into it. `benchmarks/networks.py` generates them.

{table(["program", "lines of target", "verdict", "seconds", "peak MB"], programs)}
""",
    )


if __name__ == "__main__":
    main()

"""Times whole processes and warm checks, and writes reports/speed.md.

Run it on an idle machine: python benchmarks/speed.py CASES
CASES is a folder of right pairs, each a folder with src.mlir and tgt.mlir.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from networks import resnet18, transformer_block
from programs import compiled, matmul, tiling
from publish import machine, table, write_report

from mlir_validator import validate
from mlir_validator.compilers import Transform

COMMAND = str(Path(sys.executable).with_name("mlir-validate"))


def process(arguments: Sequence[str | Path]) -> tuple[float, float, bytes]:
    """The seconds, the peak megabytes and the output of one run of the command."""
    started = time.monotonic()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return time.monotonic() - started, usage.ru_maxrss / 1024, output


def whole_program(name: str, source: str, transform: Transform) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "source.mlir"), Path(folder, "target.mlir")]
        texts = compiled(source, transform)
        for file, text in zip(files, texts, strict=True):
            file.write_text(text.content)
        seconds, megabytes, output = process(["pair", *files, "--json", "--timeout", "600"])
    lines = len(texts[1].content.splitlines())
    return [name, lines, json.loads(output)["verdict"], f"{seconds:.1f}", f"{megabytes:.0f}"]


def warm(pair: Sequence[Path]) -> float:
    started = time.monotonic()
    validate(*pair)
    return time.monotonic() - started


def module_of(count: int) -> str:
    return "".join(matmul(64 + n, name=f"matmul{n}") for n in range(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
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
        "`--help`": [process(["--help"])[0] for _ in range(11)],
        f"{len(pairs)} pairs, each from a cold start": [process(["pair", *p])[0] for p in pairs],
        "the same in a warm process, reading included": [warm(pair) for pair in pairs],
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

"""Measures StableHLO on folders of programs, and writes those sections of reports/stablehlo.md.

python benchmarks/stablehlo.py [--programs FOLDER] [--models FILE...] [--testdata FOLDER]
It needs iree-opt.
"""

import argparse
import random
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from publish import REPORTS, machine, measured, table, write_section

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import ComplexType, FloatType, FunctionType
from mlir_encodings.ir.symbols import definitions
from mlir_encodings.terms import complexes
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator import validate
from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.syntax import Text, read_programs

sys.path.append(str(REPORTS.parent / "tests"))
from support.running import execute  # type: ignore[import-not-found]

PAGE = "stablehlo.md"
LOWERING = ("--inline", "--iree-stablehlo-input-transformation-pipeline")
_CHECKS = re.compile(r"^.*custom_call @check\..*\n", re.MULTILINE)
_LARGEST_FILE = 20_000


def _op_of(name: str) -> str:
    return re.split(r"_(?:bfloat|float|int|uint|bool|complex)\d*(?:_|$)", name)[0]


def lowerings(folder: Path, timeout: float, sample: int | None) -> None:
    paths = sorted(folder.glob("*.mlir"))
    drawn = sorted(random.Random(0).sample(paths, sample or len(paths)))
    texts = [Text(path.stem, path.read_text()) for path in drawn]
    targets = find_compiler("iree-opt").compile_many(texts, Transform(LOWERING), 600)
    pairs = [(a, b) for a, b in zip(texts, targets, strict=True) if isinstance(b, Text)]
    printed = find_compiler("iree-opt").compile_many(
        [text for pair in pairs for text in pair], Transform(("--mlir-print-op-generic",)), 600
    )
    ops, seconds = defaultdict[str, Counter[str]](Counter), []
    for (source, _), *sides in zip(pairs, printed[::2], printed[1::2], strict=True):
        started = time.process_time()
        report = validate(*(x.content for x in sides if isinstance(x, Text)), timeout=timeout)
        ops[report.verdict][_op_of(source.name)] += 1
        seconds += [time.process_time() - started] * (report.verdict == "proved")
        print(source.name, report.verdict, file=sys.stderr, flush=True)
    rows = [
        [
            f"`{verdict}`",
            counts.total(),
            f"{counts.total() / len(pairs):.1%}",
            ", ".join(f"`{op}` {n}" for op, n in counts.items()) * (verdict != "proved"),
        ]
        for verdict, counts in sorted(ops.items(), key=lambda item: -item[1].total())
    ]
    text = f"""{machine()}
Of {len(paths)} programs, {len(texts)} were drawn with seed 0, and `iree-opt` lowers {len(pairs)}.
Each pair had {timeout:.0f} s on the clock.
A proof took {np.median(seconds):.2f} CPU seconds at the median, and {max(seconds):.1f} at most.

{table(["verdict", "programs", "share", "JAX's ops"], rows)}"""
    write_section(PAGE, "Lowerings", text)


def models(paths: list[Path]) -> None:
    rows = []
    for path in paths:
        printed, _, cpu = measured("run", path, "--tool", "iree-opt", "--", *LOWERING)
        count = len(re.findall(r"\bstablehlo\.", path.read_text()))
        rows.append([path.parent.name, count, f"`{printed['verdict']}`", f"{cpu:.1f}"])
    header = ["model", "ops", "verdict", "CPU seconds of the whole command"]
    write_section(PAGE, "Models", f"{machine()}\n\n{table(header, rows)}")


def _agree(type: object, ours: object, theirs: object) -> bool:
    """Floats to within a few last places of the largest, since sums and functions round freely."""
    format = type.part if isinstance(type, ComplexType) else type
    if not isinstance(format, FloatType):
        return ours == theirs
    sides = [np.array(x, object).ravel().tolist() for x in (ours, theirs)]
    if isinstance(type, ComplexType):
        sides = [[complexes.from_bits(format, bits) for bits in side] for side in sides]
    a, b = (np.array(side, float) for side in sides)
    scale = np.abs(b[np.isfinite(b)]).max(initial=0)
    return bool(np.allclose(a, b, 0, scale * 2.0 ** (4 - format.precision), equal_nan=True))


def executions(folder: Path, per_op: int) -> None:
    by_op = defaultdict[str, list[Path]](list)
    for path in sorted(folder.glob("*.mlir")):
        by_op[_op_of(path.stem)] += [path] * (path.stat().st_size < _LARGEST_FILE)
    draw = random.Random(0)
    paths = [x for each in by_op.values() for x in draw.sample(each, min(per_op, len(each)))]
    texts = [Text(path.stem, _CHECKS.sub("", path.read_text())) for path in paths]
    outcomes = defaultdict[str, list[str]](list)
    for text, program in zip(texts, read_programs(texts), strict=True):
        try:
            if isinstance(program, LocatedError):
                raise program
            ours, theirs = (execute(program.module, function=x) for x in ("main", "expected"))
            main = dict(definitions(program.module))[("main",)]
            types = map(scalar_type, main.attribute("function_type", FunctionType).results)
            if any(None in np.array(x, object).ravel().tolist() for x in ours.results or ()):
                outcomes["rest on a function that has no exact value"].append(text.name)
                continue
            agrees = not ours.ub and all(map(_agree, types, ours.results, theirs.results))
            outcomes["agree" if agrees else "differ"].append(text.name)
        except LocatedError:
            outcomes["have no model, or are too long to run"].append(text.name)
    rows = [
        [outcome, len(names), ", ".join(f"`{x}`" for x in names) * (outcome != "agree")]
        for outcome, names in outcomes.items()
    ]
    text = f"""The sample has up to {per_op} programs of each of JAX's ops, drawn with seed 0
from the files of less than {_LARGEST_FILE // 1000} kB.

{table(["our results and the expected ones", "programs", "which"], rows)}"""
    write_section(PAGE, "Executions", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, help="functions to lower and validate")
    parser.add_argument("--sample", type=int, help="how many of those to take; all by default")
    parser.add_argument("--timeout", type=float, default=30)
    parser.add_argument("--models", type=Path, nargs="+")
    parser.add_argument("--testdata", type=Path, help="stablehlo/testdata of openxla/stablehlo")
    parser.add_argument("--per-op", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.models:
        models(arguments.models)
    if arguments.testdata:
        executions(arguments.testdata, arguments.per_op)
    if arguments.programs:
        lowerings(arguments.programs, arguments.timeout, arguments.sample)


if __name__ == "__main__":
    main()

"""Mutates the steps of model pipelines, and writes a section of reports/wrong-models.md.

Run it as: python benchmarks/wrong_models.py FOLDER [--count N] [--keep DIR]

FOLDER has a folder for each step, with src.mlir and tgt.mlir. Steps that mlir-opt cannot read or
lower are left out. Results are appended to DIR/mutants.jsonl, and a later run goes on from those.
"""

import argparse
import itertools
import json
import math
import random
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from publish import machine, measured, table, write_section
from soundness.calling import dtype_of
from soundness.lowering import GENERIC, lower, optimise
from soundness.mutations import Mutant, mutants_of

from mlir_encodings.ir import FunctionType, Type
from mlir_encodings.ir.symbols import definitions, is_private
from mlir_validator.syntax import Text, read_program
from soundness import native

DYNAMIC_SIZE = 5
RUNNER_SECONDS = 20
MOST_CANDIDATES = 40


def argument(type: Type, generator: np.random.Generator) -> np.ndarray:
    """As a trained model's: weights keep the size of activations, and vectors are positive."""
    shape, dtype = [size or DYNAMIC_SIZE for size in getattr(type, "shape", ())], dtype_of(type)
    if dtype.kind != "f":
        return np.asarray(generator.integers(-9, 10, shape), dtype)
    if len(shape) < 2:
        return np.asarray(generator.uniform(0.5, 1.5, shape), dtype)
    return generator.normal(0, math.prod(shape[:-1]) ** -0.5, shape).astype(dtype)


def told_apart(step: Path) -> Iterator[Mutant]:
    """Mutants of its target that crash under mlir-runner, or give clearly other results."""
    source = (step / "src.mlir").read_text()
    [generic] = optimise([(step / "tgt.mlir").read_text()], GENERIC)
    if generic is None or "llvm." in generic or (lowered := lower([source])[0]) is None:
        return
    target = read_program(Text("tgt.mlir", generic))
    function = next(op for _, op in definitions(target.module) if op.regions and not is_private(op))
    type, generator = function.attribute("function_type", FunctionType), np.random.default_rng(0)
    arguments = [argument(each, generator) for each in type.inputs]

    def outputs(program: str) -> native.Outputs:
        """A list of one, or None if the program does not compile."""
        return native.run([native.job_of(program, function, [arguments])], RUNNER_SECONDS)[0]

    def is_told_apart(text: str, passes: list[str]) -> bool:
        [program] = lower([optimise([text], passes)[0] or ""] if passes else [text])
        found = program and outputs(program)
        return bool(found) and native.differ(expected, found[0], rounding=True)

    # Without some cleaning up, a right target may overflow the stack.
    [expected] = outputs(lowered) or [None]
    ways = ([], ["--canonicalize"]) if expected else ()
    if (passes := next((x for x in ways if not is_told_apart(generic, x)), None)) is None:
        return
    mutants = mutants_of(target, function, random.Random(step.name))
    candidates = itertools.islice(mutants, MOST_CANDIDATES)
    yield from (mutant for mutant in candidates if is_told_apart(mutant.text, passes))


def checked(step: Path, mutant: Mutant, file: Path) -> dict[str, object]:
    file.write_text(mutant.text)
    report, _, seconds = measured("pair", step / "src.mlir", file)
    found = {"verdict": report["verdict"], "seconds": seconds, "file": file.name}
    return found | {"step": step.name, "kind": mutant.kind, "op": mutant.op, "line": mutant.line}


def records(folder: Path, count: int, kept: Path) -> list[dict]:
    log = kept / "mutants.jsonl"
    done = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    steps = sorted(path.parent for path in folder.glob("*/tgt.mlir"))
    random.Random(0).shuffle(steps)
    before = Counter(each["step"] for each in done)
    streams = {step: itertools.islice(told_apart(step), before[step.name], None) for step in steps}
    while streams and len(done) < count:
        step = min(streams, key=lambda step: sum(each["step"] == step.name for each in done))
        if (mutant := next(streams[step], None)) is None:
            del streams[step]
            continue
        done.append(checked(step, mutant, kept / f"{len(done)}.mlir"))
        with log.open("a") as file:
            print(json.dumps(done[-1]), file=file)
    return done


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = records(arguments.folder, arguments.count, arguments.keep or Path(scratch))
    models: dict[str, list[dict]] = {}
    for record in sorted(found, key=lambda record: record["step"]):
        models.setdefault(record["step"].partition("--")[0], []).append(record)

    def row(name: str, own: list[dict]) -> list[object]:
        verdicts = Counter(record["verdict"] for record in own)
        refuted, median = (
            verdicts.pop("counterexample", 0),
            statistics.median(r["seconds"] for r in own),
        )
        others = ", ".join(f"{n} {verdict}" for verdict, n in verdicts.items())
        return [name, len(own), f"{refuted} ({refuted / len(own):.0%})", others, f"{median:.1f} s"]

    rows = [row(*each) for each in (*models.items(), ("all", found))]
    header = ["model", "mutants", "refuted", "others", "median CPU time"]
    write_section("wrong-models.md", "Mutants", f"{table(header, rows)}\n\n{machine()}")


if __name__ == "__main__":
    main()

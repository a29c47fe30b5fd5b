"""What is fuzzed: each kind of input, how it is damaged, and the code that reads it."""

import json
import random
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.compilers import CompilerFailure, Transform, find_compiler
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text, read_program
from mlir_validator.workflows.gate.baseline import read_baseline
from mlir_validator.workflows.gate.corpus import load_corpus
from mlir_validator.workflows.gate.merging import load_report
from mlir_validator.workflows.lit.plans import Plan, Settings, plans_of
from mlir_validator.workflows.lit.skips import Skip
from support import schedules
from support.ktdp.syntax import VALID
from support.mutations import mangled, mutate, run_line

_TESTS = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Target:
    """`read` raises a `LocatedError` to refuse a text. Any other exception is a fault.

    Run it with an empty `PATH`, so that no mlir-opt reads the text in our place.
    """

    make: Callable[[random.Random], str]
    read: Callable[[str], object]

    def accepts(self, text):
        try:
            self.read(text)
        except LocatedError:
            return False
        return True


def _mutants_of(seeds):
    return lambda chance: mutate(chance.choice(seeds), chance)


def _program(text):
    return read_program(Text("input.mlir", text))


def _sound(report):
    """The validator catches its own exceptions, and only its reason tells of them."""
    assert "internal error" not in (report.reason or ""), report.reason
    if report.verdict == "error":
        raise InvalidInput(report.reason)


def _reader(folder):
    seeds = [path.read_text() for path in sorted(_TESTS.glob("validator/syntax/forms/*"))]
    return Target(_mutants_of(seeds), _program)


def _validation(folder):
    paths = sorted(_TESTS.parent.glob("corpus/kernels/**/*.mlir"))
    seeds = [text for path in paths if len(text := path.read_text()) < 1000]

    def read(text):
        program = _program(text)
        _sound(validate_programs(program, _program(text), Options(method="run", timeout=1)))

    return Target(_mutants_of([re.sub(r"//.*", "", seed) for seed in seeds]), read)


def _ktdp(folder):
    return Target(_mutants_of(list(VALID.values())), _program)


def _schedules(folder):
    steps = [
        [schedules.tile([2], extra="interchange = [0]")],
        [schedules.tile_reduction([2], extra="reduction_dims = [0]")],
        [schedules.step("%one", "split_handle %op", 1), schedules.tile([3], "%one")],
    ]
    seeds = [schedules.schedule(schedules.match("linalg.generic"), *each).content for each in steps]
    compiler, kernel = find_compiler("builtin"), schedules.reduction()

    def read(text):
        try:
            compiler.compile(kernel, Transform((), Text("schedule.mlir", text)), 60)
        except CompilerFailure as failure:
            assert failure.kind == "refused", failure
            raise

    return Target(_mutants_of(seeds), read)


def _run_lines(folder):
    test = folder / "test.mlir"
    test.write_text("module {}")
    settings = Settings(tool_names=frozenset({"mlir-opt", "xdsl-opt"}))

    def read(text):
        try:
            plans = [plan for _, plan in plans_of(test, text, settings)]
        except Skip:
            plans = []
        if not any(isinstance(plan, Plan) for plan in plans):
            raise InvalidInput("skipped")

    return Target(run_line, read)


def _stored(name, read):
    """A file of tests/validator, damaged within a copy of its folder."""
    top, _, rest = name.rpartition(":")

    def target(folder):
        path = shutil.copytree(_TESTS / "validator" / top, folder / "copy") / rest
        seed = path.read_text()

        def write_and_read(text):
            path.write_bytes(text.encode())
            read(path)

        return Target(lambda chance: mangled(seed, chance), write_and_read)

    return target


def _replay(path):
    report = WitnessFile.load(path).replay(timeout=1)
    assert report.verdict not in ("proved", "bounded")
    _sound(report)


def _gate_report(path):
    json.dumps(load_report(path).to_json(), allow_nan=False)


_CORPUS = "workflows/gate/format-1/corpus:"
TARGETS = {
    "MLIR, in the built-in reader": _reader,
    "MLIR, read and then run against itself": _validation,
    "KTDP syntax": _ktdp,
    "schedules, in the embedded compiler": _schedules,
    "RUN lines": _run_lines,
    "manifests": _stored(f"{_CORPUS}corpus.toml", lambda path: load_corpus([path])),
    "pipelines": _stored(
        f"{_CORPUS}transforms/cse.toml", lambda path: load_corpus([path.parents[1]])
    ),
    "case.json": _stored(f"{_CORPUS}case/case.json", lambda path: load_corpus([path.parent])),
    "baselines": _stored(f"{_CORPUS}baseline.toml", read_baseline),
    "gate reports": _stored("workflows/gate/format-1:report.json", _gate_report),
    "witnesses, replayed": _stored("pipelines/stored:witness-1.json", _replay),
}
"""Each makes its `Target` in an empty folder."""

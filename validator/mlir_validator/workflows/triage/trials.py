"""Compiling and validating candidates, against one clock."""

import time
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import definitions, is_definition
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.checking.overlap.pool import places_arguments
from mlir_validator.compilers import Compiler, Transform
from mlir_validator.compilers.interface import LEAST_COMPILER_SECONDS
from mlir_validator.pipelines import steps
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.report import FunctionReport, Report, Verdict

INPUT_FILE, TARGET_FILE = "input.mlir", "target.mlir"
_LEAST_SECONDS = 1.0
_MANY_OPS = 20


@dataclass(frozen=True)
class Clock:
    ends: float

    @staticmethod
    def after(seconds: float) -> "Clock":
        return Clock(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return self.ends - time.monotonic()

    def share(self, fraction: float) -> "Clock":
        """A clock for a part of the time that is left."""
        return Clock.after(self.remaining * fraction)

    def limit(self, options: Options, most: float = float("inf")) -> Options:
        seconds = max(min(self.remaining, most), _LEAST_SECONDS)
        return replace(options, timeout=min(options.timeout, seconds))


@dataclass(frozen=True)
class Failing:
    """A pair, and the report of the function that was refuted."""

    source: Program
    target: Program
    report: FunctionReport

    @property
    def kind(self) -> str:
        assert self.report.counterexample
        return self.report.counterexample.failure

    @property
    def is_long(self) -> bool:
        """Whether it pays to look for the ops that differ before anything else."""
        function = function_named(self.source.module, self.report.name)
        is_run = self.kind != "interface"
        return is_run and function is not None and len(function.regions[0][0].ops) > _MANY_OPS

    def focused(self, options: Options) -> Options:
        """`options` for this function alone. An interface is the whole module's."""
        return options if self.kind == "interface" else replace(options, function=self.report.name)

    @property
    def oddities(self) -> int:
        """How much would distract from the bug."""
        return len(self.report.warnings) + self.has_poison_argument + self.needs_overlap

    @property
    def needs_overlap(self) -> bool:
        assert self.report.counterexample
        sizes = (self.report.counterexample.witness or {}).get("sizes", ())
        return places_arguments(sizes)

    @property
    def has_poison_argument(self) -> bool:
        assert self.report.counterexample
        values = (
            value
            for each in self.report.counterexample.arguments
            for value in (
                *(each.values or ()),
                each.fill,
                *(e["value"] for e in each.exceptions or ()),
            )
        )
        return "poison" in values


def function_named(module: Op, name: str) -> Op | None:
    """The function that a report calls `name`."""
    path, _, repeat = name.partition("#")
    found = [op for at, op in definitions(module) if "::".join(at) == path and is_definition(op)]
    position = int(repeat) - 1 if repeat.isdigit() else 0
    return found[position] if position < len(found) else None


def check(
    source: Program | LocatedError, target: Program | LocatedError, options: Options
) -> Failing | Report:
    step = steps.Step(source, target)
    report = step.validate(options)
    wrong = (each for each in report.functions if each.verdict is Verdict.COUNTEREXAMPLE)
    return next((Failing(*step.programs(), function) for function in wrong), report)


def compile_all(
    compiler: Compiler, texts: Sequence[Text], transform: Transform, options: Options
) -> list[Text | LocatedError]:
    outputs = compiler.compile_many(texts, transform, max(options.timeout, LEAST_COMPILER_SECONDS))
    return [Text(TARGET_FILE, out.content) if isinstance(out, Text) else out for out in outputs]

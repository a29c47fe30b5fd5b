"""Validating each pass of a pipeline, as it runs or from its dumps."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, OverflowFlags, Transform, find_compiler
from mlir_validator.compilers.builtin import validator_command
from mlir_validator.compilers.interface import LEAST_COMPILER_SECONDS
from mlir_validator.pipelines.api import text_of
from mlir_validator.pipelines.chains import Chain, run_chain
from mlir_validator.pipelines.dumps import load_dumps
from mlir_validator.pipelines.plans import take_apart
from mlir_validator.pipelines.splicing import chain_of
from mlir_validator.syntax import Text
from mlir_validator.system.failures import failed
from mlir_validator.system.memory import memory_cap
from mlir_validator.verdicts.pipeline import PipelineReport
from mlir_validator.workflows.gate.entry_options import flags_of
from mlir_validator.workflows.gate.pipeline_checks import PipelineCheck, check_pipelines
from mlir_validator.workflows.gate.progress import progress_bar
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.toolbox import Tool

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """Either a `transform` to run on `source`, or `dumps`, whose `source` may be given."""

    source: Text | None
    transform: Transform
    dumps: str | None = None
    tool: str | None = None
    overflow_flags: OverflowFlags | None = None

    def __post_init__(self) -> None:
        if self.dumps is None and self.source is None:
            raise InvalidInput("give the pipeline's input, or its dumps")
        if self.dumps is not None and (self.transform != Transform() or self.overflow_flags):
            raise InvalidInput("the dumps are of a finished run: give no schedule or passes")

    def validate(
        self, options: Options, resources: Resources
    ) -> tuple[PipelineReport, PipelineCheck]:
        """Raises `LocatedError` if there are no passes to report on."""
        started, compiler = time.monotonic(), find_compiler(self.tool, self.overflow_flags)
        chain = self.chain(compiler, options, resources.progress)
        reader = tuple(compiler.reader) if compiler.reader else None
        check = PipelineCheck(chain, reader, options, self.transform.arguments)
        with resources.runner(options, [Tool(compiler, compiler.name, reader, ())]) as runner:
            check_pipelines([check], runner.job, runner.answers)
        report = check.report()
        return replace(
            report,
            compiler=compiler.description if self.dumps is None else None,
            triage=self._triage_command(report, options),
            seconds=round(time.monotonic() - started, 2),
        ), check

    def chain(self, compiler: Compiler, options: Options, progress: bool = False) -> Chain:
        compiler.require()
        if self.dumps is not None:
            return chain_of(load_dumps(self.dumps), self.source, compiler.reader)
        assert self.source
        timeout = max(options.timeout, LEAST_COMPILER_SECONDS)
        steps = len(take_apart(self.source, self.transform).steps)
        with memory_cap(options.memory_limit), progress_bar("compiling", 0, steps, progress) as bar:
            [output] = compiler.compile_many([self.source], self.transform, timeout)
            if not steps and not isinstance(output, Text):
                raise output
            return run_chain(compiler, self.source, self.transform, output, timeout, bar)

    def _triage_command(self, report: PipelineReport, options: Options) -> tuple[str, ...] | None:
        fault = report.first_fault
        # Triage checks one direction.
        if fault is None or all(each.direction for each in fault.functions if each.counterexample):
            return None
        flags = ["--tool", self.tool] if self.tool else []
        flags += ["--overflow-flags", self.overflow_flags] if self.overflow_flags else []
        flags += flags_of(replace(options, equivalent=False))
        source = [self.source.name.replace("<stdin>", "-")] if self.source else []
        if self.dumps is None:
            flags += ["--step", str(fault.last)]
            return tuple(validator_command(source[0], flags, self.transform, "triage"))
        step = f"{fault.first}-" * (fault.first != fault.last) + str(fault.last)
        return ("mlir-validate", "triage", *source, "--dumps", self.dumps, "--step", step, *flags)


def validate_pipeline(
    source: str | os.PathLike[str] | ModuleOp | None = None,
    arguments: Sequence[str] = (),
    *,
    tool: str | None = None,
    schedule: str | os.PathLike[str] | None = None,
    dumps: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    **options: Any,
) -> PipelineReport:
    """Is each pass right that `tool` runs on `source`, given `arguments` and `schedule`?

    With `dumps`, the passes are those of a saved log or tree, and `source` is their input.
    `cache` is a folder to keep verdicts in. The options and the errors are those of `validate`.
    """
    if isinstance(arguments, str):
        raise TypeError("arguments is a list, such as ['--canonicalize', '--cse']")
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be positive")
    settings = Options(**options)
    resources = Resources(jobs=jobs, cache=None if cache is None else Path(cache))
    try:
        script = None if schedule is None else text_of(schedule, "<schedule>")
        pipeline = Pipeline(
            source=None if source is None else text_of(source, "<source>"),
            transform=Transform(tuple(arguments), script),
            dumps=None if dumps is None else os.fspath(dumps),
            tool=tool,
        )
        return pipeline.validate(settings, resources)[0]
    except (LocatedError, MemoryError) as error:
        return PipelineReport(**vars(failed(error)), passes=())

"""Validating whole files, chunk by chunk where they are split at a marker."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.ir.traits import FunctionLike, Module
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.steps import Step, most_functions, read_steps
from mlir_validator.syntax import Program, Text, split_chunks
from mlir_validator.syntax.texts import CHUNK_MARKER
from mlir_validator.system.cores import spread
from mlir_validator.system.failures import failed
from mlir_validator.system.files import write_atomically
from mlir_validator.system.memory import memory_cap
from mlir_validator.system.processes import meanwhile
from mlir_validator.verdicts.report import Report, Verdict, worst

if TYPE_CHECKING:
    from mlir_validator.compilers import Compiler, Transform

Parts = Mapping[tuple[Text, Text], Report]
"""The report on each pair of chunks, or the one on two whole files."""

_STARTING_AND_STOPPING_SECONDS = 0.4
_EMPTY = re.compile(r"\s*+(?:module\s*+\{\s*+\}\s*+)?")


def validate_texts(
    source: Text, target: Text, options: Options, reader: Sequence[str] | None = None
) -> Report:
    """Whatever goes wrong is in the report. `reader` is the tool to try first on both texts."""
    started = time.monotonic()
    try:
        with memory_cap(options.memory_limit), meanwhile(_load_the_checker):
            [step] = read_steps([(source, target)], reader)
            return _validated(step, options, time.monotonic() - started)
    except Exception as error:
        return failed(error)


def _load_the_checker() -> None:
    import_module("mlir_validator.pipelines.validation")


def _validated(step: Step, options: Options, reading: float = 0.0) -> Report:
    try:
        return step.validate(options, reading + _STARTING_AND_STOPPING_SECONDS)
    except Exception as error:
        return failed(error)


def validate_files(
    source: Text, target: Text, options: Options, marker: str | None = None
) -> Parts:
    if marker and (parts := _by_chunk(source, target, options, None, marker)):
        return parts
    whole = validate_texts(source, target, options)
    # A `// -----` line may be a mere comment, so files are split only if they fail as a whole.
    is_split = not whole.functions and all(
        CHUNK_MARKER in each.outline for each in (source, target)
    )
    return (is_split and _by_chunk(source, target, options)) or {(source, target): whole}


def validate_transform(
    compiler: Compiler,
    source: Text,
    transform: Transform,
    options: Options,
    save_as: str | None = None,
) -> Parts:
    """Raises `CompilerFailure`. The target is written to `save_as`, and then goes by that name."""
    from mlir_validator.compilers.arguments import split_marker

    with meanwhile(_load_the_checker):
        target = compiler.compile(source, transform, options.timeout)
    if save_as is not None:
        write_atomically(Path(save_as), target.content)
        target = Text(save_as, target.content)
    marker = split_marker(transform.arguments)
    return (marker and _by_chunk(source, target, options, compiler.reader, marker)) or {
        (source, target): validate_texts(source, target, options, compiler.reader)
    }


def _by_chunk(
    source: Text,
    target: Text,
    options: Options,
    reader: Sequence[str] | None = None,
    marker: str = CHUNK_MARKER,
) -> Parts:
    steps = chunk_steps(source, target, options.function, reader, marker)
    own = options.for_each(map(_function_names, steps.values()), "chunk")
    reports = spread(
        lambda job: _validated(*job),
        list(zip(steps.values(), own, strict=True)),
        lambda job, why: _lost(job[0], why),
    )
    return dict(zip(steps, reports, strict=True))


def _lost(step: Step, why: str) -> Report:
    names = ", ".join(f"@{name}" for name in _function_names(step))
    return Report(verdict=Verdict.UNKNOWN, reason=f"{names}: {why}" if names else why)


def _function_names(step: Step) -> Iterator[str]:
    if isinstance(step.source, Program):
        yield from (name_of(op) for op in step.source.module.walk() if op.has(FunctionLike))


def chunk_steps(
    source: Text,
    target: Text,
    function: str | None,
    reader: Sequence[str] | None = None,
    marker: str = CHUNK_MARKER,
) -> dict[tuple[Text, Text], Step]:
    """The chunks that have something to compare. They may repeat each other's names."""
    # A compiler prints the usual marker, whichever one it was given.
    ours = split_chunks(source, marker)
    theirs = split_chunks(target, marker)
    theirs = theirs if len(ours) == len(theirs) else split_chunks(target)
    if len(ours) != len(theirs):
        return {}
    code = {pair: _code(pair[0]) for pair in zip(ours, theirs, strict=True)}
    pairs = [
        pair
        for pair in code
        if (function or "").removeprefix("@") in code[pair]
        and (code[pair].strip() or not _EMPTY.fullmatch(_code(pair[1])))
    ]
    return {
        pair: step
        for pair, step in zip(pairs, read_steps(pairs, reader), strict=True)
        if _has_function(step, code[pair])
        # A chunk with no function may be left out only if the transform left it alone.
        or (function is None and pair[0] != pair[1] and _differ(step))
    }


def _code(chunk: Text) -> str:
    from mlir_validator.syntax.source import Source

    try:
        return Source(chunk).without_schedules()
    except LocatedError:  # Reading it will say why, and must cost no other chunk its verdict.
        return chunk.outline


def _has_function(step: Step, code: str) -> bool:
    if isinstance(step.source, Program):
        return any(op.has(FunctionLike) for op in step.source.module.walk())
    return most_functions(code) > 0


def _differ(step: Step) -> bool:
    from mlir_validator.checking.modules.outlines import same_module

    if not isinstance(step.source, Program) or not isinstance(step.target, Program):
        return True
    modules = step.source.module, step.target.module
    is_empty = all(op.has(Module) for module in modules for op in module.walk())
    return not is_empty and not same_module(*modules)


def joined(reports: Sequence[Report]) -> Report:
    """A chunk that got no further than reading has no function to show for it, so it warns."""
    verdict = worst(report.verdict for report in reports)
    functions = tuple(function for report in reports for function in report.functions)
    worst_ones = [report for report in reports if report.verdict == verdict]
    told = next((report for report in worst_ones if report.functions), worst_ones[0])
    warnings = [warning for report in reports for warning in report.warnings]
    warnings += (
        f"another chunk's verdict is {report.verdict}: {report.reason}"
        for report in reports
        if report is not told and report.reason and not report.functions
    )
    return replace(told, functions=functions, warnings=tuple(dict.fromkeys(warnings)))

"""`mlir-validate demo`: tile a few kernels with the embedded compiler, and validate each."""

from __future__ import annotations

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.cli import common
from mlir_validator.outputs.terminal import heading, render_report
from mlir_validator.pipelines.whole_files import validate_transform
from mlir_validator.syntax import Text, load_text
from mlir_validator.verdicts.report import FORMAT, Report, Verdict

if TYPE_CHECKING:
    from mlir_validator.compilers import OverflowFlags

KERNELS = Path(__file__).with_name("kernels")
_REDUCTIONS = {
    "addi-nsw": "A sum with nsw",
    "subi-nsw": "A difference with nsw",
    "subi-nuw": "A difference with nuw",
    "muli-nsw": "A product with nsw",
}
_OPENING = """\
Each kernel below is really tiled, by the embedded compiler, and the result is checked against it.
Tiling a reduction makes partial results that start from 0 or 1. LLVM copies the source's overflow
flags onto them, though they can overflow where the source never does."""
_CLOSING = """\
Now try your own:
  mlir-validate run kernel.mlir -- --canonicalize
  mlir-validate pair before.mlir after.mlir"""


@dataclass(frozen=True)
class _Step:
    title: str
    kernel: str
    flags: OverflowFlags
    expected: Verdict


def _steps() -> Iterator[_Step]:
    for kernel, what in _REDUCTIONS.items():
        yield _Step(f"{what}, tiled with its flag copied", kernel, "copy", Verdict.COUNTEREXAMPLE)
    for kernel, what in _REDUCTIONS.items():
        title = f"{what}, tiled with --overflow-flags justified"
        yield _Step(title, kernel, "justified", Verdict.PROVED)
    yield _Step("A matmul of any size, tiled 32x32x8", "matmul", "copy", Verdict.PROVED)


def _report(step: _Step, options: Options) -> Report:
    from mlir_validator.compilers import Transform, find_compiler

    name = f"{step.kernel}.mlir"
    source = Text(name, load_text(KERNELS / name).content)
    compiler = find_compiler("builtin", step.flags)
    [report] = validate_transform(compiler, source, Transform(), options).values()
    return replace(report, compiler=compiler.description)


def add_arguments(parser: ArgumentParser) -> None:
    common.add_json_option(parser)
    common.add_limit_options(parser)
    common.add_cross_check_option(parser)


def run(arguments: Namespace) -> int:
    """Exits with 0 if every verdict is the one that the demo sets out to show, and else with 3."""
    options, colour, results = common.options_of(arguments), common.use_colour(), []
    if not arguments.json:
        print(_OPENING, flush=True)
    for number, step in enumerate(_steps(), 1):
        report = _report(step, options)
        results.append((step, report))
        if not arguments.json:
            story = render_report(replace(report, compiler=None), colour)
            title = heading(f"{number}. {step.title}", colour)
            print(f"\n{title}\n{textwrap.indent(story, '   ')}", flush=True)
    if arguments.json:
        steps = [{"title": step.title, "report": report.to_json()} for step, report in results]
        common.print_json({"format": FORMAT, "steps": steps})
    else:
        print(f"\nThe kernels are in {KERNELS}\n{_CLOSING}")
    return 0 if all(report.verdict == step.expected for step, report in results) else 3

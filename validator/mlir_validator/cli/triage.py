"""`mlir-validate triage`: from a transform that gives wrong results to a bug report."""

from __future__ import annotations

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mlir_encodings.errors import InvalidInput
from mlir_validator.cli import common
from mlir_validator.outputs.printable import printable
from mlir_validator.syntax import Text, load_text
from mlir_validator.verdicts.report import Report, Verdict, exit_code
from mlir_validator.workflows.triage import DEFAULT_BUDGET

if TYPE_CHECKING:
    from mlir_validator.workflows.triage.finding import Finding


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="the program to transform; '-' is standard input")
    add("--target", metavar="FILE", help="the transformed program, in place of a compiler")
    add("--dumps", metavar="PATH", help="a log or a tree of dumps, as 'pipeline' takes")
    add(
        "--step",
        type=_steps,
        metavar="[M-]N",
        help="stop after this pass, as 'pipeline' numbers them; of dumps, take just these",
    )
    add("--out", metavar="DIR", default="triage", help="the report's folder (default: %(default)s)")
    add(
        "--budget",
        type=float,
        default=DEFAULT_BUDGET,
        metavar="SECONDS",
        help="about how long the search may take in all (default: %(default)g)",
    )
    common.add_compiler_options(parser)
    common.add_validation_options(parser)


def _steps(text: str) -> tuple[int, int]:
    first, dash, last = text.partition("-")
    steps = common.positive(first), common.positive(last if dash else first)
    return min(steps), max(steps)


def _check_usage(arguments: Namespace) -> None:
    if arguments.input is None and arguments.dumps is None:
        raise InvalidInput("give INPUT, the program to transform")
    if arguments.dumps is not None and arguments.step is None:
        raise InvalidInput("--dumps needs --step: 'pipeline --dumps' finds the wrong one")
    if not 0 < arguments.budget < math.inf:
        raise InvalidInput("the budget must be a positive number of seconds")
    compiles = [
        arguments.tool,
        arguments.step,
        arguments.schedule,
        arguments.overflow_flags,
        *arguments.tool_arguments,
    ]
    if arguments.target is not None and any(compiles):
        raise InvalidInput("--target is a finished program: give no compiler, schedule or passes")
    paths = [
        path
        for path in (arguments.input, arguments.target, arguments.schedule, arguments.dumps)
        if path
    ]
    if paths.count("-") > 1:
        raise InvalidInput("only one file can come from standard input")
    for path in paths:
        if path != "-" and Path(path).resolve().parent == Path(arguments.out).resolve():
            raise InvalidInput(f"the report could replace '{path}': give another --out")


def _progress(message: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(printable(f"{message} ..."), file=sys.stderr)


def _of_transform(text: Text, arguments: Namespace) -> Iterator[Finding | Report]:
    """With `--split-input-file`, each chunk is a program of its own."""
    from mlir_validator.compilers.arguments import split_marker, without_split_option
    from mlir_validator.pipelines.whole_files import chunk_steps
    from mlir_validator.workflows.triage.investigation import investigate

    compiler, given = common.compiler_of(arguments), common.transform_of(arguments)
    transform = replace(given, arguments=without_split_option(given.arguments))
    options = common.options_of(arguments)
    marker = split_marker(given.arguments)
    pairs = [*chunk_steps(text, text, options.function, None, marker)] if marker else []
    for chunk, _ in pairs or [(text, text)]:
        yield investigate(
            chunk,
            compiler,
            transform,
            options,
            arguments.budget,
            _progress,
            arguments.step and arguments.step[1],
        )


def _of_pair(source: Text, arguments: Namespace) -> Iterator[Finding | Report]:
    """As for `pair`, the files are split into chunks only if they fail as a whole."""
    from mlir_validator.pipelines.whole_files import chunk_steps
    from mlir_validator.syntax.texts import CHUNK_MARKER
    from mlir_validator.workflows.triage.investigation import investigate_pair

    target, options = load_text(arguments.target), common.options_of(arguments)
    whole = investigate_pair(source, target, options, arguments.budget)
    failed = isinstance(whole, Report) and not whole.functions
    is_split = failed and all(CHUNK_MARKER in text.content for text in (source, target))
    chunks = [*chunk_steps(source, target, options.function)] if is_split else []
    yield from (investigate_pair(*pair, options, arguments.budget) for pair in chunks)
    if not chunks:
        yield whole


def _of_dumps(source: Text | None, arguments: Namespace) -> Finding | Report:
    from mlir_validator.workflows.pipeline import Pipeline
    from mlir_validator.workflows.triage.investigation import investigate_pair

    options, (first, last) = common.options_of(arguments), arguments.step
    pipeline = Pipeline(
        source=source, transform=common.transform_of(arguments), dumps=arguments.dumps
    )
    chain = pipeline.chain(common.compiler_of(arguments), options)
    if last > len(chain.links):
        raise InvalidInput(f"there is no step {last}: the last is {len(chain.links)}")
    if (pair := chain.between(first - 1, last - 1)) is None:
        raise InvalidInput("the dumps do not show the program both before and after that step")
    outcome = investigate_pair(*pair, options, arguments.budget)
    doubt = next((link.doubt for link in chain.links[first - 1 : last] if link.doubt), None)
    is_doubtful = doubt and isinstance(outcome, Report)
    return Report(verdict=Verdict.UNKNOWN, reason=doubt) if is_doubtful else outcome


def _first_finding(outcomes: Iterable[Finding | Report]) -> Finding | Report:
    from mlir_validator.pipelines.whole_files import joined

    reports = []
    for outcome in outcomes:
        if not isinstance(outcome, Report):
            return outcome
        reports.append(outcome)
    return joined(reports)


def run(arguments: Namespace) -> int:
    from mlir_validator.workflows.triage import folder, wording

    _check_usage(arguments)
    out = Path(arguments.out)
    folder.require_usable(out)
    text = None if arguments.input is None else load_text(arguments.input)
    if text is None or arguments.dumps is not None:
        outcome = _of_dumps(text, arguments)
    else:
        investigations = _of_transform if arguments.target is None else _of_pair
        outcome = _first_finding(investigations(text, arguments))
    if isinstance(outcome, Report):
        code = common.show_report(outcome, arguments)
        if not arguments.json and outcome.verdict is not Verdict.ERROR:
            print("No counterexample was found, so no report is written.")
        return code
    confirmation = folder.write_folder(outcome, out)
    if arguments.json:
        common.print_json(folder.summary(outcome, confirmation))
    else:
        rows = wording.facts(outcome)
        rows += [("mlir-runner", f"{confirmation.status}: {confirmation.why}")]
        rows += [("Report", str(out / folder.REPORT_FILE))]
        lines = [wording.title(outcome), *(f"  {label + ':':19}{fact}" for label, fact in rows)]
        print(printable("\n".join([*lines, *outcome.notes, "", outcome.counterexample.story])))
    return exit_code(Verdict.COUNTEREXAMPLE)

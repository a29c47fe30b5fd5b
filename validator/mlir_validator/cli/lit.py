"""`mlir-validate lit`: validate what the RUN lines of a lit suite do."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from mlir_encodings.errors import InvalidInput
from mlir_validator.cli import common
from mlir_validator.cli.baselines import add_baseline_options, check_baseline, conclude
from mlir_validator.cli.gate_common import add_running_options, resources_of
from mlir_validator.outputs import ci as publishing
from mlir_validator.verdicts.report import exit_code

if TYPE_CHECKING:
    from mlir_validator.compilers import Compiler
    from mlir_validator.workflows.lit.plans import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a test, or a folder of them")
    common.add_validation_options(parser)
    group = parser.add_argument_group("the suite")
    add = group.add_argument
    add("--tool", metavar="CMD", help="the opt tool to run (default: an mlir-opt, else builtin)")
    for flag, metavar, kind, meaning in (
        ("--tool-name", "NAME", str, "what RUN lines call the tool (default: its own name)"),
        ("--feature", "NAME", str, "a feature for REQUIRES, UNSUPPORTED, XFAIL and %%if"),
        ("--substitute", "NAME=TEXT", _substitution, "a substitution that lit.cfg computes"),
        ("--allow", "NAME", str, "an option or pass that may write files or load code"),
    ):
        meaning += "; repeatable"
        add(flag, metavar=metavar, type=kind, action="append", default=[], help=meaning)
    add_baseline_options(parser)
    add_running_options(parser)
    publishing.add_output_options(parser)


def _substitution(text: str) -> tuple[str, str]:
    name, equals, replacement = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"expected NAME=TEXT, not '{text}'")
    return name, replacement


def run(arguments: Namespace) -> int:
    from mlir_validator.compilers import find_compiler
    from mlir_validator.outputs.printable import printable
    from mlir_validator.workflows.lit.results import SKIPPED
    from mlir_validator.workflows.lit.running import Suite
    from mlir_validator.workflows.lit.summary import render_chunk, render_summary, why_nothing

    if arguments.tool_arguments:
        raise InvalidInput("the RUN lines give the tool's arguments; put any others in --tool")
    options, compiler = common.options_of(arguments), find_compiler(arguments.tool)
    given = common.given_options(arguments)
    suite = Suite(arguments.paths, _settings(arguments, compiler), arguments.baseline, given)
    check_baseline(suite, arguments)
    publishing.check_outputs(arguments, suite.files)
    flags = ["--tool", compiler.name, *_suite_flags(arguments)]
    report, judged = suite.run(
        compiler, resources_of(arguments), flags, arguments.only, arguments.shard
    )
    as_json = report.to_json(options.require_proof) if arguments.json else {}
    if suite.has_baseline or arguments.update_baseline or arguments.shard:
        return conclude(suite, judged, arguments, as_json)
    if not arguments.json:
        colour = common.use_colour()
        for chunk in report.chunks:
            print(render_chunk(chunk, colour))
        print(render_summary(report, colour), flush=True)
    publishing.publish(judged, arguments)
    if arguments.json:
        common.print_json(as_json)
    if set(report.outcomes) == {SKIPPED}:
        print(printable(f"mlir-validate: error: {why_nothing(report)}"), file=sys.stderr)
    return exit_code(report.verdict(options.require_proof), options.require_proof)


def _suite_flags(arguments: Namespace) -> list[str]:
    given = {
        "tool-name": arguments.tool_name,
        "feature": arguments.feature,
        "substitute": ["=".join(pair) for pair in arguments.substitute],
        "allow": arguments.allow,
    }
    return [f"--{flag}={value}" for flag, values in given.items() for value in values]


def _settings(arguments: Namespace, compiler: Compiler) -> Settings:
    from mlir_validator.compilers.builtin import BUILTIN
    from mlir_validator.workflows.lit.plans import Settings, plain_name
    from mlir_validator.workflows.lit.substitutions import Substitutions, pattern_of

    program = compiler.name if os.path.isfile(compiler.name) else shlex.split(compiler.name)[0]
    own = ["mlir-opt", "xdsl-opt"] if program == BUILTIN else [program]
    # The longest first, so that `%opt` does not spoil `%opt2`.
    given = sorted(dict(arguments.substitute).items(), key=lambda pair: -len(pair[0]))
    return Settings(
        tool_names=frozenset(map(plain_name, arguments.tool_name or own)),
        features=frozenset([f"system-{sys.platform}", *arguments.feature]),
        substitutions=Substitutions(tuple((pattern_of(name), text) for name, text in given)),
        allowed=frozenset(name.lstrip("-") for name in arguments.allow),
    )

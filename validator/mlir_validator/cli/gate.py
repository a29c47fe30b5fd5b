"""`gate`: validate a corpus, and fail on what is worse than its baseline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.cli.baselines import add_baseline_options, check_baseline, conclude
from mlir_validator.cli.common import add_validation_options, given_options
from mlir_validator.cli.gate_common import add_running_options, resources_of
from mlir_validator.outputs import ci as publishing
from mlir_validator.workflows.gate.gate import Gate


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "exit codes: 0 the gate passes, 1 it fails, 2 it could not run."
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="DIR", help="a corpus: its folder, or its manifest")
    add(
        "--tool",
        action="append",
        default=[],
        metavar="[NAME=]CMD",
        help="the command for one of the corpus's tools, such as build/bin/mlir-opt; repeatable",
    )
    add_baseline_options(parser)
    add_validation_options(parser)
    add_running_options(parser)
    publishing.add_output_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.tool_arguments:
        raise InvalidInput("a gate takes nothing after '--': passes belong in a transform's file")
    gate = Gate(arguments.paths, arguments.baseline, given_options(arguments))
    check_baseline(gate, arguments)
    publishing.check_outputs(arguments, gate.files)
    report = gate.run(resources_of(arguments), arguments.tool, arguments.only, arguments.shard)
    return conclude(gate, report, arguments)

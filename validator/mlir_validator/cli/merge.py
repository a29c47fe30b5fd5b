"""`merge`: one report from those of a gate's shards."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlir_validator.cli.common import add_json_option
from mlir_validator.cli.gate_common import show_gate
from mlir_validator.outputs import ci as publishing
from mlir_validator.workflows.gate.merging import merge


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "exit codes: 0 the gate passes, 1 it fails, 2 a shard is missing or amiss."
    parser.add_argument(
        "reports", nargs="+", type=Path, metavar="REPORT", help="what 'gate --shard --json' printed"
    )
    add_json_option(parser)
    publishing.add_output_options(parser)


def run(arguments: Namespace) -> int:
    report = merge(arguments.reports)
    publishing.check_outputs(arguments, [*arguments.reports, *(e.source for e in report.entries)])
    return show_gate(report, arguments)

"""`mlir-validate replay`: run both programs on a saved counterexample."""

from argparse import ArgumentParser, Namespace

from mlir_validator.cli import common


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="WITNESS", help="what --witness saved, or '-'")
    common.add_json_option(parser)
    common.add_limit_options(parser)


def run(arguments: Namespace) -> int:
    from mlir_validator.pipelines.witnesses import WitnessFile

    timeout = common.options_of(arguments).timeout
    return common.show_report(WitnessFile.load(arguments.file).replay(timeout), arguments)

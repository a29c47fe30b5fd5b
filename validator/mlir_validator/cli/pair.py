"""`mlir-validate pair`: does the target refine the source?"""

from argparse import ArgumentParser, Namespace

from mlir_validator.cli import common
from mlir_validator.cli.checking import check_paths, with_witness_saved
from mlir_validator.pipelines.whole_files import validate_files
from mlir_validator.syntax import load_text
from mlir_validator.system.cores import forking


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help="the program before; '-' is standard input")
    parser.add_argument("target", metavar="TGT", help="the program after the transform")
    parser.add_argument(
        "--split-input-file",
        metavar="MARKER",
        help="check each chunk on its own; the '=MARKER' may be left out",
    )
    common.add_jobs_option(parser, forks=True)
    common.add_validation_options(parser)
    common.add_evidence_options(parser)


def run(arguments: Namespace) -> int:
    check_paths(arguments, [arguments.source, arguments.target])
    source, target = load_text(arguments.source), load_text(arguments.target)
    options = common.options_of(arguments)
    with forking(arguments.forks):
        parts = validate_files(source, target, options, arguments.split_input_file)
    return common.show_report(with_witness_saved(parts, arguments.witness, options), arguments)

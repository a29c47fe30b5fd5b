"""`mlir-validate pair`: does the target refine the source?"""

from argparse import ArgumentParser, Namespace

from mlir_validator.cli import common
from mlir_validator.cli.checking import check_pairs, check_paths, chunk_pairs
from mlir_validator.syntax import load_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help="the program before; '-' is standard input")
    parser.add_argument("target", metavar="TGT", help="the program after the transform")
    common.add_validation_options(parser)
    common.add_evidence_options(parser)


def run(arguments: Namespace) -> int:
    check_paths(arguments, [arguments.source, arguments.target])
    pair = load_text(arguments.source), load_text(arguments.target)
    report = check_pairs([pair], arguments)
    # A `// -----` line may be a mere comment, so files are split only if they fail as a whole.
    if not report.functions and all("// -----" in text.content for text in pair):
        chunks = chunk_pairs(*pair, arguments.function)
        report = check_pairs(chunks, arguments) if chunks else report
    return common.show_report(report, arguments)

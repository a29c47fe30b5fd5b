"""`mlir-validate run`: have a compiler make the target, then validate it."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from mlir_validator.cli import common
from mlir_validator.cli.checking import check_pairs, check_paths, chunk_pairs
from mlir_validator.compilers import CompilerFailure
from mlir_validator.compilers.arguments import without_split_option
from mlir_validator.syntax import Text, load_text
from mlir_validator.system.failures import failed
from mlir_validator.system.files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT [options] [-- ARGS...]"
    parser.add_argument("input", metavar="INPUT", help="the program; '-' is standard input")
    parser.add_argument("--save-target", metavar="FILE", help="keep what the compiler made")
    common.add_validation_options(parser)
    common.add_compiler_options(parser)
    common.add_evidence_options(parser)


def run(arguments: Namespace) -> int:
    options = common.options_of(arguments)
    check_paths(arguments, [arguments.input, arguments.schedule])
    source = load_text(arguments.input)
    compiler, transform = common.compiler_of(arguments), common.transform_of(arguments)
    try:
        target = compiler.compile(source, transform, options.timeout)
    except CompilerFailure as failure:
        return common.show_report(replace(failed(failure), compiler=compiler.name), arguments)
    if arguments.save_target is not None:
        write_atomically(Path(arguments.save_target), target.content)
        target = Text(arguments.save_target, target.content)
    is_split = without_split_option(transform.arguments) != transform.arguments
    pairs = (is_split and chunk_pairs(source, target, options.function)) or [(source, target)]
    report = check_pairs(pairs, arguments, compiler.reader)
    return common.show_report(replace(report, compiler=compiler.description), arguments)

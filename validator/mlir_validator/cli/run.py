"""`mlir-validate run`: have a compiler make the target, then validate it."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from mlir_validator.cli import common
from mlir_validator.cli.checking import check_paths, with_witness_saved
from mlir_validator.compilers import CompilerFailure
from mlir_validator.pipelines.whole_files import validate_transform
from mlir_validator.syntax import load_text
from mlir_validator.system.cores import forking
from mlir_validator.system.failures import failed


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT [options] [-- ARGS...]"
    parser.add_argument("input", metavar="INPUT", help="the program; '-' is standard input")
    parser.add_argument("--save-target", metavar="FILE", help="keep what the compiler made")
    common.add_jobs_option(parser, forks=True)
    common.add_validation_options(parser)
    common.add_compiler_options(parser)
    common.add_evidence_options(parser)


def run(arguments: Namespace) -> int:
    options = common.options_of(arguments)
    check_paths(arguments, [arguments.input, arguments.schedule])
    source = load_text(arguments.input)
    compiler, transform = common.compiler_of(arguments), common.transform_of(arguments)
    try:
        with forking(arguments.forks):
            parts = validate_transform(compiler, source, transform, options, arguments.save_target)
    except CompilerFailure as failure:
        return common.show_report(replace(failed(failure), compiler=compiler.name), arguments)
    report = with_witness_saved(parts, arguments.witness, options)
    return common.show_report(replace(report, compiler=compiler.description), arguments)

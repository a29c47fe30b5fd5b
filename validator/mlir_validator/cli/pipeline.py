"""`mlir-validate pipeline`: validate each pass on its own, and conclude for the whole."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.cli import common
from mlir_validator.cli.checking import check_paths
from mlir_validator.cli.gate_common import add_resource_options, resources_of
from mlir_validator.outputs import ci as publishing
from mlir_validator.outputs.ci.pipeline import as_entries, render_page
from mlir_validator.outputs.passes import render_pipeline
from mlir_validator.pipelines.chains import Chain
from mlir_validator.pipelines.conclusions import Span
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import load_text
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.pipeline import PassResult, PipelineReport
from mlir_validator.workflows.gate.pipeline_checks import PipelineCheck
from mlir_validator.workflows.pipeline import Pipeline


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s INPUT [options] [-- ARGS...]\n       %(prog)s [INPUT] --dumps PATH [options]"
    )
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="the program; '-' is standard input")
    add("--dumps", metavar="PATH", help="a log or a tree that --mlir-print-ir-after-all wrote")
    add("--save-steps", type=Path, metavar="DIR", help="write the program after each pass there")
    common.add_validation_options(parser)
    common.add_compiler_options(parser)
    common.add_evidence_options(parser)
    add_resource_options(parser.add_argument_group("how it runs"))
    publishing.add_output_options(parser)


def run(arguments: Namespace) -> int:
    options, folder = common.options_of(arguments), arguments.save_steps
    inputs = [path for path in (arguments.input, arguments.schedule, arguments.dumps) if path]
    check_paths(arguments, inputs)
    publishing.check_outputs(arguments, [*inputs, *filter(None, [arguments.witness])])
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInput("--save-steps needs a new or empty folder", Location(str(folder)))
    pipeline = Pipeline(
        source=None if arguments.input is None else load_text(arguments.input),
        transform=common.transform_of(arguments),
        dumps=arguments.dumps,
        tool=arguments.tool,
        overflow_flags=arguments.overflow_flags,
    )
    report, check = pipeline.validate(options, resources_of(arguments))
    if not arguments.json:
        print(render_pipeline(report, common.use_colour()))

    def programs(result: PassResult) -> tuple[str, str] | None:
        pair = check.chain.between(result.number - 1, result.number - 1)
        return pair and (pair[0].content, pair[1].content)

    # A file that cannot be written is an error, and that must then be the one JSON object.
    entries = as_entries(
        report, pipeline.source.name if pipeline.source else None, options.require_proof
    )
    publishing.publish(
        entries, arguments, lambda: render_page(report, programs, options.require_proof)
    )
    if folder:
        _save_steps(check.chain, folder)
    if arguments.witness:
        _save_witness(report, check, arguments.witness)
    if arguments.json:
        common.print_json(report.to_json())
    return report.exit_code(options.require_proof)


def _save_steps(chain: Chain, folder: Path) -> None:
    programs = [
        ("input", chain.source.content),
        *((each.name, each.output) for each in chain.links),
    ]
    for number, (name, text) in enumerate(programs):
        if isinstance(text, str):
            stem = re.sub(r"[^\w.]+", "-", name, flags=re.ASCII).strip("-")[:80]
            write_atomically(folder / f"{number:0{len(str(len(programs)))}}-{stem}.mlir", text)


def _save_witness(report: PipelineReport, check: PipelineCheck, path: str) -> None:
    if fault := report.first_fault:
        for pair in check.pairs(Span(fault.first - 1, fault.last - 1)):
            part = check.parts.get(pair)
            if witness := part and WitnessFile.of(part, *pair, check.options):
                return witness.save(path)

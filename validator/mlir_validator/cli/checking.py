"""What `pair` and `run` share: checking texts, and keeping the evidence."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir.traits import Module
from mlir_validator.cli.common import options_of
from mlir_validator.pipelines.api import validate_texts
from mlir_validator.syntax import Program, Text, read_programs, split_chunks
from mlir_validator.system.destinations import MLIR, WITNESS, check_destinations
from mlir_validator.verdicts.report import Report, Verdict, worst


def check_paths(arguments: Namespace, inputs: Sequence[str | None]) -> None:
    """Refuses to read standard input twice, or to write over what the user has."""
    if list(inputs).count("-") > 1:
        raise InvalidInput("only one file can come from standard input")
    outputs = [(arguments.witness, WITNESS), (getattr(arguments, "save_target", None), MLIR)]
    if any(path == "-" for path, _ in outputs):
        raise InvalidInput("standard output holds the report: name a file to write to")
    check_destinations(outputs, inputs)


def chunk_pairs(source: Text, target: Text, function: str | None) -> list[tuple[Text, Text]]:
    """The chunks that have something to compare. They may repeat each other's names."""
    from mlir_validator.syntax.source import Source

    ours, theirs = split_chunks(source), split_chunks(target)
    if len(ours) != len(theirs):
        return []
    marks = ("func.func", (function or "").removeprefix("@"))
    return [
        pair
        for pair in zip(ours, theirs, strict=True)
        if all(mark in Source(pair[0]).without_schedules() for mark in marks)
        or (function is None and _differ(*pair))
    ]


def _differ(source: Text, target: Text) -> bool:
    """A chunk with no function may be left out only if the transform left it alone."""
    from mlir_validator.checking.modules.outlines import same_module

    if source == target:
        return False
    ours, theirs = read_programs([source, target])
    if not isinstance(ours, Program) or not isinstance(theirs, Program):
        return True
    ops = (op for program in (ours, theirs) for op in program.module.walk())
    is_empty = all(op.has(Module) for op in ops)
    return not is_empty and not same_module(ours.module, theirs.module)


def joined(reports: Sequence[Report]) -> Report:
    verdict = worst(report.verdict for report in reports)
    return replace(
        next(report for report in reports if report.verdict == verdict),
        functions=tuple(function for report in reports for function in report.functions),
    )


def check_pairs(
    pairs: Sequence[tuple[Text, Text]], arguments: Namespace, reader: Sequence[str] | None = None
) -> Report:
    """One report for all `pairs`. The first counterexample goes to `--witness`."""
    options = options_of(arguments)
    reports = [validate_texts(source, target, options, reader) for source, target in pairs]
    whole = joined(reports)
    if arguments.witness is None:
        return whole
    from mlir_validator.pipelines.witnesses import WitnessFile

    found = (WitnessFile.of(r, *pair, options) for r, pair in zip(reports, pairs, strict=True))
    try:
        if witness := next(filter(None, found), None):
            witness.save(arguments.witness)
    except InvalidInput as error:
        return replace(whole, verdict=Verdict.ERROR, reason=str(error))
    return whole

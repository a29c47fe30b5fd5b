"""What `pair` and `run` share: checking texts, and keeping the evidence."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.api import validate_texts
from mlir_validator.cli.common import options_of
from mlir_validator.reading import Text, split_chunks
from mlir_validator.report import Report, Verdict, worst


def check_paths(inputs: Sequence[str | None], outputs: Iterable[str | None]) -> None:
    """Refuses to read standard input twice, or to write over an input."""
    if list(inputs).count("-") > 1:
        raise InvalidInput("only one file can come from standard input")
    for output in filter(None, outputs):
        if output == "-":
            raise InvalidInput("standard output holds the report: name a file to write to")
        for input in filter(None, inputs):
            with suppress(OSError, ValueError):
                if os.path.isfile(input) and os.path.samefile(input, output):
                    raise InvalidInput("this is an input: it won't be written", Location(output))


def chunk_pairs(source: Text, target: Text, function: str | None) -> list[tuple[Text, Text]]:
    """The chunks that have something to compare. They may repeat each other's names."""
    from mlir_validator.reading.source import Source

    ours, theirs = split_chunks(source), split_chunks(target)
    if len(ours) != len(theirs):
        return []
    marks = ("func.func", (function or "").removeprefix("@"))
    return [
        pair
        for pair in zip(ours, theirs, strict=True)
        if all(mark in Source(pair[0]).without_schedules() for mark in marks)
    ]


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
    from mlir_validator.witnesses import WitnessFile

    found = (WitnessFile.of(r, *pair, options) for r, pair in zip(reports, pairs, strict=True))
    try:
        if witness := next(filter(None, found), None):
            witness.save(arguments.witness)
    except InvalidInput as error:
        return replace(whole, verdict=Verdict.ERROR, reason=str(error))
    return whole

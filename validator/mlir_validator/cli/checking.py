"""What `pair` and `run` share: the files that they read and write."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.whole_files import Parts, joined
from mlir_validator.system.destinations import MLIR, WITNESS, check_destinations
from mlir_validator.verdicts.report import Report, Verdict


def check_paths(arguments: Namespace, inputs: Sequence[str | None]) -> None:
    """Refuses to read standard input twice, or to write over what the user has."""
    if list(inputs).count("-") > 1:
        raise InvalidInput("only one file can come from standard input")
    outputs = [(arguments.witness, WITNESS), (getattr(arguments, "save_target", None), MLIR)]
    if any(path == "-" for path, _ in outputs):
        raise InvalidInput("standard output holds the report: name a file to write to")
    check_destinations(outputs, inputs)


def with_witness_saved(parts: Parts, path: str | None, options: Options) -> Report:
    """One report for all `parts`. The first counterexample goes to `path`."""
    whole = joined(list(parts.values()))
    if path is None:
        return whole
    from mlir_validator.pipelines.witnesses import WitnessFile

    found = (WitnessFile.of(report, *pair, options) for pair, report in parts.items())
    try:
        if witness := next(filter(None, found), None):
            witness.save(path)
    except InvalidInput as error:
        return replace(whole, verdict=Verdict.ERROR, reason=str(error))
    return whole

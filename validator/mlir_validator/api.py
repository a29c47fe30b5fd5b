"""Validating two programs from their text."""

from __future__ import annotations

from collections.abc import Sequence

from mlir_encodings.errors import LocatedError
from mlir_validator.options import Options
from mlir_validator.reading import Text, read_programs
from mlir_validator.report import Report, failed


def validate_texts(
    source: Text, target: Text, options: Options, reader: Sequence[str] | None = None
) -> Report:
    """`reader` is the tool to try first on both texts."""
    from mlir_validator.validation import validate_programs

    ours, theirs = read_programs([source, target], reader)
    if isinstance(ours, LocatedError):
        return failed(ours)
    if isinstance(theirs, LocatedError):
        return failed(theirs)
    return validate_programs(ours, theirs, options)

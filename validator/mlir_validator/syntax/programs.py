"""Programs: a text, and the module that it holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING

from mlir_encodings.errors import LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.texts import Text

if TYPE_CHECKING:
    from mlir_encodings.ir import Op


@dataclass
class Program:
    text: Text
    module: Op
    """Always a module, even where the text spells none."""
    unread: Mapping[Op, LocatedError] = field(default_factory=dict)
    """The functions in `module` that are mere stubs, each with why it could not be read."""


def read_programs(
    texts: Sequence[Text], reader: Sequence[str] | None = None
) -> list[Program | LocatedError]:
    """Reads all `texts` in as few processes as may be. `reader` is the tool to try first."""
    from mlir_validator.syntax.readers import read_modules

    return [
        outcome if isinstance(outcome, LocatedError) else Program(text, outcome)
        for text, outcome in zip(texts, read_modules(texts, reader), strict=True)
    ]


def read_program(text: Text, reader: Sequence[str] | None = None) -> Program:
    (outcome,) = read_programs([text], reader)
    if isinstance(outcome, LocatedError):
        raise outcome
    return outcome

"""Compile, read, validate: the one way from texts to a report.

Each stage takes many programs, so that a tool is started once for all of them, and hands an error
on in the place of the program that it spoiled.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from mlir_encodings.errors import LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program, Text, read_programs
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.report import Report

if TYPE_CHECKING:
    from mlir_validator.compilers import Compiler, CompilerFailure, Transform

_SIGNATURE = re.compile(r'@(?:[\w$.-]++|"[^"\n]*+")\s*+\(|\bfunction_type\b')


@dataclass(frozen=True)
class Step:
    """A program before and after one transform, or for each side why there is none."""

    source: Program | LocatedError
    target: Program | LocatedError

    def programs(self) -> tuple[Program, Program]:
        """Raises the source's error, or else the target's."""
        if isinstance(self.source, LocatedError):
            raise self.source
        if isinstance(self.target, LocatedError):
            raise self.target
        return self.source, self.target

    def validate(self, options: Options, overhead: float = 0.0) -> Report:
        """`overhead` is the seconds spent so far, which the functions' timeouts share."""
        try:
            source, target = self.programs()
        except LocatedError as error:
            return failed(error)
        from mlir_validator.pipelines.validation import validate_programs

        return validate_programs(source, target, options, overhead)


def compile_all(
    compiler: Compiler, inputs: Sequence[tuple[Text, Transform]], timeout: float
) -> list[Text | CompilerFailure]:
    """Each text's target. The texts that share a transform share a call of the compiler."""
    groups: dict[Transform, list[Text]] = {}
    for text, transform in inputs:
        groups.setdefault(transform, []).append(text)
    outputs = {
        transform: iter(compiler.compile_many(texts, transform, timeout))
        for transform, texts in groups.items()
    }
    return [next(outputs[transform]) for _, transform in inputs]


def read_all(
    texts: Sequence[Text | LocatedError], reader: Sequence[str] | None = None
) -> list[Program | LocatedError]:
    """Equal texts give one program, so copy it before changing it. `reader` is tried first."""
    distinct = list(dict.fromkeys(text for text in texts if isinstance(text, Text)))
    programs = dict(zip(distinct, read_programs(distinct, reader), strict=True))
    return [programs[text] if isinstance(text, Text) else text for text in texts]


def in_part(
    text: Text | LocatedError, outcome: Program | LocatedError, reader: Sequence[str] | None
) -> Program | LocatedError:
    """Where reading `text` failed in some of its functions, the others."""
    if isinstance(text, LocatedError) or isinstance(outcome, Program):
        return outcome
    from mlir_validator.syntax.salvaging import salvaged

    return salvaged(text, outcome, reader)


def read_steps(
    pairs: Iterable[tuple[Text | LocatedError, Text | LocatedError]],
    reader: Sequence[str] | None = None,
) -> list[Step]:
    """The passes of a pipeline are `read_steps(pairwise(dumps))`, which reads each dump once."""
    texts = [text for pair in pairs for text in pair]
    read = dict(zip(texts, read_all(texts, reader), strict=True))
    read = {text: in_part(text, outcome, reader) for text, outcome in read.items()}
    programs = [read[text] for text in texts]
    return list(map(Step, programs[::2], programs[1::2]))


def run_steps(
    compiler: Compiler, inputs: Sequence[tuple[Text, Transform]], timeout: float
) -> list[Step]:
    """Where the compiler fails, nothing is read, and both sides are its failure."""
    outputs = compile_all(compiler, inputs, timeout)
    pairs = (
        (text if isinstance(output, Text) else output, output)
        for (text, _), output in zip(inputs, outputs, strict=True)
    )
    return read_steps(pairs, compiler.reader)


def most_functions(code: str) -> int:
    """No fewer than the functions in `code`, of any dialect, for when it has not been read."""
    return len(_SIGNATURE.findall(code))

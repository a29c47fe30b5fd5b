"""Reduction kinds print as bare numbers, which MLIR has renumbered between releases."""

import re
from collections.abc import Sequence
from functools import cache

from mlir_encodings.ir import Op
from mlir_validator.syntax.dialects.registry import kinds_attribute
from mlir_validator.syntax.normaliser import Printed, normalise

_NUMBER = re.compile(r"kind = ([0-9]+)")


def renumber(module: Op, tool: Sequence[str]) -> None:
    """Turns the numbers that `tool` printed into MLIR 22's."""

    def renumbered(op: Op, number: int) -> int:
        numbers = _numbers(tuple(tool))
        if number not in numbers:
            raise op.unsupported(f"with the reduction kind {number}")
        return numbers[number]

    for op in module.walk():
        if name := kinds_attribute.of(op.name):
            if isinstance(number := op.attributes.get(name), int):
                op.attributes[name] = renumbered(op, number)
            else:
                op.attributes[name] = tuple(renumbered(op, each) for each in op.integers(name))


@cache
def _numbers(tool: tuple[str, ...]) -> dict[int, int]:
    from mlir_validator.syntax.dialects.arith import REDUCTION_KINDS
    from mlir_validator.syntax.dialects.memref import program_with_kind

    answers = normalise(tool, [program_with_kind(kind) for kind in REDUCTION_KINDS])
    return {
        int(number[1]): ours
        for ours, answer in enumerate(answers)
        if isinstance(answer, Printed) and (number := _NUMBER.search(answer.text))
    }

"""Reduction kinds print as bare numbers, which MLIR has renumbered between releases."""

import re
from collections.abc import Sequence
from functools import cache

from mlir_encodings.ir import Op
from mlir_validator.syntax.normaliser import Printed, normalise

KINDS = ("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf",
         "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori")  # fmt: skip
"""In the order of their numbers in MLIR 22."""

_NUMBER = re.compile(r"kind = ([0-9]+)")


def renumber(module: Op, tool: Sequence[str]) -> None:
    """Turns the numbers that `tool` printed into MLIR 22's."""

    def renumbered(op: Op, number: int) -> int:
        numbers = _numbers(tuple(tool))
        if number not in numbers:
            raise op.unsupported(f"with the reduction kind {number}")
        return numbers[number]

    for op in module.walk():
        if op.name == "affine.parallel":
            reductions = op.integers("reductions")
            op.attributes["reductions"] = tuple(renumbered(op, kind) for kind in reductions)
        elif op.name == "memref.atomic_rmw":
            op.attributes["kind"] = renumbered(op, op.attribute("kind", int))


@cache
def _numbers(tool: tuple[str, ...]) -> dict[int, int]:
    def sample(kind: str) -> str:
        type = "f32" if kind.endswith("f") else "i32"
        update = f"memref.atomic_rmw {kind} %x, %m[] : ({type}, memref<{type}>) -> {type}"
        return f"func.func @f(%x: {type}, %m: memref<{type}>) {{\n{update}\nreturn\n}}"

    return {
        int(number[1]): ours
        for ours, answer in enumerate(normalise(tool, [sample(kind) for kind in KINDS]))
        if isinstance(answer, Printed) and (number := _NUMBER.search(answer.text))
    }

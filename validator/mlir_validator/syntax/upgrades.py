"""Brings what custom forms, older releases and xDSL leave out or respell to MLIR 22's form."""

import re
from collections.abc import Sequence
from functools import cache

from mlir_encodings.ir import Attribute, DialectAttribute, Op
from mlir_validator.syntax.dialects.registry import kinds_attribute, upgrader
from mlir_validator.syntax.normaliser import Printed, normalise

_NUMBER = re.compile(r"kind = ([0-9]+)")
_CACHED_MAPS = "linalg.memoized_indexing_maps"
_FAST = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
_FLAGS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "overflowFlags": ("arith.overflow", ", ", ("nsw", "nuw")),
    "fastmath": ("arith.fastmath", ",", _FAST),
}


def upgrade(module: Op, written: str) -> None:
    """`written` is the user's text. A normaliser adds caches that it does not have."""
    keeps_caches = _CACHED_MAPS in written
    for op in module.walk():
        attributes = op.attributes
        for name in attributes.keys() & _FLAGS.keys():
            attributes[name] = _spelled_flags(op, name)
        if not keeps_caches:
            attributes.pop(_CACHED_MAPS, None)
        if "operand_segment_sizes" in attributes:
            attributes.setdefault("operandSegmentSizes", attributes.pop("operand_segment_sizes"))
        if complete := upgrader.of(op.name):
            complete(op)


def _spelled_flags(op: Op, name: str) -> Attribute:
    kind, separator, members = _FLAGS[name]
    found = op.attributes[name]
    if not isinstance(found, DialectAttribute) or found.name != kind or found.body == "none":
        return found
    flags = op.flags(name)
    if name == "fastmath" and (flags >= set(members) or "fast" in flags):
        flags, members = flags - set(members) | {"fast"}, ("fast",)
    if unknown := flags - set(members):
        raise op.invalid(f"has the unknown flag '{min(unknown)}'")
    return DialectAttribute(kind, separator.join(filter(flags.__contains__, members)) or "none")


def renumber(module: Op, tool: Sequence[str]) -> None:
    """Kinds of reduction print as bare numbers, which differ between releases of MLIR."""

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

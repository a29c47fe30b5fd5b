"""What the `llvm` attributes of an argument or a result do to the value that is passed."""

import re
from collections.abc import Sequence

from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.ir import Attribute, DialectAttribute, Op
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Scalar

_RANGE = re.compile(r"i\d+,\s*(-?\d+),\s*(-?\d+)")
_OF_A_POINTER = (
    "llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null", "llvm.nonnull",
)  # fmt: skip


def _in_range(op: Op, value: Scalar, range: Attribute) -> Scalar:
    bounds = _RANGE.fullmatch(range.body.strip()) if isinstance(range, DialectAttribute) else None
    if bounds is None:
        raise op.unsupported("with this form of 'llvm.range'")
    low, high, size = int(bounds[1]), int(bounds[2]), 1 << value.width
    count = size if low == high and low % size else (high - low) % size
    return Scalar(value.type, value.value, value.poison | ((value.value - low) % size >= count))


def passed(m: Machine, op: Op, key: str, values: Sequence[Data]) -> list[Data]:
    """`values`, as the `arg_attrs` or `res_attrs` of a function or a call hand them on."""
    result = list(values)
    if key not in op.attributes:
        return result
    marks = signature_attributes(op, key)
    for at, value in enumerate(values):
        if isinstance(value, Scalar) and (at, "llvm.range") in marks:
            value = result[at] = _in_range(op, value, marks[at, "llvm.range"])
        if isinstance(value, Scalar | MemRef) and (at, "llvm.noundef") in marks:
            m.require(~value.poison, "a value that is marked llvm.noundef is poison")
    return result


def vouch_for(m: Machine, op: Op, key: str, values: Sequence[Data]) -> None:
    """No verdict rests on a run that may break what `op` says of the memrefs that it passes."""
    memrefs = {at: value for at, value in enumerate(values) if isinstance(value, MemRef)}
    if not memrefs:
        return
    for at, name in signature_attributes(op, key):
        if at in memrefs and name in _OF_A_POINTER:
            m.open_if(TRUE, f"a memref may not be as its {name} says", is_usual=True)
        if at in memrefs and name == "llvm.noalias":
            others = [place.buffer for x in memrefs if x != at for place in memrefs[x].places]
            others += [each for each in m.memory.externals.values() if each.name.startswith("@")]
            own = [place.buffer for place in memrefs[at].places]
            m.memory.interference.note(own, others)
            if any(
                m.memory.storage.may_overlap(first, second) for first in own for second in others
            ):
                m.open_if(TRUE, "a memref that is marked llvm.noalias may have an alias", True)

"""What the `llvm` attributes of an argument or a result do to the value that is passed."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.ir import Attribute, DialectAttribute, Op
from mlir_encodings.ir.symbols import has_body, symbol_table
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.aggregates import Aggregate
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.windows import Index

_RANGE = re.compile(r"i(\d+),\s*(-?\d+),\s*(-?\d+)")
_POISON = "a value that is marked llvm.noundef is poison"
OF_A_NUMBER = ("llvm.noundef", "llvm.range")
OF_A_POINTER = (
    "llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null", "llvm.nonnull",
)  # fmt: skip


def range_of(attribute: Attribute | None) -> tuple[int, int, int] | None:
    """Where an `llvm.range` starts, how many values it has, and how many the type has."""
    bounds = _RANGE.fullmatch(
        attribute.body.strip() if isinstance(attribute, DialectAttribute) else ""
    )
    if bounds is None:
        return None
    size, low, high = 1 << int(bounds[1]), int(bounds[2]), int(bounds[3])
    return low, size if low == high and low % size else (high - low) % size, size


def _in_range(op: Op, value: Scalar, range: Attribute) -> Scalar:
    if (bounds := range_of(range)) is None or bounds[2] != 1 << value.width:
        raise op.unsupported("with this form of 'llvm.range'")
    low, count, size = bounds
    return Scalar(value.type, value.value, value.poison | ((value.value - low) % size >= count))


def _marked(m: Machine, op: Op, marks: Mapping[str, Attribute], value: Scalar) -> Scalar:
    if "llvm.range" in marks:
        value = _in_range(op, value, marks["llvm.range"])
    if "llvm.noundef" in marks:
        m.require(~value.poison, _POISON)
    return value


def _lane(m: Machine, op: Op, marks: Mapping[str, Attribute], vector: Tensor, at: Index) -> Scalar:
    return _marked(m, op, marks, vector.at(at))


def passed(m: Machine, op: Op, key: str, values: Sequence[Data]) -> list[Data]:
    """`values`, as the `arg_attrs` or `res_attrs` of a function or a call hand them on."""
    result = list(values)
    if key not in op.attributes:
        return result
    marks = signature_attributes(op, key)
    for at, value in enumerate(values):
        own = {name: mark for (position, name), mark in marks.items() if position == at}
        result[at] = _passed(m, op, own, value) if own else value
    return result


def _passed(m: Machine, op: Op, marks: Mapping[str, Attribute], value: Data) -> Data:
    if isinstance(value, Scalar):
        return _marked(m, op, marks, value)
    if isinstance(value, Aggregate):
        return Aggregate(tuple(_passed(m, op, marks, field) for field in value.fields))
    if isinstance(value, MemRef | Pointer) and "llvm.noundef" in marks:
        m.require(~value.poison, _POISON)
    if isinstance(value, Tensor) and marks.keys() & OF_A_NUMBER:
        return m.tabulate(value.shape, value.element_type, partial(_lane, m, op, marks, value))
    return value


def _vouch_for_pointers(
    m: Machine, marks: Mapping[tuple[int, str], Attribute], values: Sequence[Data]
) -> None:
    reached = {
        at: {aim.allocation.buffer for aim in value.aims if aim.allocation}
        for at, value in enumerate(values)
        if isinstance(value, Pointer)
    }
    reached = {at: buffers for at, buffers in reached.items() if not _is_unread(m, at)}
    for at, name in (mark for mark in marks if isinstance(values[mark[0]], Pointer)):
        if name in OF_A_POINTER:
            m.open_if(TRUE, f"a pointer may not be as its {name} says", is_usual=True)
        elif name == "llvm.noalias" and at in reached:
            others = [buffer for other in reached if other != at for buffer in reached[other]]
            others += [each for each in m.memory.externals.values() if each.name.startswith("@")]
            own = reached[at]
            m.memory.interference.note(own, others)
            if any(m.memory.storage.may_overlap(a, b) for a in own for b in others):
                m.open_if(TRUE, "a pointer that is marked llvm.noalias may have an alias", True)


def _is_unread(m: Machine, position: int) -> bool:
    """Whether the callee only puts that argument in a field that nothing takes out again.

    So it is with the first pointer of a descriptor, which is as `llvm.noalias` as the second.
    """
    callee = symbol_table(m.module).callee(m.op, m.calls[-1])
    given = callee.regions[0][0].arguments[position:] if callee and has_body(callee) else ()
    if callee is None or not given:
        return False
    pending, fields = [given[0]], {x.attributes.get("position") for x in users(callee, given[0])}
    for value in pending:  # It grows.
        for op in users(callee, value):
            if op.name == "llvm.insertvalue" and (value is given[0] or value is op.operands[0]):
                pending += [x for x in op.results if x not in pending]
            elif op.name != "llvm.extractvalue" or op.attributes.get("position") in fields:
                return False
    return all(isinstance(field, tuple) and len(field) == 1 for field in fields)


def vouch_for(m: Machine, op: Op, key: str, values: Sequence[Data]) -> None:
    """No verdict rests on a run that may break what `op` says of the memrefs that it passes."""
    if key in op.attributes and any(isinstance(value, Pointer) for value in values):
        _vouch_for_pointers(m, signature_attributes(op, key), values)
    memrefs = {at: value for at, value in enumerate(values) if isinstance(value, MemRef)}
    if not memrefs:
        return
    for at, name in signature_attributes(op, key):
        if at in memrefs and name in OF_A_POINTER:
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

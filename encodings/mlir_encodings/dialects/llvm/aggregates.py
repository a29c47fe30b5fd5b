"""The fields of structs and arrays."""

from collections.abc import Sequence

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Rearranges
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data
from mlir_encodings.values.aggregates import Aggregate, fields_of


def _field(op: Op, whole: Data, at: int) -> Data:
    if not 0 <= at < len(fields := fields_of(whole)):
        raise op.invalid(f"has the position {at}, which is out of bounds")
    return fields[at]


@encodes("llvm.extractvalue", attributes={"position"}, traits={Rearranges})
def extractvalue(m: Machine, op: Op, value: Data) -> Data:
    for at in op.integers("position"):
        value = _field(op, value, at)
    return value


@encodes("llvm.insertvalue", attributes={"position"}, traits={Rearranges})
def insertvalue(m: Machine, op: Op, container: Data, value: Data) -> Data:
    def inserted(whole: Data, position: Sequence[int]) -> Data:
        if not position:
            return value
        at, fields = position[0], fields_of(whole)
        new = inserted(_field(op, whole, at), position[1:])
        return Aggregate((*fields[:at], new, *fields[at + 1 :]))

    return inserted(container, op.integers("position"))

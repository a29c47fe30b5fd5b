"""The `ub` dialect."""

from mlir_encodings.dialects.shared.buffers import new_buffer
from mlir_encodings.ir import DialectAttribute, IntegerType, MemRefType, Op, ScalarType, ShapedType
from mlir_encodings.ir.traits import Poison, Unreachable
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type

declare("ub.unreachable", traits={Unreachable})
_SIZE = IntegerType(32)


@encodes("ub.poison", attributes={"value"}, traits={Poison})
def poison(m: Machine, op: Op) -> Data:
    """Dynamic sizes are arbitrary."""
    whole, type = DialectAttribute("ub.poison"), op.results[0].type
    if op.attributes.get("value", whole) != whole:
        raise op.unsupported("with a partly poisoned value")
    if isinstance(type, ScalarType):
        return Scalar.poisoned(type)
    if not isinstance(type, ShapedType):
        raise op.unsupported(f"of the type {type}")
    sizes = [m.unspecified(_SIZE, ()).at(()).unsigned for size in type.shape if size is None]
    if sizes and m.is_source:
        m.doubt_if(TRUE, "a poison value may have any shape that its type allows")
    contents = Tensor.splat(m.shape_of(type, sizes), Scalar.poisoned(result_type(op)))
    if not isinstance(type, MemRefType):
        return contents
    return m.memory.poisoned(new_buffer(m, contents), TRUE)

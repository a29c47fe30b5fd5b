"""The one op of the `llvm` dialect that C front ends leave in affine code."""

from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Scalar, choose


@encodes("llvm.mlir.undef", traits={Pure})
def undef(m: Machine, op: Op) -> Scalar:
    """Each use may see another value. So a target has to be right even if it is poison."""
    if not isinstance(type := op.results[0].type, ScalarType):
        raise op.unsupported(f"of the type {type}")
    value = m.choices.one_of("undef", Scalar.constant(type, 0), (), Scalar.constant(type, 1))
    if m.is_source:
        return value
    varies = m.choose("uses of undef")
    m.doubt_if(varies, "the uses of an undefined value may differ")
    return choose(varies, Scalar.poisoned(type), value)

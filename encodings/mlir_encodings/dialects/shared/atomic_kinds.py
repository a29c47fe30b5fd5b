"""The ways to combine two scalars that `memref.atomic_rmw` and `affine.parallel` choose from."""

from mlir_encodings.dialects.shared.composing import neutral_elements, scalar_op
from mlir_encodings.ir import FloatType, Op, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.values import Scalar

ASSIGN = "assign"
_KINDS = (
    "addf", "addi", "andi", ASSIGN, "maximumf", "maxnumf", "maxsi", "maxui", "minimumf", "minnumf",
    "minsi", "minui", "mulf", "muli", "ori", "xori",
)  # fmt: skip


def kind_named(op: Op, number: int, type: ScalarType) -> str:
    """The arith op, without its prefix, that MLIR 22 gives this number."""
    if not 0 <= number < len(_KINDS):
        raise op.unsupported(f"of kind {number}")
    kind = _KINDS[number]
    if kind != ASSIGN and kind.endswith("f") != isinstance(type, FloatType):
        raise op.invalid(f"cannot combine values of type {type} by {kind}")
    return kind


def neutral(kind: str, type: ScalarType) -> Scalar:
    # MLIR starts a parallel sum from +0.0.
    return Scalar.constant(type, 0 if kind == "addf" else neutral_elements(type)[kind])


def combine(m: Machine, kind: str, held: Scalar, term: Scalar) -> Scalar:
    return term if kind == ASSIGN else scalar_op(m, f"arith.{kind}", held, term)

"""The ways to combine two scalars that `memref.atomic_rmw` and `affine.parallel` choose from."""

import math

from mlir_encodings.ir import FloatType, IntegerType, Op, ScalarType, Value
from mlir_encodings.machine import Machine
from mlir_encodings.values import Scalar

ASSIGN = "assign"
_KINDS = (
    "addf", "addi", "andi", ASSIGN, "maximumf", "maxnumf", "maxsi", "maxui", "minimumf", "minnumf",
    "minsi", "minui", "mulf", "muli", "ori", "xori",
)  # fmt: skip
_NEUTRAL = {
    "andi": -1, "maximumf": -math.inf, "maxnumf": math.nan, "minimumf": math.inf,
    "minnumf": math.nan, "minui": -1, "mulf": 1, "muli": 1,
}  # fmt: skip


def kind_named(op: Op, number: int, type: ScalarType) -> str:
    """The arith op, without its prefix, that MLIR 22 gives this number."""
    if not 0 <= number < len(_KINDS):
        raise op.unsupported(f"of kind {number}")
    kind = _KINDS[number]
    if kind != ASSIGN and kind.endswith("f") != isinstance(type, FloatType):
        raise op.invalid(f"cannot combine values of type {type} by {kind}")
    return kind


def neutral(kind: str, type: ScalarType) -> Scalar:
    if isinstance(type, IntegerType) and kind in ("maxsi", "minsi"):
        return Scalar.constant(type, type.minimum if kind == "maxsi" else type.maximum)
    return Scalar.constant(type, _NEUTRAL.get(kind, 0))


def combine(m: Machine, kind: str, held: Scalar, term: Scalar) -> Scalar:
    if kind == ASSIGN:
        return term
    op = Op(f"arith.{kind}", results=(Value("", held.type),), location=m.op.location)
    [result] = m.apply(op, [held, term])
    assert isinstance(result, Scalar)
    return result

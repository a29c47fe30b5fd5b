"""Float arithmetic."""

from collections.abc import Callable

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_result
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Operator
from mlir_encodings.machine import Machine
from mlir_encodings.machine.choices import TIE
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, floats, ties
from mlir_encodings.values import Scalar

_BINARY: dict[str, Callable[[Term, Term], Term]] = {
    "arith.addf": floats.fadd,
    "arith.subf": floats.fsub,
    "arith.mulf": floats.fmul,
    "arith.divf": floats.fdiv,
    "arith.remf": floats.frem,
    "arith.maximumf": floats.fmax,
    "arith.minimumf": floats.fmin,
}


@encodes_elementwise("arith.addf", attributes=FASTMATH, traits={Operator("+")})
@encodes_elementwise("arith.subf", attributes=FASTMATH, traits={Operator("-")})
@encodes_elementwise("arith.mulf", attributes=FASTMATH, traits={Operator("*")})
@encodes_elementwise("arith.divf", attributes=FASTMATH, traits={Operator("/")})
@encodes_elementwise("arith.remf", "arith.maximumf", "arith.minimumf", attributes=FASTMATH)
def binary(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return float_result(m, op, _BINARY[op.name](a.value, b.value), a, b)


@encodes_elementwise("arith.negf", attributes=FASTMATH)
def negf(m: Machine, op: Op, a: Scalar) -> Scalar:
    return float_result(m, op, floats.fneg(a.value), a)


@encodes_elementwise("arith.maxnumf", "arith.minnumf", attributes=FASTMATH)
def extreme_number(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    kind = ties.MAXIMUM if op.name == "arith.maxnumf" else ties.MINIMUM
    return float_result(m, op, ties.tie(kind, a.value, b.value, m.choose(TIE)), a, b)

"""Float arithmetic."""

import math
from collections.abc import Callable, Sequence

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_result
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, all_of, floats, ite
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


@encodes_elementwise(*_BINARY, attributes=FASTMATH)
def binary(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return float_result(m, op, _BINARY[op.name](a.value, b.value), a, b)


@encodes_elementwise("arith.negf", attributes=FASTMATH)
def negf(m: Machine, op: Op, a: Scalar) -> Scalar:
    return float_result(m, op, floats.fneg(a.value), a)


def _extreme_number(greatest: bool, values: Sequence[Term]) -> Term:
    """The greatest or least of the `values` that are not NaN. NaN if there is none."""
    format = floats.format_of(values[0])
    neutral = floats.floating(format, -math.inf if greatest else math.inf)
    numbers = [ite(floats.is_nan(value), neutral, value) for value in values]
    extreme = (floats.fmax if greatest else floats.fmin)(*numbers)
    return ite(all_of(map(floats.is_nan, values)), floats.floating(format, math.nan), extreme)


def _candidates(greatest: bool, value: Term) -> Sequence[Term]:
    """The values whose `_extreme_number` is `value`. Opening it up makes regrouping free."""
    extreme = value.args[2] if value.kind == "ite" else value
    if extreme.kind not in ("fmax", "fmin"):
        return [value]
    found = [part.args[2] if part.kind == "ite" else part for part in extreme.args]
    return found if _extreme_number(greatest, found) is value else [value]


@encodes_elementwise("arith.maxnumf", "arith.minnumf", attributes=FASTMATH)
def extreme_number(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    greatest = op.name == "arith.maxnumf"
    mixed_zeros = floats.fequal(a.value, b.value) & a.value.ne(b.value)
    m.unreliable_if(mixed_zeros, f"'{op.name}' of 0.0 and -0.0 may give either")
    values = [*_candidates(greatest, a.value), *_candidates(greatest, b.value)]
    return float_result(m, op, _extreme_number(greatest, values), a, b)

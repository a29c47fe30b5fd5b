"""Float arithmetic."""

import math
from collections.abc import Callable, Sequence

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_result
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import TRUE, Term, all_of, floats, ite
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


def _neutral(greatest: bool, like: Term) -> Term:
    return floats.floating(floats.format_of(like), -math.inf if greatest else math.inf)


def _extreme_number(greatest: bool, values: Sequence[Term]) -> Term:
    """The greatest or least of the `values` that are not NaN. NaN if there is none."""
    nan = floats.floating(floats.format_of(values[0]), math.nan)
    numbers = [ite(floats.is_nan(value), _neutral(greatest, nan), value) for value in values]
    extreme = (floats.fmax if greatest else floats.fmin)(*numbers)
    return ite(all_of(map(floats.is_nan, values)), nan, extreme)


def _candidates(greatest: bool, value: Term) -> Sequence[Term]:
    """Values whose `_extreme_number` is `value`. Opening it up makes regrouping free."""
    may_be_nan = value.kind == "ite" and floats.is_nan(value.args[1]) is TRUE
    extreme = value.args[2] if may_be_nan else value
    parts = extreme.args if extreme.kind in ("fmax", "fmin") else (extreme,)
    guess = [part.args[2] if part.kind == "ite" else part for part in parts]
    guess += [] if may_be_nan else [_neutral(greatest, value)]
    return guess if _extreme_number(greatest, guess) is value else [value]


@encodes_elementwise("arith.maxnumf", "arith.minnumf", attributes=FASTMATH)
def extreme_number(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    greatest = op.name == "arith.maxnumf"
    mixed_zeros = floats.fequal(a.value, b.value) & a.value.ne(b.value)
    m.unreliable_if(mixed_zeros, f"'{op.name}' of 0.0 and -0.0 may give either")
    values = [*_candidates(greatest, a.value), *_candidates(greatest, b.value)]
    return float_result(m, op, _extreme_number(greatest, values), a, b)

"""What `fastmath` flags do to a float op."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.nans import note_unchanged
from mlir_encodings.ir import FloatType, Op
from mlir_encodings.ir.types import SCALE
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, any_of, floats
from mlir_encodings.values import Scalar

FASTMATH = frozenset({"fastmath"})
_PERMISSIONS = frozenset({"reassoc", "nsz", "arcp", "contract", "afn"})
_ONLY_SET_THE_SIGN = ("arith.negf", "math.absf", "math.copysign")
_PROMISES = {"nnan": floats.is_nan, "ninf": floats.is_infinite}


def fastmath_flags(op: Op) -> frozenset[str]:
    flags, known = op.flags("fastmath"), _PERMISSIONS.union(_PROMISES)
    if unknown := flags - known - {"fast"}:
        raise op.unsupported(f"with the flag '{min(unknown)}'")
    return known if "fast" in flags else flags


def float_poison(m: Machine, op: Op, operands: Sequence[Scalar], *results: Term) -> Term:
    """Whether an operand is poison, or an operand or result is what a flag says it is not."""
    values = [("an operand", x.value) for x in operands if isinstance(x.type, FloatType)]
    values += [("the result", result) for result in results]
    broken = [
        m.poisons(_PROMISES[flag](value), "{} is {}: {} broken", role, value, flag)
        for flag in sorted(fastmath_flags(op) - _PERMISSIONS)
        for role, value in values
    ]
    return any_of([*(operand.poison for operand in operands), *broken])


def may_contract(op: Op) -> bool:
    return "contract" in fastmath_flags(op)


def float_result(m: Machine, op: Op, exact: Term, *operands: Scalar, fuses: bool = True) -> Scalar:
    """The result of a float op whose IEEE value is `exact`. `contract` counts if it `fuses`."""
    if op.name not in _ONLY_SET_THE_SIGN:
        note_unchanged(m, exact, [x.value for x in operands])
    if m.is_source and {"reassoc", "ninf"} <= fastmath_flags(op):
        m.doubt_if(floats.is_nan(exact), "another grouping may overflow before it meets the NaN")
    permissions = fastmath_flags(op) & (_PERMISSIONS if fuses else _PERMISSIONS - {"contract"})
    value = (
        m.choices.relaxed(exact, permissions, [x.value for x in operands]) if permissions else exact
    )
    format, poison = floats.format_of(exact), float_poison(m, op, operands, exact)
    if format == SCALE and all(x.type == SCALE for x in operands):
        raise op.unsupported(f"on {SCALE}, which has no sign and no zero,")
    if not format.has_nan:
        poison |= m.poisons(floats.is_nan(exact), "{} has no NaN", format)
    return Scalar(format, value, poison)

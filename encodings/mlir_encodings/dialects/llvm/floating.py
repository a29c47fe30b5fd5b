"""The intrinsics on floats."""

from functools import partial

from mlir_encodings.dialects.arith.fastmath import float_result
from mlir_encodings.dialects.llvm.twins import FASTMATH, as_twin, pointwise_pair, twin, twins
from mlir_encodings.dialects.llvm.undefined import any_value
from mlir_encodings.dialects.math.exact import is_finite, is_normal
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.fusing import fused_or_not
from mlir_encodings.dialects.shared.nans import NAN_BITS
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import MayFuse, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import FALSE, any_of, boolean, floats, ite
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import result_type

_AS_NAMED = (
    "acos", "asin", "atan", "atan2", "ceil", "copysign", "cos", "cosh", "exp", "exp2", "floor",
    "fma", "log", "log10", "log2", "round", "roundeven", "sin", "sinh", "sqrt", "tan", "tanh",
    "trunc",
)  # fmt: skip
_RENAMED = {
    "fabs": "absf", "nearbyint": "roundeven", "pow": "powf", "powi": "fpowi", "rint": "roundeven",
}  # fmt: skip
_ROUNDING_MODES = {0: 3, 1: 0, 2: 2, 3: 1, 4: 4}
"""LLVM's numbers, and arith's."""
_SIGNALLING, _QUIET = 1, 2

twins(
    {f"intr.{name}": f"math.{_RENAMED.get(name, name)}" for name in (*_AS_NAMED, *_RENAMED)},
    *FASTMATH,
)
twins({f"intr.{x}": f"arith.{x}f" for x in ("maximum", "maxnum", "minimum", "minnum")}, *FASTMATH)


@encodes("llvm.intr.sincos", attributes=FASTMATH, traits={Pure})
def sincos(m: Machine, op: Op, a: Data) -> Data:
    return pointwise_pair(m, op, partial(as_twin, "math.sincos"), a)


@encodes_elementwise("llvm.intr.fmuladd", attributes=FASTMATH, traits={MayFuse})
def fmuladd(m: Machine, op: Op, a: Scalar, b: Scalar, c: Scalar) -> Scalar:
    return float_result(m, twin(op, "math.fma"), fused_or_not(m, a, b, c), a, b, c)


@encodes_elementwise("llvm.intr.lround", "llvm.intr.llround", "llvm.intr.lrint", "llvm.intr.llrint")
def to_integer(m: Machine, op: Op, a: Scalar) -> Scalar:
    """Where the integer does not fit, the result is arbitrary."""
    type, mode = result_type(op), "RNA" if op.name.endswith("round") else "RNE"
    low, high = value_range(type.width, signed=True)
    whole = floats.float_to_integer(floats.fround(a.value, mode), low, high)
    value = ite(whole > high, any_value(m, "rounding out of range", type).value, whole)
    return Scalar.wrapping(type, value, a.poison)


@encodes_elementwise("llvm.intr.is.fpclass", attributes={"bit"})
def is_of_class(m: Machine, op: Op, a: Scalar) -> Scalar:
    """The mask has two bits for NaNs, and then one for each class from -inf up to +inf."""
    mask, value = op.attribute("bit", int), a.value
    if bool(mask & _SIGNALLING) != bool(mask & _QUIET):
        m.open_if(floats.is_nan(value), NAN_BITS)
    is_zero = floats.fequal(value, Scalar.constant(a.type, 0).value)
    is_subnormal = is_finite(value) & ~is_normal(value) & ~is_zero
    found, negative = [floats.is_nan(value) if mask & _QUIET else FALSE], floats.is_negative(value)
    for at, holds in enumerate(
        (floats.is_infinite(value), is_normal(value), is_subnormal, is_zero)
    ):
        below, above = (boolean(bool(mask >> bit & 1)) for bit in (2 + at, 9 - at))
        found.append(holds & ite(negative, below, above))
    return Scalar.boolean(any_of(found), a.poison)


@encodes_elementwise(
    "llvm.intr.experimental.constrained.fptrunc", attributes={"fpExceptionBehavior", "roundingmode"}
)
def constrained_fptrunc(m: Machine, op: Op, a: Scalar) -> Scalar:
    """The processor is taken to round as the op says that it does."""
    mode = _ROUNDING_MODES.get(op.attribute("roundingmode", int))
    if mode is None or op.attribute("fpExceptionBehavior", int):
        raise op.unsupported("with exceptions or a dynamic rounding mode")
    return scalar_op(m, "arith.truncf", a, type=result_type(op), attributes={"roundingmode": mode})

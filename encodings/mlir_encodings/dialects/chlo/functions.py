"""The special functions. CHLO fixes no accuracy for them, and says only that they decompose.

So each may give what its decomposition gives, or the `math` op of its name where there is one.
"""

from collections.abc import Callable
from functools import reduce

from mlir_encodings.dialects.chlo import expansions as e
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.stablehlo.numbers import applied, converted
from mlir_encodings.ir import F32, ComplexType, Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.values import Scalar, choose

Formula = Callable[[Real], Real]


def _math(name: str) -> Formula:
    return lambda x: x.apply(f"math.{name}")


def _widened(formula: Formula) -> Formula:
    """A float of fewer than 32 bits is computed as an `f32`."""

    def compute(x: Real) -> Real:
        type = x.scalar.type
        wide = F32 if type.width < F32.width else type
        result = formula(Real(x.m, converted(x.scalar, type, wide))).scalar
        return Real(x.m, converted(result, wide, type))

    return compute


_FORMULAS: dict[str, tuple[Formula, ...]] = {
    "chlo.acos": (e.acos, _math("acos")),
    "chlo.acosh": (e.acosh, _math("acosh")),
    "chlo.asin": (e.asin, e.asin_by_halves, _math("asin")),
    "chlo.asinh": (e.asinh, _math("asinh")),
    "chlo.atan": (e.atan, _math("atan")),
    "chlo.atanh": (e.atanh, _math("atanh")),
    "chlo.bessel_i1e": (_widened(e.bessel_i1e),),
    "chlo.cosh": (_widened(e.cosh), _math("cosh")),
    "chlo.digamma": (_widened(e.digamma),),
    "chlo.erf": (_widened(e.erf), _math("erf")),
    "chlo.erf_inv": (_widened(e.erf_inv),),
    "chlo.erfc": (_widened(e.erfc), _math("erfc")),
    "chlo.lgamma": (_widened(e.lgamma),),
    "chlo.sinh": (_widened(e.sinh), _math("sinh")),
    "chlo.tan": (_math("tan"),),
}
_HYPERBOLIC = {"chlo.cosh": "add", "chlo.sinh": "subtract"}


def _of_complex(m: Machine, op: Op, z: Scalar, type: ComplexType) -> Scalar:
    if op.name == "chlo.tan":
        return applied(m, "tan", type, z)
    if op.name not in _HYPERBOLIC:
        raise op.unsupported("on complex numbers")
    half = Scalar.complex(*(Scalar.constant(type.part, part) for part in (0.5, 0)))
    log = scalar_op(m, "complex.log", half)
    powers = [applied(m, name, type, log, z) for name in ("add", "subtract")]
    return applied(
        m, _HYPERBOLIC[op.name], type, *(applied(m, "exponential", type, x) for x in powers)
    )


@encodes_elementwise(*_FORMULAS)
def function(m: Machine, op: Op, a: Scalar) -> Scalar:
    if isinstance(a.type, ComplexType):
        return _of_complex(m, op, a, a.type)
    results = [formula(Real(m, a)).scalar for formula in _FORMULAS[op.name]]
    result = reduce(lambda held, other: choose(m.choose("expansion"), other, held), results)
    return Scalar(a.type, result.value, a.poison)

"""The functions of the C math library, as the ops that they compute."""

from mlir_encodings.ir import F32, F64, FunctionType, Op

_AS_NAMED = (
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc",
    "exp", "exp2", "expm1", "floor", "log", "log10", "log1p", "log2", "round", "roundeven", "rsqrt",
    "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
)  # fmt: skip
_OPS = {name: (f"math.{name}", 1) for name in _AS_NAMED} | {
    "atan2": ("math.atan2", 2),
    "copysign": ("math.copysign", 2),
    "fabs": ("math.absf", 1),
    "fma": ("math.fma", 3),
    "fmax": ("arith.maxnumf", 2),
    "fmin": ("arith.minnumf", 2),
    "fmod": ("arith.remf", 2),
    "pow": ("math.powf", 2),
}
_FUNCTIONS = {
    name + suffix: (op, arity, type)
    for name, (op, arity) in _OPS.items()
    for suffix, type in (("", F64), ("f", F32))
}


def is_libm(name: str, signature: FunctionType) -> bool:
    if name not in _FUNCTIONS:
        return False
    _, arity, type = _FUNCTIONS[name]
    return signature == FunctionType((type,) * arity, (type,))


def libm_op(call: Op, name: str) -> Op | None:
    """What a call of the function `name` computes, if it has libm's name and signature."""
    inputs, results = (tuple(x.type for x in values) for values in (call.operands, call.results))
    if not is_libm(name, FunctionType(inputs, results)):
        return None
    return Op(_FUNCTIONS[name][0], call.operands, call.results, location=call.location)

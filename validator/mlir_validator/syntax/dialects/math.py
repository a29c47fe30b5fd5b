"""The math dialect."""

from functools import partial

from mlir_encodings.ir import FloatType
from mlir_validator.syntax.dialects.arith import BINARY, FAST, NO_FAST_MATH
from mlir_validator.syntax.dialects.registry import defaults, verifier
from mlir_validator.syntax.dialects.rules import check_uniform
from mlir_validator.syntax.dialects.templates import declare

_UNARY = (
    "math.absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor "
    "log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"
)
_OF_TWO = "math.atan2 copysign powf"
_TESTS = "math.isfinite isinf isnan isnormal"

declare(_UNARY, f"%a {FAST} {{}} : T", "a:T -> T")
declare(_OF_TWO, f"%a , %b {FAST} {{}} : T", BINARY)
declare("math.fma", f"%a , %b , %c {FAST} {{}} : T", "a:T b:T c:T -> T")
declare("math.clampf", f"%a to [ %b , %c ] {FAST} {{}} : T", "a:T b:T c:T -> T")
declare("math.sincos", f"%a {FAST} {{}} : T", "a:T -> T T")
declare("math.fpowi", f"%a , %b {FAST} {{}} : T , U", "a:T b:U -> T")
declare(_TESTS, "%a {} : T", "a:T -> T.mask")
declare("math.absi ctlz cttz ctpop", "%a {} : T", "a:T -> T")
declare("math.ipowi", "%a , %b {} : T", BINARY)
defaults(_UNARY, _OF_TWO, _TESTS, "math.fma clampf sincos fpowi", fastmath=NO_FAST_MATH)
verifier(_UNARY, _OF_TWO)(partial(check_uniform, FloatType))

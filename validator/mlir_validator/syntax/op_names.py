"""Families of scalar ops. `"arith.addi subi"` stands for `arith.addi` and `arith.subi`."""

WRAPPING = "arith.addi subi muli shli"
EXACT = "arith.divsi divui shrsi shrui"
INTEGER_BINARY = (
    "arith.ceildivsi ceildivui floordivsi remsi remui andi ori xori maxsi maxui minsi minui"
)
FLOAT_UNARY = (
    "arith.negf",
    "math.absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor "
    "log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc",
)
FLOAT_BINARY = (
    "arith.addf subf mulf divf remf maximumf minimumf maxnumf minnumf",
    "math.atan2 copysign powf",
)
FLOAT_TESTS = "math.isfinite isinf isnan isnormal"


def names_in(*families: str) -> list[str]:
    split = (family.partition(".") for family in families)
    return [f"{dialect}.{name}" for dialect, _, names in split for name in names.split()]

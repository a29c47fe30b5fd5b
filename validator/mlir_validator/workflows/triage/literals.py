"""Numbers as MLIR writes them."""

import math

from mlir_encodings.ir import FloatType, ScalarType, ShapedType, Type
from mlir_encodings.terms import elements, ieee
from mlir_encodings.values.typing_rules import scalar_type

_PLAINLY_EXACT = 256


def literal(type: ScalarType, number: int | float) -> str:
    if not isinstance(type, FloatType):
        return str(elements.decode(type, int(number) % (1 << type.width)))
    if math.isfinite(number) and number == int(number) and abs(number) <= _PLAINLY_EXACT:
        return f"{float(number):.1f}"
    return f"0x{ieee.to_bits(type, ieee.round_to(type, float(number))):X}"


def splat(type: Type, number: int | float) -> str:
    """The op for a scalar, or for a tensor or vector that holds one number throughout."""
    spelled = literal(scalar_type(type), number)
    spelled = f"dense<{spelled}>" if isinstance(type, ShapedType) else spelled
    return f"arith.constant {spelled} : {type}"

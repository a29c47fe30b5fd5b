"""The differences between two values that `--ulps` and `--floats real` let pass."""

import math
from collections.abc import Sequence

from mlir_encodings.ir import ComplexType, FloatType, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, complexes, floats, ieee


def _ulps_apart(format: FloatType, ours: float, theirs: float) -> float:
    if math.isnan(ours) or math.isnan(theirs):
        return 0 if math.isnan(ours) and math.isnan(theirs) else math.inf
    a, b = (ieee.to_bits(format, abs(x)) * (-1 if x < 0 else 1) for x in (ours, theirs))
    return abs(a - b)


def _numbers(type: ScalarType, value: Term) -> list[float]:
    parts = complexes.parts(value, type) if isinstance(type, ComplexType) else [value]
    return [floats.literal_value(part) for part in parts]


def excuses(runs: Sequence[Machine], type: ScalarType, ours: Term, theirs: Term) -> bool:
    """Whether two literals of `type` that differ are still no counterexample."""
    semantics, format = runs[0].semantics, type.part if isinstance(type, ComplexType) else type
    if not isinstance(format, FloatType) or (semantics.ulps is None and not semantics.as_reals):
        return False
    if not (ours.is_literal and theirs.is_literal):
        return True
    pairs = list(zip(_numbers(type, ours), _numbers(type, theirs), strict=True))
    if semantics.ulps is not None:
        return all(_ulps_apart(format, *pair) <= semantics.ulps for pair in pairs)
    is_plain = all(abs(x) < 2 ** (format.precision // 2) for pair in pairs for x in pair)
    return not is_plain or any(m.may_have_rounded for m in runs) or all(a == b for a, b in pairs)

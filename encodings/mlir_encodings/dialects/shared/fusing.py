"""A multiply and an add that may round once or twice."""

from functools import lru_cache

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import MayFuse
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, floats, ite
from mlir_encodings.values import Scalar

_KIND = "multiply-add"


def fused_or_not(m: Machine, a: Scalar, b: Scalar, c: Scalar) -> Term:
    fused = floats.fma(a.value, b.value, c.value)
    apart = floats.fadd(floats.fmul(a.value, b.value), c.value)
    if fused is apart:
        return fused
    if m.unrolls:
        return ite(m.choose(_KIND), apart, fused)
    given = a.value, b.value, c.value
    return m.choices.one_of(_KIND, Scalar(a.type, fused), given, Scalar(a.type, apart)).value


@lru_cache(maxsize=4)
def _may_fuse(module: Op) -> bool:
    return any(op.has(MayFuse) for op in module.walk())


def is_lowered_loosely(m: Machine) -> bool:
    """Whether this is a source, and its target has ops that leave fusing open."""
    modules = m.semantics.settings.get("modules")
    return m.is_source and isinstance(modules, tuple) and _may_fuse(modules[1])

"""Writing float formulas with Python's operators. Each step is the `arith` or `math` op."""

from __future__ import annotations

from dataclasses import replace

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import Attribute, DialectAttribute
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, floats
from mlir_encodings.values import Scalar, choose


@dataclass(frozen=True)
class Real:
    """A float, and the `fastmath` flags of the steps that start from it."""

    m: Machine
    scalar: Scalar
    flags: frozenset[str] = frozenset()

    def like(self, other: Real | float) -> Real:
        if isinstance(other, Real):
            return other
        return replace(self, scalar=Scalar.constant(self.scalar.type, other))

    def apply(self, name: str, *others: Real | float) -> Real:
        operands = [self.like(each).scalar for each in (self, *others)]
        flags = DialectAttribute("arith.fastmath", ",".join(sorted(self.flags)))
        attributes: dict[str, Attribute] = {"fastmath": flags} if self.flags else {}
        return replace(self, scalar=scalar_op(self.m, name, *operands, attributes=attributes))

    def __add__(self, other: Real | float) -> Real:
        return self.apply("arith.addf", other)

    def __sub__(self, other: Real | float) -> Real:
        return self.apply("arith.subf", other)

    def __mul__(self, other: Real | float) -> Real:
        return self.apply("arith.mulf", other)

    def __truediv__(self, other: Real | float) -> Real:
        return self.apply("arith.divf", other)

    def __rtruediv__(self, other: float) -> Real:
        return self.like(other) / self

    def __neg__(self) -> Real:
        return self.apply("arith.negf")

    def __abs__(self) -> Real:
        return self.apply("math.absf")

    def __lt__(self, other: Real | float) -> Term:
        return floats.fless(self.scalar.value, self.like(other).scalar.value)

    def __gt__(self, other: Real | float) -> Term:
        return self.like(other) < self

    def __ge__(self, other: Real | float) -> Term:
        return (self > other) | self.equals(other)

    def equals(self, other: Real | float) -> Term:
        return floats.fequal(self.scalar.value, self.like(other).scalar.value)

    def differs(self, other: Real | float) -> Term:
        """False for a NaN."""
        return (self < other) | (self > other)

    @property
    def is_nan(self) -> Term:
        return floats.is_nan(self.scalar.value)

    def unless(self, condition: Term, other: Real | float) -> Real:
        """`other` where `condition` holds."""
        return replace(self, scalar=choose(condition, self.like(other).scalar, self.scalar))

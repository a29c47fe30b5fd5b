"""Arithmetic on the reals with both infinities, and where it is not defined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms import BOOL, FALSE, TRUE, Term, all_of, any_of, ite
from mlir_validator.checking.reals.algebra import OPAQUE, number_in
from mlir_validator.checking.reals.sums import Sums


class NotReal(OutOfReach):
    """The message says what the normal form cannot hold."""


@dataclass(frozen=True)
class Value:
    """What a term is, if floats are reals."""

    term: Term
    """For a float, its form. That means nothing where it is infinite."""
    is_bottom: Term = FALSE
    is_top: Term = FALSE
    """When it is minus infinity, and when it is infinity."""
    is_undefined: Term = FALSE
    """When it rests on such as a division by zero, or the root of a negative number."""
    is_poison: Term = FALSE

    @property
    def is_finite(self) -> Term:
        return ~self.is_bottom & ~self.is_top

    def unless(self, *conditions: Term) -> Value:
        """The same, but undefined where one of `conditions` holds."""
        return replace(self, is_undefined=any_of([self.is_undefined, *conditions]))

    def resting_on(self, *others: Value) -> Value:
        return self.unless(*(each.is_undefined for each in others))


class Arithmetic:
    """Infinities may be added, compared, scaled by a constant, and be the exponent of 0."""

    def __init__(self, algebra: Sums) -> None:
        self.algebra = algebra

    def number(self, value: Fraction | int) -> Value:
        return Value(self.algebra.number(value))

    def finite(self, value: Value) -> Term:
        if not self.algebra.holds(value.is_finite):
            raise NotReal("an operand may be infinite")
        return value.term

    def scaled(self, value: Value, scale: Fraction | int) -> Value:
        bottom, top = (value.is_bottom, value.is_top)[:: 1 if scale >= 0 else -1]
        form = self.algebra.scaled(value.term, scale)
        return Value(form, bottom, top, value.is_undefined).unless(FALSE if scale else bottom | top)

    def add(self, a: Value, b: Value) -> Value:
        clash = (a.is_bottom & b.is_top) | (a.is_top & b.is_bottom)
        form = self.algebra.sum(a.term, b.term)
        return Value(form, a.is_bottom | b.is_bottom, a.is_top | b.is_top, clash).resting_on(a, b)

    def multiply(self, a: Value, b: Value) -> Value:
        for factor, other in ((a, b), (b, a)):
            if factor.is_finite is TRUE and (scale := number_in(factor.term)) is not None:
                return self.scaled(other, scale).resting_on(factor)
        return Value(self.algebra.times(self.finite(a), self.finite(b))).resting_on(a, b)

    def power(self, base: Value, exponent: Fraction | int) -> Value:
        algebra, form = self.algebra, self.finite(base)
        is_pole = algebra.is_zero(form) if exponent < 0 else FALSE
        has_no_root = algebra.is_negative(form) if exponent.denominator > 1 else FALSE
        outside = algebra.decided(is_pole | has_no_root)
        return Value(algebra.power(form, exponent), is_undefined=outside).resting_on(base)

    def greatest(self, values: Sequence[Value]) -> Value:
        form = self.algebra.greatest(((), ~each.is_bottom, each.term) for each in values)
        bottom = self.algebra.decided(all_of(each.is_bottom for each in values))
        return Value(form, bottom, any_of(each.is_top for each in values)).resting_on(*values)

    def least(self, values: Sequence[Value]) -> Value:
        return self.scaled(self.greatest([self.scaled(each, -1) for each in values]), -1)

    def exp(self, value: Value) -> Value:
        form = self.algebra.only_if(~value.is_bottom, self.algebra.exp(value.term))
        return Value(form, FALSE, value.is_top, value.is_undefined)

    def log(self, value: Value) -> Value:
        algebra, form = self.algebra, self.finite(value)
        outside = algebra.decided(algebra.is_negative(form) | algebra.is_zero(form))
        return Value(algebra.log(form), is_undefined=outside).resting_on(value)

    def is_less(self, a: Value, b: Value) -> Value:
        plain = self.algebra.is_negative(self.algebra.minus(a.term, b.term))
        beyond = (a.is_bottom & ~b.is_bottom) | (b.is_top & ~a.is_top)
        return Value(beyond | (a.is_finite & b.is_finite & plain)).resting_on(a, b)

    def is_equal(self, a: Value, b: Value) -> Value:
        plain = self.algebra.is_zero(self.algebra.minus(a.term, b.term))
        beyond = (a.is_bottom & b.is_bottom) | (a.is_top & b.is_top)
        return Value(beyond | (a.is_finite & b.is_finite & plain)).resting_on(a, b)

    def either(self, test: Value, a: Value, b: Value, is_float: bool) -> Value:
        algebra, holds = self.algebra, test.term
        if not is_float:
            term = ite(holds, a.term, b.term)
        elif a.term is b.term or FALSE in (a.is_finite, b.is_finite):
            term = b.term if a.is_finite is FALSE else a.term
        else:
            term = algebra.sum(algebra.only_if(holds, a.term), algebra.only_if(~holds, b.term))
        flags = ((x.is_bottom, x.is_top, x.is_undefined, x.is_poison) for x in (a, b))
        return Value(term, *(ite(holds, *pair) for pair in zip(*flags, strict=True))).resting_on(
            test
        )

    def opaque(self, name: object, operands: Sequence[Value]) -> Value:
        """A function of which nothing is known, not even where it is defined."""
        forms = [self.finite(each) for each in operands]
        outside = self.algebra.node(OPAQUE, forms, name, BOOL)
        atom = self.algebra.node(OPAQUE, forms, name)
        return Value(self.algebra.sum(atom), is_undefined=outside).resting_on(*operands)

    def function(self, name: str, operands: Sequence[Value]) -> Value:
        """`name` is as in C."""
        x, one, algebra = operands[0], self.number(1), self.algebra
        exponent = number_in(operands[-1].term) if operands[-1].is_finite is TRUE else None
        match name:
            case "exp" | "log":
                return self.exp(x) if name == "exp" else self.log(x)
            case "expm1":
                return self.add(self.exp(x), self.number(-1))
            case "log1p":
                return self.log(self.add(x, one))
            case "exp2":
                form = algebra.times(x.term, algebra.log(algebra.number(2)))
                return self.exp(replace(x, term=form))
            case "log2" | "log10":
                base = self.log(self.number(int(name.removeprefix("log"))))
                return self.multiply(self.log(x), Value(algebra.power(base.term, -1)))
            case "sinh" | "cosh":
                down = self.scaled(self.exp(self.scaled(x, -1)), -1 if name == "sinh" else 1)
                return self.scaled(self.add(self.exp(x), down), Fraction(1, 2))
            case "tanh":
                share = self.power(self.add(self.exp(self.scaled(x, 2)), one), -1)
                return self.add(one, self.scaled(share, -2))
            case "powf" if exponent is not None:
                return self.power(x, exponent).resting_on(*operands)
        return self.opaque(name, operands)

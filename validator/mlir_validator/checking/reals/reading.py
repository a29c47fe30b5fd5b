"""From a program's terms to what they are as reals."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction

from mlir_encodings.ir import ComplexType, FloatType
from mlir_encodings.terms import FALSE, TRUE, Term, boolean, floats, ties
from mlir_encodings.terms.core import ElementSort
from mlir_encodings.terms.elements import is_unspecified, poison_of, type_of, value_of
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import rebuild, replace_terms, subterms
from mlir_validator.checking.reals.values import Arithmetic, NotReal, Value

Solve = Callable[["Reader", Fold], list[Value]]


def has_floats(*terms: Term) -> bool:
    def is_float(term: Term) -> bool:
        sort = term.sort.type if isinstance(term.sort, ElementSort) else term.sort
        return isinstance(sort, FloatType | ComplexType)

    return any(map(is_float, subterms(terms)))


def is_nan(term: Term) -> bool:
    while term.kind == "relaxed":
        term = term.args[0]
    return term.kind == "float" and math.isnan(floats.literal_value(term))


def _extreme_of(test: Term, a: Term, b: Term) -> int:
    """1 if taking `a` where `test` holds, else `b`, gives their maximum. -1 for the minimum."""
    never = dict.fromkeys([floats.fequal(a, b), floats.is_nan(a), floats.is_nan(b)], FALSE)
    above, below = (
        replace_terms([test], never | {floats.fless(*x): TRUE, floats.fless(*x[::-1]): FALSE})[0]
        for x in ((b, a), (a, b))
    )
    return (above is TRUE and below is FALSE) - (above is FALSE and below is TRUE)


class Reader:
    """Reads the terms of one program, at one place in its folds."""

    def __init__(
        self, arithmetic: Arithmetic, is_source: bool, solve: Solve, named: frozenset[Term]
    ) -> None:
        """`named` are results of earlier ops. Unlike arguments, those may be poison."""
        self.arithmetic, self.is_source, self._solve, self._named = (
            arithmetic,
            is_source,
            solve,
            named,
        )
        self._outer: Reader | None = None
        self._own: frozenset[Term] = frozenset()
        self._done: dict[Term, Value] = {}
        self._folds: dict[Term, list[Value]] = {}
        self._aliases: dict[Term, Term] = {}

    def inside(
        self,
        variables: tuple[Term, ...],
        states: Mapping[Term, Value],
        aliases: Mapping[Term, Term],
    ) -> Reader:
        """For a fold's step. Each form in `aliases` is read as the atom that stands for it."""
        inner = Reader(self.arithmetic, self.is_source, self._solve, self._named)
        inner._outer, inner._own = self, frozenset((*variables, *states))
        inner._done, inner._aliases = dict(states), {**self._aliases, **aliases}
        return inner

    def __call__(self, term: Term) -> Value:
        if self._outer is not None and self._own.isdisjoint(term.free):
            return self._outer(term)
        if (found := self._done.get(term)) is None:
            self.arithmetic.algebra.budget.spend()
            found = self._read(term)
            found = self._done[term] = replace(
                found, term=self._aliases.get(found.term, found.term)
            )
        return found

    def _read(self, term: Term) -> Value:
        if term.kind == "ite":
            return self._choice(term)
        if isinstance(term.sort, ElementSort):
            return self._element(term)
        if term.kind == "value":
            return replace(self(term.args[0]), is_poison=FALSE)
        if term.kind == "poison":
            return Value(self(term.args[0]).is_poison)
        if isinstance(term.sort, FloatType):
            return self._float(term)
        if not term.args or term.kind == "choice":
            return Value(term)
        parts = [self(part) for part in term.args]
        if any(isinstance(part.sort, FloatType) for part in term.args):
            return self._of_floats(term, parts)
        return Value(rebuild(term, [part.term for part in parts])).resting_on(*parts)

    def _choice(self, term: Term) -> Value:
        test, *sides = term.args
        is_element = isinstance(term.sort, ElementSort)
        is_float = isinstance(type_of(term) if is_element else term.sort, FloatType)
        a, b = map(self, sides)
        values = [value_of(side) for side in sides] if is_element else sides
        if is_float and (sign := _extreme_of(test, *values)):
            pick = self.arithmetic.greatest if sign > 0 else self.arithmetic.least
            poison = FALSE if FALSE is a.is_poison is b.is_poison else self(poison_of(term)).term
            return replace(pick([a, b]), is_poison=poison)
        return self.arithmetic.either(self(test), a, b, is_float)

    def _element(self, term: Term) -> Value:
        is_float = isinstance(type_of(term), FloatType)
        if isinstance(type_of(term), ComplexType):
            raise NotReal("it has complex numbers")
        if term.kind == "pack":
            return replace(self(term.args[0]), is_poison=self(term.args[1]).term)
        if term.kind == "combine":
            return self(term.data.apply(*term.args))
        if term.kind == "read":
            return self._input(term, is_float)
        if not has_floats(term) and not any(symbol.kind == "state" for symbol in term.free):
            return Value(value_of(term), is_poison=poison_of(term))
        if term.kind == "open" and self.is_source:
            return self(term.args[0])
        if term.kind != "result":
            raise NotReal("a reduction or a loop is not a sum, a maximum or a minimum")
        if term.args[0] not in self._folds:
            self._folds[term.args[0]] = self._solve(self, Fold.of(term))
        position: int = term.data
        return self._folds[term.args[0]][position]

    def _input(self, read: Term, is_float: bool) -> Value:
        array, index = read.args[0], [self(part) for part in read.args[1:]]
        read = rebuild(read, [array, *(part.term for part in index)])
        if is_unspecified(array) and self.is_source:
            raise NotReal("the source computes with unspecified contents")
        value = self.arithmetic.algebra.sum(value_of(read)) if is_float else value_of(read)
        poison = FALSE if is_float and array not in self._named else poison_of(read)
        undefined = boolean(is_float and is_unspecified(array))
        return Value(value, is_undefined=undefined, is_poison=poison).resting_on(*index)

    def _of_floats(self, term: Term, parts: list[Value]) -> Value:
        """A Boolean or an integer."""
        r = self.arithmetic
        match term.kind:
            case "fless":
                return r.is_less(*parts)
            case "fequal" | "same":
                return r.is_equal(*parts)
            case "is_negative":
                return r.is_less(parts[0], r.number(0))
            case "is_nan":
                return Value(FALSE).resting_on(*parts)
            case "to_integer":
                return Value(rebuild(term, [r.finite(parts[0])])).resting_on(*parts)
        raise NotReal("the bits of a float are read")

    def _float(self, term: Term) -> Value:
        r, algebra, kind = self.arithmetic, self.arithmetic.algebra, term.kind
        if kind == "float":
            number = floats.literal_value(term)
            flags = number == -math.inf, number == math.inf, math.isnan(number)
            return Value(
                algebra.number(0 if any(flags) else Fraction(number)), *map(boolean, flags)
            )
        if kind in ("relaxed", "fconvert"):
            return self(term.args[0])
        if ties.may_tie(term):
            numbers = [self(part) for part in ties.operands_of(term) if not is_nan(part)]
            pick = r.greatest if kind == ties.MAXIMUM else r.least
            return pick(numbers) if numbers else self(term.args[0])
        parts = [self(part) for part in term.args]
        x = parts[0]
        match kind:
            case "fadd":
                return r.add(*parts)
            case "fmul":
                return r.multiply(*parts)
            case "fma":
                return r.add(r.multiply(x, parts[1]), parts[2])
            case "fdiv":
                return r.multiply(x, r.power(parts[1], -1))
            case "fneg":
                return r.scaled(x, -1)
            case "fabs":
                return r.greatest([x, r.scaled(x, -1)])
            case "fsqrt":
                return r.power(x, Fraction(1, 2))
            case "fmax" | "fmin":
                return r.greatest(parts) if kind == "fmax" else r.least(parts)
            case "fround" | "frem":
                return r.opaque((kind, term.data), parts)
            case "function":
                return r.function(term.data.ufunc or term.data.name, parts)
            case "to_float":
                return Value(algebra.whole(x.term)).resting_on(x)
            case "table":
                return self._constant(rebuild(term, [x.term])).resting_on(x)
        raise NotReal("a float is made of bits")

    def _constant(self, entry: Term) -> Value:
        if entry.kind != "table":
            return self(entry)
        table = entry.data
        if not all(math.isfinite(table.at(position)) for position in (-1, *table.entries)):
            raise NotReal("a constant has elements that are not finite")
        return Value(self.arithmetic.algebra.sum(entry))

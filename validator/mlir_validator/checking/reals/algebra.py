"""A normal form for expressions over the reals.

A *form* is a sum of monomials. A monomial is a rational number, times a guard that is 1 or 0,
times powers of atoms. An atom is an input, the exponential of a monomial, a form under a root or
a division, or anything else that is not taken apart. Forms are terms, so two that are built alike
are one object, and a substitution normalises them again.

Each law holds wherever its operands are defined. The reader keeps track of where that is.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from fractions import Fraction
from functools import reduce
from typing import Any

from mlir_encodings.ir import F64
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import BOOL, FALSE, TRUE, Term, all_of, any_of, in_order
from mlir_encodings.terms.core import KINDS, Kind, Sort, make
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.integers import linear_parts
from mlir_validator.checking.solving.budget import Budget

FORM, PRODUCT, EXP, BASE, LOG = "real", "real product", "real exp", "real base", "real log"
WHOLE, OPAQUE, IS_ZERO, IS_NEGATIVE = "real whole", "real opaque", "real zero", "real negative"
Rational = Fraction | int
_LARGEST_PRIME_TRIED = 1000


@dataclass(frozen=True)
class Monomial:
    scale: Fraction = Fraction(1)
    guard: Term = TRUE
    powers: Mapping[Term, Fraction] = field(default_factory=dict)

    def __mul__(self, other: Monomial) -> Monomial:
        powers = {x: self.powers.get(x, 0) + n for x, n in other.powers.items()}
        kept = {x: n for x, n in {**self.powers, **powers}.items() if n}
        return Monomial(self.scale * other.scale, self.guard & other.guard, kept)

    def having(self, test: Callable[[Term], bool]) -> Monomial:
        """Just the powers of the atoms that pass."""
        return Monomial(powers={x: n for x, n in self.powers.items() if test(x)})

    def raised(self, exponent: Rational) -> Monomial:
        """Its powers alone."""
        return Monomial(powers={x: n * exponent for x, n in self.powers.items()})


def monomials(term: Term) -> list[Monomial]:
    """Of a form. A finite literal is a number, and any other float is an atom."""
    if term.kind == FORM:
        pairs = zip(term.args, term.data[1], strict=True)
        return [replace(monomials(part)[0], scale=scale) for part, scale in pairs]
    if term.kind == PRODUCT:
        return [
            Monomial(guard=term.args[0], powers=dict(zip(term.args[1:], term.data[1], strict=True)))
        ]
    if term.kind == "float":
        return [Monomial(Fraction(literal_value(term)))]
    return [Monomial(powers={term: Fraction(1)})]


def number_in(form: Term) -> Fraction | None:
    """The value of a form that is a constant."""
    [only, *others] = monomials(form) or [Monomial(Fraction(0))]
    return None if others or only.powers or only.guard is not TRUE else only.scale


def atom_in(form: Term) -> Term | None:
    """The atom that a form is, if it is no more than that."""
    [only, *others] = monomials(form) or [Monomial()]
    is_bare = not others and only.scale == 1 and only.guard is TRUE
    return next(iter(only.powers)) if is_bare and [*only.powers.values()] == [1] else None


def _factors(number: Fraction) -> Counter[int]:
    """The small primes of a positive number, and what is left, each with its power."""
    found = Counter[int]()
    for rest, sign in ((number.numerator, 1), (number.denominator, -1)):
        for prime in range(2, min(rest, _LARGEST_PRIME_TRIED) + 1):
            while rest % prime == 0:
                found[prime], rest = found[prime] + sign, rest // prime
        if rest > 1:
            root = math.isqrt(rest)
            found.update({root: 2 * sign} if root * root == rest else {rest: sign})
    return found


class Algebra:
    """Builds forms, within a limit on its work."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.signs: dict[Term, bool] = {}
        """Atoms that are known not to be negative, and whether they are positive."""

    def node(
        self,
        kind: str,
        args: Sequence[Term],
        data: Any = None,
        sort: Sort = F64,
        binds: Iterable[Term] = (),
    ) -> Term:
        return make(kind, sort, tuple(args), (self, data), binds=frozenset(binds))

    def rebuilt(self, term: Term, args: Sequence[Term]) -> Term:
        """One of its nodes again, over new arguments."""
        data = term.data[1]
        if term.kind == FORM:
            return self.sum(*(self.scaled(part, n) for part, n in zip(args, data, strict=True)))
        if term.kind == PRODUCT:
            powers = (self.power(part, n) for part, n in zip(args[1:], data, strict=True))
            return self.only_if(args[0], reduce(self.times, powers, self.number(1)))
        unary: dict[str, Callable[[Term], Term]] = {
            EXP: self.exp, LOG: self.log, WHOLE: self.whole, IS_ZERO: self.is_zero,
            IS_NEGATIVE: self.is_negative, BASE: lambda form: form,
        }  # fmt: skip
        if term.kind in unary:
            return unary[term.kind](args[0])
        return self.node(term.kind, args, data, term.sort)

    def _product(self, each: Monomial) -> Term:
        atoms = in_order(each.powers)
        return self.node(PRODUCT, (each.guard, *atoms), tuple(each.powers[x] for x in atoms))

    def _expanded(self, each: Monomial) -> Iterator[Monomial]:
        """A whole power of a base is multiplied out."""
        for atom, power in each.powers.items():
            number = number_in(atom.args[0]) if atom.kind == BASE else None
            if number is not None and not 0 < power < 1:
                whole = math.floor(power)
                yield from self._expanded(
                    each * Monomial(number**whole, TRUE, {atom: Fraction(-whole)})
                )
                return
            if atom.kind == BASE and power >= 1:
                rest = each * Monomial(powers={atom: Fraction(-1)})
                for part in monomials(atom.args[0]):
                    yield from self._expanded(rest * part)
                return
        self.budget.spend()
        yield each

    def form(self, parts: Iterable[Monomial]) -> Term:
        scales = defaultdict[Term, Fraction](Fraction)
        for each in (x for part in parts if part.scale for x in self._expanded(part)):
            if each.guard is not FALSE:
                scales[self._product(each)] += each.scale
        kept = in_order(part for part, scale in scales.items() if scale)
        return self.node(FORM, kept, tuple(scales[part] for part in kept))

    def number(self, value: Rational) -> Term:
        return self.form([Monomial(Fraction(value))])

    def sum(self, *forms: Term) -> Term:
        return self.form(each for form in forms for each in monomials(form))

    def scaled(self, form: Term, scale: Rational) -> Term:
        return self.form(each * Monomial(Fraction(scale)) for each in monomials(form))

    def minus(self, first: Term, second: Term) -> Term:
        return self.sum(first, self.scaled(second, -1))

    def times(self, first: Term, second: Term) -> Term:
        others = monomials(second)
        return self.form(a * b for a in monomials(first) for b in others)

    def only_if(self, condition: Term, form: Term) -> Term:
        return self.form(each * Monomial(guard=condition) for each in monomials(form))

    def whole(self, number: Term) -> Term:
        """An integer term, as a real."""
        constant, parts = linear_parts(number)
        atoms = (self.scaled(self.node(WHOLE, [part]), n) for part, n in parts.items())
        return self.sum(self.number(constant), *atoms)

    def factored(self, form: Term, may_leave: Callable[[Term], bool]) -> tuple[Monomial, Term]:
        """A positive number and the powers that all monomials share, and the rest of `form`."""
        parts = monomials(form)
        atoms = {atom for each in parts for atom in each.powers if may_leave(atom)}
        least = {atom: min(Fraction(each.powers.get(atom, 0)) for each in parts) for atom in atoms}
        common = Monomial(powers={atom: n for atom, n in least.items() if n})
        rest = self.form(each * common.raised(-1) for each in parts)
        scale = abs(rest.data[1][0]) if rest.args else Fraction(1)
        return replace(common, scale=scale), self.scaled(rest, 1 / scale)

    def power(self, form: Term, exponent: Rational) -> Term:
        exponent, parts = Fraction(exponent), monomials(form)
        is_whole = exponent.denominator == 1
        if is_whole and len(parts) == 1 and (parts[0].guard is TRUE or exponent > 0):
            self.budget.spend(abs(exponent.numerator))
            scale = parts[0].scale ** exponent.numerator if parts[0].scale else Fraction(0)
            return self.form(
                [replace(parts[0].raised(exponent), scale=scale, guard=parts[0].guard)]
            )
        if is_whole and exponent >= 0:
            self.budget.spend(exponent.numerator)
            return reduce(self.times, [form] * exponent.numerator, self.number(1))
        common, rest = self.factored(form, lambda atom: is_whole or atom.kind == EXP)
        sign = -1 if is_whole and rest.args and rest.data[1][0] < 0 else 1
        bases = {self.number(prime): n for prime, n in _factors(common.scale).items()}
        bases |= {} if (rest := self.scaled(rest, sign)) is self.number(1) else {rest: 1}
        roots = {self.node(BASE, [base]): n * exponent for base, n in bases.items() if base.args}
        # Zero has no negative power, so what stands for one does not matter.
        scale = Fraction(sign ** (exponent.numerator % 2) if rest.args else 0)
        return self.form([common.raised(exponent) * Monomial(scale, TRUE, roots)])

    def exp(self, form: Term) -> Term:
        found = self.number(1)
        for each in monomials(form):
            bare = self._product(each)
            if (atom := atom_in(bare)) is not None and atom.kind == LOG:
                factor = self.power(atom.args[0], each.scale)
            else:
                factor = self.form([Monomial(powers={self.node(EXP, [bare]): each.scale})])
            found = self.times(found, factor)
        return found

    def log(self, form: Term) -> Term:
        def of_atom(atom: Term) -> Term:
            if atom.kind == BASE:
                return self.log(atom.args[0])
            return atom.args[0] if atom.kind == EXP else self.node(LOG, [self.sum(atom)])

        common, rest = self.factored(form, self.atom_is_never_negative)
        inner = {self.number(prime): n for prime, n in _factors(common.scale).items()}
        inner |= {} if rest is self.number(1) else {rest: 1}
        logs = (self.scaled(self.node(LOG, [part]), n) for part, n in inner.items())
        return self.sum(*logs, *(self.scaled(of_atom(x), n) for x, n in common.powers.items()))

    def is_never_negative(self, form: Term) -> bool:
        def is_plain(atom: Term, power: Fraction) -> bool:
            return power % 2 == 0 or power.denominator > 1 or self.atom_is_never_negative(atom)

        return all(
            each.scale > 0 and all(map(is_plain, each.powers, each.powers.values()))
            for each in monomials(form)
        )

    def atom_is_never_negative(self, atom: Term) -> bool:
        if atom.kind == BASE:
            return self.is_never_negative(atom.args[0])
        return (
            atom.kind == EXP or atom in self.signs or (atom.kind == WHOLE and atom.args[0].low >= 0)
        )

    def atom_is_zero(self, atom: Term) -> Term:
        if atom.kind == EXP or self.signs.get(atom):
            return FALSE
        if atom.kind in (BASE, WHOLE):
            return self.is_zero(atom.args[0]) if atom.kind == BASE else atom.args[0].eq(0)
        return self.node(IS_ZERO, [self.sum(atom)], sort=BOOL)

    def is_zero(self, form: Term) -> Term:
        def vanishes(each: Monomial) -> Term:
            return ~each.guard | any_of(
                self.atom_is_zero(x) for x, n in each.powers.items() if n > 0
            )

        if len(parts := monomials(form)) < 2 or self.is_never_negative(form):
            return all_of(map(vanishes, parts))
        common, rest = self.factored(form, lambda _: True)
        if not rest.args:
            return TRUE
        rest = self.scaled(rest, 1 / rest.data[1][0])
        if self.is_never_negative(rest):
            return vanishes(common) | self.is_zero(rest)
        return vanishes(common) | self.node(IS_ZERO, [rest], sort=BOOL)

    def is_negative(self, form: Term) -> Term:
        if self.is_never_negative(form):
            return FALSE
        if self.is_never_negative(self.scaled(form, -1)):
            return ~self.is_zero(form)
        return self.node(IS_NEGATIVE, [self.factored(form, lambda x: x.kind == EXP)[1]], sort=BOOL)


def _no_value(term: Term, values: Sequence[object]) -> object:
    raise TypeError("a real has no value as a float")


def register(*kinds: str) -> None:
    for kind in kinds:
        KINDS[kind] = Kind(lambda term, args: term.data[0].rebuilt(term, args), _no_value)


register(FORM, PRODUCT, EXP, BASE, LOG, WHOLE, OPAQUE, IS_ZERO, IS_NEGATIVE)

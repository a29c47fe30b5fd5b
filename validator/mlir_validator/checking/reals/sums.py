"""Sums, maxima and "for some" over ranges of indices, as atoms of the normal form.

Each is over the indices that its body reads, so a tiled range looks plain. A sum has no factor
that could stand outside it, and no sum within it that could be part of it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, islice, permutations, product

from mlir_encodings.ir import F64, FloatType
from mlir_encodings.terms import (
    BOOL,
    FALSE,
    TRUE,
    Term,
    all_of,
    conjuncts,
    fresh_variable,
    in_order,
    ite,
    maximum,
    minimum,
    multiple_of,
    total,
    variable,
)
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.folds import Piece
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import Substitution, replace_terms, substitute, subterms
from mlir_validator.checking.prover.elimination import eliminate
from mlir_validator.checking.reals.algebra import (
    BASE,
    Algebra,
    Monomial,
    atom_in,
    monomials,
    number_in,
    register,
)
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.bounds import Lattice, atoms, ends, in_interval
from mlir_validator.checking.symbolic.facts import Facts

SUM, RIVALS, SOME, GREATEST = "real sum", "real rivals", "real some", "real greatest"
"""The first three have a guard and a body, and bind variables. The last is the best of rivals."""
_BINDERS = (SUM, RIVALS, SOME)
_WIDE = 1 << 66
_MOST_ORDERS = 24
_MOST_CLEARED = 8
Variables = Sequence[Term]
register(*_BINDERS, GREATEST)


def disjuncts(condition: Term) -> list[Term]:
    return [~part for part in conjuncts(~condition)]


def on_indices(guard: Term) -> Term:
    """The part of `guard` that reads no data."""
    return all_of(x for x in conjuncts(guard) if not reads_data(x) and not _opaque_parts(x))


def _is_opaque(term: Term) -> bool:
    return term.kind == SOME or any(isinstance(part.sort, FloatType) for part in term.args)


def _opaque_parts(condition: Term) -> list[Term]:
    return [x for x in subterms([condition], lambda x: not _is_opaque(x)) if _is_opaque(x)]


def _names(binder: Term) -> tuple[Term, ...]:
    names: tuple[Term, ...] = binder.data[1]
    return names


def _indices(terms: Iterable[Term]) -> Iterator[tuple[tuple[str, int], Term]]:
    """Each part of each index that is read, with its array and axis."""
    for term in subterms(terms):
        if term.kind == "read":
            yield from (((name_of(term.args[0]), n), x) for n, x in enumerate(term.args[1:]))
        elif term.kind == "table":
            yield ("", 0), term.args[0]


def _corner(names: Variables, guard: Term, side: int) -> Term:
    """`guard` at its first point or its last, as far as its bounds tell."""
    for at, name in enumerate(names):
        known = [x for x in atoms(on_indices(guard)) if x.free.isdisjoint(names[at + 1 :])]
        guard = substitute(guard, {name: (maximum, minimum)[side](*ends(name, known)[side])})
    return guard


class Sums(Algebra):
    """The algebra with ranges. It has Z3 decide what is about indices alone."""

    def __init__(self, budget: Budget, facts: Facts) -> None:
        super().__init__(budget)
        self.facts = self._everywhere = facts
        """What holds where forms are being built."""
        self._guards = defaultdict[tuple[str, Term], dict[Term, Term]](dict)

    def holds(self, claim: Term, facts: Facts | None = None) -> bool:
        """The solver takes each test on reals for an unknown, and knows of some witnesses."""
        some = [x for x in _opaque_parts(claim) if x.kind == SOME]
        shown = (_corner(_names(x), x.args[0], side).implies(x) for x in some for side in (0, 1))
        claim = all_of(shown).implies(claim)
        unknowns = {
            x: variable(f"real!{x.serial}", 0, 1).eq(1)
            if x.sort is BOOL
            else variable(f"real!{x.serial}", x.low, x.high)
            for x in _opaque_parts(claim)
        }
        return (facts or self.facts).holds(replace_terms([claim], unknowns)[0], "a claim on reals")

    def decided(self, condition: Term) -> Term:
        if condition.is_literal or self.holds(~condition):
            return TRUE if condition is TRUE else FALSE
        return TRUE if self.holds(condition) else condition

    def rebuilt(self, term: Term, args: Sequence[Term]) -> Term:
        if term.kind == GREATEST:
            return self._best_of(args)
        if term.kind in _BINDERS:
            return self._binder(term.kind, _names(term), *args)
        return super().rebuilt(term, args)

    def _binder(self, kind: str, names: Variables, guard: Term, body: Term) -> Term:
        """Of guards that Z3 shows to be the same, all are spelled as the first was."""
        known = self._guards[kind, body]
        if guard not in known:
            rivals = (x for x in dict.fromkeys(known.values()) if x.free == guard.free)
            same = (x for x in rivals if self.holds(x.eq(guard), self._everywhere))
            known[guard] = next(same, guard)
        sort = BOOL if kind == SOME else F64
        return self.node(kind, (known[guard], body), tuple(names), sort, names)

    def _bound(self, kind: str, variables: Variables, guard: Term, body: Term) -> Term:
        """The binder, with names that depend on nothing but its shape."""
        depths = (
            len(name_of(x))
            for t in subterms([guard, body])
            if t.kind in _BINDERS
            for x in _names(t)
        )
        prefix = "!" * max(depths, default=0)
        names = [
            variable(f"{prefix}!{chr(ord('a') + n)}", -_WIDE, _WIDE) for n in range(len(variables))
        ]
        read = list(_indices([guard, body]))

        def role(name: Term) -> list[tuple[str, int]]:
            return sorted({where for where, index in read if name in index.free})

        def named(order: Variables) -> tuple[Term, Term]:
            rename = Substitution(dict(zip(order, names, strict=True)))
            return rename(guard) & all_of(map(in_interval, names, order)), rename(body)

        alike = [list(group) for _, group in groupby(sorted(variables, key=role), role)]
        orders = islice(product(*map(permutations, alike)), _MOST_ORDERS)
        options = (named([*chain(*order)]) for order in orders)
        return self._binder(kind, names, *min(options, key=lambda x: (x[1].serial, x[0].serial)))

    def _opened(self, binder: Term) -> tuple[list[Term], Term, Term]:
        """Its variables, guard and body, under names that occur nowhere else."""
        known, fresh = atoms(on_indices(binder.args[0])), {}
        for name in _names(binder):
            first, last = ends(name, known)
            low, high = max(x.low for x in first), min(x.high for x in last)
            fresh[name] = fresh_variable("k", low, max(high, low + 1))
        guard, body = map(Substitution(fresh), binder.args)
        return list(fresh.values()), guard, body

    def _by_what_is_read(
        self, variables: Variables, guard: Term, body: Term
    ) -> tuple[list[Term], Term, Term]:
        """The same points, with an index such as `tile + lane` as a variable of its own."""
        names = list(variables)
        for _ in variables:
            visible = guard.free | body.free
            read = {x for _, x in _indices([guard, body]) if x.free <= visible}
            spare = [name for name in names if name not in read]
            shifts = (
                (name, index)
                for index in sorted(in_order(read), key=lambda index: len(index.free))
                for name in reversed(spare)
                if linear_parts(index)[1].get(name) == 1
                if name not in (index - name).free and not reads_data(index)
            )
            if (shift := next(shifts, None)) is None:
                break
            old, index = shift
            new = names[names.index(old)] = fresh_variable("k", index.low, index.high)
            moved = Substitution({old: new - (index - old)})
            guard, body = moved(guard) & in_interval(moved(old), old), moved(body)
        plain = on_indices(guard)
        if all(len(part.free) < 2 and part.kind != "zero" for part in conjuncts(plain)):
            return names, guard, body
        rest = all_of(part for part in conjuncts(guard) if part not in conjuncts(plain))
        piece = eliminate(Piece(tuple(names), plain, (rest, body), (), ()), self.facts)
        return list(piece.variables), piece.guard & piece.steps[0], piece.steps[1]

    @staticmethod
    def _apart(variables: Variables, each: Monomial) -> Iterator[tuple[list[Term], Monomial]]:
        """Its factors, in groups that share no variable. The first has no variable."""
        groups, tests = [{name} for name in variables], conjuncts(each.guard)
        for factor in (*tests, *each.powers):
            linked = [group for group in groups if not factor.free.isdisjoint(group)]
            groups = [x for x in groups if x not in linked] + [set().union(*linked)] * bool(linked)
        for group in (set(), *groups):

            def belongs(factor: Term, group: set[Term] = group) -> bool:
                return (
                    not factor.free.isdisjoint(group)
                    if group
                    else factor.free.isdisjoint(variables)
                )

            part = replace(each.having(belongs), guard=all_of(filter(belongs, tests)))
            yield [name for name in variables if name in group], part

    def _count(self, names: Variables, guard: Term) -> Term | None:
        """How many points there are, if they lie evenly on a line."""
        known = atoms(guard)
        (first, last), lattice = ends(names[0], known), Lattice.of(names[0], known)
        low, high, step = maximum(*first), minimum(*last), lattice.step
        line = (names[0] >= low) & (names[0] <= high) & multiple_of(names[0] - low, step)
        if len(names) > 1 or on_indices(guard) is not guard or step.low < 1:
            return None
        count = (high - low) // step + 1
        count = count if self.holds(count >= 0) else maximum(count, 0)
        return self.whole(count) if self.holds(line.eq(guard)) else None

    def summed(self, variables: Variables, guard: Term, form: Term) -> Term:
        parts = []
        for each in monomials(form):
            names, each = list(variables), each * Monomial(guard=guard)
            for atom, power in each.powers.items():
                is_inner = atom.kind == SUM and not atom.free.isdisjoint(variables)
                for _ in range(math.floor(power) if is_inner else 0):
                    inner, where, body = self._opened(atom)
                    if len(factors := monomials(body)) == 1:
                        names += inner
                        each *= factors[0] * Monomial(guard=where, powers={atom: Fraction(-1)})
            names, where, body = self._by_what_is_read(
                names, each.guard, self.form([replace(each, guard=TRUE)])
            )
            parts += [self._split_sum(names, x * Monomial(guard=where)) for x in monomials(body)]
        return self.sum(*parts)

    def _split_sum(self, variables: Variables, each: Monomial) -> Term:
        (_, outside), *groups = self._apart(variables, each)
        guard = all_of(map(self.decided, conjuncts(outside.guard)))
        found = self.form([replace(outside, scale=each.scale, guard=guard)])
        for names, part in groups:
            body = self.form([replace(part, guard=TRUE)])
            count = None if part.powers else self._count(names, part.guard)
            found = self.times(
                found, self._bound(SUM, names, part.guard, body) if count is None else count
            )
        return found

    def sum(self, *forms: Term) -> Term:
        """A sum takes in one of the same body over another range, and a term just past its end."""
        form = super().sum(*forms)
        parts = monomials(form) if len(forms) > 1 and len(form.args) > 1 else []
        seen = defaultdict[object, list[tuple[Term, Term]]](list)
        for each in parts:
            for atom in (x for x, power in each.powers.items() if x.kind == SUM and power == 1):
                own, rest = (
                    self.form([each]),
                    self.form([each * Monomial(powers={atom: Fraction(-1)})]),
                )
                alike = seen[rest, _names(atom), atom.args[1]]
                for other, guard in (*alike, *self._neighbours(atom, rest, parts)):
                    if self.holds(~(atom.args[0] & guard)):
                        both = self._binder(SUM, _names(atom), atom.args[0] | guard, atom.args[1])
                        taken = self.scaled(super().sum(own, other), -1)
                        return self.sum(form, taken, self.times(rest, both))
                alike.append((own, atom.args[0]))
        return form

    def _neighbours(
        self, atom: Term, factor: Term, parts: Sequence[Monomial]
    ) -> Iterator[tuple[Term, Term]]:
        """Those of `parts` that `factor` times the sum would have at one more point, and where."""
        [name, *others], (guard, body) = _names(atom), atom.args
        arrays = {symbol for symbol in body.free if symbol.kind == "array"}
        reads = (
            set().union(*(x.free for x in each.powers)) for each in parts if atom not in each.powers
        )
        if others or not any(map(arrays.issubset, reads)):
            return
        first, last = ends(name, atoms(on_indices(guard)))
        for point in (maximum(*first) - 1, minimum(*last) + 1):
            term = self.times(factor, substitute(body, {name: point}))
            if len(found := monomials(term)) == 1 and found[0] in parts:
                yield term, name.eq(point)

    def for_some(self, variables: Variables, condition: Term) -> Term:
        """Whether `condition`, a conjunction, holds at some point."""
        if condition is FALSE:
            return FALSE
        names, guard, _ = self._by_what_is_read(variables, condition, TRUE)
        (_, outside), *groups = self._apart(names, Monomial(guard=guard))
        found = outside.guard
        for names, part in groups:
            atom = self._bound(SOME, names, part.guard, TRUE)
            is_plain = _corner(_names(atom), atom.args[0], 0) is TRUE
            found &= TRUE if is_plain else atom
        return found

    def greatest(self, contenders: Iterable[tuple[Variables, Term, Term]]) -> Term:
        """The maximum of some forms, each at the points where its guard holds. One must hold."""
        rivals = []
        for variables, guard, form in contenders:
            inner = atom_in(form)
            nested = (
                map(self._opened, inner.args)
                if inner is not None and inner.kind == GREATEST
                else [([], TRUE, form)]
            )
            for names, where, body in nested:
                if (guard & where) is not FALSE:
                    flat = self._by_what_is_read([*variables, *names], guard & where, body)
                    rivals.append(self._bound(RIVALS, *flat))
        return self._best_of(rivals)

    def _best_of(self, rivals: Iterable[Term]) -> Term:
        guards = defaultdict[tuple[tuple[Term, ...], Term], Term](lambda: FALSE)
        for each in rivals:
            guards[_names(each), each.args[1]] |= each.args[0]
        kept = [
            (names, guard, body) for (names, body), guard in guards.items() if guard is not FALSE
        ]
        numbers = [number_in(body) if guard is TRUE else None for _, guard, body in kept]
        if None not in numbers:
            return self.number(max((x for x in numbers if x is not None), default=0))
        if len(kept) == 1 and not kept[0][0]:
            return kept[0][2]
        return self.sum(self.node(GREATEST, in_order(self._binder(RIVALS, *x) for x in kept)))

    def atom_is_never_negative(self, atom: Term) -> bool:
        if atom.kind == SUM:
            return self.is_never_negative(atom.args[1])
        if atom.kind == GREATEST:
            return any(x.args[0] is TRUE and self.is_never_negative(x.args[1]) for x in atom.args)
        return super().atom_is_never_negative(atom)

    def atom_is_zero(self, atom: Term) -> Term:
        if atom.kind == SUM and self.is_never_negative(atom.args[1]):
            names, guard, body = self._opened(atom)
            return ~self.for_some(names, guard & ~self.is_zero(body))
        return super().atom_is_zero(atom)

    def vanishes(self, form: Term, unless: Term) -> bool:
        """Whether `form` is 0 wherever it is defined and `unless` fails."""
        for _ in range(_MOST_CLEARED):
            common, rest = self.factored(form, partial(self._may_be_cleared, unless))
            if not common.powers:
                break
            form = rest
        groups = defaultdict[frozenset[tuple[Term, Fraction]], list[Monomial]](list)
        for each in monomials(form):
            groups[frozenset(each.powers.items())].append(each)

        def cancel(group: list[Monomial]) -> Term:
            unit = math.lcm(*(each.scale.denominator for each in group))
            return total(ite(each.guard, int(each.scale * unit), 0) for each in group).eq(0)

        return self.holds(unless | all_of(map(cancel, groups.values())))

    def _may_be_cleared(self, unless: Term, atom: Term) -> bool:
        """A divisor that a guard makes 0 would hide what the form is there."""
        is_plain = atom.kind == BASE and all(x.guard is TRUE for x in monomials(atom.args[0]))
        return is_plain or (atom.kind == BASE and self.holds(unless | ~self.atom_is_zero(atom)))

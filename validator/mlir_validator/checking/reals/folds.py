"""Closed forms for what a loop or a reduction does to reals.

A state is a running maximum or minimum, or a sum. A sum may be rescaled at each step by a factor
`h(before) / h(after)` of other states, as in an online softmax. Then `sum * h` is a plain sum.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from mlir_encodings.ir import F64, FloatType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, fresh_variable, integer, maximum
from mlir_encodings.terms.elements import state, type_of, value_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import renamed, substitute, subterms
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.reals.algebra import EXP, Monomial, atom_in, monomials
from mlir_validator.checking.reals.reading import Reader, is_nan
from mlir_validator.checking.reals.sums import GREATEST, disjuncts, on_indices
from mlir_validator.checking.reals.values import NotReal, Value
from mlir_validator.checking.symbolic.bounds import atoms, ends, in_interval

_NO_CLOSED_FORM = "a reduction or a loop is not a sum, a maximum or a minimum"


@dataclass
class _State:
    """One state of a fold, with unknowns for what it holds before a step and after it."""

    position: int
    symbol: Term
    before: Term
    after: Term
    start: Value
    is_bottom: Term = FALSE
    """When it is minus infinity before a step."""
    end: Value | None = None


def solve(reader: Reader, fold: Fold) -> list[Value]:
    return _Solution(reader, renamed(fold)).results()


class _Solution:
    def __init__(self, reader: Reader, fold: Fold) -> None:
        if not all(isinstance(type_of(each), FloatType) for each in fold.states):
            raise NotReal(_NO_CLOSED_FORM)
        self._reader, self._fold, self._r = reader, fold, reader.arithmetic
        self._algebra = algebra = self._r.algebra
        self._states = [
            _State(at, symbol, value_of(state(F64)), value_of(state(F64)), reader(start))
            for at, (symbol, start) in enumerate(zip(fold.states, fold.initial, strict=True))
        ]
        self._unknowns = {x for s in self._states for x in s.before.free | s.after.free}
        self._poison = fresh_variable("poison", 0, 1)
        self._aliases: dict[Term, Term] = {}
        self._pieces: list[Piece] = []
        for piece in fold.pieces:
            guard = reader.inside(piece.variables, {}, {})(piece.guard)
            if guard.is_undefined is not FALSE or (len(fold.states) > 1 < len(fold.pieces)):
                raise NotReal(_NO_CLOSED_FORM)
            prune = Pruner(algebra.facts.given(on_indices(guard.term)))
            self._pieces.append(
                replace(piece, guard=guard.term, steps=tuple(map(prune, piece.steps)))
            )

    def results(self) -> list[Value]:
        needs = {
            ours.position: [
                other.position
                for other in self._states
                if other is not ours
                and any(other.symbol in piece.steps[ours.position].free for piece in self._pieces)
            ]
            for ours in self._states
        }
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError:
            raise NotReal(_NO_CLOSED_FORM) from None
        for position in order:
            self._solve(self._states[position], any(position in each for each in needs.values()))
        found = [each.end for each in self._states if each.end]
        if self._reader.is_source:
            return found
        # What goes wrong in one state may spread to another.
        poison = any_of(each.is_poison for each in found)
        return [replace(each, is_poison=poison).resting_on(*found) for each in found]

    @contextmanager
    def _within(self, piece: Piece) -> Iterator[None]:
        outer = self._algebra.facts
        self._algebra.facts = outer.given(on_indices(piece.guard))
        try:
            yield
        finally:
            self._algebra.facts = outer

    def _step(self, piece: Piece, ours: _State, held: Value | None = None) -> Value:
        """What one step makes of a state. It holds `held`, or else its unknown."""
        values = {x.symbol: Value(self._algebra.sum(x.before), x.is_bottom) for x in self._states}
        values[ours.symbol] = replace(held or values[ours.symbol], is_poison=self._poison.eq(1))
        with self._within(piece):
            return self._reader.inside(piece.variables, values, self._aliases)(
                piece.steps[ours.position]
            )

    def _at_some_point(self, piece: Piece, condition: Term) -> Term:
        """For the source it may leave out cases, since a source is held to less where it holds."""
        cases = disjuncts(substitute(condition, {self._poison: integer(0)}))
        known = [each for each in cases if self._unknowns.isdisjoint(each.free)]
        if known != cases and not self._reader.is_source:
            raise NotReal("a step of a loop may divide by zero, or leave the reals in another way")
        with self._within(piece):
            known = [each for each in known if not self._algebra.holds(~each)]
        return any_of(self._algebra.for_some(piece.variables, piece.guard & x) for x in known)

    def _solve(self, ours: _State, is_needed: bool) -> None:
        steps = [self._step(piece, ours) for piece in self._pieces]
        sign = next((n for n in (1, -1) if all(self._competes(ours, x, n) for x in steps)), 0)
        end = self._extreme(ours, steps, sign) if sign else self._sum(ours, steps)
        pairs = list(zip(self._pieces, steps, strict=True))
        poison = any_of(
            [ours.start.is_poison, *(self._at_some_point(p, x.is_poison) for p, x in pairs)]
        )
        stays = all(substitute(x.is_poison, {self._poison: integer(1)}) is TRUE for x in steps)
        end = end.unless(*(self._at_some_point(piece, step.is_undefined) for piece, step in pairs))
        ours.end = replace(end, is_poison=poison if stays or not self._reader.is_source else FALSE)
        if is_needed:
            self._follow(ours, is_sum=not sign)

    def _competes(self, ours: _State, step: Value, sign: int) -> bool:
        """Whether the step takes the greater of the state and something, or the lesser."""
        best = atom_in(self._algebra.scaled(step.term, sign))
        own = self._algebra.scaled(ours.before, sign)
        return (
            best is not None
            and best.kind == GREATEST
            and (TRUE, own) in [x.args for x in best.args]
        )

    def _extreme(self, ours: _State, steps: Sequence[Value], sign: int) -> Value:
        r, algebra = self._r, self._algebra
        nothing = r.scaled(Value(algebra.number(0), is_bottom=TRUE), sign)
        own = Value(algebra.scaled(ours.before, sign))
        terms = [r.scaled(self._step(piece, ours, nothing), sign) for piece in self._pieces]
        rivals = []
        for piece, step, term in zip(self._pieces, steps, terms, strict=True):
            with self._within(piece):
                is_same = r.greatest([own, term]).term is algebra.scaled(step.term, sign)
            flags = term.is_bottom | term.is_top
            if not is_same or not self._unknowns.isdisjoint(term.term.free | flags.free):
                raise NotReal(_NO_CLOSED_FORM)
            taken = piece.guard & ~term.is_bottom
            form = algebra.greatest([(piece.variables, taken, term.term)])
            is_bottom = algebra.decided(~algebra.for_some(piece.variables, taken))
            rivals.append(
                Value(form, is_bottom, algebra.for_some(piece.variables, piece.guard & term.is_top))
            )
        if is_nan(value_of(self._fold.initial[ours.position])):
            # NaN is the neutral element of the maximum of numbers.
            kinds = {
                x.kind for p in self._pieces for x in subterms([value_of(p.steps[ours.position])])
            }
            if (
                kinds.isdisjoint(("fmax", "fmin", "fless"))
                and r.greatest(rivals).is_bottom is FALSE
            ):
                ours.start = nothing
        return r.scaled(r.greatest([r.scaled(ours.start, sign), *rivals]), sign)

    def _sum(self, ours: _State, steps: Sequence[Value]) -> Value:
        r, algebra = self._r, self._algebra
        solved = [each for each in self._states if each.end]
        earlier = {x for each in solved for x in each.before.free}
        kept = next(
            (x for step in steps for x in monomials(step.term) if ours.before in x.powers),
            Monomial(),
        )
        scale = kept.having(lambda atom: not atom.free.isdisjoint(earlier))
        if not all(earlier.issuperset(atom.free) for atom in scale.powers):
            raise NotReal(_NO_CLOSED_FORM)
        held = algebra.sum(ours.before)

        def at(values: Sequence[Value]) -> Value:
            return self._factor_at(
                scale, dict(zip((x.before for x in solved), values, strict=True))
            )

        before = at([Value(algebra.sum(x.before), x.is_bottom) for x in solved]).term
        after = at([Value(algebra.sum(x.after)) for x in solved]).term
        parts = [algebra.times(r.finite(ours.start), at([x.start for x in solved]).term)]
        for piece, step in zip(self._pieces, steps, strict=True):
            with self._within(piece):
                gain = algebra.minus(
                    algebra.times(r.finite(step), after), algebra.times(held, before)
                )
            if not self._unknowns.isdisjoint(gain.free):
                raise NotReal(_NO_CLOSED_FORM)
            parts.append(algebra.summed(piece.variables, piece.guard, gain))
        ends = [x.end for x in solved if x.end]
        if ours.start.term is algebra.number(0):
            # A maximum stays at minus infinity only if no step is taken, and then this sum is 0.
            ends = [replace(each, is_bottom=FALSE) for each in ends]
        last = at(ends).term
        if not algebra.holds(~algebra.is_zero(last)):
            raise NotReal(_NO_CLOSED_FORM)
        total = algebra.times(algebra.sum(*parts), algebra.power(last, -1))
        return Value(total).resting_on(ours.start)

    def _factor_at(self, scale: Monomial, values: dict[Term, Value]) -> Value:
        """`scale`, a product of states and of their exponentials, where they hold `values`."""
        r, found = self._r, self._r.number(1)
        for atom, power in scale.powers.items():
            inner = atom_in(atom.args[0]) if atom.kind == EXP else atom
            if inner not in values or (atom is inner and (power < 0 or power.denominator > 1)):
                raise NotReal(_NO_CLOSED_FORM)
            part = (
                r.power(values[inner], power)
                if atom is inner
                else r.exp(r.scaled(values[inner], power))
            )
            found = r.multiply(found, part)
        return replace(found, term=r.finite(found))

    def _follow(self, ours: _State, is_sum: bool) -> None:
        """Name what a state holds after a step, for the states that read it. That is finite."""
        [piece], algebra = self._pieces, self._algebra
        if not algebra.holds(~ours.start.is_top):
            raise NotReal(_NO_CLOSED_FORM)
        if ours.start.is_bottom is not FALSE:
            ours.is_bottom = ours.start.is_bottom & self._is_first(piece)
        step = self._step(piece, ours)
        with self._within(piece):
            self._aliases[self._r.finite(step)] = algebra.sum(ours.after)
            if is_sum and algebra.is_never_negative(ours.start.term):
                # By induction over the steps.
                algebra.signs[ours.before] = False
                if algebra.is_never_negative(step.term):
                    algebra.signs[ours.after] = algebra.holds(~algebra.is_zero(step.term))
                else:
                    del algebra.signs[ours.before]

    def _is_first(self, piece: Piece) -> Term:
        """Whether no step comes before this one."""
        moving = tuple(part for part in piece.time if part.kind != "int")
        if len(moving) != 1 or moving != piece.variables or not all(piece.ordered):
            raise NotReal(_NO_CLOSED_FORM)
        [name] = moving
        first = maximum(*ends(name, atoms(on_indices(piece.guard)))[0])
        starts = (name >= first) & in_interval(first, name) & substitute(piece.guard, {name: first})
        if not self._algebra.holds(piece.guard.implies(starts)):
            raise NotReal(_NO_CLOSED_FORM)
        return name.eq(first)

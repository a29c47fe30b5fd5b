"""What may hold at the start of each trip, besides equalities. Induction weeds the rest out."""

from collections.abc import Iterator
from itertools import product

from mlir_encodings.ir import IntegerType
from mlir_encodings.terms import Term, integer, maximum, multiple_of, wrap
from mlir_encodings.terms.rewriting import Reader, Substitution, subterms, transform
from mlir_encodings.values import Scalar
from mlir_validator.checking.stepping.cuts import Cut, State


def _integers(cut: Cut) -> Iterator[tuple[State, Scalar, Scalar]]:
    """Each integer that changes, at the start of a trip and of the first."""
    for state in cut.states:
        now = Scalar.of(state.element)
        if not state.index and isinstance(now.type, IntegerType) and state.new is not now.element:
            yield state, now, Scalar.of(state.initial)


def _increment(cut: Cut, state: State) -> Term | None:
    changing = {each.array for each in cut.states if each.new is not each.element}
    now = Scalar.of(state.element)
    step = wrap(Scalar.of(state.new).value - now.value, now.width)
    return step if changing.isdisjoint(step.free) else None


def _bounds(cut: Cut) -> Iterator[Term]:
    """An integer stays on one side of its start, and goes no further than the test allows."""
    for state, now, first in _integers(cut):
        yield now.poison.implies(first.poison)
        if (step := _increment(cut, state)) is not None and step.is_literal and abs(step.low) > 1:
            yield now.poison | multiple_of(now.value - first.value, integer(abs(step.low)))
        yield from (
            now.poison | side for side in (now.value >= first.value, now.value <= first.value)
        )
    at_first = Substitution({}, {x.array: _constantly(x.initial) for x, _, _ in _integers(cut)})
    for test in subterms([cut.again], lambda term: term.kind in ("and", "not", "ite")):
        if test.kind in ("le", "zero"):
            [gap] = transform(test.args, _unwrapped)
            for side in (gap, -gap) if at_first(gap) is not gap else ():
                yield side <= maximum(at_first(side), int(test.kind == "le"))


def _constantly(element: Term) -> Reader:
    return lambda _: element


def _unwrapped(term: Term) -> Term:
    return term.args[0] if term.kind == "wrap" and term.data[1] else term


def _proportions(ours: Cut, theirs: Cut) -> Iterator[Term]:
    """Two counters have taken as many steps, as after reversal or strength reduction."""
    counters = [
        (now, first, step)
        for cut in (ours, theirs)
        for state, now, first in _integers(cut)
        if (step := _increment(cut, state)) is not None
    ]
    for (now, first, step), (other, other_first, other_step) in product(counters, counters):
        divides = step.constant and (abs(step.low) == 1 or (other_step % step).constant == 0)
        if now is not other and divides:
            gone = (now.value - first.value) * (other_step // step)
            same = other.value.eq(wrap(other_first.value + gone, other.width))
            yield now.poison | other.poison | same


def guessed_invariants(ours: Cut, theirs: Cut) -> list[Term]:
    return list(dict.fromkeys([*_bounds(ours), *_bounds(theirs), *_proportions(ours, theirs)]))

"""Showing that two programs take the trips of their loops together, and what holds between trips.

The states of a pair of loops fall into classes. Each member of a class refines its first, so the
member may be read as that one: this only makes a target worse, and a source's member must be the
same as its first. Classes and invariants start as strong as can be, and are weakened until they
hold at the first trip and each trip keeps them.

By induction over the source's run they then hold at every cut. Both programs take another trip in
the same cases, so the target's loops end if the source's do. Nothing that comes later in a run is
ever used to show what comes before.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.assumptions import SHARED_CONTENTS
from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import TRUE, Term, all_of, elements
from mlir_encodings.terms.choices import has_choices
from mlir_encodings.terms.rewriting import Reader, Substitution
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import same_index, within
from mlir_validator.checking.contents import allocations_in, pair_allocations
from mlir_validator.checking.obligations.refinement import keeps_its_nan, refines
from mlir_validator.checking.prover.comparison import Comparison
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.stepping.cuts import Cut, Moment, State
from mlir_validator.checking.stepping.guesses import guessed_invariants
from mlir_validator.checking.stepping.plans import Plan, Replan
from mlir_validator.checking.symbolic.definitions import Definition, Unfolding, instantiate
from mlir_validator.checking.symbolic.facts import Facts


class OtherLoops(Mismatch):
    """The two programs do not have the same nest of cuts."""


class OutOfStep(Mismatch):
    """Two loops were not shown to take the same trips."""

    def __init__(self, ours: Op, theirs: Op, facts: Facts) -> None:
        super().__init__(f"the loop at line {theirs.location.line} may take other trips", facts)
        self.loops = ours, theirs


@dataclass(eq=False)
class _Pair:
    """Two loops, and what may still hold of them."""

    ours: Cut
    theirs: Cut
    inner: list[_Pair]
    firsts: dict[State, State]
    """The first of its class, for each state that changes. The source's come first."""
    steady: set[State]
    """The states that always have their initial value, if they are the first of a class."""
    invariants: list[Term]


def _paired(
    sources: Sequence[Cut], targets: Sequence[Cut], plan: Plan, facts: Facts
) -> list[_Pair]:
    if len(sources) != len(targets):
        raise OtherLoops("the programs have different loops", facts)
    pairs = []
    for ours, theirs in zip(sources, targets, strict=True):
        states = [x for x in (*ours.states, *theirs.states) if x.new is not x.element]
        kinds: dict[object, State] = {}
        firsts = {state: kinds.setdefault(state.array.data[1:], state) for state in states}
        steady = {x for x in states if not x.index and not has_choices([x.initial])}
        guessed = guessed_invariants(ours, theirs) if plan.guesses_bounds else []
        invariants = [term for term in guessed if _is_about_the_start(term, ours, theirs)]
        inner = _paired(ours.inner, theirs.inner, plan, facts)
        pairs.append(_Pair(ours, theirs, inner, firsts, steady, invariants))
    return pairs


def _is_about_the_start(term: Term, *cuts: Cut) -> bool:
    """Whether it depends on nothing that a trip makes: a choice, or an inner loop's state."""
    made = {cut.trip for cut in cuts}
    pending = [each for cut in cuts for each in cut.inner]
    for cut in pending:  # It grows.
        made.update((cut.trip, *(state.array for state in cut.states)))
        pending += cut.inner
    return made.isdisjoint(term.free)


def _events(pairs: Sequence[_Pair]) -> Iterator[tuple[_Pair, bool]]:
    """Each pair where it starts, and again where it ends."""
    for pair in pairs:
        yield from ((pair, False), *_events(pair.inner), (pair, True))


def _moments(pair: _Pair, at_end: bool) -> tuple[Moment, Moment]:
    return (pair.ours.end, pair.theirs.end) if at_end else (pair.ours.start, pair.theirs.start)


class Induction:
    """Once it has been `established`, `unfold` reads each state as the first of its class."""

    def __init__(
        self,
        cuts: tuple[Sequence[Cut], Sequence[Cut]],
        plan: Plan,
        definitions: Sequence[Definition],
        facts_at: Callable[[Unfolding, Moment | None], Facts],
        comparison: Callable[[], Comparison],
    ) -> None:
        """`facts_at` says that the source has had no UB so far, or has none at all."""
        self._plan, self._definitions, self._facts_at = plan, definitions, facts_at
        self._comparison, self._proof = comparison, comparison().proof
        self._nothing = Facts(facts_at(Unfolding(()), None).solver)
        self._pairs = _paired(*cuts, plan, self._nothing)
        self._entered = [pair for pair, at_end in _events(self._pairs) if not at_end]
        self._left = [pair for pair, at_end in _events(self._pairs) if at_end]
        self._changes = 0
        self._read_anew()

    def _read_anew(self) -> None:
        unfold = self.unfold = Unfolding(self._definitions)
        self._facts: dict[Moment | None, Facts] = {}
        readers: dict[Term, Reader] = {}
        for pair in self._entered:
            for state in (*pair.ours.states, *pair.theirs.states):
                first = pair.firsts.get(state, state)
                if state not in pair.firsts or first in pair.steady:
                    readers[state.array] = partial(_read, unfold, first.initial, first)
                elif first is not state:
                    readers[state.array] = partial(elements.read, first.array)
        unfold.rename = Substitution({x.theirs.trip: x.ours.trip for x in self._entered}, readers)

    def facts(self, moment: Moment | None = None) -> Facts:
        """What is known at a moment of the source, or at its end."""
        if moment not in self._facts:
            entered, left = (moment.entered, moment.left) if moment else (None, None)
            known = [x.ours.path.implies(all_of(x.invariants)) for x in self._entered[:entered]]
            known += [
                (x.ours.path & ~x.ours.halted).implies(~x.ours.again & ~x.theirs.again)
                for x in self._left[:left]
            ]
            facts = self._facts_at(self.unfold, moment)
            self._facts[moment] = facts.given(all_of(map(self.unfold, known)))
        return self._facts[moment]

    def stretches(self) -> Iterator[tuple[int, int, Facts]]:
        """At each cut, how many violations the source and the target have had, and what is known.

        Where a loop starts, the source is sure to take its first trip as far as the next cut.
        """
        events = list(_events(self._pairs))
        for at, (pair, at_end) in enumerate(events):
            source, target = _moments(pair, at_end)
            facts = self.facts(source if at_end else _moments(*events[at + 1])[0])
            scalars = [state for state in pair.ours.states if not (at_end or state.index)]
            first = all_of(_same_element(state.element, state.initial) for state in scalars)
            yield (
                source.violations,
                target.violations,
                facts.given(self.unfold(pair.ours.path.implies(first))),
            )

    def establish(self) -> None:
        """Raises `Mismatch` unless the loops keep step."""
        self._require_shared_contents()

        def confirm() -> None:
            changes = self._changes
            for pair in self._pairs:
                self._settle(pair)
            if self._changes > changes:
                raise _Weakened("", self._nothing)

        # Only the last round is the proof, so the others leave no pick and no assumption.
        while (failure := self._proof.attempt(confirm)) is not None:
            if not isinstance(failure, _Weakened):
                raise failure
        for pair in self._entered:
            self._proof.note(partial(_describe, pair))

    def _require_shared_contents(self) -> None:
        ours, theirs = (
            allocations_in(self.unfold(state.initial) for cut in cuts for state in cut.states)
            for cuts in ([x.ours for x in self._entered], [x.theirs for x in self._entered])
        )
        if self._plan.aliases:
            self._proof.assumptions.add(SHARED_CONTENTS)
        elif ours:
            raise Replan(replace(self._plan, aliases=pair_allocations(ours, theirs)))

    def _settle(self, pair: _Pair) -> None:
        ours, theirs = pair.ours, pair.theirs
        self._require_alike(pair, ours.path, theirs.path, self.facts(ours.start))
        while True:
            while self._weaken(pair, at_end=False):
                pass
            for inner in pair.inner:
                self._settle(inner)
            facts = self.facts(ours.end).given(self.unfold(ours.path))
            self._require_alike(pair, ours.again, theirs.again, facts)
            if not self._weaken(pair, at_end=True):
                break
        for at_end in False, True:
            source, target = (moment.history for moment in _moments(pair, at_end))
            if source is not None and target is not None:
                sides = (self.unfold(source),), (self.unfold(target),)
                self._comparison().require(*sides, self._arriving(pair, at_end))

    def _require_alike(self, pair: _Pair, ours: Term, theirs: Term, facts: Facts) -> None:
        source, target = (Scalar.boolean(self.unfold(test)).element for test in (ours, theirs))
        if not self._refines(source, target, facts):
            raise OutOfStep(pair.ours.op, pair.theirs.op, facts)

    def _refines(self, source: Term, target: Term, facts: Facts) -> bool:
        step = partial(self._comparison().require, (source,), (target,), facts)
        return self._proof.attempt(step) is None

    def _arriving(self, pair: _Pair, at_end: bool) -> Facts:
        """What is known when the first trip is about to start, or a later one."""
        when = pair.ours.path & pair.ours.again & pair.theirs.again if at_end else pair.ours.path
        return self.facts(_moments(pair, at_end)[0]).given(self.unfold(when))

    def _weaken(self, pair: _Pair, at_end: bool) -> bool:
        """Give up what does not hold at the first trip, or at the next. False if all does."""
        facts, before = self._arriving(pair, at_end), (pair.firsts, pair.steady, pair.invariants)
        coming = {
            state: self.unfold(state.new if at_end else state.initial) for state in pair.firsts
        }

        def stands_for(first: State, state: State, element: Term) -> bool:
            """Whether `state` may be read as `element`, which is at the index of `first`."""
            shape = first.shapes[at_end]
            if not facts.proves(
                self.unfold(same_index(shape, state.shapes[at_end])), "two states have one shape"
            ):
                return False
            own = instantiate(coming[state], state.index, first.index)
            inside = facts.given(self.unfold(within(first.index, shape)))
            if first in pair.ours.states and state in pair.theirs.states:
                return self._refines(element, own, inside)
            related = _same_element if state in pair.ours.states else refines
            kept = keeps_its_nan(element, own) if self._proof.keeps_nans else TRUE
            return inside.proves(related(element, own) & kept, "two states are the same")

        firsts, parts = {}, dict[State, list[State]]()
        for state, old in pair.firsts.items():
            others = parts.setdefault(old, [])
            firsts[state] = next((x for x in others if stands_for(x, state, coming[x])), state)
            others += [state] * (firsts[state] is state)
        steady = pair.steady - {
            state
            for state, first in firsts.items()
            if at_end and state is first and state in pair.steady
            if not stands_for(state, state, self.unfold(state.initial))
        }
        step = Substitution({}, {x.array: partial(_read, _same, coming[x], x) for x in coming})
        invariants = [
            term
            for term in pair.invariants
            # While they are read through classes that do not hold, they say something else.
            if (firsts, steady) != before[:2]
            or facts.proves(step(self.unfold(term)), "an invariant holds")
        ]
        if (firsts, steady, invariants) == before:
            return False
        pair.firsts, pair.steady, pair.invariants = firsts, steady, invariants
        self._changes += 1
        self._read_anew()
        return True


class _Weakened(Mismatch):
    """A round gave something up, so it proves nothing."""


def _same_element(first: Term, second: Term) -> Term:
    return refines(first, second) & refines(second, first)


def _same(term: Term) -> Term:
    return term


def _read(change: Callable[[Term], Term], element: Term, state: State, at: Sequence[Term]) -> Term:
    return change(instantiate(element, state.index, at))


def _describe(pair: _Pair) -> str:
    equal = sum(first is not state for state, first in pair.firsts.items())
    return (
        f"the loop at line {pair.theirs.op.location.line} takes the same trips as the source's at "
        f"line {pair.ours.op.location.line}; each keeps {equal} equalities and "
        f"{len(pair.invariants)} other invariants"
    )

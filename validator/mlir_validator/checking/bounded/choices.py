"""Resolving the visit orders and groupings that two unrolled programs leave open.

The source may make any of its choices, so it makes the target's where it can. The target must be
right under all of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import field
from itertools import combinations, permutations

from mlir_encodings.assumptions import REGROUPING
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Semantics
from mlir_encodings.terms import Term, all_of, any_of, fresh_variable, ite
from mlir_encodings.terms.choices import CHOICE, choice, has_choices, inputs_of
from mlir_encodings.terms.elements import pack, poison_of, type_of, value_of
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import (
    Substitution,
    rebuild,
    replace_terms,
    substitute,
    subterms,
    transform,
)
from mlir_encodings.values import Scalar
from mlir_validator.checking.freedom.following import (
    Follower,
    deciding_choice,
    usual,
    with_steps_spelled_out,
    without_the_sources,
)
from mlir_validator.checking.freedom.regrouping import (
    FloatStep,
    regrouping_among,
)
from mlir_validator.checking.freedom.visits import Steps, Visits
from mlir_validator.checking.obligations.refinement import all_refine, with_merged_ties
from mlir_validator.checking.replay.outcomes import in_any_order
from mlir_validator.checking.solving.solver import Solver

_MOST_PERMUTED = 4
_MOST_COMMUTED = 24
_MOST_RESULTS = 64

_BySymbols = dict[frozenset[Term], list[Term]]
"""The target's terms, by the unknowns that they depend on."""


def _folds(terms: Sequence[Term]) -> list[Term]:
    return [term for term in subterms(terms) if term.kind == "fold"]


def _innermost(terms: Sequence[Term], resolved: set[Term]) -> list[Term]:
    """The folds with no other in them, apart from `resolved` ones."""
    nested: set[Term] = set()
    found = []
    for term in subterms(terms, lambda term: term not in resolved):
        inside = term not in resolved and not nested.isdisjoint(term.args)
        if inside or (term.kind == "fold" and term not in resolved):
            nested.add(term)
            found += [] if inside else [term]
    return found


def _replacing(node: Term, results: Sequence[Term]) -> dict[Term, Term]:
    return dict(zip(Fold.of(node).results(), results, strict=True))


def row_major(terms: Sequence[Term]) -> list[Term]:
    """`terms`, with every open order taken to be row-major and every result the usual one."""
    terms = list(terms)
    while nodes := _innermost(terms, set()):
        runs = [_replacing(node, Visits.of(Fold.of(node)).run()) for node in nodes]
        terms = replace_terms(terms, {old: new for run in runs for old, new in run.items()})
    return usual(terms)


@dataclass
class Choices:
    """Gives each open order and grouping of two unrolled runs one meaning."""

    semantics: Semantics
    solver: Solver
    assumptions: set[str] = field(default_factory=set)

    def resolve(
        self, sources: Sequence[Term], targets: Sequence[Term]
    ) -> tuple[list[Term], list[Term]]:
        """Both sides again. A fold that is left in the target stands for an unknown value."""
        sources, targets, shared = list(sources), list(targets), set[Term]()
        while nodes := _innermost(sources, shared):
            if has_choices(sources):
                sources, targets = _followed(sources, targets, finally_=False)
                nodes = _innermost(sources, shared)
            replacements: dict[Term, Term] = {}
            present: _BySymbols = defaultdict(list)
            for term in subterms(targets):
                present[inputs_of(term)].append(term)
            for node in nodes:
                visits = Visits.of(Fold.of(node))
                chosen = self._same_visits(visits, present) or self._regrouped(visits, present)
                shared.update(_folds(chosen or ()))
                replacements |= _replacing(node, chosen or visits.run())
            sources = replace_terms(sources, replacements)
        while nodes := _innermost(targets, shared):
            replacements = {}
            for node in nodes:
                results = self._in_every_order(Visits.of(Fold.of(node)))
                shared.update([node] if results is None else [])
                replacements |= _replacing(node, results) if results else {}
            targets = replace_terms(targets, replacements)
        return _followed(_known_poison(sources), _known_poison(targets), finally_=True)

    def _same_visits(self, source: Visits, present: _BySymbols) -> Steps | None:
        """A chain of the target's reductions that takes the source's steps, in whatever order."""
        if not source.any_order:
            return None
        wanted = Counter(_as_any_choice(step, source.states) for step in source.steps)
        symbols = frozenset().union(*map(inputs_of, (*source.initial, *sum(source.steps, ()))))
        for node in present[symbols.difference(source.states)]:
            if node.kind != "fold":
                continue
            held, taken = Fold.of(node).results(), Counter[Steps]()
            while held != source.initial and held[0].kind == "result":
                part = Visits.of(Fold.of(held[0]))
                if held != Fold.of(held[0]).results() or len(held) != len(source.states):
                    break
                if [s.sort for s in part.states] != [s.sort for s in source.states]:
                    break
                if part.is_tree and not source.is_tree:
                    break
                rename = Substitution(dict(zip(part.states, source.states, strict=True)))
                steps = (tuple(map(rename, step)) for step in part.steps)
                taken.update(_as_any_choice(step, source.states) for step in steps)
                held = part.initial
            if held == source.initial and taken == wanted:
                return Fold.of(node).results()
        return None

    def _regrouped(self, source: Visits, present: _BySymbols) -> Steps | None:
        """The target's grouping of a float reduction's terms, whatever orders it leaves open."""
        if self.semantics.strict_float or len(source.states) != 1:
            return None
        [state], [initial] = source.states, source.initial
        every = [step[0] for step in source.steps + source.unvisited if step != source.states]
        parts = [FloatStep.of(step, state) for step in every]
        kinds = {(part.kind, part.flags) if part else None for part in parts}
        if len(kinds) != 1 or (kind := kinds.pop()) is None:
            return None
        if any(value_of(state) in subterms([poison_of(step)]) for step in every):
            return None
        taken = parts[: len(parts) - len(source.unvisited)]
        terms = [value_of(initial), *(part.term for part in taken if part)]
        alike = present[frozenset().union(*map(inputs_of, terms))]
        values = (value_of(term) if term.kind == "result" else term for term in alike)
        candidates = [term for term in values if term.sort == value_of(state).sort]
        found = regrouping_among(candidates, kind[0], terms, kind[1], _terms_of_fold)
        if found is None or found is value_of(plain := source.run()[0]):
            return None
        self.assumptions.add(REGROUPING)
        return (pack(type_of(state), found, poison_of(plain)),)

    def _in_every_order(self, visits: Visits) -> Steps | None:
        """One term that covers each result of a target's reduction."""
        count = len(visits.steps)
        if visits.is_tree:
            return None
        if count <= _MOST_COMMUTED and self._commute(visits):
            return visits.run()
        if count <= _MOST_PERMUTED:
            results = list(dict.fromkeys(map(visits.run, permutations(range(count)))))
        else:
            found = visits.is_closed and in_any_order(
                visits, lambda _: self.solver.deadline.check()
            )
            results = list(found or ())
        if not 0 < len(results) <= _MOST_RESULTS:
            return None
        choice, held = fresh_variable("order", 0, len(results) - 1), results[0]
        for number, other in enumerate(results[1:], 1):
            held = tuple(ite(choice.eq(number), a, b) for a, b in zip(other, held, strict=True))
        return held

    def _commute(self, visits: Visits) -> bool:
        if any(FloatStep.of(step[0], visits.states[0]) for step in visits.steps):
            return False
        steps = [tuple(with_merged_ties(step, visits.states)[0]) for step in visits.steps]
        pairs = combinations(dict.fromkeys(steps), 2)
        swaps = [(visits.take(a, b), visits.take(b, a)) for a, b in pairs]
        claim = all_of(all_refine(one, other) & all_refine(other, one) for one, other in swaps)
        return self.solver.holds(claim, "the target's steps commute")


def _followed(
    sources: list[Term], targets: list[Term], finally_: bool
) -> tuple[list[Term], list[Term]]:
    """One substitution serves all terms. Conditions on both programs are among `targets`."""
    if not has_choices([*sources, *targets]):
        return sources, targets
    follower = Follower(without_the_sources(targets), enters_folds=True)
    terms = follower.follow([*sources, *targets], finally_)
    return terms[: len(sources)], terms[len(sources) :]


def _as_any_choice(step: Steps, states: Steps) -> Steps:
    """A step, up to the choices about its state, on which no other term can depend."""
    if not has_choices(step):
        return step

    kinds: dict[Term, int] = {}

    def blurred(term: Term) -> Term:
        is_own = deciding_choice(term) is not None and not term.free.isdisjoint(states)
        if not is_own:
            return term
        number = kinds.setdefault(term.args[-1], len(kinds))
        return rebuild(term, [*term.args[:-1], choice(f"{CHOICE} any {number} step", ())])

    return tuple(transform(with_steps_spelled_out(step), blurred))


def _known_poison(terms: Sequence[Term]) -> list[Term]:
    """`terms`, with the poison of each fold spelled out where no order could change it."""

    def spelled_out(term: Term) -> Term:
        if term.kind != "poison" or term.args[0].kind != "result":
            return term
        visits = Visits.of(Fold.of(term.args[0]))
        inherited = [poison_of(visits.initial[0])]
        for [step, *others] in visits.steps:
            own = substitute(
                poison_of(step), {visits.states[0]: Scalar.constant(type_of(step), 0).element}
            )
            if others or poison_of(step) is not poison_of(visits.states[0]) | own:
                return term
            inherited.append(own)
        return _known_poison([any_of(inherited)])[0]

    def rewritten(roots: Sequence[Term]) -> list[Term]:
        return transform(roots, spelled_out, lambda term: term.kind != "result")

    # An element that is itself a fold's result has no poison node until it is asked for one.
    whole = [term for term in terms if term.kind == "result"]
    poisons = dict(zip(whole, rewritten([poison_of(term) for term in whole]), strict=True))
    return [
        pack(type_of(term), value_of(term), poisons[term]) if term in poisons else term
        for term in rewritten(terms)
    ]


def _terms_of_fold(kind: str, value: Term) -> list[Term] | None:
    """The terms that `value` sums or multiplies, if it is the result of such a reduction."""
    if value.kind != "value" or value.args[0].kind != "result":
        return None
    visits = Visits.of(Fold.of(value.args[0]))
    parts = [FloatStep.of(s[0], visits.states[0]) for s in visits.steps if s != visits.states]
    if len(visits.states) != 1 or any(p is None or p.kind != kind or p.flags for p in parts):
        return None
    return [value_of(visits.initial[0]), *(part.term for part in parts if part)]

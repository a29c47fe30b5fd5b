"""Showing that values of the target refine values of the source, instance by instance.

A goal is a value of each program, and a set of pairs of their instances. It is replaced by goals
about what those values come from: the last write for a read, the operands for an op. Where that
leads back to an earlier goal, its set grows to an affine hull, until nothing new comes up.

Each such move goes to something that was computed earlier, in one program or in both, and runs are
finite. So by induction every pair of every goal refines. A set may be any guess, as long as all
that it leads to is checked.
"""

from __future__ import annotations

from collections import deque
from dataclasses import field, replace
from itertools import product

import islpy as isl

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms import TRUE, Term
from mlir_encodings.terms.choices import instance_of, site_of
from mlir_encodings.terms.elements import is_unspecified, poison_of
from mlir_validator.checking.nests.affine import is_invariant
from mlir_validator.checking.nests.computations import Computations, is_affine_read
from mlir_validator.checking.nests.dataflow import Dataflow, Value
from mlir_validator.checking.nests.sets import Sets
from mlir_validator.checking.solving.solver import Solver

Key = tuple[Value, Value]


@dataclass(frozen=True)
class Goal:
    source: Value
    target: Value
    pairs: isl.Map
    copies: frozenset[Key] = frozenset()
    """The goals that led here since the last op."""
    is_output: bool = False
    """Whether nothing computes with the value, so that it may be anything if never written."""


class Unmatched(OutOfReach):
    """No proof. It is no counterexample either, but `points` say where to look for one."""

    def __init__(self, message: str, points: isl.Set, goal: Goal | None = None) -> None:
        super().__init__(message)
        self.points, self.goal = points, goal
        self.others: list[Unmatched] = []
        """Further failures, which take an argument that is poison."""


@dataclass
class Matching:
    source: Dataflow
    target: Dataflow
    sets: Sets
    solver: Solver
    hulls: dict[Key, isl.BasicMap] = field(default_factory=dict)
    """Both values refine at each pair of their instances that lies in it."""

    def __post_init__(self) -> None:
        self.computations = Computations(self.source, self.target, self.solver)
        self._waiting: deque[Key] = deque()
        self._picks: dict[tuple[Term, Term], dict[tuple[Term, Term], isl.Map]] = {}

    def prove(self, goals: list[Goal]) -> None:
        """Raises `Unmatched` unless they hold."""
        for goal in goals:
            self._follow(goal)
        while self._waiting:
            self._compare(self._waiting.popleft())
        self._require_one_pick_each()

    def pairs_of(self, key: Key) -> isl.Map:
        pairs = isl.Map.from_basic_map(self.hulls[key])
        pairs = pairs.intersect_domain(self.source.instances(key[0]))
        return pairs.intersect_range(self.target.instances(key[1]))

    def goal_of(self, key: Key) -> Goal:
        return Goal(*key, self.pairs_of(key))

    def lines(self) -> list[str]:
        """For each two stores that were paired, how their instances are related."""
        return [
            f"what line {theirs.store.op.location.line} stores refines what line "
            f"{ours.store.op.location.line} of the source does, at {self._relation(ours, theirs)}"
            for ours, theirs in self.hulls
            if ours.is_stored and theirs.is_stored and ours.store and theirs.store
        ]

    def _relation(self, source: Value, target: Value) -> str:
        same = self.sets.equalities(self.hulls[source, target], source.variables, target.variables)
        solved = [name for name in (*source.variables, *target.variables) if same(name) is not name]
        return ", ".join(f"{name} = {same(name)}" for name in solved) or "all instances"

    def _fail(self, goal: Goal) -> None:
        raise differ(goal)

    def _widens(self, key: Key, pairs: isl.Map) -> bool:
        """Whether `pairs` has any that were not yet in the goal's hull. They are now."""
        hull = self.hulls.get(key)
        new = [x for x in pairs.get_basic_maps() if hull is None or not x.is_subset(hull)]
        grown = hull
        for piece in map(isl.Map.from_basic_map, new):
            known = None if grown is None else isl.Map.from_basic_map(grown)
            if not self.sets.is_empty(piece if known is None else piece.subtract(known)):
                grown = self.hulls[key] = (piece if known is None else piece | known).affine_hull()
        return grown is not hull

    def _follow(self, goal: Goal) -> None:
        """Go back through reads and copies, to what both programs compute or are given."""
        self.sets.spend()
        source, target = key = goal.source, goal.target
        if source.element is target.element and is_invariant(source.element):
            return
        if poison_of(source.element) is TRUE or goal.pairs.is_empty():
            return
        ours, theirs = self.source.origins(source), self.target.origins(target)
        if ours is None and theirs is None:
            if (
                goal.is_output
                and is_affine_read(source.element)
                and is_unspecified(source.element.args[0])
            ):
                return
            if is_affine_read(source.element) and is_affine_read(target.element):
                self._require_same_input(goal)
            elif self._widens(key, goal.pairs) and key not in self._waiting:
                self._waiting.append(key)
            return
        if key in goal.copies and (ours is None or theirs is None):
            ours = None if ours is None else self.source.producers(source)
            theirs = None if theirs is None else self.target.producers(target)
        elif key in goal.copies:
            if not self._widens(key, goal.pairs):
                return
            goal = replace(goal, pairs=self.pairs_of(key), is_output=False)
        for first, back in [(source, None)] if ours is None else ours:
            pairs = goal.pairs if back is None else goal.pairs.apply_domain(back)
            if pairs.is_empty():
                continue
            for second, back in [(target, None)] if theirs is None else theirs:
                found = pairs if back is None else pairs.apply_range(back)
                self._follow(Goal(first, second, found, goal.copies | {key}, goal.is_output))

    def _at_both(
        self, goal: Goal, ours: tuple[Term, ...], theirs: tuple[Term, ...]
    ) -> tuple[isl.Map, isl.Map]:
        first, second = (
            self.sets.function(value.variables, value.guard, terms)
            for value, terms in ((goal.source, ours), (goal.target, theirs))
        )
        return first, second

    def _require_same_input(self, goal: Goal) -> None:
        ours, theirs, wrong = goal.source.element, goal.target.element, goal.pairs
        if ours.args[0] is theirs.args[0]:
            first, second = self._at_both(goal, ours.args[1:], theirs.args[1:])
            wrong = wrong.subtract(first.apply_range(second.reverse()))
        if not self.sets.is_empty(wrong):
            self._fail(replace(goal, pairs=wrong))

    def _compare(self, key: Key) -> None:
        self.sets.spend()
        goal = self.goal_of(key)
        source, target = key
        same = self.sets.equalities(self.hulls[key], source.variables, target.variables)
        if (premises := self.computations.premises(source, target, same)) is None:
            self._fail(goal)
            return
        for ours, theirs in premises.choices:
            self._pick(goal, ours, theirs)
        for ours, theirs in premises.operands:
            self._follow(Goal(source.part(ours), target.part(theirs), goal.pairs))

    def _pick(self, goal: Goal, ours: Term, theirs: Term) -> None:
        runs = instance_of(ours), instance_of(theirs)
        first, second = self._at_both(goal, *runs)
        pairs = goal.pairs.apply_domain(first).apply_range(second)
        picks = self._picks.setdefault((site_of(ours), runs[0][0]), {})
        other = site_of(theirs), runs[1][0]
        picks[other] = pairs.union(picks[other]).coalesce() if other in picks else pairs

    def _require_one_pick_each(self) -> None:
        """One run of an op of the source can follow just one run of an op of the target."""
        for picks in self._picks.values():
            for first, second in product(picks.values(), repeat=2):
                self.sets.spend()
                rivals = first.reverse().apply_range(second)
                if first is second:
                    rivals = rivals.subtract(first.range().identity())
                if not self.sets.is_empty(rivals):
                    reason = "the target may differ from itself where the source makes one choice"
                    raise Unmatched(reason, rivals.params())


def differ(goal: Goal) -> Unmatched:
    ours, theirs = (
        f"what line {value.store.op.location.line} stores" if value.store else "a result"
        for value in (goal.source, goal.target)
    )
    reason = f"{theirs} in the target is not shown to be {ours} in the source"
    return Unmatched(reason, goal.pairs.params(), goal)

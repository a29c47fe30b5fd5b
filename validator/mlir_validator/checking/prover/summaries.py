"""Turning one symbolic run of a loop's body into what the whole loop does to one element."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from mlir_encodings.machine import Order
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, any_of, conjuncts
from mlir_encodings.terms.folds import Piece, independent_groups
from mlir_encodings.terms.rewriting import Substitution, fresh_copy
from mlir_encodings.values.windows import Index, fresh_index, same_index, within
from mlir_validator.checking.prover.elimination import apply_solution, eliminate, solve_for
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.chains import Chains, Segment, assemble, in_sequence
from mlir_validator.checking.symbolic.definitions import instantiate
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import CannotSummarise, Loop, Slot, unchanged_reads


def lexicographic(first: Sequence[Term], second: Sequence[Term], counts: Sequence[bool]) -> Term:
    """Whether `first` is less at the first place where they differ, and that place `counts`."""
    less = FALSE
    for ours, theirs, counted in reversed(list(zip(first, second, counts, strict=False))):
        less = ((ours < theirs) if counted else FALSE) | (ours.eq(theirs) & less)
    return less


class Summary:
    """What a loop does to one element of each value that it changes, as folds."""

    def __init__(self, loop: Loop, slots: Sequence[Slot], facts: Facts, may_defer: bool) -> None:
        """With `may_defer`, the caller must show that none of `clashes` can hold."""
        self.loop, self.facts, self._may_defer = loop, facts, may_defer
        self._deferred: dict[tuple[Term, Term], Slot] = {}
        """The reads that are taken to see no earlier write, each with where it stands."""
        self._steps: dict[Slot, Term | None] = {}
        self._so_far: dict[Slot, Term | None] = {}
        self.changed = {slot.array: slot for slot in slots if slot.new is not None}
        self._arrays = frozenset(self.changed)
        self.resolve = unchanged_reads(slots)
        indices: dict[Index, Index] = {}
        self._new: dict[Slot, Term] = {}
        for slot in self.changed.values():
            shape = slot.initial.shape
            slot.index = indices.get(shape) or indices.setdefault(shape, fresh_index(shape, "j"))
            self._follow(slot)
        for slot in self.changed.values():
            self._step(slot)

    def _inside(self, slot: Slot) -> Facts:
        return self.facts.given(within(slot.index, slot.initial.shape))

    def _follow(self, slot: Slot) -> None:
        """Work out one iteration's effect on the slot's element, over its own earlier value."""

        def own(read: Term, facts: Facts) -> Term:
            same = same_index(read.args[1:], slot.index)
            return slot.state if facts.holds(same, "a loop reads the element it writes") else read

        assert slot.new is not None
        prune = Pruner(self._inside(slot).given(self.loop.guard), frozenset([slot.array]), own)
        self._new[slot] = prune(self.resolve(slot.new.at(slot.index).element))
        segments = Chains((slot.state,)).steps((self._new[slot],))
        slot.written = any_of(_outer_part(p, self._arrays) for segment in segments for p in segment)

    def _earlier(self) -> tuple[dict[Term, Term], Term]:
        """Names for another iteration, and when that one may have run before this one."""
        loop, others = self.loop, tuple(map(fresh_copy, self.loop.variables))
        earlier = (
            ~same_index(others, loop.variables)
            if loop.order is Order.ANY
            else lexicographic(others, loop.variables, [True] * len(others))
        )
        return dict(zip(loop.variables, others, strict=True)), earlier

    def _clash(self, read: Term, written: Term) -> Term:
        """When an earlier iteration wrote what `read` reads, if it writes where `written` holds."""
        slot, (others, earlier) = self.changed[read.args[0]], self._earlier()
        names = zip(slot.index, read.args[1:], strict=True)
        elsewhere = Substitution(others | {a: b for a, b in names if a.kind == "variable"})
        inside = within(read.args[1:], slot.initial.shape)
        return inside & earlier & elsewhere(self.loop.guard & written)

    def still_initial(self, read: Term, facts: Facts) -> Term:
        """The read's first value if no earlier iteration has written there, else the read."""
        slot = self.changed[read.args[0]]
        clash = self._clash(read, slot.written)
        if self._arrays.isdisjoint(clash.free) and facts.holds(~clash, "no earlier write"):
            return slot.initial.at(read.args[1:]).element
        return read

    def _goes_by_data(self, read: Term) -> bool:
        """Whether data decides if the read meets a write."""
        slot = self.changed[read.args[0]]
        segments = Chains((slot.state,)).steps((self._new[slot],))
        guards = [piece.guard for segment in segments for piece in segment]
        tests = [part for guard in guards for part in conjuncts(guard)]
        placing = [test for test in tests if not test.free.isdisjoint(slot.index)]
        return any(map(reads_data, [*read.args[1:], *placing]))

    def _left_by_earlier(self, read: Term, facts: Facts) -> Term:
        """What the iterations so far leave there, if that has a closed form. Else the read."""
        slot = self.changed[read.args[0]]
        if self.loop.order is not Order.SEQUENTIAL or (step := self._step(slot)) is None:
            return read
        if slot not in self._so_far:
            others, earlier = self._earlier()
            rename, own = Substitution(others), (slot.state,)
            guard = rename(self.loop.guard) & earlier
            loop = replace(self.loop, variables=tuple(others.values()), guard=guard)
            under = self._inside(slot).given(self.loop.guard)
            segments = _over_all(loop, Chains(own).steps((rename(step),)), under, slot)
            [element] = assemble(own, (slot.initial.at(slot.index).element,), segments)
            states = {other.state for other in self.changed.values()}
            closed = states.isdisjoint(element.free) and all(
                not piece.variables for segment in segments for piece in segment
            )
            self._so_far[slot] = element if closed else None
        known = self._so_far[slot]
        return (
            read if known is None else Pruner(facts)(instantiate(known, slot.index, read.args[1:]))
        )

    def _defer(self, read: Term, facts: Facts) -> Term:
        """The read's first value, which is right as long as none of `clashes` holds.

        Index data is bounded only by the source's lack of UB, which the end of the proof knows.
        Until the first clash, the run is the one that is described, so it would show that clash.
        """
        slot = self.changed[read.args[0]]
        where = all_of(fact for fact in facts.known if fact not in self.facts.known)
        self._deferred[read, where] = slot
        return slot.initial.at(read.args[1:]).element

    def clashes(self) -> Iterator[tuple[Slot, Term]]:
        """The conditions under which a deferred read sees an earlier write."""
        states = frozenset(slot.state for slot in self.changed.values())
        for (read, where), slot in self._deferred.items():
            for segment in Chains((slot.state,)).steps((self._known_step(slot),)):
                for piece in segment:
                    tests = [p for p in conjuncts(piece.guard) if states.isdisjoint(p.free)]
                    yield slot, where & self._clash(read, all_of(tests))

    def at_iteration(self, term: Term, deferring: bool = False) -> Term:
        """`term`, from inside the body, with as few reads of the loop's state as can be shown."""

        def resolved(read: Term, facts: Facts) -> Term:
            if (initial := self.still_initial(read, facts)) is not read:
                return initial
            if deferring and self.changed[read.args[0]] in self._deferred.values():
                return self._defer(read, facts)
            return self._left_by_earlier(read, facts)

        term = self.resolve(term)
        if self._arrays.isdisjoint(term.free):
            return term
        return Pruner(self.facts.given(self.loop.guard), self._arrays, resolved)(term)

    def _step(self, slot: Slot) -> Term | None:
        """One iteration's effect, over states alone. None while that is being worked out."""

        def resolved(read: Term, facts: Facts) -> Term:
            other = self.changed[read.args[0]]
            if not (slot.index or other.index) and other.written is TRUE:
                # Even in a loop of one trip, so that it is like the loop that it is the rest of.
                return other.state
            if (initial := self.still_initial(read, facts)) is not read:
                return initial
            alike = other.index == slot.index and other.initial.shape == slot.initial.shape
            if alike and facts.holds(
                same_index(read.args[1:], slot.index), "two results go together"
            ):
                return other.state
            if self._may_defer and self._goes_by_data(read):
                return self._defer(read, facts)
            if (left := self._left_by_earlier(read, facts)) is not read:
                return left
            if self._may_defer:
                return self._defer(read, facts)
            raise CannotSummarise(
                f"reads an element of {other.name} that an earlier iteration may have written, "
                f"to compute a different element of {slot.name}",
                self.loop.op.location,
            )

        if slot not in self._steps:
            self._steps[slot], step = None, self._new[slot]
            if not self._arrays.isdisjoint(step.free):
                step = Pruner(self._inside(slot).given(self.loop.guard), self._arrays, resolved)(
                    step
                )
            self._steps[slot] = step
        return self._steps[slot]

    def _known_step(self, slot: Slot) -> Term:
        step = self._steps[slot]
        assert step is not None
        return step

    def results(self) -> dict[Slot, Term]:
        """Each changed slot's element after the loop."""
        slots = list(self.changed.values())
        steps = [self._known_step(slot) for slot in slots]
        found: dict[Slot, Term] = {}
        for group in independent_groups([slot.state for slot in slots], [steps]):
            members = [slots[position] for position in group]
            states = tuple(slot.state for slot in members)
            segments = Chains(states).steps(tuple(steps[position] for position in group))
            initial = tuple(slot.initial.at(slot.index).element for slot in members)
            segments = _over_all(self.loop, segments, self._inside(members[0]), members[0])
            found.update(zip(members, assemble(states, initial, segments), strict=True))
        return found


def _outer_part(piece: Piece, arrays: frozenset[Term]) -> Term:
    """What the piece's guard says about the loop's variables alone."""
    hidden = arrays.union(piece.variables)
    return all_of(part for part in conjuncts(piece.guard) if hidden.isdisjoint(part.free))


def _over_all(loop: Loop, segments: list[Segment], facts: Facts, slot: Slot) -> list[Segment]:
    """What all iterations do to the slot's element, given what one does."""
    wanted = frozenset(slot.index)
    segments = [tuple(replace(p, guard=p.guard & loop.guard) for p in s) for s in segments]
    remaining, time = list(loop.variables), loop.variables
    for variable in reversed(loop.variables):
        guards = [_outer_part(piece, frozenset()) for segment in segments for piece in segment]
        if guards and (solution := solve_for(variable, guards, facts, wanted)):
            remaining.remove(variable)
            time = tuple(map(Substitution({variable: solution.value}), time))
            segments = [tuple(apply_solution(p, solution, facts) for p in s) for s in segments]
    if remaining:
        ordered = [loop.order is not Order.ANY] * len(time)
        pieces = [
            replace(
                piece.after(time, ordered, loop.order is Order.PARALLEL),
                variables=(*remaining, *piece.variables),
                origin=piece.origin or loop.op,
            )
            for piece in in_sequence(segments)
        ]
        pieces = [eliminate(piece, facts, wanted) for piece in pieces]
        if len(pieces) > 1:
            pieces = [
                piece for piece in pieces if not facts.holds(~piece.guard, "a piece is empty")
            ]
        segments = [(p,) for p in pieces] if _exclusive(pieces, facts) else [tuple(pieces)]
    return [tuple(replace(p, guard=_tidy(p, facts)) for p in segment) for segment in segments]


def _tidy(piece: Piece, facts: Facts) -> Term:
    """The guard, without what it says about the followed element if that holds for all of them."""
    outer = [p for p in conjuncts(piece.guard) if p.free.isdisjoint(piece.variables)]
    if outer and facts.holds(all_of(outer), "a loop covers the whole tensor"):
        return all_of(part for part in conjuncts(piece.guard) if part not in outer)
    return piece.guard


def _exclusive(pieces: Sequence[Piece], facts: Facts) -> bool:
    """Whether at most one of several single points is visited, so that their order is moot."""
    if any(piece.variables for piece in pieces):
        return False
    clashes = any_of(first.guard & second.guard for first, second in combinations(pieces, 2))
    return facts.holds(~clashes, "writes do not overlap")

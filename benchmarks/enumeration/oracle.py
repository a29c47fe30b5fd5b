"""Decides refinement by trying every input, every answer of every callee, and every choice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from . import syntax as s
from .arithmetic import POISON, Arithmetic, Term, Value, refines, unknown
from .features import Feature, Rules
from .interpreter import Behaviour, Run, Undefined, World, given
from .placements import Cells, block, placements
from .search import Known, Search

STEPS = 60_000
_STEPS_OF_A_RUN = 10
_Row = tuple[Term, ...]
_State = tuple[_Row, _Row]
"""The contents of the private global in the source and in the target."""


def _most_buffers_given(program: s.Program) -> int:
    return sum(isinstance(each, s.Callee) and each.gives == "buffer" for each in s.parts(program))


def _overlap(buffers: dict[str, Cells]) -> bool:
    """Whether an argument overlaps the other, or the public global."""
    cells = [cell for name in (*s.ARGUMENTS, s.PUBLIC) for cell in buffers.get(name, ())]
    return len(set(cells)) < len(cells)


class Oracle:
    """Its answers are exact for the pairs that `scope.is_enumerable`, or it raises `TooLarge`."""

    def __init__(self, pair: s.Pair, without: Feature | None = None, steps: int = STEPS) -> None:
        self.pair, self.rules, self.search = pair, Rules(without), Search(steps)
        self.arithmetic = Arithmetic(pair.width, Feature.POISON in self.rules)
        self.used = s.names_in(pair)
        self.arguments = [name for name in s.ARGUMENTS if name in self.used]
        self.shows_private = s.PRIVATE in self.used and Feature.PRIVATE_GLOBALS not in self.rules
        self.worlds = list(self._worlds())

    def refines(self) -> bool:
        source, target = self.pair.source, self.pair.target
        if set(target.noalias) - set(source.noalias) and Feature.NOALIAS in self.rules:
            return False
        worlds = self.worlds + self._constant_worlds()
        states = [self._first_state()]
        for state in states:
            for world in worlds:
                for known, both in self.search.cases(partial(self._both, world, state), {}):
                    if both is None:
                        continue
                    sources, targets = both
                    if targets is None or not self._covers(sources, targets, known):
                        return False
                    following = self._next_states(sources[0], targets[0], known)
                    states += [each for each in following if each not in states]
        return True

    def is_vacuous(self) -> bool:
        """Whether on every input the source may have UB, or may give only poison."""

        def gives_nothing(world: World, known: Known) -> bool:
            try:
                runs = [run for run, _ in self._runs(self.pair.source, world, private, known)]
            except Undefined:
                return True
            outputs = (self._evaluate(run.outputs(), known) for run in runs)
            return any(set(each) == {POISON} for each in outputs)

        private = self._first_state()[0]
        cases = (self.search.cases(partial(gives_nothing, world), {}) for world in self.worlds)
        return all(answer for each in cases for _, answer in each)

    def _first_state(self) -> _State:
        if self.shows_private or s.PRIVATE not in self.used:
            return (), ()
        source, target, size = self.pair.source, self.pair.target, self.pair.size
        return (source.private_initial,) * size, (target.private_initial,) * size

    def _next_states(self, source: Behaviour, target: Behaviour, known: Known) -> list[_State]:
        if self.shows_private or not source.private:
            return []
        cases = self.search.cases(partial(self._evaluate, source.private + target.private), known)
        size = self.pair.size
        return list(dict.fromkeys((both[:size], both[size:]) for _, both in cases))

    def _worlds(self) -> Iterator[World]:
        pair, rules = self.pair, self.rules
        count = max(map(_most_buffers_given, (pair.source, pair.target)))
        marked = [name for name in pair.source.noalias if Feature.NOALIAS in rules]
        outside = [name for name in self.arguments if name not in marked]
        outside += map(given, range(count))
        apart = (s.TENSOR, *s.GLOBALS, *marked)
        own = {name: block(name, pair.size) for name in apart if name in self.used}
        noalias = tuple(own[name] for name in marked)
        shown = {s.PUBLIC: Feature.PUBLIC_GLOBALS, s.GUARDED: Feature.ACCESSORS}
        visible = [name for name, feature in shown.items() if name in own and feature in rules]
        visible += [s.PRIVATE] * self.shows_private
        patterns = placements(len(outside), pair.size, s.PUBLIC in visible)
        for pattern in patterns if len(patterns) > 1 and Feature.OVERLAP in rules else patterns[:1]:
            placed = dict(zip(outside, pattern, strict=True))
            if pair.may_alias or not _overlap(own | placed) or Feature.NO_MAY_ALIAS not in rules:
                groups = [*pattern, *(own[name] for name in visible)]
                cells = tuple(dict.fromkeys(cell for group in groups for cell in group))
                yield World(pair.size, self.arithmetic, rules, own | placed, cells, noalias)

    def _constant_worlds(self) -> list[World]:
        """Making an argument constant can only matter if the target writes it."""
        if not self.arguments:
            return []
        unwritten = set(self.arguments) - self._written(self.pair.source, self._first_state()[0])
        suspects = unwritten and unwritten & self._written(self.pair.target, self._first_state()[1])
        return [
            replace(world, constant=cells)
            for name in sorted(suspects)
            if Feature.CONSTANT_MEMORY in self.rules
            for world in self.worlds
            if (s.PUBLIC, 0) not in (cells := frozenset(world.buffers[name]))
        ]

    def _written(self, program: s.Program, private: _Row) -> set[str]:
        """The arguments that it writes on some input."""
        stored = {each.buffer for each in s.parts(program) if isinstance(each, s.Store | s.Map)}
        if any(isinstance(each, s.Pick) for each in program.body):
            stored |= set(self.arguments) if stored else set()
        possible, found = stored & set(self.arguments), set[str]()
        if s.PRIVATE in stored:
            private = tuple(map(unknown, block(s.PRIVATE, self.pair.size)))

        def note(world: World, known: Known) -> None:
            with suppress(Undefined):
                list(self._runs(program, world, private, known, found))

        for world in self.worlds if possible else ():
            for _ in self.search.cases(partial(note, world), {}):
                if possible <= found:
                    return found
        return found

    def _runs(
        self,
        program: s.Program,
        world: World,
        private: _Row,
        known: Known,
        written: set[str] | None = None,
    ) -> Iterator[tuple[Run, Behaviour]]:
        """One run for each sequence of choices, which count up like an odometer."""
        choices: list[int] = []
        while True:
            self.search.spend(_STEPS_OF_A_RUN)
            run = Run(world, private, known, choices)
            run.written = run.written if written is None else written
            yield run, run.function(program)
            while choices and choices[-1] + 1 == run.options[len(choices) - 1]:
                choices.pop()
            if not choices:
                return
            choices[-1] += 1

    def _behaviours(
        self, program: s.Program, world: World, private: _Row, known: Known
    ) -> list[Behaviour] | None:
        """None if some choice has UB."""
        try:
            return list(dict.fromkeys(b for _, b in self._runs(program, world, private, known)))
        except Undefined:
            return None

    def _both(
        self, world: World, state: _State, known: Known
    ) -> tuple[list[Behaviour], list[Behaviour] | None] | None:
        sources = self._behaviours(self.pair.source, world, state[0], known)
        if sources is None:
            return None
        return sources, self._behaviours(self.pair.target, world, state[1], known)

    def _covers(self, sources: list[Behaviour], targets: list[Behaviour], known: Known) -> bool:
        for events in dict.fromkeys(each.events for each in targets):
            allowed = [each.values for each in sources if each.events == events]
            rows = [t.values for t in targets if t.events == events and t.values not in allowed]
            if rows and not (allowed and self._covers_values(allowed, rows, known)):
                return False
        return True

    def _covers_values(self, sources: list[_Row], targets: list[_Row], known: Known) -> bool:
        """A column that all the source's choices agree on can be checked alone."""
        columns = range(len(sources[0]))
        open_ = [at for at in columns if any(row[at] != sources[0][at] for row in sources)]
        if len(open_) < 2 or Feature.ONE_CHOICE not in self.rules:
            open_ = []
        for group in [*([at] for at in columns if at not in open_), open_]:
            allowed, made = (
                list(dict.fromkeys(tuple(row[at] for at in group) for row in rows))
                for rows in (sources, targets)
            )
            if made := [row for row in made if row not in allowed]:
                cost = len(group) * (len(allowed) + len(made))
                cases = self.search.cases(partial(self._matches, allowed, made), known, cost)
                if not all(answer for _, answer in cases):
                    return False
        return True

    def _matches(self, sources: list[_Row], targets: list[_Row], known: Known) -> bool:
        allowed = {self._evaluate(row, known) for row in sources}
        if (POISON,) * len(sources[0]) in allowed:
            return True
        made = {self._evaluate(row, known) for row in targets}
        return all(any(all(map(refines, row, each)) for row in allowed) for each in made)

    def _evaluate(self, terms: Sequence[Term], known: Known) -> tuple[Value, ...]:
        return tuple([self.arithmetic.evaluate(term, known) for term in terms])

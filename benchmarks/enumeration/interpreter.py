"""Runs a program on one input, with one sequence of choices."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import permutations
from typing import NamedTuple, TypeVar

from . import syntax as s
from .arithmetic import POISON, Arithmetic, Term, Value, unknown
from .features import Feature, Rules
from .placements import Cell, Cells, block
from .search import Known, ask

T = TypeVar("T")


class Undefined(Exception):
    pass


class _NeverReturns(Exception):
    pass


class Behaviour(NamedTuple):
    events: tuple[Hashable, ...]
    """The calls and the return, with the identity of their buffers. The target's must be equal."""
    values: tuple[Term, ...]
    """All that the outside sees at those events. The target's must refine the source's."""
    private: tuple[Term, ...]
    """What the next call of the function finds in its private global."""


@dataclass(frozen=True)
class World:
    """The part of the input that is fixed before a run. The rest is asked for on the way."""

    size: int
    arithmetic: Arithmetic
    rules: Rules
    buffers: dict[str, Cells]
    """Arguments, globals, and what the n-th call that gives a buffer may return."""
    visible: Cells
    """What callees and the caller can reach from the start."""
    noalias: tuple[Cells, ...]
    """Arguments that a callee can reach only once they have been passed to one."""
    constant: frozenset[Cell] = frozenset()


class _View(NamedTuple):
    origin: str
    cells: Cells


def given(ordinal: int) -> str:
    return f"given {ordinal}"


class Run:
    def __init__(
        self, world: World, private: Sequence[Term], known: Known, choices: list[int]
    ) -> None:
        """Past the end of `choices`, it takes the first option and appends that."""
        self.world, self.rules, self.known = world, world.rules, known
        self.choices, self.options = choices, list[int]()
        self.scalars: dict[str, Term] = {name: unknown(name) for name in s.SCALARS}
        self.views = {name: _View(name, cells) for name, cells in world.buffers.items()}
        self.memory: dict[Cell, Term] = dict(
            zip(block(s.PRIVATE, world.size), private, strict=False)
        )
        self.allocations: list[Cells] = []
        self.escaped: list[Cells] = []
        self.freed: set[Cell] = set()
        self.events: list[Hashable] = []
        self.seen: list[Term] = []
        self.results: list[Term] = []
        self.written: set[str] = set()
        self.accesses: list[tuple[Cell, bool]] = []
        self.counter = self.buffers_given = 0

    def function(self, program: s.Program) -> Behaviour:
        try:
            self.block(program.body)
        except _NeverReturns:
            return Behaviour(tuple(self.events), tuple(self.seen), ())
        self.results = [self.term(each) for each in program.results]
        self.seen += self.results
        if program.buffer:
            cells = self.views[program.buffer].cells
            if Feature.IDENTITY in self.rules:
                self.events.append(self.escape(cells))
            self.seen += map(self.read, cells)
        self.events.append("return")
        self.show_escaped()
        self.seen += [self.read(cell) for cells in self.world.noalias for cell in cells]
        private = self.world.buffers.get(s.PRIVATE, ())
        return Behaviour(tuple(self.events), tuple(self.seen), tuple(map(self.read, private)))

    def outputs(self) -> list[Term]:
        """The results, and what it has stored for the caller to see."""
        shown = {*self.world.visible, *(cell for cells in self.world.noalias for cell in cells)}
        stored = [cell for cell, writes in self.accesses if writes and cell in shown]
        return self.results + [self.memory[cell] for cell in stored]

    def choose(self, options: Sequence[T]) -> T:
        if len(self.options) == len(self.choices):
            self.choices.append(0)
        self.options.append(len(options))
        return options[self.choices[len(self.options) - 1]]

    def defined(self, term: Term) -> int:
        value = self.world.arithmetic.evaluate(term, self.known)
        if value is None:
            raise Undefined
        return value

    def term(self, expression: s.Expression) -> Term:
        match expression:
            case str():
                return self.scalars[expression]
            case s.Binary(op, left, right, flag):
                first, second = self.term(left), self.term(right)
                if op == "divui" and self.defined(second) == 0:
                    raise Undefined
                return (op, flag if flag and Feature.FLAGS in self.rules else "", first, second)
            case s.Select(condition, then, otherwise):
                return ("select", self.term(condition), self.term(then), self.term(otherwise))
            case int():
                return expression
        return self.world.arithmetic.poison

    def holds(self, condition: s.Expression) -> bool:
        return bool(self.defined(self.term(condition)) & 1)

    def trips(self, count: int | str) -> range:
        if isinstance(count, int):
            return range(count)
        if Feature.TRIP_COUNTS not in self.rules:
            return range(self.world.size)
        return range(
            self.defined(ask(self.known, count, (0, 1, 2, 3, self.world.arithmetic.poison)))
        )

    def cell(self, buffer: str, index: s.Index) -> Cell:
        if isinstance(index, s.Counter):
            at = self.world.size - 1 - self.counter if index.mirrored else self.counter
        else:
            at = self.defined(self.term(index))
        if not 0 <= at < self.world.size:
            raise Undefined
        return self.views[buffer].cells[at]

    def read(self, cell: Cell) -> Term:
        if cell in self.freed:
            raise Undefined
        self.accesses.append((cell, False))
        return self.memory[cell] if cell in self.memory else unknown(cell)

    def store(self, term: Term, buffer: str, index: s.Index) -> None:
        cell = self.cell(buffer, index)
        if cell in self.freed or cell in self.world.constant:
            raise Undefined
        self.written.add(self.views[buffer].origin)
        self.accesses.append((cell, True))
        self.memory[cell] = term

    def allocate(self, name: str, contents: Sequence[Term]) -> None:
        cells = block(len(self.allocations), self.world.size)
        self.allocations.append(cells)
        self.memory.update(zip(cells, contents, strict=True))
        self.views[name] = _View("allocation", cells)

    def block(self, statements: s.Block) -> None:
        for statement in statements:
            self.statement(statement)

    def nested(self, statements: s.Block) -> None:
        outer = dict(self.scalars), dict(self.views)
        self.block(statements)
        self.scalars, self.views = outer

    def statement(self, statement: s.Statement) -> None:
        match statement:
            case s.Load(name, buffer, index):
                self.scalars[name] = self.read(self.cell(buffer, index))
            case s.Store(value, buffer, index):
                self.store(self.term(value), buffer, index)
            case s.Let(name, value):
                self.scalars[name] = self.term(value)
            case s.Call():
                self.call(statement)
            case s.Fold():
                self.fold(statement)
            case s.Loop():
                self.loop(statement)
            case s.Map():
                self.loop(s.as_loop(statement, "parallel", self.world.size))
            case s.If(condition, body):
                self.nested(body if self.holds(condition) else ())
            case s.Allocate(name, value):
                self.allocate(name, [self.term(value)] * self.world.size)
            case s.Clone(name, buffer):
                self.allocate(name, [self.read(cell) for cell in self.views[buffer].cells])
            case s.Free(buffer):
                self.require_live(self.views[buffer].cells)
                self.freed.update(self.views[buffer].cells)
            case s.Pick(name, condition, buffer, other_buffer):
                self.views[name] = self.views[buffer if self.holds(condition) else other_buffer]
            case s.Either(name, first, second):
                terms = self.term(first), self.term(second)
                is_open = Feature.INSERTIONS in self.rules
                self.scalars[name] = self.choose(terms) if is_open else terms[1]

    def loop(self, loop: s.Loop) -> None:
        """One order is enough for a parallel loop: if it has no race, all orders agree."""
        trips, outer = self.trips(loop.count), self.counter
        is_parallel = loop.kind not in s.SEQUENTIAL and Feature.RACES in self.rules
        earlier: set[tuple[Cell, bool]] = set()
        for counter in reversed(trips) if loop.kind == "backwards" else trips:
            self.counter, start = counter, len(self.accesses)
            self.nested(loop.body)
            if is_parallel:
                own = self.accesses[start:]
                if any(
                    (c, True) in earlier or (writes and (c, False) in earlier) for c, writes in own
                ):
                    raise Undefined
                earlier.update(own)
        self.counter = outer

    def step(self, step: s.Expression, accumulator: Term, element: Term) -> Term:
        self.scalars |= {"acc": accumulator, "element": element}
        return self.term(step)

    def fold(self, fold: s.Fold) -> None:
        elements = [self.read(self.cell(fold.buffer, at)) for at in self.trips(fold.count)]
        if fold.kind == "backwards":
            elements.reverse()
        elif fold.kind in s.STRUCTURED and Feature.ORDER in self.rules:
            elements = list(self.choose(list(permutations(elements))))
        results = {}
        for each in fold.accumulators:
            is_tree = fold.kind == "tree" and Feature.TREES in self.rules
            ordered = self.choose(list(permutations(elements))) if is_tree else elements
            # A tree may order and group its terms freely. The initial value stays the first leaf.
            terms = [self.term(each.initial), *ordered]
            while len(terms) > 1:
                at = self.choose(range(len(terms) - 1)) if is_tree else 0
                terms[at : at + 2] = [self.step(each.step, terms[at], terms[at + 1])]
            results[each.name] = terms[0]
            # For a lone result this changes nothing: the order that breaks the flag can be chosen.
            if fold.kind in s.STRUCTURED and len(fold.accumulators) > 1:
                results[each.name] = self.if_flags_hold(terms[0], each, elements)
        self.scalars |= results

    def if_flags_hold(self, result: Term, accumulator: s.Accumulator, elements: list[Term]) -> Term:
        """A flag in a structured op must hold in every order, whichever one the op takes."""
        if s.names_in(accumulator.step) & {"nsw", "nuw"} and Feature.ORDER in self.rules:
            step, initial = partial(self.step, accumulator.step), self.term(accumulator.initial)
            for order in permutations(elements):
                result = ("poisoned by", "", result, reduce(step, order, initial))
        return result

    def require_live(self, cells: Cells) -> None:
        if cells[0] in self.freed:
            raise Undefined

    def escape(self, cells: Cells) -> Hashable:
        """Its identity. The outside tells allocations apart by the order in which they escape."""
        self.require_live(cells)
        if cells in (*self.allocations, *self.world.noalias) and cells not in self.escaped:
            self.escaped.append(cells)
        return self.escaped.index(cells) if cells in self.allocations else cells

    def kept(self) -> list[Cells]:
        return self.escaped if self.escaped and Feature.KEEPING in self.rules else []

    def show_escaped(self) -> None:
        self.seen += map(self.read, self.world.visible)
        for cells in self.kept():
            # Anything refines a freed buffer, and a freed one refines no live one.
            is_live = cells[0] not in self.freed
            self.seen += [1, *map(self.read, cells)] if is_live else [POISON] * (len(cells) + 1)

    def overwrite(self, cells: Iterable[Cell], number: int) -> None:
        """Any contents cover the old ones too, so the callee need not choose what to write."""
        for cell in cells:
            if cell not in self.world.constant:
                whole = block(cell[0], self.world.size)
                name = (self.escaped.index(whole), cell[1]) if whole in self.escaped else cell
                self.memory[cell] = unknown("left by call", number, name)

    def call(self, call: s.Call) -> None:
        callee = call.callee
        plain = s.Callee(callee.name, callee.takes, callee.gives)
        if callee != plain and Feature.ATTRIBUTES not in self.rules:
            callee = plain
        operand, number = self.term(call.value), len(self.events)
        passed = self.views[call.buffer].cells if call.buffer else ()
        if not (callee.is_stateless and callee.will_return):
            self.events.append((callee.name, self.escape(passed) if passed else None))
            self.seen.append(operand)
        if callee.is_stateless:
            self.scalars[call.name] = self.look_up(callee, operand)
            return
        if Feature.CALL_MEMORY in self.rules:
            self.share_memory(callee, passed, number)
        if self.may_halt(callee) and ask(self.known, ("halts", number), (False, True)):
            raise _NeverReturns
        if callee.gives == "scalar":
            self.scalars[call.name] = unknown("result of call", number)
        elif callee.gives == "buffer":
            self.views[call.name] = self.receive(number)

    def may_halt(self, callee: s.Callee) -> bool:
        return not callee.will_return and Feature.HALTING in self.rules

    def share_memory(self, callee: s.Callee, passed: Cells, number: int) -> None:
        if "read" in callee.argument_memory:
            self.seen += map(self.read, passed)
        if "read" in callee.other_memory:
            self.show_escaped()
        if "write" in callee.argument_memory:
            self.overwrite(passed, number)
        if "write" in callee.other_memory:
            for cells in (self.world.visible, *self.kept()):
                self.overwrite(cells, number)

    def receive(self, number: int) -> _View:
        name = given(self.buffers_given)
        self.buffers_given += 1
        live = [at for at, cells in enumerate(self.kept()) if cells[0] not in self.freed]
        which = ask(self.known, ("gives back", number), [None, *live]) if live else None
        return _View(name, self.escaped[which]) if which in live else self.views[name]

    def look_up(self, callee: s.Callee, operand: Term) -> Value:
        """Any function of the operand that gives no less for a value than it does for poison."""
        arithmetic = self.world.arithmetic
        outcomes: list[Value | str] = [*arithmetic.values, *["halts"] * self.may_halt(callee)]
        value, answer = arithmetic.evaluate(operand, self.known), partial(ask, self.known)
        outcome = answer((callee.name, POISON), ["undefined", *outcomes])
        if value is not POISON and outcome == "undefined":
            outcome = answer((callee.name, value), [*outcomes, "undefined"])
        elif value is not POISON and outcome is POISON:
            outcome = answer((callee.name, value), arithmetic.values)
        if isinstance(outcome, str):
            raise Undefined if outcome == "undefined" else _NeverReturns
        return outcome

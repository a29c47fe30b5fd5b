"""Running regions, with the branches between their blocks."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import cast

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import (
    AggregateType,
    Block,
    MemRefType,
    Op,
    PointerType,
    Region,
    ShapedType,
    Type,
)
from mlir_encodings.ir.block_graphs import joins, live_values, loop_tests, natural_loops, successors
from mlir_encodings.ir.traits import Forwards, Terminator, Unreachable
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.cycles import Cycles
from mlir_encodings.machine.interpreter import Machine
from mlir_encodings.machine.iteration import LoopStep, LoopTest
from mlir_encodings.machine.violations import OutOfReach
from mlir_encodings.machine.ways import ON, Stage, Ways, add_way, onward
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import built, flattened, regrouped
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.typing_rules import scalar_type, with_lanes_as_axes


@dataclass(frozen=True)
class Edge:
    """A branch takes the first of its edges whose condition holds. The last one's always does."""

    condition: Term
    block: Block
    arguments: Sequence[Data]


@dataclass(frozen=True)
class Branches(Terminator, Forwards):
    """It has successors."""

    edges: Callable[[Machine, Op, Sequence[Data]], list[Edge]]


Arrival = list[Data] | None
"""The live values at the block that a walk ends in, or what it returns. None if it never does."""


def run_either(m: Machine, op: Op, condition: Term) -> list[Data]:
    """Run the first region of `op` if `condition` holds, else the second, which may be empty."""
    return m.branch(
        condition,
        lambda: m.run_block(op.body(0)),
        lambda: m.run_block(op.body(1)) if op.regions[1] else (),
    )


def placeholder(m: Machine, type: Type) -> Data:
    """A value for a path that has ended in UB, or that the engine has given up."""
    if isinstance(type, AggregateType):
        return built(type, lambda part: placeholder(m, part))
    if isinstance(type, PointerType):
        return Pointer.poisoned()
    element = Scalar.poisoned(scalar_type(type := with_lanes_as_axes(type)))
    if not isinstance(type, ShapedType):
        return element
    shape = tuple(ZERO if size is None else size for size in m.extents(type))
    if isinstance(type, MemRefType):
        return MemRef(shape, element.type, (), ZERO, (ZERO,) * len(shape))
    return Tensor.splat(shape, element)


def run_region(
    m: Machine, region: Region, arguments: Sequence[Data], result_types: Sequence[Type]
) -> list[Data]:
    """Run from the first block, and give the operands of the terminator that leaves."""
    outer = m.op
    try:
        results = _Walk(m, region).to(None, region[0], list(arguments), ())
    finally:
        m.op = outer
    return [placeholder(m, type) for type in result_types] if results is None else results


class _Walk:
    """Follows both sides of an undecided branch as far as the block where they meet again."""

    def __init__(self, m: Machine, region: Region) -> None:
        self.m, self.live, self.joins = m, live_values(region), joins(region)
        self.tests = loop_tests(region)
        self.loops = natural_loops(region) if m.steps_loops else {}

    def to(
        self, stop: Block | None, block: Block, state: list[Data], forks: tuple[Block, ...]
    ) -> Arrival:
        """Run from `block`, whose live values are `state`. `forks` are the open branches."""
        m, cycles = self.m, Cycles()
        while block is not stop:
            m.spend()
            if _has_cycled(m, cycles, block, state):
                m.require(FALSE, "the loop never ends")
                return None
            if block in self.loops and (ways := self._as_stepped_loop(block, state)):
                join, arrival = self._after_loop(block, ways, forks)
                if join is None or arrival is None:
                    return arrival
                block, state = join, arrival
                continue
            if block in self.tests and (leaving := self._as_counted_loop(block, state, forks)):
                block, state = leaving
                continue
            m.bind(self.live[block], state)
            operands = m.run_block(block, state[: len(block.arguments)])
            if block.ops[-1].has(Unreachable):
                m.op = block.ops[-1]
                m.require(FALSE, "this point is marked unreachable")
                return None
            if not block.ops[-1].successors:
                return operands
            edges = self._edges(block.ops[-1], operands)
            if len(edges) == 1:
                block, state = edges[0].block, self._state_after(edges[0])
                continue
            if block in forks and not m.may_repeat(forks.count(block)):
                return None
            join = self.joins[block]
            arrival = self._fork(join, edges, [*map(self._state_after, edges)], (*forks, block))
            if join is None or arrival is None:
                return arrival
            block, state = join, arrival
        return state

    def _as_stepped_loop(self, header: Block, state: Sequence[Data]) -> Ways | None:
        """The blocks that the loop leads to, if the engine proves it trip by trip."""
        blocks, count = self.loops[header], len(header.arguments)
        fixed = dict(zip(self.live[header][count:], state[count:], strict=True))

        def stage(part: Sequence[Block], end: Block, values: Sequence[Data]) -> Ways:
            own = iter(regrouped((x for x in self.live[part[0]] if x not in fixed), values))
            start = [fixed[name] if name in fixed else next(own) for name in self.live[part[0]]]
            ways: Ways = {part[0]: (TRUE, start)}
            for block in part:
                run = self._through_block if block is header else self._through
                ways = onward(self.m, ways, block, partial(run, block))
            if end in ways:
                when, passed = ways.pop(end)
                pairs = zip(self.live[end], passed, strict=True)
                ways[ON] = when, [value for name, value in pairs if name not in fixed]
            return {to: (when, flattened(passed)) for to, (when, passed) in ways.items()}

        stages: tuple[Stage, Stage] = partial(stage, blocks, header), _goes_on
        if [each for each in successors(header) if each in blocks] == blocks[1:2] != []:
            stages = partial(stage, blocks[:1], blocks[1]), partial(stage, blocks[1:], header)
        self.m.op = header.ops[-1]
        usual = partial(self._counted, header, state)
        ways = self.m.stepped_loop(flattened(state[:count]), stages, usual)
        return ways and {
            to: (when, regrouped(self.live[cast(Block, to)], values))
            for to, (when, values) in ways.items()
        }

    def _counted(self, header: Block, state: Sequence[Data]) -> Ways | None:
        """The way out of a loop that counts in its first block, and has no other."""
        back = self.tests.get(header)
        if back is None or successors(header)[1 - back] in self.loops[header]:
            return None
        leaving = self._as_counted_loop(header, list(state), ())
        return {leaving[0]: (TRUE, leaving[1])} if leaving else None

    def _through(self, block: Block, state: Sequence[Data]) -> Ways:
        """Where a block leads, or the whole loop that it starts."""
        if block not in self.loops:
            return self._through_block(block, state)
        ways = self._as_stepped_loop(block, state) or self._counted(block, state)
        if not ways:
            raise OutOfReach("a loop has no way out", block.ops[-1].location)
        return ways

    def _through_block(self, block: Block, state: Sequence[Data]) -> Ways:
        self.m.bind(self.live[block], state)
        edges = self._edges(block.ops[-1], self.m.run_block(block, state[: len(block.arguments)]))
        ways: Ways = {}
        rest = TRUE
        for edge in edges:
            when = rest if edge is edges[-1] else rest & edge.condition
            add_way(ways, edge.block, when, self._state_after(edge))
            rest &= ~edge.condition
        return ways

    def _after_loop(
        self, header: Block, ways: Ways, forks: tuple[Block, ...]
    ) -> tuple[Block | None, Arrival]:
        """Follow the ways out of a loop as far as the block where they meet."""
        edges = [Edge(when, cast(Block, to), values) for to, (when, values) in ways.items()]
        join: Block | None = header
        while join in self.loops[header]:
            join = self.joins[join]
        return join, self._fork(join, edges, [list(edge.arguments) for edge in edges], forks)

    def _as_counted_loop(
        self, block: Block, state: list[Data], forks: tuple[Block, ...]
    ) -> tuple[Block, list[Data]] | None:
        """Where the loop that `block` tests leads, if the engine can run it as a whole."""
        m, ending, back = self.m, block.ops[-1], self.tests[block]
        inside, outside = ending.successors[back], ending.successors[1 - back]
        count, branches = len(self.live[inside]), ending.trait(Branches)
        if branches is None:
            return None

        own = len(block.arguments)

        def carried(values: Sequence[Data]) -> list[Data]:
            """An engine carries scalars and vectors, and lets be what the loop does not define."""
            return [*flattened(values[:own]), *values[own:]]

        fields = len(flattened(state[:own]))

        def test(parts: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
            values = [*regrouped(block.arguments, parts[:fields]), *parts[fields:]]
            m.bind(self.live[block], values)
            operands = m.run_block(block, values[: len(block.arguments)])
            m.op = ending
            first, second = branches.edges(m, ending, operands)
            stay, leave = (first, second) if first.block is inside else (second, first)
            condition = first.condition if stay is first else ~first.condition
            return condition, [*self._state_after(stay), *self._state_after(leave)]

        def body(values: Sequence[Data]) -> Sequence[Data]:
            arrival = self.to(block, inside, list(values[:count]), forks)
            if arrival is None:
                raise OutOfReach("a loop's body never ends", ending.location)
            return carried(arrival)

        m.op = ending
        values = m.counted_loop(carried(state), test, body)
        return None if values is None else (outside, values[count:])

    def _edges(self, ending: Op, operands: Sequence[Data]) -> list[Edge]:
        """The edges that some run takes from here."""
        m = self.m
        m.op = ending
        if (branches := ending.trait(Branches)) is None:
            raise Unsupported(f"the branch '{ending.name}' is not supported", ending.location)
        taken: list[Edge] = []
        path = m.path
        for edge in branches.edges(m, ending, operands):
            if edge.condition is TRUE or (path & ~edge.condition) is FALSE:
                return [*taken, edge]
            if (path & edge.condition) is not FALSE:
                taken.append(edge)
                path &= ~edge.condition
        raise ending.invalid("has no default successor")

    def _state_after(self, edge: Edge) -> list[Data]:
        others = self.live[edge.block][len(edge.block.arguments) :]
        return [*edge.arguments, *(self.m.values[value] for value in others)]

    def _fork(
        self,
        join: Block | None,
        edges: list[Edge],
        states: list[list[Data]],
        forks: tuple[Block, ...],
    ) -> Arrival:
        if len(edges) == 1:
            return self.to(join, edges[0].block, states[0], forks)
        arrivals: list[Arrival] = []

        def follow(part: slice) -> Sequence[Data]:
            arrivals.append(self._fork(join, edges[part], states[part], forks))
            return ()

        self.m.branch(edges[0].condition, lambda: follow(slice(1)), lambda: follow(slice(1, None)))
        reached = [arrival for arrival in arrivals if arrival is not None]
        if len(reached) < 2:
            return reached[0] if reached else None
        return [choose(edges[0].condition, a, b) for a, b in zip(*reached, strict=True)]


def _has_cycled(m: Machine, cycles: Cycles, place: Hashable, values: Sequence[Data]) -> bool:
    """Whether a loop was at `place` before, with the same `values` and the same memory."""
    buffers = tuple((buffer, state.live) for buffer, state in m.memory.heap.items())
    contents = [state.contents for state in m.memory.heap.values()]
    # The outside may answer differently each time, so a loop with effects never repeats.
    return cycles.is_back((place, m.outside.effect_count, buffers), [*flattened(values), *contents])


def _goes_on(values: Sequence[Data]) -> Ways:
    return {ON: (TRUE, values)}


def stepped_while(
    m: Machine, carried: Sequence[Data], test: LoopTest, body: LoopStep, usual: Callable[[], object]
) -> list[Data] | None:
    """As `while_loop`, if the engine proves it trip by trip: see `Machine.stepped_loop`."""

    def tested(before: Sequence[Data]) -> Ways:
        condition, values = test(before)
        ways: Ways = {}
        add_way(ways, ON, condition, values)
        add_way(ways, None, ~condition, values)
        return ways

    ways = m.stepped_loop(carried, (tested, lambda values: _goes_on(body(values))), usual)
    return list(ways[None][1]) if ways else None


def while_loop(
    m: Machine, carried: Sequence[Data], test: LoopTest, body: LoopStep, undecided_trips: int = 0
) -> list[Data]:
    """`test` gives a condition and values. If it holds they go to `body`, else are returned."""
    cycles = Cycles()

    def trip(before: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        runs, passed = test(before)
        with m.under(runs):
            return runs, body(passed)

    for trips in itertools.count():
        m.spend()
        carried = m.skipping(trips, carried, trip)
        is_back = _has_cycled(m, cycles, None, carried)
        condition, values = test(carried)
        if is_back:
            m.require(FALSE, "the loop never ends")
            return list(values)
        if condition is not TRUE:
            break
        carried = body(values)

    def again() -> Sequence[Data]:
        if not m.may_repeat(undecided_trips):
            return values
        return while_loop(m, body(values), test, body, undecided_trips + 1)

    return m.branch(condition, again, lambda: values)

"""A program as statements: each store, with its instances and their places in the order of a run.

Each body runs once, at a symbolic iteration. A load gives a read of a cell at a time, and says
nothing of what is there. What a loop carries is kept in a buffer too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.machine import Machine, Order, OutOfReach, Range, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, Mask, Step
from mlir_encodings.machine.memory import Access
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.registry import Encoding
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, elements, fresh_variable, integer, ite
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import Substitution, fresh_copy
from mlir_encodings.values import Buffer, Data, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, fresh_index, same_index, within
from mlir_validator.checking.freedom.races import collision
from mlir_validator.checking.nests.affine import is_affine, split
from mlir_validator.checking.nests.steps import Meaning, opened, step
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.solving.budget import Budget, Deadline

_SPARE_WORK, _WORK_PER_OP = 2_000, 20


class NotANest(OutOfReach):
    """The program is no static set of statement instances."""


@dataclass(frozen=True, eq=False)
class Store:
    """For each value of `variables` at which `guard` holds, `element` goes to `cell` at `time`."""

    op: Op
    buffer: Buffer
    variables: Index
    guard: Term
    time: Index
    """Runs go in the lexicographic order of these."""
    cell: Index
    """The iteration that allocated the buffer, and then the index."""
    element: Term
    loops: tuple[tuple[Op, Index], ...]
    """Those around it, with their induction variables."""


@dataclass(frozen=True)
class Read:
    buffer: Buffer
    cell: Index
    time: Index

    @property
    def initial(self) -> Term:
        """What it gives if no store comes before it."""
        depth = len(self.buffer.iteration)
        here = Substitution(dict(zip(self.buffer.iteration, self.cell, strict=False)))
        index = fresh_index(self.buffer.initial.shape, "j") if depth else self.cell
        element = here(self.buffer.initial.at(index).element)
        return _at(element, index, self.cell[depth:]) if depth else element


@dataclass
class _Body:
    """A loop's body, the lanes of a vector, or the function."""

    time: Index = ()
    count: int = 0
    since: dict[Buffer, Index] = field(default_factory=dict)
    """For some buffers, a time in this run of the body after which they have not changed."""

    def tick(self) -> Index:
        self.count += 1
        return (*self.time, integer(self.count))


def _at(element: Term, index: Index, at: Sequence[Term]) -> Term:
    pairs = zip(index, at, strict=True)
    return Substitution({name: part for name, part in pairs if name.kind == "variable"})(element)


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _cases(element: Term, when: Term = TRUE) -> Iterator[tuple[Term, Term]]:
    if element.kind == "ite":
        yield from _cases(element.args[1], when & element.args[0])
        yield from _cases(element.args[2], when & ~element.args[0])
    else:
        yield when, element


class _Timed(Storage):
    m: NestMachine

    def contents(self, buffer: Buffer) -> Tensor:
        return self.m.snapshot(buffer)

    def write(self, buffer: Buffer, write: Write) -> None:
        if write.any_order and not write.window.is_one_to_one and not self.m.is_source:
            raise NotANest("has stores that land in any order", self.m.op.location)
        with self.m.lanes(write.window.shape) as lane:
            guard = write.guard & (write.mask(lane) if write.mask else TRUE)
            self.m.record(buffer, write.window.forward(lane), write.source.at(lane).element, guard)

    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        raise NotANest("has calls or opaque ops", self.m.op.location)


class NestMachine(Machine):
    """It takes a source's open orders as row-major, which is one of the source's runs."""

    def __init__(self, problem: Problem, is_source: bool, inputs: Inputs, deadline: Deadline):
        function = problem.function(is_source)
        super().__init__(inputs, problem.semantics, is_source, function.module)
        self._budget = Budget(deadline, _SPARE_WORK + _WORK_PER_OP * len(function.ops))
        self.stores: dict[Buffer, tuple[Store, ...]] = {}
        self.has_picked_an_order = False
        self._arrays: dict[Buffer, Term] = {}
        self._buffers: dict[Term, Buffer] = {}
        self._carriers: set[Buffer] = set()
        self._races: list[Callable[[], Iterator[Violation]]] = []
        self._bodies = [_Body()]
        self._loops: tuple[tuple[Op, Index], ...] = ()

    def spend(self, work: int = 1) -> None:
        self._budget.spend(work)

    def may_repeat(self, undecided_trips: int) -> bool:
        raise NotANest("has a loop without a trip count", self.op.location)

    def effect(self, name: str, *_: object, **__: object) -> Term:
        raise NotANest("has calls or opaque ops", self.op.location)

    def read_of(self, term: Term) -> Read | None:
        if term.kind != "read" or (buffer := self._buffers.get(term.args[0])) is None:
            return None
        end = 1 + len(buffer.iteration) + buffer.initial.rank
        return Read(buffer, tuple(map(opened, term.args[1:end])), term.args[end:])

    def name_for(self, buffer: Buffer) -> object:
        """What the other program is likely to call it too."""
        if self.memory.externals.get(buffer.name) is buffer:
            return buffer.name
        own = [each for each in self.stores if each.name not in self.memory.externals]
        return own.index(buffer) if buffer in own else buffer

    def snapshot(self, buffer: Buffer) -> Tensor:
        """What `buffer` holds now. Later stores do not change that."""
        if buffer not in self.stores and buffer.depth == self.memory.loop_depth == 0:
            return buffer.initial
        if buffer not in self._arrays:
            array = elements.array(fresh_name(buffer.name), buffer.initial.element_type, 1)
            self._arrays[buffer], self._buffers[array] = array, buffer
        body, array = self._bodies[-1], self._arrays[buffer]
        time = body.since[buffer] = body.since.get(buffer) or body.tick()

        def at(index: Index) -> Scalar:
            return Scalar.of(elements.read(array, (*buffer.iteration, *index, *time)))

        return Tensor(buffer.initial.shape, buffer.initial.element_type, at)

    def record(self, buffer: Buffer, index: Index, element: Term, guard: Term) -> None:
        """A store that the data decides on is one that otherwise puts back what was there."""
        affine, rest = split(opened(self.path & guard))
        if affine is FALSE:
            return
        cell = (*buffer.iteration, *map(opened, index))
        if not all(map(is_affine, cell)):
            raise NotANest("stores at an index that is not affine", self.op.location)
        earlier = self.stores.setdefault(buffer, ())
        if rest is not TRUE:
            element = ite(rest, element, self.snapshot(buffer).at(index).element)
        place = self.variables, affine, self._bodies[-1].tick()
        self.stores[buffer] = *earlier, Store(self.op, buffer, *place, cell, element, self._loops)
        for body in self._bodies:
            body.since.pop(buffer, None)

    @contextmanager
    def _inside(self, point: Index, guard: Term) -> Iterator[None]:
        outer = self.variables
        self.variables += tuple(part for part in point if part.kind == "variable")
        self._bodies.append(_Body((*self._bodies[-1].tick(), *point)))
        try:
            with self.under(guard):
                yield
        finally:
            self._bodies.pop()
            self.variables = outer

    @contextmanager
    def lanes(self, shape: Sequence[Term]) -> Iterator[Index]:
        lane = fresh_index(shape, "lane")
        if not lane:
            yield lane
            return
        if not is_affine(opened(inside := within(lane, shape))):
            raise NotANest("has a size that is not affine", self.op.location)
        with self._inside(lane, inside):
            yield lane

    def apply_to_scalars(
        self, op: Op, encoding: Encoding, operands: Sequence[Scalar]
    ) -> Sequence[Scalar]:
        results: list[Scalar] = []
        plain = partial(super().apply_to_scalars, op, encoding)
        made = self.choices.made_in(lambda: results.extend(plain(operands)))
        given = [operand.element for operand in operands]

        def apply(position: int, parts: Sequence[Term], choices: Sequence[Term]) -> Term:
            with self.trial(), self.choices.given(choices):
                self.op = op
                return plain([Scalar.of(part) for part in parts])[position].element

        def marked(position: int, result: Scalar) -> Scalar:
            is_index = is_affine(result.value) and is_affine(result.poison)
            if is_index or result.element in given or not any(part.free for part in given):
                return result
            meaning = Meaning(len(given), partial(apply, position))
            return Scalar.of(step(meaning, result.element, given, made))

        return [marked(*each) for each in enumerate(results)]

    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        if any(size.high <= 0 for size in shape):
            return [Tensor.splat(shape, Scalar.poisoned(type)) for type in types]
        with self.lanes(shape) as lane, self.without_effects():
            results = [each.element for each in compute(lane)]

        def at(element: Term, index: Index) -> Scalar:
            return Scalar.of(_at(element, lane, index))

        return [Tensor(shape, elements.type_of(each), partial(at, each)) for each in results]

    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        if (backward := window.backward) is None:
            raise NotANest("writes a part whose elements may coincide", self.op.location)

        def at(index: Index) -> Scalar:
            covered, point = backward(index)
            covered &= mask(point) if mask else TRUE
            return choose(covered, source.at(point), destination.at(index))

        return Tensor(destination.shape, destination.element_type, at)

    def scatter(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        raise NotANest("has stores that land in any order", self.op.location)

    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        is_open = is_tree or (self.semantics.any_order and not ordered)
        if is_tree or (is_open and not self.is_source):
            raise NotANest("has a reduction in any order", self.op.location)
        self.has_picked_an_order = True

        def body(point: Index, held: Sequence[Data]) -> Sequence[Data]:
            scalars = [each for each in held if isinstance(each, Scalar)]
            with self.without_effects():
                kept = mask(point) if mask else TRUE
                return self.branch(kept, lambda: step(point, scalars), lambda: held)

        results = self.loop([Range(integer(0), extent) for extent in extents], initial, body)
        return [each for each in results if isinstance(each, Scalar)]

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        memory, op = self.memory, self.op
        ranges = [Range(*map(opened, (span.start, span.stop, span.step))) for span in ranges]
        if not all(
            is_affine(r.start) and is_affine(r.stop) and (r.step.constant or 0) > 0 for r in ranges
        ):
            raise NotANest("has a loop whose bounds are not affine", op.location)
        if any(span.stop.high <= span.start.low for span in ranges):
            return list(carried)
        names = [x.name for region in op.regions[:1] for x in region[0].arguments] + ["i"] * len(
            ranges
        )
        trips = tuple(map(_trip, ranges, (name + "'" * (not self.is_source) for name in names)))
        point = tuple(
            at if r.step.low == 1 else r.start + r.step * at
            for at, r in zip(trips, ranges, strict=True)
        )
        guard = all_of((at >= r.start) & (at < r.stop) for at, r in zip(point, ranges, strict=True))
        if (self.path & guard) is FALSE:
            return list(carried)
        self.has_picked_an_order |= order is Order.ANY
        carriers: dict[int, Buffer] = {}
        for position, value in enumerate(carried):
            if isinstance(value, Scalar | Tensor):
                carriers[position] = self._carrier(_as_tensor(value), [*carriers.values()])

        def held() -> list[Data]:
            now = {position: self.snapshot(buffer) for position, buffer in carriers.items()}
            return [
                now[at].at(()) if isinstance(value, Scalar) else now.get(at, value)
                for at, value in enumerate(carried)
            ]

        accesses, heap, loops = memory.accesses, dict(memory.heap), self._loops
        first_touch, depth = len(memory.interference.log), len(self.variables)
        watches = order is not Order.SEQUENTIAL
        memory.accesses = [] if watches else accesses
        self._loops, memory.loop_depth = (*loops, (op, point)), memory.loop_depth + 1
        with self._inside(trips, guard):
            for position, new in enumerate(body(point, held())):
                if isinstance(new, Scalar | Tensor):
                    self._assign(carriers[position], _as_tensor(new))
                elif new is not carried[position]:
                    raise NotANest("has a loop that carries a changing memref", op.location)
            own = self.variables[depth:]
        self._loops, memory.loop_depth = loops, memory.loop_depth - 1
        for buffer, state in memory.heap.items():
            before = heap[buffer].live if buffer in heap else TRUE
            if buffer.depth <= memory.loop_depth and state.live is not before:
                raise NotANest("has a loop that frees a buffer", op.location)
        memory.interference.in_any_order_since(first_touch)
        if watches:
            inner = [x for x in memory.accesses or () if x.buffer.depth <= memory.loop_depth]
            races = partial(_races, op, order, self.variables, own, list(dict.fromkeys(inner)))
            self._races.append(races)
            self.violations += () if self.is_source else races()
            memory.accesses = accesses
            if accesses is not None:
                accesses += inner
        return held()

    def _carrier(self, value: Tensor, taken: Sequence[Buffer]) -> Buffer:
        """A buffer that holds `value`: the one that it is an update of, if there is one."""
        index = fresh_index(value.shape, "j")
        for _, element in _cases(value.at(index).element):
            buffer = read.buffer if (read := self.read_of(element)) else None
            if buffer in self._carriers and buffer not in taken and buffer is not None:
                same_shape = buffer.initial.shape == value.shape
                if same_shape and element is self.snapshot(buffer).at(index).element:
                    break
        else:
            nothing = Tensor.splat(value.shape, Scalar.poisoned(value.element_type))
            buffer = Buffer(f"the value carried at line {self.op.location.line}", nothing)
            self._carriers.add(buffer)
            self.stores[buffer] = ()
        self._assign(buffer, value)
        return buffer

    def _assign(self, buffer: Buffer, value: Tensor) -> None:
        shape, old = buffer.initial.shape, self.snapshot(buffer)
        self.approximate_unless(
            same_index(value.shape, shape), "a carried tensor changes its shape"
        )
        if value.poison is not FALSE:
            raise NotANest("carries a tensor whose size may be poison", self.op.location)
        with self.lanes(shape) as lane:
            new, kept = value.at(lane).element, old.at(lane).element
            cases = list(_cases(new))
            for when, element in cases if any(x is kept for _, x in cases) else [(TRUE, new)]:
                if element is not kept:
                    self.record(buffer, lane, element, when)

    def races(self) -> list[Violation]:
        """A source's are not among its violations, since a proof can do without them."""
        return [race for races in self._races for race in races()]


def _races(
    op: Op, order: Order, outer: Index, own: Index, accesses: Sequence[Access]
) -> Iterator[Violation]:
    for write, access in product((each for each in accesses if each.writes), accesses):
        private = write.variables[len(outer) :]
        apart = Substitution({variable: fresh_copy(variable) for variable in private})
        race = collision(write.map(apart), access) & ~same_index(own, [*map(apart, own)])
        if race is not FALSE:
            is_ub = order is Order.PARALLEL and write.is_certain and access.is_certain
            kind = ViolationKind.UB if is_ub else ViolationKind.OPEN
            reason, details = (
                "two iterations race on element {} of {}",
                (access.index, access.buffer.name),
            )
            variables = (*access.variables, *map(apart, private))
            yield Violation(kind, race, op, reason, details, variables)


def _trip(span: Range, name: str) -> Term:
    """The induction variable if its step is 1. Else the trip's number, which needs no stride."""
    if span.step.low == 1:
        return fresh_variable(name, span.start.low, span.stop.high - 1)
    return fresh_variable(
        f"trip of {name}", 0, ((span.stop - span.start).high - 1) // span.step.low
    )


def run_as_nest(
    problem: Problem, is_source: bool, inputs: Inputs, deadline: Deadline
) -> Trace[NestMachine]:
    machine = NestMachine(problem, is_source, inputs, deadline)
    return run(machine, replace(problem, storage=_Timed))

"""A program as statements: each store, with its instances and their places in the order of a run.

Each body runs once, at a symbolic iteration. A load gives a read of a cell at a time, and says
nothing of what is there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field
from functools import partial

from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.registry import Encoding
from mlir_encodings.terms import FALSE, TRUE, Term, elements, integer, ite
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import Substitution
from mlir_encodings.values import Buffer, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, fresh_index, within
from mlir_validator.checking.nests.affine import is_affine, split
from mlir_validator.checking.nests.steps import Meaning, opened, step
from mlir_validator.checking.obligations.problem import Problem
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


class Timed(Storage):
    m: StatementMachine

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


class StatementMachine(Machine):
    """It records stores, and leaves loops to `NestMachine`."""

    def __init__(self, problem: Problem, is_source: bool, inputs: Inputs, deadline: Deadline):
        function = problem.function(is_source)
        super().__init__(inputs, problem.semantics, is_source, function.module)
        self._budget = Budget(deadline, _SPARE_WORK + _WORK_PER_OP * len(function.ops))
        self.stores: dict[Buffer, tuple[Store, ...]] = {}
        self._arrays: dict[Buffer, Term] = {}
        self._buffers: dict[Term, Buffer] = {}
        self._bodies = [_Body()]
        self.loops: tuple[tuple[Op, Index], ...] = ()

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
        self.stores[buffer] = *earlier, Store(self.op, buffer, *place, cell, element, self.loops)
        for body in self._bodies:
            body.since.pop(buffer, None)

    @contextmanager
    def inside(self, point: Index, guard: Term) -> Iterator[None]:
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
        with self.inside(lane, inside):
            yield lane

    def apply_to_scalars(
        self, op: Op, encoding: Encoding, operands: Sequence[Scalar]
    ) -> Sequence[Scalar]:
        results: list[Scalar] = []
        plain = partial(super().apply_to_scalars, op, encoding)
        made = self.choices.made_in(lambda: results.extend(plain(operands)))
        given, calls = [operand.element for operand in operands], self.calls[:]

        def apply(position: int, parts: Sequence[Term], choices: Sequence[Term]) -> Term:
            with self.trial(), self.choices.given(choices):
                self.op, self.calls = op, calls  # What an op may do can depend on its callers.
                return plain([Scalar.of(part) for part in parts])[position].element

        def marked(position: int, result: Scalar) -> Scalar:
            is_index = is_affine(opened(result.value)) and is_affine(opened(result.poison))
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

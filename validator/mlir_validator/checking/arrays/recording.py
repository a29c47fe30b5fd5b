"""Running each op's encoding once, and keeping what it does as statements on arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import Op, ScalarType, ShapedType
from mlir_encodings.machine import Machine, Order, OutOfReach, Range, Violation
from mlir_encodings.machine.choices import FUSING, Choices
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import Branch, LoopBody, LoopStep, LoopTest, Mask, Step
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, elements
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.folds import Fold, Piece, independent_groups
from mlir_encodings.terms.rewriting import subterms
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, fresh_index, whole, within
from mlir_validator.checking.arrays.planning import are_apart
from mlir_validator.checking.arrays.program import (
    Carried,
    Check,
    Define,
    Repeat,
    Statement,
    Update,
    extent,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.counting import Counting, unknown_like
from mlir_validator.checking.symbolic.definitions import instantiate
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import BodyRun, Loop, Loops, Slot, unknown_tensor
from mlir_validator.checking.symbolic.machine import SymbolicMachine

Shape = tuple[int, ...]
_SPARE_WORK, _WORK_PER_OP = 10_000, 200
_LONGEST_PRODUCT = 100


class ArrayInputs(Inputs):
    """Sizes and scalar arguments are those of `given`. Other arrays are read when it is run."""

    def __init__(self, problem: Problem, given: Inputs) -> None:
        super().__init__(given.sizes, {}, True, given.aliases)
        self._given = given
        self._scalars = {
            each.name for each in problem.parameters if not isinstance(each.source_type, ShapedType)
        }
        self.shapes: dict[Term, Shape | None] = {}
        """Of each array that is read. None if no tensor shows all of it."""

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        if name in self._scalars:
            return self._given.element(name, type, index)
        self.shapes.setdefault(array := elements.array(name, type, len(index)), None)
        return Scalar.of(elements.read(array, index))

    def tensor(
        self, name: str, type: ScalarType, shape: Sequence[Term], prefix: Sequence[Term] = ()
    ) -> Tensor:
        if not prefix and all(size.is_literal for size in shape):
            self.shapes[elements.array(name, type, len(shape))] = _largest(shape)
        return super().tensor(name, type, shape, prefix)


def _largest(shape: Sequence[Term]) -> Shape:
    return tuple(max(size.high, 1) for size in shape)


class _Choices(Choices):
    """A target does what is usual."""

    def new_choice(self, site: str, instance: Index) -> Term:
        return super().new_choice(site, instance) if self._m.is_source else FALSE

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        return super().relaxed(exact, flags, operands) if self._m.is_source else exact

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        # The bounds of a sum that may be regrouped leave room for fusing its products.
        is_covered = kind == FUSING and not self._m.semantics.strict_float
        if is_covered or not self._m.is_source:
            return usual
        return super().one_of(kind, usual, given, other)


class _Repeating(Loops):
    """Keeps each loop as a `Repeat`."""

    m: RecordingMachine

    def __init__(self, m: SymbolicMachine[Loops]) -> None:
        super().__init__(m)
        self._counting = Counting(m)

    def counted(self, carried: Sequence[Data], test: LoopTest, body: LoopStep) -> list[Data] | None:
        return self._counting.run(carried, test, body)

    def run(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data]:
        if self._counting.on_trial:
            return list(map(unknown_like, carried))
        return super().run(ranges, carried, body, order)

    def kept(self) -> int:
        return len(self.m.statements)

    def shape_of(self, array: Term) -> Shape | None:
        """If it is what the running trip of some loop finds."""
        return _largest(slot.initial.shape) if (slot := self.slots.get(array)) else None

    def _iteration(self, ranges: Sequence[Range], order: Order) -> Loop | None:
        trips = [trip_count(span) for span in ranges]
        if any(count.high == 0 for count in trips):
            return None
        counters = fresh_index(trips, "t")
        point = tuple(r.start + r.step * t for r, t in zip(ranges, counters, strict=True))
        guard = all_of(at < span.stop for at, span in zip(point, ranges, strict=True))
        variables = tuple(each for each in counters if not each.is_literal)
        return Loop(self.m.op, variables, guard, order, tuple(ranges), point)

    def close(self, run: BodyRun) -> dict[Slot, Tensor]:
        m, loop = self.m, run.loop
        self._rule_out_races(run)
        changed = {slot: slot.new for slot in run.slots if slot.new and not _stays(slot, slot.new)}
        m.shapes |= {slot.array: _largest(slot.initial.shape) for slot in changed}
        with m.scope(loop.variables, loop.guard):
            news = [m.stored(new) for new in changed.values()]
            finals = [m.as_update_of(*pair) for pair in zip(changed, news, strict=True)]
        body, m.statements = m.statements[run.first_inner :], m.statements[: run.first_inner]
        m.aliases |= {x.array: m.stored(x.initial) for x in run.slots if x not in changed}
        carried = [
            Carried(initial := m.stored(slot.initial), slot.array, final, m.version_of(initial))
            for slot, final in zip(changed, finals, strict=True)
        ]
        m.statements.append(Repeat(loop.variables, carried, body))
        pairs = zip(changed, carried, strict=True)
        return {slot: unknown_tensor(each.after, slot.initial) for slot, each in pairs}

    def _rule_out_races(self, run: BodyRun) -> None:
        """A source's loop without an order is run only if that order plainly cannot matter."""
        memory, outer = self.m.memory, run.outer_accesses
        accesses = [x for x in memory.accesses or () if x.buffer.depth <= memory.loop_depth]
        memory.accesses = outer if outer is None else outer + accesses
        if run.loop.order is Order.SEQUENTIAL or not self.m.is_source:
            return
        for buffer in {access.buffer for access in accesses if access.writes}:
            places = [access.index for access in accesses if access.buffer is buffer]
            for depth, variable in enumerate(run.loop.variables):
                fixed = {*self.m.variables, *run.loop.variables[:depth]}
                if not are_apart(places, _largest(buffer.initial.shape), variable, fixed):
                    raise OutOfReach("a loop's iterations may meet", run.loop.op.location)


def _stays(slot: Slot, new: Tensor) -> bool:
    """Whether each trip leaves a scalar as the loop found it."""
    return not new.shape and new.at(()).element is slot.initial.at(()).element


def _is_short_product(element: Term) -> bool:
    """Such a tensor is left to its users, so that a sum of its elements can see their factors."""
    nodes = list(islice(subterms([element]), _LONGEST_PRODUCT))
    is_short = len(nodes) < _LONGEST_PRODUCT and all(node.kind != "fold" for node in nodes)
    return is_short and elements.value_of(element).kind == "fmul"


def _lazily(shape: Sequence[Term], index: Index, element: Term) -> Tensor:
    type = elements.type_of(element)
    return Tensor(shape, type, lambda at: Scalar.of(instantiate(element, index, at)))


class RecordingMachine(SymbolicMachine[_Repeating]):
    """Outside an op that computes elements, each tensor that is computed becomes an array."""

    def __init__(self, problem: Problem, is_source: bool, inputs: ArrayInputs, solver: Solver):
        function = problem.function(is_source)
        budget = Budget(solver.deadline, _SPARE_WORK + _WORK_PER_OP * len(function.ops))
        super().__init__(
            inputs, problem.semantics, is_source, function.module, budget, Facts(solver), _Repeating
        )
        self.choices = _Choices(self)
        self.statements: list[Statement] = []
        self.shapes: dict[Term, Shape | None] = {}
        self.aliases: dict[Term, Term] = {}
        """What stands behind each array that a loop only reads."""
        self.input_shapes = inputs.shapes
        self._older: dict[Term, Term] = {}
        self._changing: set[Term] = set()
        """The versions that are made inside a loop."""

    def add_violation(self, violation: Violation) -> None:
        self.statements.append(Check(self.variables, violation.condition, violation))
        Machine.add_violation(self, violation)

    def doubt_if(self, condition: Term, reason: str) -> None:
        if (when := self.path & condition) is not FALSE:
            self.statements.append(Check(self.variables, when, None))

    def _new_array(self, type: ScalarType, shape: Shape) -> Term:
        array = elements.array(fresh_name("array"), type, len(shape))
        self.shapes[array] = shape
        return array

    def version_of(self, old: Term) -> Term:
        """A new array, which is `old` wherever the running op is not reached."""
        new = self._new_array(old.data[1], self._shape_of(old) or ())
        self._older[new] = old
        self._changing.update([new] if self.memory.loop_depth else ())
        return new

    def _shape_of(self, array: Term) -> Shape | None:
        if array in self.shapes or array in self.input_shapes:
            return self.shapes.get(array, self.input_shapes.get(array))
        return self.loops.shape_of(array)

    def _define(self, index: Index, values: Sequence[Term]) -> list[Term]:
        arrays = [self._new_array(elements.type_of(x), (*map(extent, index),)) for x in values]
        self.statements.append(Define(tuple(arrays), index, tuple(values)))
        return arrays

    def stored(self, tensor: Tensor) -> Term:
        """An array that holds it."""
        if tensor.poison is not FALSE:
            raise OutOfReach("a tensor's size may be poison", self.op.location)
        element = tensor.at(index := fresh_index(tensor.shape, "i")).element
        is_copy = element.kind == "read" and element.args[1:] == index
        if is_copy and self._shape_of(element.args[0]) == _largest(tensor.shape):
            return element.args[0]
        return self._define(index, [element])[0]

    def as_update_of(self, slot: Slot, array: Term) -> Term:
        """`array`, in a form that leaves `slot` alone in a trip that is not taken."""
        older = array
        while older in self._older:
            older = self._older[older]
        if older is slot.array:
            return array
        during, new = (unknown_tensor(each, slot.initial) for each in (slot.array, array))
        return self.stored(self.overwrite(during, whole(during.shape), new))

    def run_op(self, op: Op) -> None:
        """What a loop reads is copied at once, so that the array behind it may change in place."""
        super().run_op(op)
        for result in op.results if self.memory.loop_depth and not self.is_pure else ():
            value = self.values[result]
            tensor = Tensor.splat((), value) if isinstance(value, Scalar) else value
            if isinstance(tensor, Tensor) and self._may_change(tensor):
                tensor = unknown_tensor(self.stored(tensor), tensor)
                self.values[result] = tensor.at(()) if isinstance(value, Scalar) else tensor

    def _may_change(self, tensor: Tensor) -> bool:
        symbols = tensor.at(fresh_index(tensor.shape, "i")).element.free
        return any(each in self._changing or each in self.loops.slots for each in symbols)

    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        if self.is_pure or any(size.high <= 0 for size in shape):
            return super().tabulate_many(shape, types, compute)
        index = fresh_index(shape, "i")
        with self.scope(index, within(index, shape)), self.without_effects():
            values = [scalar.element for scalar in compute(index)]
        if all(map(_is_short_product, values)):
            return [_lazily(shape, index, value) for value in values]
        likes = (Tensor.splat(shape, Scalar.poisoned(type)) for type in types)
        return list(map(unknown_tensor, self._define(index, values), likes))

    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        if self.is_pure:
            return super().overwrite(destination, window, source, mask)
        point = fresh_index(window.shape, "w")
        guard = self.path & within(point, window.shape) & (mask(point) if mask else TRUE)
        if guard is FALSE:
            return destination
        new = self.version_of(old := self.stored(destination))
        index, element = window.forward(point), source.at(point).element
        self.statements.append(Update(new, old, point, guard, index, element))
        return unknown_tensor(new, destination)

    def scatter(
        self,
        destination: Tensor,
        window: Window,
        source: Tensor,
        mask: Mask | None = None,
        ordered: bool = False,
    ) -> Tensor:
        if self.is_pure or (self.is_source and self.semantics.any_order):
            return super().scatter(destination, window, source, mask, ordered)
        return self.overwrite(destination, window, source, mask)

    def branch(self, condition: Term, then: Branch, otherwise: Branch = tuple) -> list[Data]:
        """A store counts only on its path, so the second side goes on from the first's memory."""
        memory, left = self.memory, []

        def first() -> Sequence[Data]:
            values = then()
            left.append(memory.heap)
            return values

        def second() -> Sequence[Data]:
            for buffer, state in left[0].items() if left else ():
                memory.heap[buffer] = replace(memory.state(buffer), contents=state.contents)
            values = otherwise()
            for buffer, state in memory.heap.items() if left else ():
                ours = left[0].get(buffer) or self.entry_state(buffer)
                if ours.contents is not state.contents:
                    left[0][buffer] = replace(ours, contents=state.contents)
            return values

        return super().branch(condition, first, second)

    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        any_order = self.has_open_order(ordered, is_tree)
        kind = Piece((), TRUE, (), (), (), int(any_order), self.op, True, is_tree=is_tree)
        return self._fold(extents, initial, step, mask, kind)

    def _fold(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        mask: Mask | None,
        kind: Piece,
    ) -> list[Scalar]:
        if any(size.high <= 0 for size in extents):
            return list(initial)
        if not self.is_pure:
            types = [each.type for each in initial]
            found = self.tabulate_many(
                (), types, lambda _: self._fold(extents, initial, step, mask, kind)
            )
            return [each.at(()) for each in found]
        point, states = fresh_index(extents, "k"), [elements.state(x.type) for x in initial]
        guard = within(point, extents)
        with self.scope(point, guard), self.under(kept := mask(point) if mask else TRUE):
            steps = [new.element for new in step(point, [Scalar.of(state) for state in states])]
        starts, results = [each.element for each in initial], dict[int, Term]()
        for group in independent_groups(states, [steps]):
            own, start, new = (tuple(xs[at] for at in group) for xs in (states, starts, steps))
            piece = replace(kind, variables=point, guard=guard & kept, steps=new)
            fold = Fold(own, start, (piece,))
            results.update(zip(group, fold.results(), strict=True))
        return [Scalar.of(results[position]) for position in range(len(initial))]

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        if self.is_pure:
            return list(self._pure_loop(ranges, carried, body))
        if order is Order.SEQUENTIAL or not self.is_source:
            return super().loop(ranges, carried, body)
        return super().loop(ranges, carried, body, Order.PARALLEL)

    def _pure_loop(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody
    ) -> list[Scalar]:
        def scalars(values: Sequence[Data]) -> list[Scalar]:
            if len(found := [each for each in values if isinstance(each, Scalar)]) < len(values):
                raise OutOfReach("a loop in an op's body carries a tensor", self.op.location)
            return found

        def step(trip: Index, held: Sequence[Scalar]) -> list[Scalar]:
            point = (span.start + span.step * at for span, at in zip(ranges, trip, strict=True))
            return scalars(body(tuple(point), held))

        trips = [trip_count(span) for span in ranges]
        return self._fold(trips, scalars(carried), step, None, Piece((), TRUE, (), (), ()))

"""The machine: it runs ops by their encodings, and records what a run needs to be defined."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from mlir_encodings.assumptions import SMALL_VSCALE, narrow_index
from mlir_encodings.errors import InternalError, LocatedError, Malformed, Unsupported
from mlir_encodings.ir import INDEX, Block, FloatType, Op, ScalarType, Type, Value, VectorType
from mlir_encodings.ir.traits import CallsOut, PassesPoisonSizes, Terminator
from mlir_encodings.ir.types import is_scalable
from mlir_encodings.machine.choices import Choices
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import (
    Branch,
    LoopBody,
    LoopStep,
    LoopTest,
    Mask,
    Order,
    Range,
    Step,
)
from mlir_encodings.machine.memory import BufferState, Memory
from mlir_encodings.machine.outside import Effect, Handed, Outside, Visible
from mlir_encodings.machine.semantics import INDEX_WIDTH, Semantics
from mlir_encodings.machine.threads import Thread
from mlir_encodings.machine.violations import CertainUB, Detail, Violation, ViolationKind
from mlir_encodings.machine.ways import Stage, Ways
from mlir_encodings.origins import Moved
from mlir_encodings.registry import ANY_ORDER, Encoding, encoding_of, misfit_of
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    elements,
    fits,
    ite,
)
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import has_type, result_type, shaped_type, with_dynamic
from mlir_encodings.values.windows import (
    Index,
    Window,
    same_index,
    single,
    within,
)


def _listed(results: Data | Sequence[Data] | None) -> Sequence[Data]:
    return () if results is None else results if isinstance(results, Sequence) else (results,)


class Machine(ABC):
    """What an encoding receives as its first argument. An engine supplies the loops."""

    unrolls = False
    """Whether it runs each op once for each element and trip."""
    steps_loops = False
    prefers_guesses = False
    """Whether a simple encoding that has to be shown right is of more use than an exact one."""
    orders_threads = False
    """Whether parallel loops run as nests of sequential ones, which a source may choose."""

    def __init__(self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op) -> None:
        self.inputs, self.semantics, self.is_source, self.module = (
            inputs,
            semantics,
            is_source,
            module,
        )
        self.index_type = replace(INDEX, width=module.attribute(INDEX_WIDTH, int, INDEX.width))
        self.op = module
        """The op being encoded."""
        self.path = TRUE
        """The condition under which it runs."""
        self.variables: tuple[Term, ...] = ()
        """The points of the enclosing loops, where the engine keeps those symbolic."""
        self.violations: list[Violation] = []
        self.assumptions: set[str] = set()
        """What was taken for granted without a condition to show for it."""
        self.halted = FALSE
        """When an earlier call has not returned, so that nothing from here on happens."""
        self.doubts: dict[str, Term] = {}
        """When no counterexample may rest on the run, by reason."""
        self.values: dict[Value, Data] = {}
        self.calls: list[Op] = []
        """The functions that are running, outermost first."""
        self.points: list[Index] = []
        """The current points of the enclosing structured ops."""
        self.thread: Thread | None = None
        """The one that is running, inside a kernel."""
        self.watchers: dict[Op, Callable[[Op], None]] = {}
        """Each is called after its op has run."""
        self.has_poison_sizes = False
        self.has_merged_nans = False
        """Whether one term stands for a float and for arithmetic on it, which may change a NaN."""
        self.has_constant_nans = False
        self.value_arguments: set[str] = set()
        """The names of the scalar and tensor arguments, which nothing in the run can change."""
        self.may_have_rounded = True
        """If not, the run is also one on real numbers."""
        self.moves: list[Moved] = []
        self.is_pure = False
        """Whether the op that is running may have no effect."""
        self.choices, self.memory, self.outside = Choices(self), Memory(self), Outside()

    @property
    def assumed(self) -> set[str]:
        """Every assumption that the run has used so far."""
        return self.assumptions | {
            h.reason for h in self.violations if h.kind is ViolationKind.ASSUMED
        }

    def require(self, condition: Term, reason: str, *details: Detail) -> None:
        """It is UB to get here unless `condition` holds. `reason` says what went wrong."""
        self._record(ViolationKind.UB, condition, reason, details)

    def assume(self, condition: Term, assumption: str) -> None:
        """Leave out the inputs on which the source gets here and `condition` fails."""
        if self.is_source:
            self._record(ViolationKind.ASSUMED, condition, assumption, ())

    def approximate_unless(self, condition: Term, reason: str) -> None:
        """The encoding is right only if `condition` holds, so nothing is proved without it."""
        self._record(ViolationKind.APPROXIMATED, condition, reason, ())

    def open_if(self, condition: Term, reason: str, is_usual: bool = False) -> None:
        """MLIR leaves more than a result open if `condition` holds, and the encoding has picked.

        A source may behave as picked. A target need not, so it has no proof. No counterexample
        rests on the pick, unless it `is_usual` and the target's.
        """
        if not self.is_source:
            self._record(ViolationKind.OPEN, ~condition, reason, ())
        if self.is_source or not is_usual:
            self.doubt_if(condition, reason)

    def doubt_if(self, condition: Term, reason: str) -> None:
        """No counterexample may rest on this run if `condition` holds."""
        if (when := self.path & condition) is not FALSE:
            self.doubts[reason] = self.doubts.get(reason, FALSE) | when

    def _record(
        self, kind: ViolationKind, condition: Term, reason: str, details: tuple[Detail, ...]
    ) -> None:
        if condition is TRUE:
            return
        if (failure := all_of((self.path, ~self.halted, ~condition))) is not FALSE:
            self.add_violation(
                Violation(kind, failure, self.op, reason, details, self.variables, self.path)
            )

    def add_violation(self, violation: Violation) -> None:
        self.violations.append(violation)
        if violation.condition is TRUE and violation.kind is not ViolationKind.OPEN:
            raise CertainUB

    @contextmanager
    def under(self, condition: Term) -> Iterator[None]:
        """What is required, loaded or called inside counts only where `condition` holds.

        Stores are not covered: they need `branch`, or a mask.
        """
        outer, self.path = self.path, self.path & condition
        try:
            yield
        finally:
            self.path = outer

    @contextmanager
    def without_effects(self) -> Iterator[None]:
        outer, self.is_pure = self.is_pure, True
        try:
            yield
        finally:
            self.is_pure = outer

    def require_effects_allowed(self) -> None:
        if self.is_pure:
            raise self.op.unsupported("with its side effect, inside an op that computes elements,")

    @property
    def vscale(self) -> Term:
        self.assumptions.add(SMALL_VSCALE)
        return self.inputs.vscale

    def extents(self, type: Type) -> list[Term | None]:
        """The sizes that `type` fixes, with None for `?`."""
        if is_scalable(type):
            self.assumptions.add(SMALL_VSCALE)
        return self.inputs.extents(shaped_type(type))

    def shape_of(self, type: Type, dynamic: Sequence[Term] = ()) -> Index:
        """The shape of `type`, with `dynamic` standing in for its `?`s."""
        return with_dynamic(self.extents(type), dynamic, type)

    def require_lanes(self, given: Sequence[Term], wanted: Sequence[Term]) -> None:
        """Two shapes of vectors must be one. MLIR's verifiers often compare just their minimums.

        So a compiler can emit such an op, which then has no meaning where vscale is above 1.
        """
        if tuple(given) == tuple(wanted):
            return
        if len(given) != len(wanted) or SMALL_VSCALE not in self.assumptions:
            raise Malformed("the shapes of its vectors do not fit one another")
        if self.is_source:
            raise self.op.unsupported("with vectors whose shapes do not fit one another")
        self.require(same_index(given, wanted), "a vector has the shape {}, not {}", given, wanted)

    def index(self, value: Data, role: str = "an index") -> Term:
        """The integer in `value`, which must not be poison, since it is used as `role`."""
        if not isinstance(value, Scalar):
            raise Malformed(f"expected a scalar as {role}")
        self.require(~value.poison, "poison is used as {}", role)
        return value.signed

    def indices(self, values: Sequence[Data], role: str = "an index") -> Index:
        return tuple([self.index(value, role) for value in values])

    def condition(self, value: Data, role: str = "a branch condition") -> Term:
        return self.index(value, role).ne(0)

    def poisons(self, condition: Term, reason: str, *details: Detail) -> Term:
        """`condition`, noted as a reason why the op's result is poison."""
        return condition

    def choose(self, kind: str) -> Term:
        """A new choice: see `Choices.choose`."""
        return self.choices.choose(kind)

    def unspecified(self, type: ScalarType, shape: Sequence[Term]) -> Tensor:
        """Arbitrary but fixed contents, different each time that the op runs."""
        name = f"{UNSPECIFIED} {'source' if self.is_source else 'target'} {self.choices.ordinal()}"
        return self.fresh_contents(name, self.choices.instance(name), type, tuple(shape))

    def fresh_contents(self, site: str, instance: Index, type: ScalarType, shape: Index) -> Tensor:
        return self.inputs.tensor(site, type, shape, instance)

    def moved(self, move: Moved) -> Scalar:
        """The moved value again, with an origin that a counterexample's story can tell."""
        self.moves.append(move)
        copy = Scalar.of(move.value.element)
        copy.origin = move
        return copy

    def require_in_bounds(self, index: Sequence[Term], shape: Sequence[Term]) -> None:
        self.require(within(index, shape), "the index {} is outside the shape {}", index, shape)

    def load(self, source: Tensor | MemRef, index: Sequence[Term]) -> Scalar:
        """One element of a tensor or a memref. Out of bounds is UB."""
        self.require_in_bounds(index, source.shape)
        return self.memory.element(source, index)

    def store(self, memref: MemRef, index: Sequence[Term], value: Scalar) -> None:
        self.require_in_bounds(index, memref.shape)
        self.memory.write(memref, Tensor.splat((), value), single(index))

    def branch(self, condition: Term, then: Branch, otherwise: Branch = tuple) -> list[Data]:
        """Run one side if `condition` is a literal. Else run both, and merge values and memory."""
        if (self.path & condition) is FALSE or (self.path & ~condition) is FALSE:
            return list(otherwise() if (self.path & condition) is FALSE else then())
        before = dict(self.memory.heap)
        with self.under(condition):
            then_values = then()
        then_heap, self.memory.heap = self.memory.heap, before
        with self.under(~condition):
            else_values = otherwise()
        self.memory.merge(condition, then_heap)
        return [choose(condition, a, b) for a, b in zip(then_values, else_values, strict=True)]

    def effect(
        self,
        name: str,
        operands: Sequence[Scalar | Tensor],
        handed: Mapping[int, Handed] | None = None,
        memory: Sequence[Visible] = (),
    ) -> Term:
        """Record an effect, and give its number in the run.

        The other program must have one with that name and number, and with refining operands.
        What the outside answers should be read from `inputs`, with the number as a first index.
        """
        self.require_effects_allowed()
        if self.outside.timeline is not None:
            return self.outside.timeline.effect(name, operands, may_halt=False)
        number = self.outside.effect_count
        seen = tuple(operands), handed or {}, tuple(memory)
        self.outside.effects.append(Effect(self.op, name, self.path & ~self.halted, number, *seen))
        self.outside.effect_count = number + ite(self.path, 1, 0)
        return number

    def parts(self) -> list[object]:
        """The objects that hold the state of a run."""
        return [self, self.memory, self.outside, self.choices]

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever runs inside leaves no trace."""
        saved = [(vars(part), dict(vars(part))) for part in self.parts()]
        for state, old in saved:
            state.update(
                {k: copy.copy(x) for k, x in old.items() if isinstance(x, list | dict | set)}
            )
        try:
            yield
        finally:
            for state, old in saved:
                state.clear()
                state.update(old)

    def operands(self, op: Op) -> list[Data]:
        try:
            return [self.values[operand] for operand in op.operands]
        except KeyError:
            raise op.invalid("uses a value before it is defined") from None

    def bind(self, names: Sequence[Value], values: Sequence[Data]) -> None:
        if len(names) != len(values):
            raise Malformed(f"{len(values)} values for {len(names)} names")
        for name, value in zip(names, values, strict=True):
            if not has_type(value, name.type):
                value = self._narrowed(value)
                if not has_type(value, name.type):
                    raise Malformed(f"{name.name} cannot have the type {name.type}")
            is_vector = isinstance(value, Tensor) and isinstance(name.type, VectorType)
            if is_vector and (SMALL_VSCALE in self.assumptions or is_scalable(name.type)):
                self.require_lanes(cast(Tensor, value).shape, self.shape_of(name.type))
            self.values[name] = value

    def _narrowed(self, value: Data) -> Data:
        """Encodings give sizes and positions as 64-bit indices, whatever the module's are."""
        type = self.index_type
        if isinstance(value, Scalar) and value.type == INDEX:
            self.assume(value.poison | fits(value.value, type.width), narrow_index(type.width))
            return Scalar.wrapping(type, value.value, value.poison)
        if isinstance(value, Tensor) and value.element_type == INDEX:
            return self.tabulate(
                value.shape, type, lambda at: cast(Scalar, self._narrowed(value.at(at)))
            )
        return value

    @contextmanager
    def calling(self, function: Op) -> Iterator[None]:
        """Run the inside as a new call of `function`, with SSA values of its own."""
        outer, self.values = self.values, {}
        self.calls.append(function)
        try:
            yield
        finally:
            self.calls.pop()
            self.values = outer

    def run_block(self, block: Block, arguments: Sequence[Data] = ()) -> list[Data]:
        """Run all ops of `block` but its terminator, and give the terminator's operands."""
        self.bind(block.arguments, arguments)
        if not (block.ops and block.ops[-1].has(Terminator)):
            if block.ops and block.ops[-1].has(CallsOut):
                raise block.ops[-1].unsupported("as a terminator")
            raise self.op.invalid("has a block without a terminator")
        for op in block.ops[:-1]:
            self.run_op(op)
        return self.operands(block.ops[-1])

    def run_op(self, op: Op) -> None:
        outer, self.op = self.op, op
        try:
            self.bind(op.results, self.apply(op, self.operands(op)))
            if self.watchers and op in self.watchers:
                self.watchers[op](op)
        except LocatedError as error:
            error.location = error.location or op.location
            raise
        except Malformed as error:
            raise op.invalid(f"does not fit its definition ({error})") from error
        except (AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
            # Generic form reaches us unverified when there is no mlir-opt to check it.
            if misfit := misfit_of(op, self.operands(op)):
                raise op.invalid(f"does not fit its definition ({misfit})") from error
            where = f"in '{op.name}' at {op.location}"
            raise InternalError(f"{type(error).__name__} {where}: {error}") from error
        finally:
            self.op = outer

    def apply(self, op: Op, operands: Sequence[Data]) -> Sequence[Data]:
        """The results of `op` on `operands`. The op need not be part of the program."""
        encoding = encoding_of(op.name)
        if encoding is None:
            raise Unsupported(f"the op '{op.name}' is not supported", what=op.name)
        self.spend()
        if self.has_poison_sizes and not op.has(PassesPoisonSizes):
            for tensor in (operand for operand in operands if isinstance(operand, Tensor)):
                self.require(~tensor.poison, "a tensor whose size is poison is used")
        if not encoding.is_elementwise:
            return _listed(encoding.function(self, op, *operands))
        scalars = [operand for operand in operands if isinstance(operand, Scalar)]
        if len(scalars) == len(operands):
            return self.apply_to_scalars(op, encoding, scalars)
        return self.apply_pointwise(op, encoding, operands)

    def apply_pointwise(self, op: Op, encoding: Encoding, operands: Sequence[Data]) -> list[Tensor]:
        parts = [operand for operand in operands if isinstance(operand, Scalar | Tensor)]
        if len(parts) != len(operands):
            raise op.unsupported("on anything but scalars, vectors and tensors")
        shape, *others = [part.shape for part in parts if isinstance(part, Tensor)]
        for other in others:
            self.require(same_index(shape, other), "the shapes {} and {} differ", shape, other)

        def compute(point: Index) -> Sequence[Scalar]:
            scalars = [part.at(point) if isinstance(part, Tensor) else part for part in parts]
            return self.apply_to_scalars(op, encoding, scalars)

        types = [result_type(op, position) for position in range(len(op.results))]
        return self.tabulate_many(shape, types, compute)

    def apply_to_scalars(
        self, op: Op, encoding: Encoding, operands: Sequence[Scalar]
    ) -> Sequence[Scalar]:
        """An engine may take note of the op, as a replay does to blame it."""
        return self.computed(op, encoding, operands)

    def computed(self, op: Op, encoding: Encoding, operands: Sequence[Scalar]) -> Sequence[Scalar]:
        if op.name in ANY_ORDER and (step := self._reduction_step(op, encoding, operands)):
            return (step,)
        results = _listed(encoding.function(self, op, *operands))
        return [result for result in results if isinstance(result, Scalar)]

    def _reduction_step(
        self, op: Op, encoding: Encoding, operands: Sequence[Scalar]
    ) -> Scalar | None:
        """The result as a `combine` node, if `op` folds a term into an accumulator."""
        first, second = operands
        swapped = ANY_ORDER[op.name].commutes and not first.is_accumulator
        accumulator, term = (second, first) if swapped else (first, second)
        if not accumulator.is_accumulator or accumulator.element in term.element.free:
            return None

        def apply(left: Term, right: Term, *choices: Term) -> Term:
            with self.choices.given(choices):
                [result] = _listed(encoding.function(self, op, Scalar.of(left), Scalar.of(right)))
            assert isinstance(result, Scalar)
            return result.element

        flags = op.flags("overflowFlags") | op.flags("fastmath")
        combiner, parts = (
            elements.Combiner(op.name, flags, apply),
            (accumulator.element, term.element),
        )
        may_choose = isinstance(term.type, FloatType) and (ANY_ORDER[op.name].exact or flags)
        made = self.choices.made_in(lambda: apply(*parts)) if may_choose else []
        return Scalar.of(elements.combine(combiner, *parts, *made))

    def tabulate(
        self, shape: Sequence[Term], type: ScalarType, compute: Callable[[Index], Scalar]
    ) -> Tensor:
        return self.tabulate_many(shape, [type], lambda point: [compute(point)])[0]

    def for_each(self, shape: Sequence[Term], check: Callable[[Index], object]) -> None:
        """Run `check` at each point, for what it requires."""

        def nothing(point: Index) -> list[Scalar]:
            check(point)
            return []

        self.tabulate_many(shape, [], nothing)

    def has_open_order(self, ordered: bool, is_tree: bool) -> bool:
        """Whether `reduce`, given these, may visit its points in any order."""
        return is_tree or (self.semantics.any_order and not ordered)

    # What each engine does in its own way.

    @abstractmethod
    def spend(self, work: int = 1) -> None:
        """Account for work, so that the engine can stop a run that is too long."""

    @abstractmethod
    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        """Tensors whose elements `compute` gives. It may require and load, but not store."""

    @abstractmethod
    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        """Fold `step` over the points of a box that `mask` keeps. It may not store.

        This is a declared reduction. It visits in any order, unless `ordered` or the user asks for
        row-major, and the regrouping of floats applies to it. A tree never has an order.
        """

    @abstractmethod
    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        """Run `body` at each point of `ranges`. Only a sequential loop may carry values."""

    @abstractmethod
    def may_repeat(self, undecided_trips: int) -> bool:
        """Whether to follow a loop further, after that many trips whose test was not a literal.

        If not, the engine has recorded that this path is beyond it.
        """

    @abstractmethod
    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        """`destination`, with `source` put at the points of `window` that `mask` keeps."""

    @abstractmethod
    def scatter(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        """As `overwrite`, but points that share an index land in any order."""

    def counted_loop(
        self, carried: Sequence[Data], test: LoopTest, body: LoopStep
    ) -> list[Data] | None:
        """As `while_loop`, if the engine has a better way than trip by trip. Else None."""
        return None

    def stepped_loop(
        self, carried: Sequence[Data], stages: tuple[Stage, Stage], usual: Callable[[], object]
    ) -> Ways | None:
        """The ways out of a loop whose two `stages` take turns, if it is proved trip by trip.

        Only an engine that `steps_loops` is asked. It gives None for a loop that it leaves to the
        `usual` way, which it may try, and which gives None if it does not apply.
        """
        return None

    def skipping(self, trips: int, carried: Sequence[Data], trip: LoopTest) -> Sequence[Data]:
        """After that many trips, an engine may take more in a faster way, and give their values.

        `trip` gives whether the loop goes on, and the values after one more trip if it does.
        """
        return carried

    def shows(self, claim: Term) -> bool:
        """Whether `claim` is known to hold here, for all values of its unknowns."""
        return claim is TRUE

    def learn(self, fact: Term) -> None:  # noqa: B027
        """An engine may use `fact` from here on."""

    def entry_state(self, buffer: Buffer) -> BufferState:
        return BufferState(buffer.initial)

    def has_lane(self, mask: Mask, shape: Index) -> Term:
        """It can hold if `mask` keeps some point. An engine may tell more."""
        return TRUE

    def perhaps_aliased(self, tensor: Tensor, memref: MemRef, reason: str) -> MemRef:
        """One of the two is a copy of the other, though it may be an alias, and that may show.

        Gives the buffer to use for `tensor`.
        """
        self.open_if(TRUE, reason)
        return memref

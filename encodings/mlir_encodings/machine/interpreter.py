"""The last layer of the machine: running blocks by looking up each op's encoding."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from mlir_encodings.errors import InternalError, LocatedError, Malformed, Unsupported
from mlir_encodings.ir import Block, FloatType, Op, Value
from mlir_encodings.ir.traits import CallsOut, PassesPoisonSizes, Terminator
from mlir_encodings.machine.cycles import Cycles
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.memory import Memory
from mlir_encodings.machine.paths import Order, Semantics
from mlir_encodings.registry import ANY_ORDER, Encoding, encoding_of, misfit_of
from mlir_encodings.terms import ZERO, Term, elements, ite
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Scalar, Tensor
from mlir_encodings.values.typing_rules import has_type, result_type
from mlir_encodings.values.windows import Index, same_index


@dataclass(frozen=True)
class Visible:
    """What code outside sees of one buffer, at a call or after the return."""

    buffer: Buffer
    escape: Term
    """For the function's own, a number that says where it was first handed out, or 0."""
    live: Term
    contents: Tensor
    before: Tensor | None
    """What it held when that code last had it, if that is the same in both programs."""


@dataclass(frozen=True)
class Handed:
    """A memref that code outside is given."""

    memref: MemRef
    escapes: tuple[Term, ...]
    """For each of its places, as in `Visible`."""
    is_known: Term
    """When its buffer was handed out before."""
    live: Term
    follows_a_free: bool
    """Whether it may have the address of a buffer that was handed out and then freed."""


@dataclass(frozen=True)
class Effect:
    """Something that the outside sees. It happens where `guard` holds, as effect `number`."""

    op: Op
    name: str
    guard: Term
    number: Term
    operands: tuple[Scalar | Tensor, ...]
    handed: Mapping[int, Handed] = field(default_factory=dict)
    memory: tuple[Visible, ...] = ()
    threads: tuple[tuple[Order, Term, Term], ...] = ()
    """For each loop around it that has no order, the first effect of it, and of this iteration."""


def _listed(results: Data | Sequence[Data] | None) -> Sequence[Data]:
    return () if results is None else results if isinstance(results, Sequence) else (results,)


class Machine(Memory):
    """What an encoding receives as its first argument."""

    def __init__(self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op) -> None:
        super().__init__(inputs, semantics, is_source, module)
        self.values: dict[Value, Data] = {}
        self.calls: list[Op] = []
        """The functions that are running, outermost first."""
        self.points: list[Index] = []
        """The current points of the enclosing structured ops."""
        self.effects: list[Effect] = []
        self.effect_count = ZERO
        self.escapes: dict[Buffer, Term] = {}
        """The function's own buffers that code outside may have, each with its `Visible.escape`."""
        self.left: dict[Buffer, Tensor] = {}
        """What the last call left in each buffer."""
        self.has_called = False
        self.call_back: Callable[[], None] | None = None
        """In a replay, runs the public functions that a call without a body calls in turn."""
        self.observations: list[tuple[str, Tensor]] = []
        """What those functions give, by name."""
        self.watchers: dict[Op, Callable[[Op], None]] = {}
        """Each is called after its op has run."""
        self.has_poison_sizes = False
        self.stack: list[Buffer] = []
        """The stack allocations of the open scopes, oldest first."""

    def has_cycled(self, cycles: Cycles, place: Hashable, values: Sequence[Data]) -> bool:
        # The outside may answer differently each time, so a loop with effects never repeats.
        return super().has_cycled(cycles, (place, self.effect_count), values)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever runs inside leaves no trace."""
        saved = dict(vars(self))
        containers = {key: x for key, x in saved.items() if isinstance(x, list | dict | set)}
        vars(self).update({key: copy.copy(value) for key, value in containers.items()})
        try:
            yield
        finally:
            vars(self).clear()
            vars(self).update(saved)

    def external(self, name: str, make: Callable[[], Buffer]) -> Buffer:
        """A buffer that outlives the run, made on first use. Both programs must name it alike."""
        if name not in self.externals:
            buffer = self.externals[name] = make()
            if self.has_called and buffer.observed and buffer.origin is Origin.FRESH:
                raise self.op.unsupported(f"on {name}, which an earlier call may have changed,")
        return self.externals[name]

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
                raise Malformed(f"{name.name} cannot have the type {name.type}")
            self.values[name] = value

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
            with self.choosing(choices):
                [result] = _listed(encoding.function(self, op, Scalar.of(left), Scalar.of(right)))
            assert isinstance(result, Scalar)
            return result.element

        flags = op.flags("overflowFlags") | op.flags("fastmath")
        combiner, parts = (
            elements.Combiner(op.name, flags, apply),
            (accumulator.element, term.element),
        )
        may_choose = isinstance(term.type, FloatType) and (ANY_ORDER[op.name].exact or flags)
        made = self.choices_in(lambda: apply(*parts)) if may_choose else []
        return Scalar.of(elements.combine(combiner, *parts, *made))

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
        number = self.effect_count
        seen = tuple(operands), handed or {}, tuple(memory)
        self.effects.append(Effect(self.op, name, self.path & ~self.halted, number, *seen))
        self.effect_count = number + ite(self.path, 1, 0)
        return number

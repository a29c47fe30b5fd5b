"""The last layer of the machine: running blocks by looking up each op's encoding."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from mlir_encodings.assumptions import CALLS_RETURN
from mlir_encodings.errors import LocatedError, Unsupported
from mlir_encodings.inputs import Inputs
from mlir_encodings.ir import Block, Op, Value
from mlir_encodings.machine.cycles import Cycles
from mlir_encodings.machine.memory import Memory
from mlir_encodings.machine.paths import Hazard, HazardKind, Rules
from mlir_encodings.registry import ANY_ORDER, Encoding, encoding_of
from mlir_encodings.terms import ZERO, Term, elements, ite
from mlir_encodings.typing_rules import has_type, result_type
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor
from mlir_encodings.windows import Index, same_index


@dataclass(frozen=True)
class Effect:
    """Something that the outside sees. It happens where `guard` holds, as effect `number`."""

    op: Op
    name: str
    guard: Term
    number: Term
    operands: tuple[Scalar | Tensor, ...]
    memrefs: Mapping[str, MemRef]
    """The memrefs that it is handed, by role. It can tell whether two of them overlap."""


@dataclass(frozen=True)
class Escape:
    """A memref that the outside has known since effect `number`, wherever `guard` holds."""

    memref: MemRef
    guard: Term
    number: Term
    role: str
    known: tuple[Tensor, ...]
    """What its buffers held when the outside last saw them."""


def _listed(results: Data | Sequence[Data] | None) -> Sequence[Data]:
    return () if results is None else results if isinstance(results, Sequence) else (results,)


class Machine(Memory):
    """What an encoding receives as its first argument."""

    def __init__(self, inputs: Inputs, rules: Rules, is_source: bool, module: Op) -> None:
        super().__init__(inputs, rules, is_source, module)
        self.values: dict[Value, Data] = {}
        self.calls: list[Op] = []
        """The functions that are running, outermost first."""
        self.points: list[Index] = []
        """The current points of the enclosing structured ops."""
        self.effects: list[Effect] = []
        self.effect_count = ZERO
        self.escapes: list[Escape] = []
        self.stack: list[Buffer] = []
        """The stack allocations of the open scopes, oldest first."""

    def has_cycled(self, cycles: Cycles, place: Hashable, values: Sequence[Data]) -> bool:
        # The outside may answer differently each time, so a loop with effects never repeats.
        return super().has_cycled(cycles, (place, self.effect_count), values)

    def add_hazard(self, hazard: Hazard) -> None:
        # An input with UB is left out whole, though an earlier call might have ended the run.
        if self.is_source and self.effects and hazard.kind is HazardKind.UB:
            self.assumptions.add(CALLS_RETURN)
        super().add_hazard(hazard)

    def operands(self, op: Op) -> list[Data]:
        try:
            return [self.values[operand] for operand in op.operands]
        except KeyError:
            raise op.invalid("uses a value before it is defined") from None

    def bind(self, names: Sequence[Value], values: Sequence[Data]) -> None:
        if len(names) != len(values):
            raise ValueError(f"{len(values)} values for {len(names)} names")
        for name, value in zip(names, values, strict=True):
            if not has_type(value, name.type):
                raise TypeError(f"{name.name} cannot have the type {name.type}")
            self.values[name] = value

    def run_block(self, block: Block, arguments: Sequence[Data] = ()) -> list[Data]:
        """Run all ops of `block` but its terminator, and give the terminator's operands."""
        self.bind(block.arguments, arguments)
        ending = encoding_of(block.ops[-1].name) if block.ops else None
        if ending is None or ending.form != "terminator":
            if ending is not None and block.ops[-1].name.startswith("test."):
                raise block.ops[-1].unsupported("as a terminator")
            raise self.op.invalid("has a block without a terminator")
        for op in block.ops[:-1]:
            self.run_op(op)
        return self.operands(block.ops[-1])

    def run_op(self, op: Op) -> None:
        outer, self.op = self.op, op
        try:
            self.bind(op.results, self.apply(op, self.operands(op)))
        except LocatedError as error:
            error.location = error.location or op.location
            raise
        except (AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
            # Generic form reaches us unverified when there is no mlir-opt to check it.
            raise op.invalid(f"does not fit its definition ({error})") from error
        finally:
            self.op = outer

    def apply(self, op: Op, operands: Sequence[Data]) -> Sequence[Data]:
        """The results of `op` on `operands`. The op need not be part of the program."""
        encoding = encoding_of(op.name)
        if encoding is None:
            raise Unsupported(f"the op '{op.name}' is not supported", what=op.name)
        if encoding.form == "terminator":
            raise op.invalid("must end its block")
        self.spend()
        if encoding.form == "general":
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

        def apply(left: Term, right: Term) -> Term:
            [result] = _listed(encoding.function(self, op, Scalar.of(left), Scalar.of(right)))
            assert isinstance(result, Scalar)
            return result.element

        flags = op.flags("overflowFlags") | op.flags("fastmath")
        combiner = elements.Combiner(op.name, flags, apply)
        return Scalar.of(elements.combine(combiner, accumulator.element, term.element))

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
        memrefs: Mapping[str, MemRef] | None = None,
    ) -> Term:
        """Record an effect, and give its number in the run.

        The other program must have one with that name and number, and with refining operands.
        What the outside answers should be read from `inputs`, with the number as a first index.
        """
        self.require_effects_allowed()
        number = self.effect_count
        self.effects.append(
            Effect(self.op, name, self.path, number, tuple(operands), memrefs or {})
        )
        self.effect_count = number + ite(self.path, 1, 0)
        return number

"""What both programs do on the witness, as plain data that outlives the replay."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import field

from mlir_encodings.ir import DYNAMIC, Op, Value
from mlir_encodings.ir.traits import Destinations, Slices, Terminator
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Inputs, Position
from mlir_encodings.terms import Term, integer
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_validator.checking.obligations.arguments import argument_shape
from mlir_validator.checking.obligations.listing import Output, obligations, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.replay.judging import Ran
from mlir_validator.checking.replay.machine import Freedom, Orders, ReplayMachine
from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.explaining.story import allowed_text
from mlir_validator.explaining.tracing import inputs_behind
from mlir_validator.explaining.wording import scalar_text

_MOST_VISITS, _MOST_SHOWN, _MOST_CELLS, _MOST_WORK = 6, 8, 4096, 300_000
Box = tuple[range, ...]


@dataclass(frozen=True)
class Difference:
    output: str
    """`result 0`, or the name of a buffer."""
    index: Position
    source: str
    target: str


@dataclass(frozen=True)
class Grid:
    """The output that differs. After UB the target has no cells."""

    name: str
    shape: Position
    source: dict[Position, str]
    target: dict[Position, str]
    tiles: tuple[Box, ...]


@dataclass(frozen=True)
class Evidence:
    inputs: Inputs
    shapes: dict[str, Position]
    """Of each argument, by the source's name for it, in order."""
    differences: tuple[Difference, ...]
    needs_order: bool
    """Whether the target must visit in another order than row-major to fail."""
    source_values: dict[int, list[str]] = field(default_factory=dict)
    target_values: dict[int, list[str]] = field(default_factory=dict)
    """What the op on each line gave, the first few times that it ran."""
    grid: Grid | None = None
    misread: str | None = None
    """An argument of which the wrong element uses a part that it does not use in the source."""

    @property
    def input_values(self) -> int:
        return sum(map(math.prod, self.shapes.values()))


def _positions(shape: Iterable[Term]) -> Iterable[Position]:
    """In row-major order, and right for the first `_MOST_CELLS`: `product` lists each range."""
    return itertools.product(*(range(min(size.low, _MOST_CELLS)) for size in shape))


def _at(tensor: Tensor, position: Position) -> str:
    return scalar_text(tensor.at(tuple(map(integer, position))))


class _Recorder(ReplayMachine):
    def start(self) -> "_Recorder":
        self.seen: dict[Op, list[str]] = {}
        self.tiles: dict[Position, dict[Box, None]] = {}
        """The slices that were written, by the shape of the whole."""
        return self

    def run_op(self, op: Op) -> None:
        super().run_op(op)
        visits = self.seen.setdefault(op, [])
        if op.results and len(visits) <= _MOST_VISITS:
            values = ", ".join(self._shown(self.values[result]) for result in op.results)
            visits.append(values if len(visits) < _MOST_VISITS else "…")
        for inner in op.walk() if op.has(Terminator) else [op]:
            if inner.has(Slices):
                self._note_tile(inner)

    def _shown(self, value: Data) -> str:
        if isinstance(value, Scalar):
            return scalar_text(value)
        if isinstance(value, MemRef):
            return f"a view of {'x'.join(map(str, value.shape)) or 'one element'}"
        if not isinstance(value, Tensor):
            return "?"
        first = list(itertools.islice(_positions(value.shape), _MOST_SHOWN + 1))
        cells = [_at(value, position) for position in first[:_MOST_SHOWN]]
        return f"[{', '.join(cells + ['…'] * (len(first) > _MOST_SHOWN))}]"

    def _note_tile(self, op: Op) -> None:
        """A slice of a tensor counts if it is written. One of a memref may be."""
        written = op.trait(Destinations)
        first = op.operands.index(written.of(op)[0], 1) if written else 0
        whole, dynamic = self.values[op.operands[first]], iter(op.operands[first + 1 :])
        offsets, sizes = (
            [self._index(next(dynamic)) if n == DYNAMIC else n for n in op.integers(name)]
            for name in ("static_offsets", "static_sizes")
        )
        if isinstance(whole, MemRef) or (written and isinstance(whole, Tensor)):
            box = tuple(range(at, at + size) for at, size in zip(offsets, sizes, strict=True))
            self.tiles.setdefault(tuple(size.low for size in whole.shape), {})[box] = None

    def _index(self, value: Value) -> int:
        scalar = self.values[value]
        return scalar.value.low if isinstance(scalar, Scalar) else 0


def _by_line(machine: _Recorder) -> dict[int, list[str]]:
    """Ops are noted as they end, so one with a body wins over those that it implies."""
    return {op.location.line: visits for op, visits in machine.seen.items() if visits}


def _misread(output: Output, position: Position) -> str | None:
    index = tuple(map(integer, position))
    ours, theirs = (inputs_behind(side.at(index)) for side in (output.source, output.target))
    names = {element.name for element in ours}
    return next((each.name for each in theirs if each.name in names and each not in ours), None)


def _grid(output: Output, target: Trace[_Recorder]) -> Grid | None:
    survived = target.results is not None
    if (
        max(math.prod(n.low for n in side.shape) for side in (output.source, output.target))
        > _MOST_CELLS
    ):
        return None
    ours, theirs = (
        {position: _at(side, position) for position in _positions(side.shape)}
        for side in (output.source, output.target)
    )
    shape = tuple(size.low for size in output.source.shape)
    tiles = tuple(target.machine.tiles.get(shape, ()))
    return Grid(output.name, shape, ours, theirs if survived else {}, tiles)


def gather(problem: Problem, replayed: Replayed, deadline: Deadline) -> Evidence:
    """Call it inside the replay's term scope."""
    witness = replayed.witness
    shapes = {
        each.name: tuple(n.low for n in argument_shape(witness.inputs, each.name, each.source_type))
        for each in problem.parameters
    }
    differences = tuple(
        Difference(
            wrong.output.name,
            tuple(part.low for part in wrong.index),
            allowed_text(wrong),
            scalar_text(wrong.target),
        )
        for wrong in replayed.failure.elements
    )
    reordered = any(list(order) != sorted(order) for order in witness.orders.chosen.values())
    basics = witness.inputs, shapes, differences, reordered
    if replayed.failure.ran is not Ran.WHOLE:
        return Evidence(*basics)

    def recorded(is_source: bool) -> Trace[_Recorder]:
        orders, budget = Orders() if is_source else witness.orders, Budget(deadline, _MOST_WORK)
        machine = _Recorder(problem, is_source, witness.inputs, orders, budget, Freedom.GIVEN)
        return run(machine.start(), problem)

    try:
        source, target = recorded(True), recorded(False)
    except OutOfReach:
        return Evidence(*basics)
    other = source if target.results is None else target
    found = outputs_in(obligations(problem, source, other)) if source.results is not None else []
    first = differences[0] if differences else None
    output = next((each for each in found if not first or each.name == first.output), None)
    return Evidence(
        *basics,
        _by_line(source.machine),
        _by_line(target.machine),
        _grid(output, target) if output else None,
        _misread(output, first.index) if output and first else None,
    )

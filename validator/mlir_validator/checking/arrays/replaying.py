"""Replaying both programs on whole arrays, and judging what they give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from mlir_encodings.ir import ScalarType
from mlir_encodings.machine import OutOfReach, ViolationKind
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Special
from mlir_encodings.machine.storage import Storage
from mlir_encodings.terms import FALSE, TRUE, Term, boolean, integer
from mlir_encodings.terms.arrays import Array, holder_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import is_unspecified
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.rewriting import substitute
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import fresh_index
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.bounds import Element, exactly
from mlir_validator.checking.arrays.executing import Execution, InDoubt
from mlir_validator.checking.arrays.folding import Folding
from mlir_validator.checking.arrays.planning import Planner
from mlir_validator.checking.arrays.program import Check, flattened, steps_of
from mlir_validator.checking.arrays.recording import ArrayInputs, RecordingMachine
from mlir_validator.checking.arrays.storage import Stored
from mlir_validator.checking.obligations.listing import (
    Breach,
    Output,
    conditions_in,
    obligations,
    outputs_in,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.checking.replay.judging import Failure, Ran, WrongElement, failure_of
from mlir_validator.checking.solving.budget import Budget, TooMuchWork
from mlir_validator.checking.solving.solver import Solver

_MOST_INPUT_ELEMENTS = 1 << 27
_REUSED_BYTES = 24 << 20
_MOST_STEPS = 10**10


def _input(type: ScalarType, shape: Sequence[int] | None, rank: int, contents: Contents) -> Stored:
    """Without a `shape`, a box around the exceptions will do, whose rim stands for all beyond."""

    @cache
    def number(cell: Cell) -> int | float:
        value: int | float = literal_value(
            Scalar.constant(type, 0 if isinstance(cell, Special) else cell).value
        )
        return value

    entries = {
        at: x for at, x in contents.entries.items() if len(at) == rank and min(at, default=0) >= 0
    }
    shape = shape or [max((at[axis] for at in entries), default=0) + 2 for axis in range(rank)]
    entries = {at: x for at, x in entries.items() if all(map(int.__lt__, at, shape))}
    if entries and np.prod(shape, dtype=float) > _MOST_INPUT_ELEMENTS:
        raise TooMuchWork
    parts = []
    for read, dtype in ((number, holder_of(type)), (lambda cell: cell is Special.POISON, bool)):
        values = np.full(shape if entries else (), read(contents.fill), dtype)
        if entries:
            values.flat[np.ravel_multi_index(np.array([*entries]).T, shape) if rank else [0]] = [
                *map(read, entries.values())
            ]
        values.flags.writeable = False
        parts.append(exactly(values.T))
    return Stored(Element(parts[0], parts[1] if parts[1].low.any() else bounds.FALSE), 0, (*shape,))


class _Side:
    """One program as statements."""

    def __init__(self, trace: Trace[RecordingMachine], results: Iterable[Tensor]) -> None:
        self.machine = m = trace.machine
        self.results = list(map(m.stored, results))
        planner = Planner(m.aliases, m.shapes, trace.violations)
        self.read = set(self.results)
        self.statements = planner.plan(m.statements, self.read)
        if steps_of(self.statements) > _MOST_STEPS:
            raise TooMuchWork
        self.first = planner.data_free
        """The checks that read no array."""

    def is_fatal(self, check: Check) -> bool:
        kind = check.violation and check.violation.kind
        return self.machine.is_source or kind is not ViolationKind.UB

    def execution(self, read: Callable[[Term], Stored], budget: Budget) -> Execution:
        @cache
        def given(array: Term) -> Stored:
            _, type, rank = array.data
            if array not in m.input_shapes:
                raise OutOfReach("a value depends on more than the inputs")
            if is_unspecified(array) and m.is_source:
                return Stored(Element(bounds.any_value(type), bounds.FALSE), 0, (1,) * rank)
            return read(array)

        m = self.machine
        fold = Folding(m.is_source, m.semantics.strict_float)
        return Execution(given, m.aliases, fold, self.is_fatal, budget)


def usual_results(
    problem: Problem, fixed: Inputs, arguments: Mapping[str, Array], solver: Solver, work: int
) -> list[Array]:
    """What the target gives for arguments that are whole arrays, with no regard to UB or poison."""

    def read(array: Term) -> Stored:
        _, type, rank = array.data
        values = np.asarray(arguments.get(name_of(array), np.zeros((1,) * rank)), holder_of(type))
        frozen = np.broadcast_to(values, values.shape).T
        return Stored(Element(exactly(frozen), bounds.FALSE), 0, values.shape)

    trace = run(RecordingMachine(problem, False, ArrayInputs(problem, fixed), solver), problem)
    side = _Side(trace, trace.results or ())
    execution = side.execution(read, Budget(solver.deadline, work))
    with np.errstate(all="ignore"):
        execution.run(side.statements)
    found = map(execution.stored, side.results)
    return [np.broadcast_to(each.element.value.low, each.shape[::-1]).T for each in found]


class ArrayReplay:
    """Both programs at the sizes and scalar arguments of one input, ready to run on any contents.

    The target makes its usual choices. The source gives bounds that cover all of its own.
    """

    def __init__(self, problem: Problem, fixed: Inputs, solver: Solver) -> None:
        if problem.storage is not Storage or hidden_state(problem):
            raise OutOfReach("arrays do not share memory, nor keep it between calls")
        # Once glibc has had so large a block back, it reuses smaller ones instead of mapping each.
        np.empty(_REUSED_BYTES, np.uint8)
        self.inputs = ArrayInputs(problem, fixed)
        source, target = (
            run(RecordingMachine(problem, is_source, self.inputs, solver), problem)
            for is_source in (True, False)
        )
        if source.results is None or source.effects or target.effects:
            raise OutOfReach("the source has UB, or a program calls out")
        found = obligations(problem, source, target)
        self._plain_failure: Failure | None = None
        if target.results is None:
            last = target.violations[-1]
            at = partial(substitute, values={x: integer(x.low) for x in last.variables})
            self._plain_failure = Failure("ub", violation=last.map(at), ran=Ran.ON_ARRAYS)
        for each in (x for x in conditions_in(found) if x.violation is None):
            if each.breach is Breach.UNSURE:
                raise OutOfReach(each.broken)
            if each.breach is Breach.REFUTES and each.claim is FALSE and not self._plain_failure:
                self._plain_failure = Failure(each.kind, message=each.broken, ran=Ran.ON_ARRAYS)
        self.outputs = [each for each in outputs_in(found) if _is_plain(each)]
        self.source = _Side(source, (each.source for each in self.outputs))
        self.target = _Side(target, (each.target for each in self.outputs))
        self.garbage = set(filter(is_unspecified, self.target.read))
        """The unspecified contents that the target reads."""

    def results(
        self, inputs: Inputs, budget: Budget
    ) -> tuple[list[Stored], list[Stored]] | Failure:
        """Of the source and of the target, unless that goes wrong first. May raise `InDoubt`."""

        @cache
        def read(array: Term) -> Stored:
            contents = inputs.contents.get(name_of(array)) or Contents()
            return _input(array.data[1], self.inputs.shapes[array], array.data[2], contents)

        source, target = (side.execution(read, budget) for side in (self.source, self.target))
        source.run(self.source.first)
        target.run(self.target.first)
        is_settled = target.violation or self._plain_failure
        for side, execution in (self.source, source), (self.target, target):
            checks = (x for x in flattened(side.statements) if isinstance(x, Check))
            if not is_settled or any(map(side.is_fatal, checks)):
                execution.run(side.statements)
        if target.violation is not None:
            return Failure("ub", violation=target.violation, ran=Ran.ON_ARRAYS)
        return self._plain_failure or (
            [*map(source.stored, self.source.results)],
            [*map(target.stored, self.target.results)],
        )

    def failure(self, inputs: Inputs, budget: Budget) -> Failure | None:
        with np.errstate(all="ignore"):
            try:
                found = self.results(inputs, budget)
            except InDoubt:
                return None
            if isinstance(found, Failure):
                return found
            wrong = [x for each in zip(self.outputs, *found, strict=True) for x in _wrong(*each)]
        if not wrong:
            return None
        failure = failure_of([element for element, _ in wrong])
        return Failure(
            failure.kind, failure.elements[:1], ran=Ran.ON_ARRAYS, count=sum(n for _, n in wrong)
        )


def _is_plain(output: Output) -> bool:
    shape = output.source.shape
    is_sized = shape == output.target.shape and all(n.is_literal and n.low > 0 for n in shape)
    is_seen = output.happens is TRUE and not output.is_hidden
    return is_sized and is_seen and output.compared(fresh_index(shape, "i")) is TRUE


def _wrong(output: Output, ours: Stored, theirs: Stored) -> Iterator[tuple[WrongElement, int]]:
    """The first with wrong bits and the first that is poison, each with how many there are."""
    (allowed, may_be_poison), (value, poison) = ours.element, theirs.element
    type, shape = output.source.element_type, ours.shape[::-1]
    for is_poison in (False, True):
        differs = poison.low if is_poison else bounds.excludes(allowed, value.low) & ~poison.low
        if (places := np.broadcast_to(differs & ~may_be_poison.high, shape).T).any():
            at = [int(part) for part in np.unravel_index(places.argmax(), places.shape)]
            low, high, found = (
                Scalar.constant(type, np.broadcast_to(x, shape).T.item(*at))
                for x in (*allowed, value.low)
            )
            if is_poison and np.broadcast_to(allowed.unbounded(), shape).T.item(*at):
                continue
            found, ends = Scalar(type, found.value, boolean(is_poison)), (low.value, high.value)
            if not is_poison and any(output.excuses(type, end, found.value) for end in ends):
                continue
            index = tuple(map(integer, at))
            element = WrongElement(
                output, index, low, (*dict.fromkeys(ends),), found, is_range=True
            )
            yield element, int(places.sum())

"""Running both programs so that nothing is rounded, and every loop leaves a fold."""

from __future__ import annotations

import math
from functools import partial

from mlir_encodings.ir import FloatType, IntegerType, Op
from mlir_encodings.ir.traits import Constant
from mlir_encodings.machine import Machine, Order, OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, Term, all_of, any_of, choices, conjuncts, elements, ite
from mlir_encodings.terms.floats import format_of, literal_value
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import renamed, subterms
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index, same_index, within
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.prover.summarising import ProvingMachine, Summarising
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.chains import Chains
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import BodyRun, CannotSummarise, Slot, unchanged_reads
from mlir_validator.checking.symbolic.machine import source_machine, target_machine

_MOST_CELLS = 8
Runs = tuple[Trace[ProvingMachine], Trace[ProvingMachine]]


class _Cells:
    """The elements that one element's way through a loop depends on, if no trip moves them."""

    def __init__(self, run: BodyRun, facts: Facts, obstacle: CannotSummarise) -> None:
        self._run, self._facts, self._obstacle = run, facts, obstacle
        self._slots = {slot.array: slot for slot in run.slots if slot.new is not None}
        self._cells: list[tuple[Slot, Index, Term]] = []
        self._fixed: frozenset[Term] = frozenset()

    def _state_for(self, read: Term, facts: Facts) -> Term:
        slot, index = self._slots[read.args[0]], read.args[1:]
        for other, at, state in self._cells:
            if other is slot and facts.holds(same_index(at, index), "a loop reads one element"):
                return state
        moves = any(
            x.kind != "array" and "!" in x.data[0] and x not in self._fixed
            for part in index
            for x in part.free
        )
        if (
            moves
            or len(self._cells) == _MOST_CELLS
            or any(not x.free.isdisjoint(self._slots) for x in index)
        ):
            raise self._obstacle
        self._cells.append((slot, index, elements.state(slot.initial.element_type)))
        return self._cells[-1][2]

    def _step(self, position: int, facts: Facts, only_own: bool = False) -> Term:
        slot, index, state = self._cells[position]
        assert slot.new is not None

        def own(read: Term, under: Facts) -> Term:
            return (
                state if under.holds(same_index(read.args[1:], index), "an own element") else read
            )

        watched = frozenset([slot.array] if only_own else self._slots)
        prune = Pruner(
            facts.given(self._run.loop.guard), watched, own if only_own else self._state_for
        )
        return prune(unchanged_reads(self._run.slots)(slot.new.at(index).element))

    def final(self, slot: Slot, index: Index, outer: Index) -> Term:
        """What the loop leaves at `index`: one fold over all those elements."""
        loop, own = self._run.loop, elements.state(slot.initial.element_type)
        self._cells, self._fixed = [(slot, index, own)], frozenset((*index, *outer))
        facts = self._facts.given(within(index, slot.initial.shape))
        segments = Chains((own,)).steps((self._step(0, facts, only_own=True),))
        is_written = any_of(
            all_of(
                x
                for x in conjuncts(piece.guard)
                if x.free.isdisjoint((*loop.variables, *piece.variables, *self._slots))
            )
            for segment in segments
            for piece in segment
        )
        steps: list[Term] = []
        while len(steps) < len(self._cells):
            steps.append(self._step(len(steps), facts.given(is_written)))
        piece = Piece(
            loop.variables,
            loop.guard,
            tuple(steps),
            loop.variables,
            (True,) * len(loop.variables),
            origin=loop.op,
        )
        states = tuple(state for _, _, state in self._cells)
        starts = tuple(each.initial.at(at).element for each, at, _ in self._cells)
        return ite(is_written, renamed(Fold(states, starts, (piece,))).results()[0], starts[0])


class _Coupling(Summarising):
    """Where one element's steps read other elements, as a row's maximum, it follows all of them."""

    def without_summary(self, run: BodyRun, obstacle: CannotSummarise) -> dict[Slot, Tensor]:
        if run.loop.order is not Order.SEQUENTIAL:
            raise obstacle
        m, resolve, finals = self.m, unchanged_reads(run.slots), {}
        cells = _Cells(run, m.here, obstacle)
        for slot in (each for each in run.slots if each.new is not None):
            index = fresh_index(slot.initial.shape, "j")
            finals[slot] = m.named(slot.initial.shape, index, cells.final(slot, index, m.variables))
        m.unknowns.update(slot.array for slot in finals)
        first = run.first_violation
        m.violations[first:] = [each.map(resolve) for each in m.violations[first:]]
        self.find_races(run, resolve)
        return finals


def _unfoldable(value: Data) -> Data:
    if isinstance(value, Tensor):
        return Tensor(value.shape, value.element_type, lambda at: _as_written(value.at(at)))
    return _as_written(value) if isinstance(value, Scalar) else value


def _as_written(scalar: Scalar) -> Scalar:
    """Zeros and infinities stay as they are, since reductions know them as neutral."""
    size = abs(literal_value(scalar.value)) if scalar.value.is_literal else 1
    if not isinstance(scalar.type, FloatType) or not 0 < size < math.inf:
        return scalar
    return Scalar(scalar.type, choices.relaxed(scalar.value, frozenset(), FALSE), scalar.poison)


def _keep_constants(m: Machine, op: Op) -> None:
    """Terms fold arithmetic on literals, which would round."""
    m.values.update({result: _unfoldable(m.values[result]) for result in op.results})


def _converts(op: Op) -> bool:
    """Whether it makes floats of integers, one for one."""
    types = [getattr(x.type, "element", x.type) for x in (*op.operands, *op.results)]
    is_unary = len(op.operands) == len(op.results) == 1 and not op.regions
    return is_unary and isinstance(types[0], IntegerType) and isinstance(types[1], FloatType)


def _refuse_rounding(m: Machine, op: Op) -> None:
    """The conversion of a literal is folded too."""
    values = (m.values[x] for x in (*op.operands, *op.results))
    old, new = (x.at(fresh_index(x.shape, "i")) if isinstance(x, Tensor) else x for x in values)
    if not (isinstance(old, Scalar) and isinstance(new, Scalar)):
        return
    if new.value.is_literal:
        rounds = literal_value(new.value) not in (x.constant for x in (old.signed, old.unsigned))
    else:
        # An element of a table becomes a literal once its position does.
        is_wide = old.width > format_of(new.value).precision
        rounds = is_wide and any(term.kind == "table" for term in subterms([old.value]))
    if rounds:
        raise OutOfReach("a constant is rounded as it becomes a float", op.location)


def _run(m: ProvingMachine, problem: Problem) -> Trace[ProvingMachine]:
    ops = problem.function(m.is_source).ops
    constants = (op for op in ops if op.has(Constant))
    m.watchers = dict.fromkeys(filter(_converts, ops), partial(_refuse_rounding, m)) | m.watchers
    m.watchers = dict.fromkeys(constants, partial(_keep_constants, m)) | m.watchers
    return run(m, problem)


def run_as_reals(problem: Problem, inputs: Inputs, solver: Solver) -> Runs:
    source = _run(source_machine(problem, inputs, solver, _Coupling), problem)
    return source, _run(target_machine(problem, source.machine), problem)

"""Loop nests that make the same stores in the same order, and so agree however buffers overlap.

All shared memory is one cell, its `History`, which each store and each load reads.
"""

from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import Term
from mlir_encodings.values import Buffer, Tensor
from mlir_validator.checking.nests.programs import Nests
from mlir_validator.checking.nests.proof import prove
from mlir_validator.checking.nests.sets import within_limits
from mlir_validator.checking.nests.statements import NotANest, Timed
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.overlap.history import History
from mlir_validator.checking.solving.evidence import Unasked
from mlir_validator.checking.solving.solver import Solver


class _OneCell(Timed):
    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        """With no calls, only the history is replaced whole."""
        self.m.record(buffer, (), contents.at(()).element, guard)


class _TimedHistory(History, _OneCell):
    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        Timed.clobber(self, buffer, contents, guard)


def prove_by_history(problem: Problem, solver: Solver) -> set[str]:
    """The assumptions of the proof. Raises `OutOfReach` if there is none."""
    with within_limits():
        nests = Nests(problem, Inputs(), solver.deadline, _TimedHistory)
        if nests.target.machine.has_threads:
            raise NotANest("has threads, which may race where buffers overlap")
        prove(nests, solver)
    solver.note_unasked(Unasked.ISL)
    return nests.source.machine.assumed

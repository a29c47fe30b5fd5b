"""Trying the rule for loop nests on a problem, and following up its failure."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_validator.checking.diagnostics import ALWAYS_UB
from mlir_validator.checking.findings import Decision, Findings
from mlir_validator.checking.nests.matching import Unmatched
from mlir_validator.checking.nests.programs import Nests
from mlir_validator.checking.nests.proof import prove
from mlir_validator.checking.nests.refuting import Refuter
from mlir_validator.checking.nests.replaying import MOST_INSTANCES, with_dependence
from mlir_validator.checking.nests.sets import within_limits
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.checking.solving.solver import Solver

_FEW_INSTANCES = 10_000


class NestAttempt:
    def __init__(self, problem: Problem, solver: Solver) -> None:
        self._problem, self._solver = problem, solver
        self._refuter: Callable[[], Refuter] | None = None
        self.reason: str | None = None
        """Why there is no proof, if both programs are such nests."""

    def prove(self, findings: Findings) -> Decision | None:
        try:
            with within_limits():
                nests = Nests(self._problem, Inputs(), self._solver.deadline)
                if nests.sets.excludes_all:
                    findings.assumptions = nests.source.machine.assumed
                    return Decision("vacuous", "prove", ALWAYS_UB)
                lines = prove(nests, self._solver)
        except Unmatched as failure:
            self._refuter = cache(partial(Refuter, self._problem, nests, failure, self._solver))
            self.reason = failure.message
            return None
        except OutOfReach:
            return None
        findings.assumptions, findings.interfering = nests.source.machine.assumed, {}
        findings.note_traces(nests.source, nests.target)
        return Decision("proved", "prove", proof=lines)

    def refute(self, is_thorough: bool) -> None:
        """Raises `Refuted` if the target fails where the proof did."""
        if self._refuter is not None:
            self._refuter().search(MOST_INSTANCES if is_thorough else _FEW_INSTANCES)

    def explained(self, replayed: Replayed) -> Replayed:
        is_of_another_engine = self._refuter is not None and replayed.witness.focus is None
        return (
            with_dependence(replayed, self._solver.deadline) if is_of_another_engine else replayed
        )

"""From a verdict for buffers that are apart to one for every overlap."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from mlir_encodings.machine import OutOfReach
from mlir_validator.checking.bounded.check import SECOND_CHECK_SHARE, BoundedCheck, Coverage
from mlir_validator.checking.findings import Decision, Findings
from mlir_validator.checking.nests.screening import reads_what_it_writes
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.options import Method
from mlir_validator.checking.overlap.history import prove_for_any_overlap
from mlir_validator.checking.overlap.in_place import prove_in_place
from mlir_validator.checking.overlap.pool import Overlap
from mlir_validator.checking.overlap.search import search_overlaps
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.summarising import ProvingMachine
from mlir_validator.checking.stepping.proof import Prove, has_loops, prove_by_stepping


class WithOverlap:
    """Overlap matters only between the buffers that interfere in the runs without it."""

    def __init__(
        self,
        problem: Problem,
        source: ProvingMachine,
        findings: Findings,
        method: Method,
        tried: list[str],
    ) -> None:
        """`source` has run without overlap. `tried` gets the reasons for giving up."""
        # With overlap the source may get to writes that it never makes without.
        unsure = problem.perhaps_constant | problem.constant
        self._problem = replace(problem, constant=frozenset(), perhaps_constant=unsure)
        self._source, self._solver = source, source.facts.solver
        self._findings, self._method, self._tried = findings, method, tried
        self._pairs = {
            names: pair
            for names, pair in findings.interfering.items()
            if names not in source.memory.interference.apart
        }

    def extend(self, apart: Decision) -> Decision:
        """Raises `Refuted` if the target fails on some overlap."""
        if not self._pairs or (apart.verdict == "unknown" and self._method == "prove"):
            return apart
        if self._method in ("auto", "prove") and (line := self._prove(apart)):
            return Decision("proved", "prove", proof=[*apart.proof, line])
        names = " and ".join(sorted(next(iter(self._pairs))))
        self._tried[:] = [
            apart.reason or f"it is {apart.verdict} if no buffers overlap",
            f"no proof for when {names} overlap",
        ]
        if self._method != "prove":
            pairs = list(self._pairs.values())
            search_overlaps(self._problem, pairs, self._source.facts.known, self._solver)
        if self._method in ("prove", "run") or apart.verdict == "unknown":
            return Decision("unknown", reason="; ".join(self._tried))
        try:
            coverage = self._check_in_one_pool()
        except OutOfReach as error:
            self._tried.append(f"no bounded result with overlap: {error}")
            return Decision("unknown", reason="; ".join(self._tried))
        if coverage.complete:
            line = "both were unrolled, and compared for every overlap"
            return Decision("proved", "bounded", proof=[*apart.proof, line])
        reasons = [f"holds for all values at {coverage.description}", *self._tried]
        return Decision("bounded", "bounded", "; ".join(reasons))

    def _prove(self, apart: Decision) -> str | None:
        """What a proof for all overlaps says, if there is one."""
        if apart.verdict == "proved" and reads_what_it_writes(self._problem):
            from mlir_validator.checking.nests.overlap import prove_by_history

            with suppress(OutOfReach):
                self._findings.assumptions |= prove_by_history(self._problem, self._solver)
                return "both make the same stores in the same order, which allows any overlap"
        by_folds = partial(prove_for_any_overlap, solver=self._solver)
        ways: list[Prove] = [by_folds]
        if apart.verdict == "proved" and has_loops(self._problem.source):
            ways.append(partial(prove_by_stepping, prove=by_folds, modes=(True, False)))
        for prove in ways[:: -1 if self._source.steps_loops else 1]:
            with suppress(Mismatch, OutOfReach):
                prover = prove(self._problem)
                self._findings.assumptions |= prover.source.machine.assumed
                self._findings.assumptions |= prover.proof.assumptions
                return "both make the same stores, in an order that allows any overlap"
        if apart.verdict == "proved":
            with suppress(Mismatch, OutOfReach):
                known = self._source.memory.interference
                prove_in_place(self._problem, known, set(self._pairs), self._solver)
                return "buffers can overlap only element for element, and each such case is proved"
        return None

    def _check_in_one_pool(self) -> Coverage:
        """With overlap a run may take other branches, in which more buffers interfere."""
        # What holds without overlap may guide a check of some sizes, and may not narrow a proof.
        facts = self._source.facts.known if dynamic_sizes(self._problem) else ()
        while True:
            overlap = self._overlap()
            problem = replace(self._problem, storage=overlap)
            check = BoundedCheck(problem, self._solver, self._findings, facts)
            check.work_share = SECOND_CHECK_SHARE
            coverage = check.run()
            if self._overlap() == overlap:
                return coverage

    def _overlap(self) -> Overlap:
        return Overlap.of(buffer for pair in self._findings.interfering.values() for buffer in pair)

"""The prover, with each element that depends on one small float compared on all its values."""

from __future__ import annotations

import math
import time
from contextlib import suppress

from mlir_encodings.assumptions import CORRECT_ROUNDING, within_ulps
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import TRUE, all_of
from mlir_encodings.terms.arrays import Array
from mlir_encodings.terms.choices import has_choices
from mlir_encodings.terms.core import name_of
from mlir_validator.checking.bounded.sizes import least_model
from mlir_validator.checking.exhaustive.sweep import Error, Sweep
from mlir_validator.checking.findings import Findings
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.prove import Followed, Prover
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.replay.whole import Refuted, Witness
from mlir_validator.checking.search.guided import confirm
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.verdicts.report import TIME_RAN_OUT, WorstError

_RUNS_TO_TIME = 256
_SHARE_OF_TIME = 0.9
"""The rest is for the replay."""


class SweepingProver(Prover):
    """Sound because the terms of an element are all that it depends on, and each input is tried.

    The source makes each of its choices in one way for all outputs: the usual, or else the other.
    """

    def __init__(
        self, problem: Problem, like: Prover, findings: Findings, is_thorough: bool
    ) -> None:
        """Unless it `is_thorough`, it only samples a float of more than 16 bits."""
        super().__init__(problem, like.source, like.target)
        self._problem, self._findings, self._is_thorough = problem, findings, is_thorough
        # A call, or a later one, may make any difference out of a small one.
        self._ulps = None if self.source.effects or problem.shared_state else problem.semantics.ulps
        self._is_usual: bool | None = None
        self.was_cut_short = False
        """Whether a sample showed nothing, and the rest was left untried."""
        self.flaws: list[str] = []
        self._solver = self.source.machine.facts.solver

    def sweep(self) -> None:
        """An error is measured from the input, so no results are paired."""

    def require_output(self, element: Followed) -> None:
        target, limit = Pruner(element.facts)(element.target), self._ulps or 0
        ways = (True, False) if self._is_usual is None else (self._is_usual,)
        sweeps = {x: Sweep.of(element.source, target, element.facts.known, x) for x in ways}
        errors = {x: self._worst(each, each.sample()) for x, each in sweeps.items() if each}
        if not errors or element.source is target:
            return super().require_output(element)
        is_usual = min(errors, key=lambda x: errors[x].ulps)
        sweep, error = sweeps[is_usual], errors[is_usual]
        assert sweep is not None
        self._is_usual = is_usual if has_choices([element.source]) else self._is_usual
        tried, flaw = min(len(sweep.sample()), sweep.count), ""
        if sweep.has_estimates and self._ulps is None:
            flaw = "--ulps 0 would try each input, and take math functions to round correctly"
        wants_worst = self._ulps is not None and math.isfinite(error.ulps)
        if (
            tried < sweep.count
            and self._is_thorough
            and not flaw
            and (wants_worst or not error.ulps)
        ):
            error, tried, flaw = self._over_all(sweep, error, tried)
        self._note(error, tried, sweep.count)
        if error.ulps > limit:
            self._refute(element, sweep, error)
            self._findings.worst_error = None
            flaw = "the input with the worst error did not replay"
        if flaw or tried < sweep.count:
            self.was_cut_short, self.flaws = not flaw, [flaw] * bool(flaw)
            raise Mismatch(flaw, element.facts, TRUE)
        if self._ulps is not None:
            self.proof.assumptions |= {
                within_ulps(limit),
                *[CORRECT_ROUNDING] * sweep.has_estimates,
            }
        self.proof.note(
            lambda: f"all {sweep.count} values of the float that it depends on were tried"
        )

    def _worst(self, sweep: Sweep, bits: Array) -> Error:
        self._solver.deadline.check()
        return sweep.worst(bits, tells_zeros_apart=self._ulps is None)

    def _over_all(self, sweep: Sweep, error: Error, sampled: int) -> tuple[Error, int, str]:
        """The worst error, among how many inputs, and why not among all."""
        started, tried = time.monotonic(), 0
        allowed = self._solver.deadline.remaining * _SHARE_OF_TIME
        for number, bits in enumerate(sweep.runs(), 1):
            error, tried = max(error, self._worst(sweep, bits)), tried + len(bits)
            spent = time.monotonic() - started
            needed = spent * sweep.count / tried
            is_hopeless = number > _RUNS_TO_TIME and needed > 2 * allowed
            if tried < sweep.count and (is_hopeless or spent > allowed):
                return (
                    error,
                    max(tried, sampled),
                    f"{TIME_RAN_OUT}: trying every input takes about {needed:.0f} s",
                )
            if math.isinf(error.ulps) or (error.ulps and self._ulps is None):
                break
        return error, max(tried, sampled), ""

    def _note(self, error: Error, tried: int, count: int) -> None:
        if self._ulps is None and tried < count:
            return
        known = self._findings.worst_error
        ulps = int(error.ulps) if math.isfinite(error.ulps) else "inf"
        input = error.input if math.isfinite(error.input) else str(error.input)
        found = WorstError(
            ulps=ulps, input=input if error.ulps else None, tried=tried, inputs=count
        )
        if known is None or error.ulps > float(known.ulps):
            self._findings.worst_error = found

    def _refute(self, element: Followed, sweep: Sweep, error: Error) -> None:
        """Raise `Refuted` if a replay fails where every element of the argument is that input."""
        sizes = dynamic_sizes(self._problem)
        names = [*sizes, *(part for part in element.index if part.kind == "variable")]
        indices = all_of(x for x in element.facts.known if not reads_data(x))
        if (model := least_model(self._solver, indices, names)) is None:
            return
        fixed = {name_of(size): model.variables.get(name_of(size), 1) for size in sizes}
        inputs = Inputs(fixed, {name_of(sweep.read.args[0]): Contents(error.input)}, concrete=True)
        at = tuple(
            model.variables.get(name_of(x), 0) if x in names else x.low for x in element.index
        )
        with suppress(OutOfReach):
            witness = Witness(inputs, focus=(element.output.name, at))
            if found := confirm(self._problem, witness, self._solver, is_new=True):
                raise Refuted(found)

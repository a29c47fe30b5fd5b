"""Turning a confirmed replay into what a report shows."""

from mlir_validator.engines.problem import Problem
from mlir_validator.engines.replay.whole import Replayed
from mlir_validator.report import Counterexample


def counterexample_of(problem: Problem, replayed: Replayed) -> Counterexample:
    return Counterexample(
        failure=replayed.failure.kind, arguments=(), story=repr(replayed.witness.inputs)
    )

"""Replaying both programs from start to end."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from mlir_encodings.inputs import Inputs, Special
from mlir_encodings.machine import HazardKind, OutOfReach
from mlir_encodings.terms import TRUE
from mlir_encodings.windows import same_index
from mlir_validator.engines.budget import Budget
from mlir_validator.engines.demands import Breach, demands
from mlir_validator.engines.outputs import outputs
from mlir_validator.engines.problem import Problem
from mlir_validator.engines.replay.judging import (
    Failure,
    effects_differ_in_any_order,
    failure_of,
    never,
    wrong_elements,
)
from mlir_validator.engines.replay.machines import (
    AliasingMachine,
    Orders,
    SourceMachine,
    TargetMachine,
)
from mlir_validator.engines.runs import Run, run
from mlir_validator.engines.unrolling import UNORDERED_EFFECTS

_MOST_SOURCE_RUNS = 720


@dataclass
class Witness:
    """All that a replay needs besides the programs."""

    inputs: Inputs
    orders: Orders = field(default_factory=Orders)
    focus: tuple[str, tuple[int, ...]] | None = None
    """The output and the element to replay, when the programs are too large to run whole."""

    @property
    def has_poison(self) -> bool:
        arrays = self.inputs.contents.values()
        return any(Special.POISON in (each.fill, *each.entries.values()) for each in arrays)


@dataclass(frozen=True)
class Replayed:
    """A witness that a replay has confirmed."""

    witness: Witness
    failure: Failure
    source: Run[SourceMachine] | None = None
    target: Run[TargetMachine] | None = None


class Refuted(Exception):
    """Ends the search, from wherever a counterexample was confirmed."""

    def __init__(self, replayed: Replayed) -> None:
        super().__init__()
        self.replayed = replayed


def _run_source(
    problem: Problem, inputs: Inputs, budget: Budget, orders: Orders
) -> Run[SourceMachine]:
    machine = SourceMachine(inputs, problem.rules, True, problem.source.module, budget)
    machine.orders = orders
    return run(machine, problem)


def source_is_defined(source: Run[SourceMachine]) -> bool:
    hazards = source.machine.hazards
    return source.results is not None and all(never(hazard.condition) for hazard in hazards)


def _source_runs(
    problem: Problem, inputs: Inputs, budget: Budget
) -> list[Run[SourceMachine]] | None:
    """One run for each order of the ops with side effects. None unless all are defined."""
    runs = [_run_source(problem, inputs, budget, Orders())]
    machine = runs[0].machine
    if machine.order_sensitive:
        if math.prod(math.factorial(min(n, 7)) for n in machine.turns) > _MOST_SOURCE_RUNS:
            return None
        if machine.ub_follows_order:
            return None
        every = itertools.product(*(itertools.permutations(range(n)) for n in machine.turns))
        runs = [_run_source(problem, inputs, budget, Orders(dict(enumerate(o)))) for o in every]
    return runs if all(source_is_defined(r) and not r.machine.doubts for r in runs) else None


def _judge(source: Run[SourceMachine], target: Run[TargetMachine]) -> Failure | None:
    machine = target.machine
    if machine.doubts or any(hazard.kind is not HazardKind.UB for hazard in machine.hazards):
        return None
    if target.results is None:
        return Failure("ub", hazard=machine.hazards[-1], iterations=machine.hazard_iterations)
    is_unordered = UNORDERED_EFFECTS in source.machine.unprovable
    if is_unordered and not effects_differ_in_any_order(source.machine, machine):
        return None
    for demand in demands(source, target):
        if demand.breach is not Breach.UNPROVABLE and never(demand.condition):
            failure = Failure("memory", message=demand.broken)
            return failure if demand.breach is Breach.REFUTES else None
    compared = [output for output in outputs(source, target) if output.happens is TRUE]
    for output in compared:
        if never(same_index(output.source.shape, output.target.shape)):
            ours, theirs = (list(side.shape) for side in (output.source, output.target))
            message = (
                f"{output.name} has the shape {ours} in the source, and {theirs} in the target"
            )
            return Failure("shape", message=message)
    wrong = [element for output in compared for element in wrong_elements(output, machine)]
    return failure_of(wrong) if wrong else None


def _run_target(
    kind: type[TargetMachine], problem: Problem, inputs: Inputs, budget: Budget, orders: Orders
) -> Run[TargetMachine]:
    machine = kind(inputs, problem.rules, False, problem.target.module, budget)
    machine.orders = replace(orders, chosen=dict(orders.chosen))
    return run(machine, problem)


def _target_runs(
    problem: Problem, witness: Witness, budget: Budget, explore: bool
) -> Iterator[Run[TargetMachine]]:
    once = partial(_run_target, TargetMachine, problem, witness.inputs, budget)
    yield (first := once(witness.orders))
    if explore:
        policies = ["worst", "reversed"] if first.machine.turns else []
        policies += ["other zero"] * first.machine.has_open_zero
        yield from (once(Orders({}, policy)) for policy in policies)


def replay(
    problem: Problem, witness: Witness, budget: Budget, explore: bool = False
) -> Replayed | None:
    """The failure on this input, if there is one. With `explore`, other target orders are tried."""
    sources = _source_runs(problem, witness.inputs, budget)
    if sources is None:
        return None
    for target in _target_runs(problem, witness, budget, explore):
        failures = [_judge(source, target) for source in sources]
        orders = target.machine.orders
        if None not in failures and target.machine.has_open_alias:
            # The fault must not depend on which of the two the lowering makes.
            aliasing = _run_target(AliasingMachine, problem, witness.inputs, budget, orders)
            failures += [_judge(source, aliasing) for source in sources]
        if failures[0] is not None and None not in failures:
            kept = Orders(
                orders.chosen, "other zero" if orders.policy == "other zero" else "recorded"
            )
            return Replayed(Witness(witness.inputs, kept), failures[0], sources[0], target)
    return None


def try_input(problem: Problem, inputs: Inputs, budget: Budget) -> None:
    """Raise `Refuted` if a replay fails on `inputs`."""
    try:
        replayed = replay(problem, Witness(inputs), budget)
    except OutOfReach:
        return
    if replayed is not None:
        raise Refuted(replayed)

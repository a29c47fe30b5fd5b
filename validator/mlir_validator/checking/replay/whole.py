"""Replaying both programs from start to end."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field, replace
from typing import cast

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir.symbols import is_declaration
from mlir_encodings.ir.traits import CallsOut
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach, ViolationKind
from mlir_encodings.machine.inputs import Contents, Inputs, Special
from mlir_encodings.terms import TRUE
from mlir_validator.checking.contents import Unpaired
from mlir_validator.checking.obligations.listing import (
    Breach,
    conditions_in,
    obligations,
    outputs_in,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.replay.callers import Call, Caller, callers_to_try
from mlir_validator.checking.replay.choices import GivenChoices
from mlir_validator.checking.replay.fresh_contents import Sharing
from mlir_validator.checking.replay.judging import (
    Failure,
    effects_differ_in_any_order,
    failure_of,
    never,
    wrong_elements,
)
from mlir_validator.checking.replay.machine import (
    Freedom,
    Orders,
    ReplayMachine,
)
from mlir_validator.checking.solving.budget import Budget

_MOST_SOURCE_RUNS = 720
_MOST_SINGLED_OUT = 4


@dataclass
class Witness:
    """All that a replay needs besides the programs."""

    inputs: Inputs
    orders: Orders = field(default_factory=Orders)
    focus: tuple[str, tuple[int, ...]] | None = None
    """The output and the element to replay, when the programs are too large to run whole."""
    calls: tuple[Call, ...] = ()
    on_arrays: bool = False

    @property
    def has_poison(self) -> bool:
        arrays = self.inputs.contents.values()
        return any(Special.POISON in (each.fill, *each.entries.values()) for each in arrays)


@dataclass(frozen=True)
class Replayed:
    """A witness that a replay has confirmed."""

    problem: Problem
    witness: Witness
    failure: Failure
    source: Trace[ReplayMachine] | None = None
    target: Trace[ReplayMachine] | None = None


class Refuted(Exception):
    """Ends the search, from wherever a counterexample was confirmed."""

    def __init__(self, replayed: Replayed) -> None:
        super().__init__()
        self.replayed = replayed


def _run(
    problem: Problem, freedom: Freedom, witness: Witness, budget: Budget
) -> Trace[ReplayMachine]:
    is_source = freedom is Freedom.KEPT
    machine = ReplayMachine(problem, is_source, witness.inputs, witness.orders, budget, freedom)
    return run(machine, problem, Caller(machine, problem, witness.calls))


def source_is_defined(source: Trace[ReplayMachine]) -> bool:
    return source.results is not None and all(never(each.condition) for each in source.violations)


def _source_runs(
    problem: Problem, witness: Witness, budget: Budget
) -> list[Trace[ReplayMachine]] | None:
    """One run for each order of the ops with side effects. None unless all are defined."""

    def once(orders: Orders) -> Trace[ReplayMachine]:
        return _run(problem, Freedom.KEPT, replace(witness, orders=orders), budget)

    runs = [once(Orders())]
    machine = runs[0].machine
    if machine.order_sensitive and source_is_defined(runs[0]):
        if math.prod(math.factorial(min(n, 7)) for n in machine.turns) > _MOST_SOURCE_RUNS:
            return None
        if machine.ub_follows_order:
            return None
        every = itertools.product(*(itertools.permutations(range(n)) for n in machine.turns))
        runs = [once(Orders(dict(enumerate(orders)))) for orders in every]
    return runs if all(source_is_defined(r) and not r.machine.is_in_doubt for r in runs) else None


def _judge(
    problem: Problem, source: Trace[ReplayMachine], target: Trace[ReplayMachine]
) -> Failure | None:
    machine = target.machine
    if machine.is_in_doubt or any(
        each.kind is ViolationKind.APPROXIMATED for each in target.violations
    ):
        return None
    if target.results is None:
        return Failure(
            "ub", violation=target.violations[-1], iterations=machine.violation_iterations
        )
    is_unordered = any(effect.threads for effect in source.effects)
    if is_unordered and not effects_differ_in_any_order(source.machine, machine):
        return None
    found = obligations(problem, source, target)
    for condition in conditions_in(found):
        if condition.breach is not Breach.UNPROVABLE and never(condition.claim):
            failure = Failure(condition.kind, message=condition.broken)
            return failure if condition.breach is Breach.REFUTES else None
    seen = [each for each in outputs_in(found) if each.happens is TRUE and not each.is_hidden]
    wrong = wrong_elements(
        [each for each in seen if all(n.is_literal for n in each.source.shape)], machine
    )
    return failure_of(wrong) if wrong else None


def _other_choices(witness: Witness, machine: ReplayMachine) -> Iterator[Witness]:
    """Other ways for the target to run: all its ops alike, and then each one on its own."""

    def choosing(choices: dict[str, Contents]) -> Witness:
        inputs = replace(witness.inputs, contents=witness.inputs.contents | choices)
        return replace(witness, inputs=inputs)

    made = cast(GivenChoices, machine.choices).made
    if machine.turns:
        yield from (replace(witness, orders=Orders({}, policy)) for policy in ("worst", "reversed"))
    if made:
        yield choosing({site: Contents(1) for site in made})
    if sum(map(len, made.values())) > 1:
        for site, runs in itertools.islice(made.items(), _MOST_SINGLED_OUT):
            yield choosing({site: Contents(0, {tuple(part.low for part in runs[0]): 1})})
    turns = [(turn, count) for turn, count in enumerate(machine.turns) if count > 1]
    for turn, count in turns[:1] + turns[-1:] if len(turns) > 1 else ():
        yield replace(witness, orders=Orders({turn: tuple(reversed(range(count)))}))


def _replay(problem: Problem, witness: Witness, budget: Budget, explore: bool) -> Replayed | None:
    """Raises `Unpaired` if the target fails only by fresh contents that need not be its own."""

    def unshared(found: Replayed) -> Sharing | None:
        assert found.source is not None and found.target is not None
        sharing = Sharing(problem, found.source.machine, found.target.machine)
        return sharing if sharing.explains(found.failure, witness.calls, budget) else None

    found = _failing(problem, witness, budget, explore)
    if found is None or (sharing := unshared(found)) is None:
        return found
    for inputs in sharing.made_alike():
        again = _failing(problem, replace(witness, inputs=inputs), budget, explore)
        if again is not None and unshared(again) is None:
            return again
    raise Unpaired


def _failing(problem: Problem, witness: Witness, budget: Budget, explore: bool) -> Replayed | None:
    is_no_real = problem.semantics.as_reals and witness.has_poison
    sources = None if is_no_real else _source_runs(problem, witness, budget)
    if sources is None:
        return None
    first = _run(problem, Freedom.GIVEN, witness, budget)
    for each in [witness, *(_other_choices(witness, first.machine) if explore else ())]:
        target = first if each is witness else _run(problem, Freedom.GIVEN, each, budget)
        failures = [_judge(problem, source, target) for source in sources]
        orders = target.machine.orders
        if None not in failures and target.machine.has_open_alias:
            # The fault must not depend on which of the two the lowering makes.
            aliasing = _run(problem, Freedom.ALIASING, replace(each, orders=orders), budget)
            failures += [_judge(problem, source, aliasing) for source in sources]
        if failures[0] is not None and None not in failures:
            policy = "other zero" if orders.policy == "other zero" else "recorded"
            kept = replace(each, orders=Orders(orders.chosen, policy))
            return Replayed(problem, kept, failures[0], sources[0], target)
    return None


def replay(
    problem: Problem, witness: Witness, budget: Budget, explore: bool = False
) -> Replayed | None:
    """The failure on this input, if there is one. With `explore`, other target runs are tried."""
    found = _replay(problem, witness, budget, explore)
    if found is not None or witness.calls:
        return found
    has_effects = any(map(is_declaration, problem.source.symbols))
    has_effects |= any(op.has(CallsOut) for op in problem.source.ops)
    for calls in callers_to_try(problem, witness.inputs, has_effects):
        with suppress(Unsupported):
            if found := _replay(problem, replace(witness, calls=calls), budget, explore=False):
                return found
    return None


def try_input(problem: Problem, inputs: Inputs, budget: Budget) -> None:
    """Raise `Refuted` if a replay fails on `inputs`."""
    try:
        replayed = replay(problem, Witness(inputs), budget)
    except OutOfReach:
        return
    if replayed is not None:
        raise Refuted(replayed)

"""The search for a plan under which the loops of two programs keep step."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.ir import Op
from mlir_encodings.ir.block_graphs import natural_loops
from mlir_encodings.ir.traits import Loop
from mlir_encodings.machine import OutOfReach
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.stepping.induction import OtherLoops, OutOfStep
from mlir_validator.checking.stepping.plans import Plan, Replan

Prove = Callable[[Problem], Prover]
"""Gives the prover that has proved it, or raises `Mismatch` or `OutOfReach`."""


def has_loops(function: Function) -> bool:
    return any(
        op.has(Loop) or any(len(region) > 1 and natural_loops(region) for region in op.regions)
        for op in function.ops
    )


def prove_by_stepping(problem: Problem, prove: Prove, modes: tuple[bool, ...]) -> Prover:
    """`modes` are the values of `Plan.cuts_all` to try. It raises the first telling failure."""
    failures: list[Mismatch | OutOfReach] = []
    for cuts_all in modes:
        for guesses_bounds in False, True:
            try:
                return _search(problem, prove, Plan(cuts_all, guesses_bounds=guesses_bounds), set())
            except (Mismatch, OutOfReach) as failure:
                failures.append(failure)
                if isinstance(failure, OtherLoops | OutOfReach):
                    break
    raise next((x for x in failures if not isinstance(x, OtherLoops)), failures[0])


def _rotations(plan: Plan, ours: Op, theirs: Op) -> Iterator[Plan]:
    for loops in {ours}, {theirs}, {ours, theirs}:
        yield replace(plan, rotated=plan.rotated | loops)


def _search(problem: Problem, prove: Prove, plan: Plan, tried: set[Op]) -> Prover:
    """Two loops that are out of step are rotated, unless one of them has been `tried` so."""
    try:
        return prove(replace(problem, plan=plan))
    except Replan as better:
        return _search(problem, prove, better.plan, tried)
    except OutOfStep as failure:
        if not tried.isdisjoint(failure.loops):
            raise
        tried.update(failure.loops)
        for rotated in _rotations(plan, *failure.loops):
            with suppress(Mismatch, OutOfReach):
                return _search(problem, prove, rotated, tried)
        raise

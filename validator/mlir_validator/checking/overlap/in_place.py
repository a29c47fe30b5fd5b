"""A proof by cases, where the source has UB unless two arguments are apart or the very same."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.interference import Interference, Pair
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.prover.summarising import run_source, run_target
from mlir_validator.checking.solving.solver import Solver

_MOST_PAIRS = 4


def _cases(pairs: list[Pair]) -> Iterator[list[frozenset[str]]]:
    """Each way for some of `pairs` to be the same, as groups of names."""
    for count in range(1, len(pairs) + 1):
        for chosen in combinations(pairs, count):
            groups: list[frozenset[str]] = []
            for pair in chosen:
                groups = [g for g in groups if not g & pair] + [
                    pair.union(*(g for g in groups if g & pair))
                ]
            yield groups


def prove_in_place(problem: Problem, known: Interference, pairs: set[Pair], solver: Solver) -> None:
    """Raises `Mismatch` or `OutOfReach` unless it holds however `pairs` overlap.

    `known` is from the source's run without overlap, which is the one case that is already proved.
    """
    types = {p.name: p.source_type for p in problem.parameters}
    are_alike = all(len({types.get(name, name) for name in pair}) == 1 for pair in pairs)
    if not (pairs <= known.apart_or_same and are_alike and len(pairs) <= _MOST_PAIRS):
        raise OutOfReach("buffers may overlap in part")
    for groups in _cases(sorted(pairs, key=sorted)):
        same = {name: min(group) for group in groups for name in group}
        case = replace(problem, same=same)
        source = run_source(case, Inputs(), solver)
        target = run_target(case, source)
        Prover(case, source, target).prove()
        for names in {
            *source.machine.memory.interference.pairs,
            *target.machine.memory.interference.pairs,
        }:
            members = ([n for n in same if same[n] == name] or [name] for name in names)
            if not any(frozenset(each) in pairs | known.apart for each in product(*members)):
                raise OutOfReach("buffers may overlap in part")

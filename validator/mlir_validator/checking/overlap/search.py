"""Looking for an overlap on which the target fails, by running both programs with it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import Term
from mlir_encodings.values import Buffer
from mlir_validator.checking.bounded.sizes import SizeSpace, extents_at, tile_sizes
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.overlap.pool import Overlap, address_name
from mlir_validator.checking.replay.drawing import try_drawn
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver

_WORK = 500_000
_MOST_PAIRS = 6
_MOST_SIZES = 5
_VALUES = ((1, 2, 3, 4, 5, 6, 7), (0, 1))
"""Distinct data first, and then data that is in bounds as indices."""


def _sizes(problem: Problem, facts: Sequence[Term], solver: Solver) -> Iterator[dict[str, int]]:
    """A few sizes: small, and just past a tile."""
    space = SizeSpace(dynamic_sizes(problem), facts, solver)
    tiles = tile_sizes([*problem.target.ops, *problem.source.ops])
    cases = (space.around(size) for size in dict.fromkeys([2, 3, 1, *(n + 1 for n in tiles)]))
    for case in islice(dict.fromkeys(case for case in cases if case is not None), _MOST_SIZES):
        yield space.inputs(case).sizes


def _shifts(buffer: Buffer, sizes: dict[str, int]) -> list[int]:
    """How far into the buffer another may start: by an element, a row, or nearly all of it."""
    shape = extents_at(buffer.initial.shape, sizes)
    rows = [math.prod(shape[axis:]) for axis in range(len(shape) + 1)]
    return [
        n for n in dict.fromkeys([0, 1, *rows[1:], rows[0] - 1, 2, rows[0] // 2]) if n < rows[0]
    ]


def search_overlaps(
    problem: Problem, pairs: Sequence[tuple[Buffer, Buffer]], facts: Sequence[Term], solver: Solver
) -> None:
    """Raises `Refuted` if it finds one."""
    budget = Budget(solver.deadline, _WORK)
    tries = []
    for sizes, (first, second) in product(_sizes(problem, facts, solver), pairs[:_MOST_PAIRS]):
        for outer, inner in ((first, second), (second, first)):
            ratio = bytes_of(outer.initial.element_type) / bytes_of(inner.initial.element_type)
            for rank, shift in enumerate(_shifts(outer, sizes)):
                address = {address_name(inner.known_as or inner.name): int(shift * ratio)}
                if shift or outer is first:
                    tries.append((rank, Overlap.of((first, second)), sizes | address))
    tries.sort(key=lambda each: each[0])
    for values, (seed, (_, overlap, sizes)) in product(_VALUES, enumerate(tries)):
        if budget.spent > budget.limit:
            return
        try_drawn(replace(problem, storage=overlap), Inputs(sizes), values, budget, seed)

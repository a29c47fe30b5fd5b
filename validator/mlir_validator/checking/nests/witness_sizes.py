"""Choosing sizes at which to look for a witness, among those at which a proof failed."""

from __future__ import annotations

import islpy as isl

from mlir_encodings.ir import ShapedType
from mlir_encodings.machine.inputs import Contents, Inputs, Special
from mlir_encodings.terms import BOOL, Term, all_of
from mlir_encodings.terms.core import name_of
from mlir_validator.checking.nests.points import coordinates
from mlir_validator.checking.nests.sets import PARAMETER, Sets, parameter_names
from mlir_validator.checking.obligations.problem import Problem

Sizes = dict[Term, int]
"""A value for each parameter."""
_SCALARS = (2, 3, 5, 7)
_BOUNDS = (1, 2, 4, *(n << bits for bits in range(18) for n in (5, 6, 8)), 1 << 32, 1 << 64)


def small_sizes(sets: Sets, points: isl.Set, least: int) -> Sizes | None:
    """As far as `points` allow, no argument is poison, and no number is below `least`."""

    def narrowed(wish: Term) -> bool:
        nonlocal points
        if sets.is_empty(both := points & sets.where((), wish).params()):
            return False
        points = both
        return True

    if sets.is_empty(points):
        return None
    numbers = [term for term in sets.parameters if term.sort is not BOOL]
    for wish in [~x for x in sets.parameters if x.kind == "poison"] + [x >= least for x in numbers]:
        narrowed(wish)
    any(narrowed(all_of((x <= n) & (x >= -n) for x in numbers)) for n in _BOUNDS)
    for number in numbers:
        any(narrowed((number <= n) & (number >= -n)) for n in _BOUNDS)
    if (example := sets.example(points)) is None:
        return None
    point = example.sample_point()
    values = dict(zip(parameter_names(example), coordinates(point, PARAMETER), strict=True))
    return {term: values[name] for term, name in sets.parameters.items()}


def at_sizes(sets: Sets, points: isl.Set, sizes: Sizes) -> isl.Set:
    """`points`, with the parameters put in."""
    fixed = all_of((x if n else ~x) if x.sort is BOOL else x.eq(n) for x, n in sizes.items())
    points = points.intersect_params(sets.where((), fixed).params())
    return points.project_out(PARAMETER, 0, points.dim(PARAMETER))


def inputs_with(problem: Problem, sizes: Sizes) -> Inputs:
    """The sizes and the scalar arguments. Parameters that are computed from those are left out."""
    scalars = [p.name for p in problem.parameters if not isinstance(p.source_type, ShapedType)]
    contents = {name: Contents(_SCALARS[n % len(_SCALARS)]) for n, name in enumerate(scalars)}
    for kind in ("value", "poison"):
        for term, value in sizes.items():
            is_read = term.kind == kind and term.args[0].kind == "read"
            if is_read and (name := name_of(term.args[0].args[0])) in scalars:
                old = contents[name].fill
                contents[name].fill = value if kind == "value" else Special.POISON if value else old
    return Inputs({name_of(x): n for x, n in sizes.items() if x.kind == "variable"}, contents, True)

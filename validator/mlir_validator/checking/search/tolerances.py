"""A counterexample must outlast the errors that a specification allows the source's ops."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.ir import FloatType, Op
from mlir_encodings.ir.traits import Inexact
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents
from mlir_encodings.terms import Term
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness
from mlir_validator.checking.search.on_arrays import replay_on_arrays, search_on_arrays
from mlir_validator.checking.solving.sampling import fitted
from mlir_validator.checking.solving.solver import Solver

WITHIN_TOLERANCE = (
    "the bits differ, but perhaps by no more than the specification allows the source's ops; "
    "--strict-float shows an input, and --ulps sets a bound"
)


def _may_be_off(op: Op) -> bool:
    types = (getattr(x.type, "element", x.type) for x in (*op.operands, *op.results))
    return op.has(Inexact) and any(map(holds_floats, types))


def _extremes(found: Replayed) -> Iterator[Witness]:
    """With one value that no draw has in place of each float argument."""
    inputs = found.witness.inputs
    types = {x.name: getattr(x.source_type, "element", None) for x in found.problem.parameters}
    for value in (math.inf, -math.inf, math.nan):
        fills = {
            name: Contents(fitted(type, value))
            for name, type in types.items()
            if isinstance(type, FloatType)
        }
        yield Witness(replace(inputs, contents=inputs.contents | fills), on_arrays=True)


def beyond_tolerances(found: Replayed, facts: Sequence[Term], solver: Solver) -> Replayed | None:
    """`found` or another, if it fails with the source's results widened to their whole ranges."""
    problem, semantics = found.problem, found.problem.semantics
    has_own_claim = semantics.strict_float or semantics.as_reals or semantics.ulps is not None
    is_about_values = found.failure.elements and found.failure.kind != "poison"
    if has_own_claim or not is_about_values or not any(map(_may_be_off, problem.source.ops)):
        return found
    wide = replace(problem, semantics=replace(semantics, with_tolerances=True))
    with suppress(OutOfReach):
        if replay_on_arrays(wide, found.witness, solver):
            return found
        for witness in _extremes(found):
            if other := replay_on_arrays(wide, witness, solver):
                return other
    try:
        for _ in search_on_arrays(wide, facts, solver):
            pass
    except Refuted as refuted:
        return refuted.replayed
    return None

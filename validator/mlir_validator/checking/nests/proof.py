"""The proof for all sizes of two programs that are static sets of statement instances."""

from __future__ import annotations

from collections.abc import Iterator

from mlir_encodings.ir import I1
from mlir_encodings.machine import Violation, ViolationKind
from mlir_encodings.terms import TRUE, ZERO, elements
from mlir_encodings.values import Origin
from mlir_validator.checking.nests.affine import split
from mlir_validator.checking.nests.dataflow import Value
from mlir_validator.checking.nests.matching import Goal, Matching, Unmatched
from mlir_validator.checking.nests.programs import Nests
from mlir_validator.checking.nests.sets import IN, OUT
from mlir_validator.checking.nests.statements import NotANest
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.obligations.listing import Condition, conditions_in, outputs_in
from mlir_validator.checking.solving.solver import Solver


def prove(nests: Nests, solver: Solver) -> list[str]:
    """Raises `Unmatched` unless the target refines the source. Gives what `--explain` shows."""
    sets, about_data, with_poison = nests.sets, list[Violation](), list[Unmatched]()
    conditions = {each.claim: each for each in conditions_in(nests.obligations)}
    for condition in conditions.values():
        if sets.is_empty(points := nests.perhaps(~condition.claim)):
            continue
        if condition.violation and split(opened(condition.violation.condition))[1] is not TRUE:
            about_data.append(condition.violation)
            continue
        # A test can show a fault only on arguments that are not poison.
        failure = Unmatched(_reason(condition), points.params())
        if not sets.is_empty(points.params() & sets.without_poison()):
            raise failure
        with_poison.append(failure)
    matching = Matching(*nests.flows, sets, solver)
    try:
        matching.prove(output_goals(nests))
    except Unmatched as failure:
        failure.others = with_poison[:1]
        raise
    if with_poison:
        raise with_poison[0]
    for violation in about_data:
        matching.prove(list(_like_the_sources(violation, nests, matching)))
    _require_writable(nests)
    return [
        f"the target has no UB: {len(conditions)} conditions hold where the source's do",
        *matching.lines(),
    ]


def output_goals(nests: Nests) -> list[Goal]:
    both = map(nests.elements, outputs_in(nests.obligations))
    return [Goal(a, b, nests.flows[0].instances(a).identity(), is_output=True) for a, b in both]


def _reason(condition: Condition) -> str:
    if (violation := condition.violation) is None:
        return condition.broken
    what = "may have UB" if violation.kind is ViolationKind.UB else "is not fully modelled"
    return f"'{violation.op.name}' at line {violation.op.location.line} {what}"


def _as_value(violation: Violation) -> Value:
    """Poison where it occurs. To refine that is to occur only where the source's does."""
    guard, rest = split(opened(violation.condition))
    return Value(violation.variables, guard, elements.pack(I1, ZERO, rest))


def _like_the_sources(violation: Violation, nests: Nests, matching: Matching) -> Iterator[Goal]:
    """UB that depends on the data must be the source's too, at the iterations that were matched."""
    theirs = _as_value(violation)
    left = nests.flows[1].instances(theirs)
    for ours in (_as_value(each) for each in nests.about_data if each.reason == violation.reason):
        for key in list(matching.hulls):
            if any(
                x.variables[: len(y.variables)] != y.variables
                for x, y in zip(key, (ours, theirs), strict=True)
            ):
                continue
            pairs = matching.pairs_of(key)
            for kind, value in ((IN, ours), (OUT, theirs)):
                pairs = pairs.project_out(
                    kind, len(value.variables), pairs.dim(kind) - len(value.variables)
                )
            pairs = pairs.intersect_domain(nests.flows[0].instances(ours)).intersect_range(left)
            if nests.sets.is_empty(pairs):
                continue
            same = nests.sets.equalities(pairs.affine_hull(), ours.variables, theirs.variables)
            if matching.computations.by_cells(ours, theirs, same, ask=False):
                left = left.subtract(pairs.range())
                yield Goal(ours, theirs, pairs)
    if not nests.sets.is_empty(left):
        raise Unmatched(_reason(Condition(TRUE, "", violation=violation)), left.params())


def _require_writable(nests: Nests) -> None:
    """An argument that the source never writes may be constant memory."""
    ours, theirs = (
        {
            buffer.name: stores
            for buffer, stores in flow.machine.stores.items()
            if buffer.origin is Origin.ARGUMENT
            if not all(nests.sets.is_empty(flow.instances(store)) for store in stores)
        }
        for flow in nests.flows
    )
    for name in theirs.keys() - ours.keys():
        raise NotANest(f"only the target writes {name}, which may be constant")

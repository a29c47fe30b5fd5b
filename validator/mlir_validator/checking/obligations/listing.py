"""All that must hold of two traces for the target to refine the source. Every engine reads this."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import product
from typing import Literal

from mlir_encodings.ir import FunctionType, Op, ScalarType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, Violation, ViolationKind
from mlir_encodings.machine.outside import Effect, Handed, Visible
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, any_of
from mlir_encodings.values import Origin, Scalar, Tensor
from mlir_encodings.values.data import AnyBound
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.obligations.identity import same_identity, same_shape
from mlir_validator.checking.obligations.problem import Problem, fits_signature
from mlir_validator.checking.obligations.sameness import effect_details
from mlir_validator.checking.obligations.tolerance import excuses
from mlir_validator.checking.obligations.traces import Trace


class Breach(Enum):
    """What follows on an input where a condition is not met."""

    REFUTES = auto()
    UNSURE = auto()
    """No proof, and no counterexample either, since the runs may have parted ways for no reason."""
    UNPROVABLE = auto()
    """No proof. The run is still one that the target may take, so its other faults count."""


@dataclass(frozen=True)
class Condition:
    """A claim about both runs, for every input on which the source is defined."""

    claim: Term
    broken: str
    breach: Breach = Breach.REFUTES
    kind: Literal["ub", "shape", "memory"] = "memory"
    violation: Violation | None = None
    """The target's violation that it rules out, at every iteration."""


@dataclass(frozen=True)
class Output:
    """One thing that the outside sees of both programs, whose elements must refine."""

    name: str
    source: Tensor
    target: Tensor
    happens: Term = TRUE
    """When the two are compared at all."""
    compared: Callable[[Index], Term] = lambda _: TRUE
    is_memory: bool = False
    before: tuple[Tensor, Tensor] | None = None
    """What each side held earlier, when the two were equal."""
    is_hidden: bool = False
    """Whether only the module's own functions can see it, so that a difference need not show."""
    excuses: Callable[[ScalarType, Term, Term], bool] = lambda *_: False
    """Whether the user lets this difference of two values pass."""


Obligation = Condition | Output
_BREACHES = {
    ViolationKind.UB: Breach.REFUTES,
    ViolationKind.APPROXIMATED: Breach.UNSURE,
    ViolationKind.OPEN: Breach.UNPROVABLE,
}


def obligations(
    problem: Problem, source: Trace[Machine], target: Trace[Machine]
) -> list[Obligation]:
    """In the order in which the target may go wrong. The source must not have ended in UB."""
    found: list[Obligation] = [
        Condition(
            ~violation.condition, violation.reason, _BREACHES[violation.kind], "ub", violation
        )
        for violation in target.violations
    ]
    if target.results is not None:
        settled = {each.name for each in problem.parameters} - problem.perhaps_constant
        found += [
            Condition(
                ~when, f"only the target writes {name}, which may be constant", Breach.UNPROVABLE
            )
            for name, when in target.writes.items()
            if name not in source.writes and name not in settled
        ]
        found += _of_effects(problem, source, target)
        found += _of_the_return(problem, source, target)
    tolerance = partial(excuses, (source.machine, target.machine))
    return [
        replace(each, excuses=tolerance) if isinstance(each, Output) else each
        for each in found
        if (each.claim is not TRUE if isinstance(each, Condition) else each.happens is not FALSE)
    ]


def conditions_in(found: Iterable[Obligation]) -> list[Condition]:
    return [each for each in found if isinstance(each, Condition)]


def outputs_in(found: Iterable[Obligation]) -> list[Output]:
    return [each for each in found if isinstance(each, Output)]


def _with_shape(output: Output) -> Iterator[Obligation]:
    ours, theirs = output.source, output.target
    if not ours.shape and isinstance(bound := ours.at(()), AnyBound):
        side = "an upper" if bound.is_upper else "a lower"
        claim = output.happens.implies(bound.allows(theirs.at(())))
        yield Condition(claim, f"in the target, {output.name} is not {side} bound")
        return
    broken = (
        f"{output.name} has the shape {list(ours.shape)} in the source, "
        f"and {list(theirs.shape)} in the target"
    )
    sized, same = output.happens & ~ours.poison, same_index(ours.shape, theirs.shape)
    yield Condition(sized.implies(~theirs.poison), f"the size of {output.name} is poison")
    yield Condition(sized.implies(same), broken, kind="shape")
    if same is not FALSE:
        yield replace(output, happens=sized)


def _of_handed(
    name: Callable[[int], str],
    ours: Mapping[int, Handed],
    theirs: Mapping[int, Handed],
    when: Term,
    is_result: bool,
) -> Iterator[Obligation]:
    for at in (at for at in ours if at in theirs):
        for claim, text, refutes in same_identity(ours[at], theirs[at], is_result):
            breach = Breach.REFUTES if refutes else Breach.UNSURE
            yield Condition(when.implies(claim), f"in the target, {name(at)} {text}", breach)


def _paired(
    problem: Problem, ours: Sequence[Visible], theirs: Sequence[Visible]
) -> Iterator[tuple[Visible, Visible, Term]]:
    """The same buffer in both programs, and when it is."""
    first, second = (
        {x.buffer.name: x for x in side if x.buffer.observed} for side in (ours, theirs)
    )
    for name in first | second:
        one = first.get(name) or second[name]
        untouched = replace(one, live=TRUE, contents=one.before or one.buffer.initial)
        pair = first.get(name, untouched), second.get(name, untouched)
        is_hidden = any(each.buffer.origin is Origin.HIDDEN_GLOBAL for each in pair)
        if name in problem.shared_state or not is_hidden:
            yield *pair, TRUE
    own = ([x for x in side if not x.buffer.observed] for side in (ours, theirs))
    for mine, other in product(*own):
        same = mine.escape.ne(ZERO) & mine.escape.eq(other.escape)
        if (same := same & same_shape(mine.buffer, other.buffer)) is not FALSE:
            yield mine, other, same


def _of_memory(
    problem: Problem, ours: Sequence[Visible], theirs: Sequence[Visible], when: Term, at: str
) -> Iterator[Obligation]:
    for old, new, same in _paired(problem, ours, theirs):
        seen = old.buffer.observed or new.buffer.observed
        name = old.buffer.name if seen else f"{old.buffer.name}, which a call was given,"
        by_then = at.replace(" at ", " before ", 1)
        kept = f"the target frees {name}{by_then}, and the source does not"
        yield Condition((when & same & old.live).implies(new.live), kept)
        if old.contents is old.before and new.contents is new.before:
            continue
        output = Output(
            f"{name}{at}".rstrip(","),
            old.contents,
            new.contents,
            when & same & old.live,
            seen or (lambda _: TRUE),
            is_memory=True,
            before=(old.before, new.before) if old.before and new.before else None,
            is_hidden=old.buffer.origin is new.buffer.origin is Origin.HIDDEN_GLOBAL,
        )
        if len({(side.rank, side.element_type) for side in (output.source, output.target)}) == 1:
            yield from _with_shape(output)
        else:
            yield Condition(
                ~output.happens, f"{name} has another type in the target", Breach.UNSURE
            )


def _differ_in_markers(first: Op, second: Op) -> bool:
    """Passes add and drop attributes of their own, and an opaque op does not say which."""
    fewer, more = sorted((first.attributes, second.attributes), key=len)
    return first.name == second.name and len(fewer) < len(more) and fewer.items() <= more.items()


def _same_turn(
    ours: Sequence[Effect], theirs: Sequence[Effect]
) -> Iterator[tuple[Effect, Effect, Term]]:
    """Each two effects that may have the same number, and when they do."""
    numbered = defaultdict[int | None, list[Effect]](list)
    for other in theirs:
        numbered[other.number.constant].append(other)
    for effect in ours:
        number = effect.number.constant
        for other in theirs if number is None else [*numbered[number], *numbered[None]]:
            if (when := effect.guard & other.guard & effect.number.eq(other.number)) is not FALSE:
                yield effect, other, when


def _same_threads(ours: Effect, theirs: Effect) -> Term:
    """What has no order in the target must have none in the source."""
    if [thread[0] for thread in ours.threads] != [thread[0] for thread in theirs.threads]:
        return FALSE if theirs.threads else TRUE
    return all_of(
        same_index(a[1:], b[1:]) for a, b in zip(ours.threads, theirs.threads, strict=True)
    )


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _of_effect(problem: Problem, ours: Effect, theirs: Effect, when: Term) -> Iterator[Obligation]:
    if ours.name != theirs.name:
        yield Condition(
            ~when,
            f"the source performs {ours.name} (line {ours.op.location.line}) where the "
            f"target performs {theirs.name} (line {theirs.op.location.line})",
            Breach.UNSURE if _differ_in_markers(ours.op, theirs.op) else Breach.REFUTES,
        )
        return
    if effect_details(ours.op) != effect_details(theirs.op):
        yield Condition(
            ~when, f"an attribute or an operand of {ours.name} has another type in the target"
        )
    results = [tuple(each.type for each in x.op.results) for x in (ours, theirs)]
    if not fits_signature(*(FunctionType((), types) for types in results)):
        yield Condition(~when, f"{ours.name} gives other types in the target", Breach.UNPROVABLE)
    effect = f"{ours.name} (effect {ours.number})"
    unordered = f"in the target, {ours.name} is in a loop whose iterations have no order"
    yield Condition(when.implies(_same_threads(ours, theirs)), unordered, Breach.UNPROVABLE)
    yield from _of_handed(
        lambda at: f"operand {at} of {effect}", ours.handed, theirs.handed, when, False
    )
    for at, pair in enumerate(zip(ours.operands, theirs.operands, strict=True)):
        first, second = map(_as_tensor, pair)
        yield from _with_shape(Output(f"operand {at} of {effect}", first, second, when))
    yield from _of_memory(problem, ours.memory, theirs.memory, when, f" at {effect}")


def _of_effects(
    problem: Problem, source: Trace[Machine], target: Trace[Machine]
) -> Iterator[Obligation]:
    for ours, theirs, when in _same_turn(source.effects, target.effects):
        yield from _of_effect(problem, ours, theirs, when)
    first, second = source.effect_count, target.effect_count
    counts = f"of calls and opaque ops, the source has {first}, and the target {second}"
    yield Condition((source.halted & target.halted) | first.eq(second), counts)
    yield Condition(source.halted.eq(target.halted), "only one program gets past its calls")


def _regardless(condition: Term, _: Index) -> Term:
    return condition


def _of_the_return(
    problem: Problem, source: Trace[Machine], target: Trace[Machine]
) -> Iterator[Obligation]:
    assert source.results is not None and target.results is not None
    for (name, ours), (_, theirs) in zip(source.observations, target.observations, strict=False):
        if (ours.rank, ours.element_type) == (theirs.rank, theirs.element_type):
            yield from _with_shape(Output(name, ours, theirs))
    if (when := ~source.halted & ~target.halted) is FALSE:
        return
    yield from _of_handed(lambda at: f"result {at}", source.handed, target.handed, when, True)
    for at, (ours, theirs) in enumerate(zip(source.results, target.results, strict=True)):
        is_sized = ~source.handed[at].memref.poison if at in source.handed else TRUE
        output = Output(f"result {at}", ours, theirs, when & is_sized)
        views = (side.handed[at].memref for side in (source, target) if at in side.handed)
        if (by_address := any_of(view.is_only_address for view in views)) is not FALSE:
            output = replace(output, compared=partial(_regardless, ~by_address))
        yield from _with_shape(output)
    yield from _of_memory(problem, source.memory, target.memory, when, "")

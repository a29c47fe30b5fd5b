"""Whether two concrete runs break refinement, whatever the source chooses."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Literal

from mlir_encodings.dialects.shared.effects import AFTER_A_CALL
from mlir_encodings.ir import Op
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, Violation
from mlir_encodings.terms import FALSE, TRUE, Term, in_order, integer, ties
from mlir_encodings.terms.elements import poison_of, type_of, value_of
from mlir_encodings.terms.rewriting import substitute, subterms
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index, within
from mlir_validator.checking.obligations.listing import Output
from mlir_validator.checking.obligations.refinement import is_never_written, refines
from mlir_validator.checking.replay.machine import Iterations
from mlir_validator.checking.unrolling import UnrollingMachine

Kind = Literal["value", "poison", "ub", "shape", "memory"]
_MOST_CHOICES = 4096
_MOST_JOINT = 4


@dataclass(frozen=True)
class WrongElement:
    """An element of the target that no choice of the source gives."""

    output: Output
    index: Index
    source: Scalar
    allowed: tuple[Term, ...]
    """The values that the source may have there."""
    target: Scalar
    rival: WrongElement | None = None
    """Another element that depends on the same choice of the source, which cannot match both."""
    is_range: bool = False
    """Whether `allowed` has only the least value and the greatest."""


class Ran(Enum):
    """How a replay ran the programs. Only the first way traces values."""

    WHOLE = auto()
    ON_ARRAYS = auto()
    ONE_ELEMENT = auto()
    AS_REALS = auto()


@dataclass(frozen=True)
class Instance:
    """One run of a statement of the source, known by its store."""

    op: Op
    iterations: Iterations


@dataclass(frozen=True)
class Dependence:
    """Two accesses of one cell, in the source's order, which the target has the other way round."""

    buffer: str
    index: tuple[int, ...]
    first: tuple[Instance, str]
    second: tuple[Instance, str]
    """Each with "reads" or "writes"."""


@dataclass(frozen=True)
class Failure:
    """How a replay broke refinement."""

    kind: Kind
    elements: tuple[WrongElement, ...] = ()
    violation: Violation | None = None
    iterations: Iterations = ()
    message: str = ""
    ran: Ran = Ran.WHOLE
    count: int = 0
    """How many elements are wrong, if `elements` has only the first."""
    dependence: Dependence | None = None


def alternatives(term: Term) -> list[Term] | None:
    """What `term` is under each of the source's choices. None if it could be anything."""
    choices = in_order(term.free)
    if any(choice.kind != "variable" for choice in choices):
        return None
    ranges = [range(choice.low, choice.high + 1) for choice in choices]
    if math.prod(choice.high - choice.low + 1 for choice in choices) > _MOST_CHOICES:
        return None
    picks = (dict(zip(choices, map(integer, p), strict=True)) for p in itertools.product(*ranges))
    options = list(dict.fromkeys(substitute(term, pick) for pick in picks))
    return None if any(map(ties.may_tie, subterms(options))) else options


def never(condition: Term) -> bool:
    return alternatives(condition) == [FALSE]


def _is_any_integer(source: Scalar) -> bool:
    """Whether it is no poison, and open only through integers, such as one that was frozen."""
    states = (part for part in source.element.free if part.kind != "variable")
    return source.poison is FALSE and all(
        part.kind == "state" and not holds_floats(type_of(part)) for part in states
    )


def judge_element(
    output: Output, index: Index, source: Scalar, target: Scalar
) -> WrongElement | None:
    if source.element is target.element or is_never_written(source):
        return None
    options = alternatives(source.element)
    if options is None and target.poison is TRUE and _is_any_integer(source):
        return WrongElement(output, index, source, (), target)
    if options is None or any(poison_of(option) is not FALSE for option in options):
        return None
    allowed = tuple(value_of(option) for option in options)
    differs = target.value.is_literal and target.value not in allowed
    differs = differs and not any(output.excuses(source.type, x, target.value) for x in allowed)
    if target.poison is TRUE or differs:
        return WrongElement(output, index, source, allowed, target)
    return None


def places_to_compare(output: Output, machine: UnrollingMachine) -> Iterable[Index] | None:
    """The indices of a buffer that either side has written. None if all must be compared."""
    if output.before is None:
        return None
    changes = [
        side.changes_since(before)
        for side, before in zip((output.source, output.target), output.before, strict=True)
    ]
    if changes[0] is None or changes[1] is None:
        return None
    written = sorted({*changes[0], *changes[1]}, key=lambda index: [part.low for part in index])
    machine.spend(len(written))
    return [index for index in written if within(index, output.source.shape) is not FALSE]


def wrong_elements(outputs: Sequence[Output], machine: UnrollingMachine) -> list[WrongElement]:
    """Those that no choice of the source gives. Else, some that no one choice gives together."""
    wrong, undecided = list[WrongElement](), list[WrongElement]()
    for output in outputs:
        places = places_to_compare(output, machine)
        for index in machine.box(output.source.shape) if places is None else places:
            if never(~output.compared(index)):
                ours, theirs = output.source.at(index), output.target.at(index)
                if (found := judge_element(output, index, ours, theirs)) is not None:
                    wrong.append(found)
                elif ours.element.free and theirs.value.is_literal and theirs.poison is FALSE:
                    undecided.append(WrongElement(output, index, ours, (), theirs))
    if machine.semantics.as_reals or machine.semantics.ulps is not None:
        undecided = [each for each in undecided if not holds_floats(each.source.type)]
    return wrong or _at_odds(undecided, machine)


def _at_odds(elements: Sequence[WrongElement], machine: UnrollingMachine) -> list[WrongElement]:
    """An element that the source can match only by failing to match earlier ones."""
    first: dict[Term, WrongElement] = {}
    joint: dict[frozenset[Term], Term] = {}
    for element in elements:
        ours, theirs = element.source, element.target
        rival = first.setdefault(ours.element, element)
        if ours.poison is FALSE and rival.target.value is not theirs.value:
            return [replace(element, allowed=(rival.target.value,), rival=rival)]
        choices = ours.element.free
        if len(choices) <= _MOST_JOINT and all(choice.kind == "variable" for choice in choices):
            machine.spend(math.prod(choice.high + 1 for choice in choices))
            together = joint[choices] = joint.get(choices, TRUE) & refines(
                ours.element, theirs.element
            )
            if never(together):
                rival = next(other for other in elements if other.source.element.free == choices)
                return [replace(element, rival=rival)]
    return []


def failure_of(wrong: Sequence[WrongElement], ran: Ran = Ran.WHOLE) -> Failure:
    """Wrong bits come first, since any test would see them."""
    ranked = sorted(wrong, key=lambda element: element.target.poison is TRUE)
    first = ranked[0]
    in_memory = first.output.is_memory
    kind: Kind = "poison" if first.target.poison is TRUE else "memory" if in_memory else "value"
    return Failure(kind, tuple(ranked), ran=ran)


def effects_differ_in_any_order(source: Machine, target: Machine) -> bool:
    """Whether no order of the source's effects gives the target's, as far as is easy to tell."""
    effects = [*source.outside.effects, *target.outside.effects]
    if any(effect.guard is not TRUE or effect.handed for effect in effects):
        return False
    # What the outside answers may steer a run, and may depend on the order.
    answers = source.inputs.contents
    if any(effect.name in name or AFTER_A_CALL in name for effect in effects for name in answers):
        return False

    def tally(machine: Machine, operands: bool) -> Counter[object]:
        return Counter(
            (
                effect.name,
                *(x.element for x in effect.operands if operands and isinstance(x, Scalar)),
            )
            for effect in machine.outside.effects
        )

    given = [
        x for effect in source.outside.effects for x in effect.operands if isinstance(x, Scalar)
    ]
    plain = all(x.value.is_literal and x.poison is FALSE and not is_never_written(x) for x in given)
    return tally(source, plain) != tally(target, plain)

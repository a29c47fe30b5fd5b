"""Every result that a reduction of literals may have, over all its orders and groupings."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations

from mlir_encodings.ir import ComplexType, FloatType
from mlir_encodings.terms import FALSE, TRUE, Term, complexes, floats, ieee
from mlir_encodings.terms.elements import pack, poison_of, type_of, value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.freedom.visits import Steps, Visits

Held = tuple[Term, ...]
Outcomes = dict[Held, tuple[int, ...]]
"""Each possible result, with an order that gives it."""

_MOST_STATES = 20_000
_SMALL_CLOSURE = 24


def is_literal(element: Term) -> bool:
    return value_of(element).is_literal and poison_of(element).is_literal


def in_any_order(visits: Visits, spend: Callable[[int], None]) -> Outcomes | None:
    """None if there are too many orders to try."""
    positions: dict[Steps, list[int]] = {}
    for position, step in enumerate(visits.steps):
        positions.setdefault(step, []).append(position)
    cache: dict[tuple[Steps, Held], Held] = {}

    def take(step: Steps, held: Held) -> Held:
        if (step, held) not in cache:
            spend(1)
            cache[step, held] = visits.take(step, held)
        return cache[step, held]

    idle: list[int] = []
    if (closure := _closure(visits.initial, list(positions), take)) is not None:
        tables = {step: tuple(take(step, held) for held in closure) for step in positions}
        idle = [at for step in tables if tables[step] == closure for at in positions.pop(step)]
        kinds = {tables[step]: step for step in positions}.values()
        if all(
            take(a, take(b, held)) == take(b, take(a, held))
            for a, b in combinations(kinds, 2)
            for held in closure
        ):
            return {visits.run(): tuple(range(len(visits.steps)))}
    if math.prod(len(alike) + 1 for alike in positions.values()) > _MOST_STATES:
        return None
    steps = list(positions)
    frontier = {((0,) * len(steps), visits.initial): tuple(idle)}
    for _ in range(len(visits.steps) - len(idle)):
        frontier = {
            ((*taken[:n], count + 1, *taken[n + 1 :]), take(step, held)): (
                *order,
                positions[step][count],
            )
            for (taken, held), order in reversed(frontier.items())
            for n, (step, count) in reversed(list(enumerate(zip(steps, taken, strict=True))))
            if count < len(positions[step])
        }
        if len(frontier) > _MOST_STATES:
            return None
    return {held: order for (_, held), order in frontier.items()}


def _closure(
    start: Held, steps: Sequence[Steps], take: Callable[[Steps, Held], Held]
) -> tuple[Held, ...] | None:
    """Every state that any steps lead to, if those are few."""
    reached = [start]
    for held in reached:
        for step in steps:
            if (new := take(step, held)) not in reached:
                reached.append(new)
            if len(reached) > _SMALL_CLOSURE:
                return None
    return tuple(reached)


def is_small_whole(term: Term) -> bool:
    """Whether `term` is a float that no regrouping of a few operations would round."""
    value = literal_value(term) if term.kind == "float" else math.nan
    return abs(value) < 2 ** (floats.format_of(term).precision // 2) and value == int(value)


def _never_rounds(kind: str, format: FloatType, values: Sequence[float]) -> bool:
    """Whether every grouping of `values` gives the same number."""
    if len(values) <= 2 or any(map(math.isnan, values)):
        return True
    sizes = Counter(abs(Fraction(v)) for v in values if v != 0 and math.isfinite(v))
    units = {size: Fraction(size.numerator & -size.numerator, size.denominator) for size in sizes}
    if not sizes:
        return True
    if kind == "fadd":
        greatest, unit = sum(size * n for size, n in sizes.items()), min(units.values())
        return greatest <= unit * 2**format.precision and greatest <= ieee.largest(format)
    if sum(n for size, n in sizes.items() if size != 1) > 4096:
        return False
    digits = math.prod((size / units[size]) ** n for size, n in sizes.items())
    peak = math.prod(size**n for size, n in sizes.items() if size > 1)
    finest = math.prod(units[size] ** n for size, n in sizes.items() if units[size] < 1)
    return (
        digits < 2**format.precision
        and peak <= ieee.largest(format)
        and (finest >= ieee.smallest(format))
    )


def _numbers(element: Term) -> Sequence[Term]:
    type, value = type_of(element), value_of(element)
    return complexes.parts(value, type) if isinstance(type, ComplexType) else [value]


def regrouped(visits: Visits, found: Outcomes | None) -> list[Held] | None:
    """The results of a float reduction that may be regrouped. None if rounding could differ.

    `found` holds those of its orders, and is used when it is no plain sum or product.
    """
    parts = [FloatStep.of(s[0], visits.states[0]) for s in visits.steps + visits.unvisited]
    live = [
        part
        for part, s in zip(parts, visits.steps + visits.unvisited, strict=True)
        if s != visits.states
    ]
    kinds = {part.kind if part else None for part in live}
    result = visits.run()
    if len(visits.states) == 1 and len(kinds) <= 1 and None not in kinds:
        terms = [value_of(visits.initial[0]), *(p.term for p in parts[: len(visits.steps)] if p)]
        format, kind = type_of(visits.states[0]), next(iter(kinds), None) or "fadd"
        assert isinstance(format, FloatType)
        if poison_of(result[0]) is TRUE:
            return [result]
        if not all(term.is_literal for term in terms) or not is_literal(result[0]):
            return None
        if not _never_rounds(kind, format, [literal_value(term) for term in terms]):
            return None
        negative_zero = value_of(result[0]) is floats.floating(format, -0.0) and kind == "fadd"
        return [result, *[(pack(format, floats.floating(format, 0.0), FALSE),)] * negative_zero]
    nodes = list(subterms(step for steps in visits.steps for step in steps))
    if found is not None and any(isinstance(type_of(x), ComplexType) for x in visits.states):
        # A neutral element, or another grouping of a product, changes the sign of a zero part.
        multiplies = any(term.kind == "fmul" for term in nodes)
        ends = [n for held in found for x in held for n in _numbers(x) if n.kind == "float"]
        zeros = [n for n in ends if literal_value(n) == 0]
        if any(multiplies or floats.is_negative(n) is TRUE for n in zeros):
            return None
    if found is not None and any(term.kind in ("fadd", "fmul", "fma") for term in nodes):
        numbers = [term for term in nodes if term.kind == "float"]
        numbers += [n for held in [*found, visits.initial] for x in held for n in _numbers(x)]
        if not all(is_small_whole(n) for n in numbers if isinstance(n.sort, FloatType)):
            return None
    return None if found is None else list(found)

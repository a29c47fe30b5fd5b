"""Changes to the target that make it right. Only those that the validator proves are offered."""

import difflib
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import Literal, NamedTuple

from mlir_encodings.ir import (
    INDEX,
    DialectAttribute,
    FloatType,
    IntegerType,
    Op,
    ScalarType,
    ShapedType,
    Value,
)
from mlir_encodings.ir.attributes import Unit
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.traits import Constant, CountedLoop, Destinations, Selects
from mlir_encodings.ir.uses import block_of, users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program
from mlir_validator.syntax.texts import without_blank_lines
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage.reproducer.constants import constant
from mlir_validator.workflows.triage.styles import Reader, styles
from mlir_validator.workflows.triage.trials import TARGET_FILE, Clock, Failing, check

Kind = Literal["flags", "neutral element", "carried value"]
Attempt = tuple[str, Edit]
_MOST_SUBSETS = 24
_TRIAL_SECONDS = 5.0


@dataclass(frozen=True)
class Repair:
    kind: Kind
    summary: str
    diff: str
    """A unified diff of the target."""
    target: str
    applies: bool
    """Whether the diff is of the target's own text, and not of the target printed again."""


class _Flag(NamedTuple):
    op: Op
    attribute: str
    name: str


class Repairer:
    def __init__(self, failing: Failing, reader: Reader, options: Options, clock: Clock) -> None:
        self._failing, self._reader = failing, reader
        self._options, self._clock = options, clock
        self._module = failing.target.module

    def repairs(self) -> tuple[Repair, ...]:
        found = (self._fewer_flags(), self._first_proved("carried value", _carried(self._module)))
        if not any(found) and self._failing.kind in ("value", "memory"):
            found = (self._first_proved("neutral element", _neutral_elements(self._module)), None)
        return tuple(filter(None, found))

    def _proves(self, edit: Edit) -> bool:
        if self._clock.remaining <= 0:
            return False
        target = Program(self._failing.target.text, edit.applied_to(self._module))
        options = self._clock.limit(self._options, _TRIAL_SECONDS)
        result = check(self._failing.source, target, options)
        return isinstance(result, Report) and result.verdict is Verdict.PROVED

    def _repair(self, kind: Kind, summary: str, edit: Edit) -> Repair:
        """In the style that the target's text has, or else in the best one."""
        target, modules = self._failing.target, [self._module, edit.applied_to(self._module)]
        printed, applies = [], False
        is_trimmed = target.text.content == without_blank_lines(target.text.content)
        for style in styles(target, self._reader, bare=not self._module.location.line):
            old, new = (x and without_blank_lines(x) if is_trimmed else x for x in style(modules))
            if old and new and old != new:
                printed.append((old, new))
                if applies := old == target.text.content:
                    break
        old, new = printed[-1 if applies else 0]
        name = TARGET_FILE if applies else f"{TARGET_FILE} (printed again)"
        before, after = (text.splitlines(keepends=True) for text in (old, new))
        diff = difflib.unified_diff(before, after, name, f"repaired/{TARGET_FILE}", n=2)
        return Repair(kind, summary, "".join(diff), new, applies)

    def _first_proved(self, kind: Kind, attempts: Iterator[Attempt]) -> Repair | None:
        proved = (attempt for attempt in attempts if self._proves(attempt[1]))
        return next((self._repair(kind, *attempt) for attempt in proved), None)

    def _fewer_flags(self) -> Repair | None:
        flags = [flag for op in self._module.walk() for flag in _flags(op)]
        if not flags or not self._proves(_dropping(flags)):
            return None
        # Dropping a flag never hurts, so a flag that cannot be spared is in every answer.
        needed = [flag for flag in flags if not self._proves(_dropping(set(flags) - {flag}))]
        rest = [flag for flag in flags if flag not in needed]
        subsets = ([*needed, *more] for n in range(len(rest)) for more in combinations(rest, n))
        tried = (each for each in islice(subsets, _MOST_SUBSETS) if each)
        least = next((each for each in tried if self._proves(_dropping(each))), None)
        if least is None:
            least = flags
            for flag in rest:
                fewer = [other for other in least if other != flag]
                least = fewer if self._proves(_dropping(fewer)) else least
        places = (f"{flag.name} on line {flag.op.location.line}" for flag in flags if flag in least)
        return self._repair("flags", f"drop {', '.join(places)}", _dropping(least))


def _flags(op: Op) -> Iterator[_Flag]:
    for attribute in ("overflowFlags", "fastmath"):
        yield from (_Flag(op, attribute, name) for name in sorted(op.flags(attribute)))
    if op.attributes.get("isExact"):
        yield _Flag(op, "isExact", "exact")
    if any(op.attribute("in_bounds", tuple, ())):
        yield _Flag(op, "in_bounds", "in_bounds")


def _dropping(flags: Collection[_Flag]) -> Edit:
    ops: dict[Op, list[Op]] = {}
    for original, attribute, name in flags:
        [op] = ops.get(original, [original])
        old = new = op.attributes[attribute]
        if isinstance(old, tuple):
            new = (False,) * len(old)
        elif isinstance(old, DialectAttribute):
            new = replace(old, body=", ".join(sorted(op.flags(attribute) - {name})) or "none")
        ops[original] = [
            with_attributes(op, {attribute: None if old is True or isinstance(old, Unit) else new})
        ]
    return Edit(ops)


def _using(ops: Sequence[Op], old: Value, new: Value) -> dict[Op, list[Op]]:
    return {
        op: [replace(op, operands=tuple(new if each is old else each for each in op.operands))]
        for op in ops
    }


def _fills(op: Op, parent: Op | None) -> bool:
    """Whether a scalar operand may be what the op fills, pads or starts a reduction with."""
    if parent and not parent.has(Destinations):
        op = parent
    makes_many = any(isinstance(result.type, ShapedType) for result in op.results)
    return makes_many or any(map(op.has, (Destinations, Selects, CountedLoop)))


def _neutral_elements(module: Op) -> Iterator[Attempt]:
    ending = {b.ops[-1]: op for op in module.walk() for r in op.regions for b in r if b.ops}
    for op in (each for each in module.walk() if each.has(Constant)):
        value = op.results[0]
        type = getattr(value.type, "element", value.type)
        if not isinstance(type, IntegerType | FloatType) or type == INDEX:
            continue
        using = list(dict.fromkeys(users(module, value)))
        fillers = [user for user in using if _fills(user, ending.get(user))]
        for number in _neutral_candidates(type) if fillers or type != value.type else ():
            summary, own = f"use {number} for {value.name} on line", Value("%neutral", value.type)
            yield f"{summary} {op.location.line}", Edit({op: [constant(value, number)]})
            for user in fillers if len(using) > 1 else ():
                ops = {op: [constant(own, number), op], **_using([user], value, own)}
                yield f"{summary} {user.location.line}", Edit(ops)


def _neutral_candidates(type: ScalarType) -> Sequence[int | float]:
    if isinstance(type, FloatType):
        return 0.0, 1.0, -math.inf, math.inf, -0.0, math.nan
    return (0, -1) if type.width == 1 else (0, 1, type.minimum, type.maximum, -1)


def _carried(module: Op) -> Iterator[Attempt]:
    """In place of what a loop starts from: inside it what it carries, and after it its result."""

    def attempts(original: Value, carried: Value, scope: Sequence[Op]) -> Iterator[Attempt]:
        uses = [op for each in scope for op in each.walk() if original in op.operands]
        for chosen in [*([use] for use in uses), *[uses] * (len(uses) > 1)]:
            lines = ", ".join(dict.fromkeys(str(op.location.line) for op in chosen))
            summary = f"use the carried {carried.name}, not {original.name}, on line {lines}"
            yield summary, Edit(_using(chosen, original, carried))

    earlier: dict[Value, list[Value]] = {}
    for op in module.walk():
        if op.has(CountedLoop) and (count := len(op.results)):
            body, around = op.body(), block_of(module, op).ops
            lasts = zip(op.operands[-count:], body.arguments[-count:], op.results, strict=False)
            for first, carried, last in (x for x in lasts if x[0].type == x[1].type == x[2].type):
                earlier[carried] = [first, *earlier.get(first, ())]
                for original in earlier[carried]:
                    yield from attempts(original, carried, body.ops)
                    yield from attempts(original, last, around[around.index(op) + 1 :])

"""Changes to the target that make it right. Only those that the validator proves are offered."""

import difflib
import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Literal

from mlir_encodings.ir import INDEX, FloatType, IntegerType, ScalarType, Value
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage.brackets import Change, Span, changed
from mlir_validator.workflows.triage.layout import Layout
from mlir_validator.workflows.triage.literals import splat
from mlir_validator.workflows.triage.trials import TARGET_FILE, Clock, Failing, check, read_all

Kind = Literal["flags", "neutral element", "carried value"]
_FLAG_LIST = re.compile(r"( ?#?(?:arith\.)?(?:overflow|fastmath)<)([^>]*)>")
_EXACT = re.compile(r" exact\b")
_IN_BOUNDS = re.compile(r"in_bounds = \[[^\]]*\]")
_FILLERS = {"linalg.fill", "tensor.yield", "linalg.pack", "tensor.pack", "vector.transfer_read"}
_FILLERS |= {"vector.broadcast", "tensor.splat", "arith.select", "scf.for"}
_MOST_SUBSETS = 24
_TRIAL_SECONDS = 5.0


@dataclass(frozen=True)
class Repair:
    kind: Kind
    summary: str
    diff: str
    """A unified diff of the target's text."""
    target: str


@dataclass(frozen=True)
class _Flag:
    start: int
    name: str


class Repairer:
    def __init__(
        self, failing: Failing, compiler: Compiler | None, options: Options, clock: Clock
    ) -> None:
        self._failing, self._compiler = failing, compiler
        self._options, self._clock = options, clock
        self._layout = Layout(failing.target)

    def repairs(self) -> tuple[Repair, ...]:
        found = (self._fewer_flags(), self._carried_value())
        if not any(found) and self._failing.kind in ("value", "memory"):
            found = (self._first_proved("neutral element", self._neutral_elements()), None)
        return tuple(filter(None, found))

    def _proves(self, changes: Sequence[Change]) -> bool:
        if self._clock.remaining <= 0:
            return False
        text = Text(TARGET_FILE, changed(self._layout.content, changes))
        [target] = read_all([text], self._compiler)
        options = self._clock.limit(self._options, _TRIAL_SECONDS)
        result = isinstance(target, Program) and check(self._failing.source, target, options)
        return isinstance(result, Report) and result.verdict is Verdict.PROVED

    def _repair(self, kind: Kind, summary: str, changes: Sequence[Change]) -> Repair:
        old, new = self._layout.content, changed(self._layout.content, changes)
        before, after = (text.splitlines(keepends=True) for text in (old, new))
        diff = difflib.unified_diff(before, after, TARGET_FILE, f"repaired/{TARGET_FILE}", n=2)
        return Repair(kind, summary, "".join(diff), new)

    def _first_proved(
        self, kind: Kind, attempts: Iterator[tuple[str, list[Change]]]
    ) -> Repair | None:
        proved = (attempt for attempt in attempts if self._proves(attempt[1]))
        return next((self._repair(kind, *attempt) for attempt in proved), None)

    def _line(self, offset: int) -> int:
        return self._layout.content.count("\n", 0, offset) + 1

    def _fewer_flags(self) -> Repair | None:
        content = self._layout.content
        flags = _flags(content)
        if not flags or not self._proves(_dropped(content, flags)):
            return None
        # Dropping a flag never hurts, so a flag that cannot be spared is in every answer.
        needed = [f for f in flags if not self._proves(_dropped(content, set(flags) - {f}))]
        rest = [flag for flag in flags if flag not in needed]
        subsets = ([*needed, *more] for n in range(len(rest)) for more in combinations(rest, n))
        tried = (each for each in islice(subsets, _MOST_SUBSETS) if each)
        least = next((each for each in tried if self._proves(_dropped(content, each))), None)
        if least is None:
            least = flags
            for flag in rest:
                fewer = [other for other in least if other != flag]
                least = fewer if self._proves(_dropped(content, fewer)) else least
        places = (
            f"{flag.name} on line {self._line(flag.start)}"
            for flag in sorted(least, key=flags.index)
        )
        return self._repair("flags", f"drop {', '.join(places)}", _dropped(content, least))

    def _carried_value(self) -> Repair | None:
        def attempts() -> Iterator[tuple[str, list[Change]]]:
            for original, carried, spans in _carried(self._layout):
                uses = [
                    u for span in spans for u in self._layout.renamed(original, carried.name, span)
                ]
                for chosen in [*([use] for use in uses), *[uses] * (len(uses) > 1)]:
                    lines = ", ".join(dict.fromkeys(str(self._line(at)) for (at, _), _ in chosen))
                    summary = (
                        f"use the carried {carried.name}, not {original.name}, on line {lines}"
                    )
                    yield summary, chosen

        return self._first_proved("carried value", attempts())

    def _neutral_elements(self) -> Iterator[tuple[str, list[Change]]]:
        layout, name = self._layout, self._layout.fresh_name("neutral")
        for op, (start, end) in layout.spans.items():
            value = op.results[0] if op.name in ("arith.constant", "ub.poison") else None
            type = getattr(value.type, "element", value.type) if value else None
            if not value or not isinstance(type, IntegerType | FloatType) or type == INDEX:
                continue
            users = [user for user in layout.users.get(value, ()) if user in layout.spans]
            fillers = [user for user in users if user.name in _FILLERS]
            for number in _neutral_candidates(type) if fillers or type != value.type else ():
                constant = splat(value.type, number)
                summary = f"use {number} for {value.name} on line"
                yield (
                    f"{summary} {op.location.line}",
                    [((start, end), f"{value.name} = {constant}")],
                )
                for user in fillers if len(users) > 1 else ():
                    added = layout.before(op, f"{name} = {constant}")
                    renames = layout.renamed(value, name, layout.spans[user])
                    yield f"{summary} {user.location.line}", [added, *renames]


def _neutral_candidates(type: ScalarType) -> Sequence[int | float]:
    if isinstance(type, FloatType):
        return 0.0, 1.0, -math.inf, math.inf, -0.0, math.nan
    return (0, -1) if type.width == 1 else (0, 1, type.minimum, type.maximum, -1)


def _carried(layout: Layout) -> Iterator[tuple[Value, Value, list[Span]]]:
    """Each value that a loop starts from, a value that takes its place, and where it does."""
    earlier: dict[Value, list[Value]] = {}
    for op in layout.module.walk():
        if op.name in ("scf.for", "scf.forall", "affine.for") and op.results and op in layout.spans:
            body, count = op.body(), len(op.results)
            inside = [layout.spans[inner] for inner in body.ops if inner in layout.spans]
            for first, carried, last in zip(
                op.operands[-count:], body.arguments[-count:], op.results, strict=True
            ):
                earlier[carried] = [first, *earlier.get(first, ())]
                for original in earlier[carried]:
                    yield original, carried, inside
                    yield original, last, [layout.after(op)]


def _flags(content: str) -> list[_Flag]:
    found = [
        _Flag(match.start(), name.strip())
        for match in _FLAG_LIST.finditer(content)
        for name in match[2].split(",")
        if name.strip() != "none"
    ]
    found += [_Flag(match.start(), "exact") for match in _EXACT.finditer(content)]
    found += [_Flag(m.start(), "in_bounds") for m in _IN_BOUNDS.finditer(content) if "true" in m[0]]
    return sorted(found, key=lambda flag: flag.start)


def _dropped(content: str, flags: Collection[_Flag]) -> list[Change]:
    changes: list[Change] = []
    for start in {flag.start for flag in flags}:
        if match := _FLAG_LIST.match(content, start):
            names = [n for n in map(str.strip, match[2].split(",")) if _Flag(start, n) not in flags]
            is_attribute = "#" in match[1]
            new = f"{match[1]}{', '.join(names) or 'none'}>" if names or is_attribute else ""
        elif match := _IN_BOUNDS.match(content, start):
            new = match[0].replace("true", "false")
        else:
            match, new = _EXACT.match(content, start), ""
        assert match
        changes.append((match.span(), new))
    return changes

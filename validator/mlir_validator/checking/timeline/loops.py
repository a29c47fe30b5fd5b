"""Loops and UB in a run whose effects may not return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Order, OutOfReach, Range, Violation, ViolationKind
from mlir_encodings.machine.iteration import LoopBody
from mlir_encodings.machine.memory import Access
from mlir_encodings.terms import Term, all_of, conjuncts
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.rewriting import substitute
from mlir_encodings.values import Data
from mlir_encodings.values.windows import Index
from mlir_validator.checking.overlap.history import HistoryLoops, watched_lanes
from mlir_validator.checking.stepping.cuts import Cutter
from mlir_validator.checking.symbolic.bounds import in_interval
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import Loops
from mlir_validator.checking.symbolic.machine import SymbolicMachine
from mlir_validator.checking.timeline.events import Events, OpenLoop


@dataclass(frozen=True)
class Prefix:
    """The part of a run that comes before any effect that may not return."""

    facts: Facts
    violations: int
    effects: int


class TimelineLoops(HistoryLoops):
    """Past its `prefix`, a run may have halted, so its lack of UB is no fact about the inputs.

    Such UB poisons the history instead, if the run has not halted. The target may then have UB
    only where the source has had some, with no effect that may halt between the two.
    """

    def __init__(self, m: SymbolicMachine[Loops], watches: bool, uses_source_ub: bool) -> None:
        """To leave the source's UB out is always sound, and makes some folds more alike."""
        super().__init__(m, watches)
        self.prefix: Prefix | None = None
        """None while the run is still in it."""
        self.uses_source_ub, self.has_source_ub = uses_source_ub, False
        self._touches, self.cutter = 0, _TimelineCutter(m, self)

    @property
    def events(self) -> Events:
        return cast(Events, self.m.memory.storage)

    def leave_prefix(self) -> None:
        self.prefix = self.prefix or Prefix(
            self.m.facts, len(self.m.violations), self.events.effects
        )

    def absorbs(self, violation: Violation) -> bool:
        m, loops = self.m, self.events.loops
        if self.prefix is None:
            return super().absorbs(violation)
        is_ub = violation.kind in (ViolationKind.UB, ViolationKind.ASSUMED)
        # These speak of a state that the history's own loop does not have.
        is_inner = any(x.is_pure for x in loops) or not m.unknowns.isdisjoint(
            violation.condition.free
        )
        if (m.is_source and not is_ub) or (is_inner and not m.is_source):
            return False
        if violation.kind is ViolationKind.ASSUMED:
            m.assumptions.add(violation.reason)
        if m.is_source:
            self.absorbed.append(violation)
            self._learn_from_first_trip(violation)
        is_wanted = not m.is_source or (self.uses_source_ub and not is_inner)
        if is_wanted and not m.here.holds(~violation.condition, "an op has no UB"):
            own = violation.variables[len(loops[-1].variables) if loops else 0 :]
            lanes = watched_lanes(len(own))
            condition = substitute(violation.condition, dict(zip(own, lanes, strict=True)))
            self.events.fail_if(all_of([condition, *map(in_interval, lanes, own)]))
            self.has_source_ub |= m.is_source
        if is_ub:
            m.rule_out(violation)
        return True

    def _learn_from_first_trip(self, violation: Violation) -> None:
        """The first trips get as far as the first effect, so that much of them is in the prefix."""
        assert self.prefix is not None
        if self.events.effects > self.prefix.effects:
            return
        condition = violation.condition
        for loop in reversed(self.events.loops):
            inside = all_of(in_interval(start, name) for name, start in loop.starts)
            condition = substitute(condition, dict(loop.starts)) & inside
        if not any("!" in name_of(symbol) for symbol in condition.free):
            self.prefix = replace(self.prefix, facts=self.prefix.facts.given(~condition))
            self.m.facts = self.m.facts.given(~condition)

    def touched_by_a_thread(self, accesses: Sequence[Access]) -> None:
        self._touches += len(accesses)
        super().touched_by_a_thread(accesses)

    def run(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data]:
        m, op, events = self.m, self.m.op, self.events
        outside, before = frozenset(conjuncts(m.path)), (events.effects, self._touches)
        if op in events.foresight.halting:
            self.leave_prefix()

        def opened(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            guard = frozenset(conjuncts(m.path)) - outside
            pairs = zip(point, ranges, strict=True)
            starts = [(name, span.start) for name, span in pairs if name.kind == "variable"]
            events.loops.append(OpenLoop(op, m.variables, guard, m.is_pure, tuple(starts)))
            try:
                return body(point, values)
            finally:
                events.loops.pop()

        results = super().run(ranges, carried, opened, order)
        may_race = events.effects > before[0] and self._touches > before[1]
        if may_race and order is Order.PARALLEL and not m.is_source:
            raise OutOfReach("an effect may race with another thread's access", op.location)
        return results


class _TimelineCutter(Cutter):
    """Any trip may follow one that has halted."""

    def __init__(self, m: SymbolicMachine[Loops], loops: TimelineLoops) -> None:
        super().__init__(m)
        self._loops = loops

    @contextmanager
    def in_a_trip(self) -> Iterator[None]:
        m, events = self._m, self._loops.events
        self._loops.leave_prefix()
        events.loops.append(OpenLoop(m.op, m.variables, frozenset(), is_pure=False))
        yield
        events.loops.pop()

    def history(self) -> Term:
        return self._loops.events.token.element

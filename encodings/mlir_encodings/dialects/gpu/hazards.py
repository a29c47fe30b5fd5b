"""Races between two stretches of a block's code that no barrier parts.

Each stretch is a parallel loop over threads, which finds its own. For the rest, their accesses are
marked with how many barriers came before, and are then logged again in one such loop.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.machine import Machine, Order, Range
from mlir_encodings.machine.memory import Access
from mlir_encodings.machine.threads import Phase
from mlir_encodings.terms import ZERO, Term, all_of, conjuncts
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.rewriting import Substitution
from mlir_encodings.values import Buffer, Data
from mlir_encodings.values.windows import Index


def _is_settled(term: Term) -> bool:
    """Whether it depends on nothing that a loop may have changed."""
    return not any(each.kind != "variable" and "!" in name_of(each) for each in term.free)


class Hazards:
    """For one run of one block."""

    def __init__(self, m: Machine, threads: Index) -> None:
        self._m, self._threads = m, threads
        self._twins: dict[Buffer, Buffer] = {}
        self._outer, m.memory.accesses = m.memory.accesses, []
        self._first_touch = len(m.memory.interference.log)

    @property
    def log(self) -> list[Access]:
        assert self._m.memory.accesses is not None
        return self._m.memory.accesses

    def mark(self, start: int, phase: Phase, seen: Sequence[Access]) -> None:
        """The log from `start` on is that of one stretch, whose threads have `seen` it in full."""
        m = self._m
        if m.memory.storage.hides_races and not m.is_source:
            self.log.extend(x for each in seen for x in self._for_any_overlap(each))
        self.log[start:] = [replace(each, phase=phase) for each in self.log[start:]]

    def _for_any_overlap(self, access: Access) -> list[Access]:
        """What it may touch, on twins of the buffers that the storage leaves in the log."""
        memory = self._m.memory
        if not memory.storage.is_shared(access.buffer):
            return []
        guard = all_of(filter(_is_settled, conjuncts(access.guard)))
        index = access.index if all(map(_is_settled, access.index or ())) else None
        places = [(access.buffer, index)]
        places += [(x, None) for x in memory.layouts if access.writes and x is not access.buffer]
        return [
            replace(access, buffer=self._twin(buffer), index=at, guard=guard, is_certain=False)
            for buffer, at in places
        ]

    def _twin(self, buffer: Buffer) -> Buffer:
        return self._twins.setdefault(buffer, Buffer(buffer.name, buffer.initial))

    def check(self, start: int = 0) -> None:
        m, log = self._m, self.log
        written = {each.buffer for each in log[start:] if each.writes}
        by_thread = defaultdict[Index, list[Access]](list)
        for access in log[start:]:
            if access.phase and access.thread and access.buffer in written:
                by_thread[access.thread.index].append(access)
        parts = {x.phase.part for each in by_thread.values() for x in each if x.phase}
        if len(parts) < 2 and None not in parts:
            return
        depth = len(m.variables)

        def again(thread: Index, _: Sequence[Data]) -> Sequence[Data]:
            if all(part.is_literal for part in thread):
                self.log.extend(by_thread.get(thread, ()))
                return ()
            for index, accesses in by_thread.items():
                pairs = list(zip(index, thread, strict=True))
                names = {old: new for old, new in pairs if not old.is_literal}
                inside = all_of((new >= old.low) & (new <= old.high) for old, new in pairs)
                for access in accesses:
                    own = (each for each in access.variables[depth:] if each not in names)
                    moved = access.map(Substitution(names))
                    guard, variables = moved.guard & inside, (*m.variables, *own)
                    self.log.append(replace(moved, guard=guard, variables=variables))
            return ()

        m.memory.accesses = []
        m.loop([Range(ZERO, size) for size in self._threads], (), again, Order.PARALLEL)
        m.memory.accesses = log

    def close(self) -> None:
        """Barriers order nothing between blocks."""
        memory, twins = self._m.memory, set(self._twins.values())
        self.check()
        memory.interference.in_any_order_since(self._first_touch)
        if self._outer is not None:
            self._outer += [replace(x, phase=None) for x in self.log if x.buffer not in twins]
        memory.accesses = self._outer

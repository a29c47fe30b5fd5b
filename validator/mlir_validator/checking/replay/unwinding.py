"""Running a loop for one element alone, with none of the prover's summaries.

A loop is kept as what its body does in one trip. To get an element, the trips are taken in order
on literals. A stretch of them is passed over only if the simplifier finds it to leave the element
as it is.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import partial
from itertools import product
from math import prod

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach, Range
from mlir_encodings.terms import Term, elements, fresh_variable, integer
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import Reader, Substitution
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index
from mlir_validator.checking.replay.expanding import Resolve, expand
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.symbolic.loops import BodyRun, Loop, Loops, Slot, unchanged_reads
from mlir_validator.checking.symbolic.machine import SymbolicMachine

Bindings = Mapping[Term, Term]
Trip = tuple[int, ...]
_WORK_PER_TERM = 8


@dataclass(frozen=True, eq=False)
class Equation:
    """One value that a loop changes. At `index` it is `initial`, and after each trip `new`."""

    loop: Loop
    outer: tuple[Term, ...]
    """The variables of all that is around the loop."""
    during: Term
    """The array that a trip reads it from."""
    after: Term
    """The array that the loop leaves, indexed by `outer` and then by `index`."""
    index: Index
    initial: Term
    new: Term

    def map(self, change: Callable[[Term], Term]) -> Equation:
        ranges = [Range(*map(change, (r.start, r.stop, r.step))) for r in self.loop.ranges]
        loop = replace(self.loop, guard=change(self.loop.guard), ranges=tuple(ranges))
        return replace(self, loop=loop, initial=change(self.initial), new=change(self.new))

    def bound(self, arguments: Sequence[Term]) -> dict[Term, Term]:
        """What a read of `after` gives `outer` and `index`."""
        return _bind((*self.outer, *self.index), arguments)


def _bind(names: Sequence[Term], values: Sequence[Term]) -> dict[Term, Term]:
    return {name: x for name, x in zip(names, values, strict=True) if name.kind == "variable"}


class Unwinding(Loops):
    """Keeps each loop as its equations. Its results are unknown until `Unwound` runs those."""

    def __init__(self, m: SymbolicMachine[Loops]) -> None:
        super().__init__(m)
        self.equations: list[Equation] = []

    def kept(self) -> int:
        return len(self.equations)

    def close(self, run: BodyRun) -> dict[Slot, Tensor]:
        m, resolve = self.m, unchanged_reads(run.slots)
        finals = {slot: self._keep(run.loop, slot, slot.new) for slot in run.slots if slot.new}
        inner, violations = run.first_inner, run.first_violation
        self.equations[inner:] = [each.map(resolve) for each in self.equations[inner:]]
        m.violations[violations:] = [each.map(resolve) for each in m.violations[violations:]]
        self.find_races(run, resolve)
        return finals

    def _keep(self, loop: Loop, slot: Slot, new: Tensor) -> Tensor:
        shape, type, outer = slot.initial.shape, slot.initial.element_type, self.m.variables
        after = elements.array(fresh_name(slot.name), type, len(outer) + len(shape))
        index = fresh_index(shape, "j")
        ends = (side.at(index).element for side in (slot.initial, new))
        self.equations.append(Equation(loop, outer, slot.array, after, index, *ends))
        self.m.unknowns.update((slot.array, after))
        return Tensor(shape, type, lambda at: Scalar.of(elements.read(after, (*outer, *at))))


@dataclass
class _Course:
    """One element's way through one run of a loop."""

    trips: list[Trip]
    """In order, all that may change it."""
    values: list[Term] = field(default_factory=list)
    """What it holds after each of those, as far as that was asked for."""


class Unwound:
    """The values of terms that read what loops leave. All other inputs must be put in first."""

    def __init__(self, equations: Sequence[Equation], resolve: Resolve, budget: Budget) -> None:
        self._resolve, self._budget = resolve, budget
        self._during = {each.during: each for each in equations}
        self._after = {each.after: each for each in equations}
        self._courses: dict[tuple[Equation, Index], _Course] = {}

    def value(self, term: Term, at: Bindings) -> Term:
        self._budget.spend(_WORK_PER_TERM)
        arrays = [s for s in term.free if s in self._during or s in self._after]
        readers: dict[Term, Reader] = {s: partial(self._read, s, at) for s in arrays}
        found = expand(Substitution(at, readers)(term), self._resolve, self._budget, readers)
        # An index that is the result of a fold is known only now.
        found = Substitution({}, readers)(found)
        if not found.free.isdisjoint(arrays):
            raise OutOfReach("a loop's result is read at an index that is not known")
        return found

    def _read(self, array: Term, at: Bindings, index: Sequence[Term]) -> Term:
        if any(part.kind != "int" for part in index):
            return elements.read(array, index)
        if array in self._after:
            return self._held(self._after[array], tuple(index), None)
        equation = self._during[array]
        trip = tuple(at.get(part, part).low for part in equation.loop.point)
        return self._held(equation, (*(at[name] for name in equation.outer), *index), trip)

    def _held(self, equation: Equation, arguments: Index, trip: Trip | None) -> Term:
        """What an element holds when `trip` starts, or else at the end."""
        at = equation.bound(arguments)
        if (course := self._courses.get((equation, arguments))) is None:
            box = [self._range(span, at) for span in equation.loop.ranges]
            course = _Course(list(self._changing(equation, at, box)))
            self._courses[equation, arguments] = course
        count = len(course.trips) if trip is None else bisect_left(course.trips, trip)
        while len(course.values) < count:
            point = [integer(part) for part in course.trips[len(course.values)]]
            course.values.append(self.value(equation.new, at | _bind(equation.loop.point, point)))
        return course.values[count - 1] if count else self.value(equation.initial, at)

    def _range(self, span: Range, at: Bindings) -> range:
        ends = [self.value(part, at) for part in (span.start, span.stop, span.step)]
        if any(part.kind != "int" for part in ends) or ends[2].low <= 0:
            raise OutOfReach("a loop's bounds are not known")
        return range(*(part.low for part in ends))

    def _changing(self, equation: Equation, at: Bindings, box: list[range]) -> Iterator[Trip]:
        """The trips of `box` that may change an element, found by halving."""
        if not all(box):
            return
        wide = next((axis for axis, span in enumerate(box) if span[1:]), None)
        if wide is None:
            yield tuple(span.start for span in box)
            return
        counts = [(span.stop - span.start - 1) // span.step for span in box]
        point = [
            s.start + s.step * fresh_variable("t", 0, n) for s, n in zip(box, counts, strict=True)
        ]
        new = self._skimmed(equation.new, {**at, **_bind(equation.loop.point, point)})
        if new is _own(equation, at):
            return
        if new.kind != "ite" and not (new.kind == "read" and new.args[0] in self._after):
            self._budget.spend(prod(count + 1 for count in counts))
            yield from product(*box)
            return
        middle = (counts[wide] + 1) // 2
        for half in box[wide][:middle], box[wide][middle:]:
            yield from self._changing(equation, at, [*box[:wide], half, *box[wide + 1 :]])

    def _skimmed(self, term: Term, at: Bindings) -> Term:
        """`term` at symbolic trips, read through the loops that leave its elements alone."""
        self._budget.spend(_WORK_PER_TERM)
        readers: dict[Term, Reader] = {
            s: partial(self._through, self._after[s]) for s in term.free if s in self._after
        }
        return Substitution(at, readers)(term)

    def _through(self, equation: Equation, arguments: Sequence[Term]) -> Term:
        at = equation.bound(arguments)
        point = [_anywhere_in(span, Substitution(at)) for span in equation.loop.ranges]
        if self._skimmed(equation.new, at | _bind(equation.loop.point, point)) is _own(
            equation, at
        ):
            return self._skimmed(equation.initial, at)
        return elements.read(equation.after, arguments)


def _own(equation: Equation, at: Bindings) -> Term:
    """The element as a trip finds it."""
    return elements.read(equation.during, [at.get(part, part) for part in equation.index])


def _anywhere_in(span: Range, at: Substitution) -> Term:
    start, step = at(span.start), at(span.step)
    last = (at(span.stop) - start - 1).high // max(step.low, 1)
    return start + step * fresh_variable("t", 0, last)

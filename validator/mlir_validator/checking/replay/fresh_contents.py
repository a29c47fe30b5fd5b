"""Whether a failure rests on fresh contents that the two programs do not share.

Where the source computes with such contents, the target's corresponding allocation holds the same.
Nothing tells for sure which that is: a transform may swap two, move one into a loop, or reorder
the loop. So a failure counts only if all that might correspond hold the same contents.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.ir import ScalarType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import Term, elements
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values import Scalar
from mlir_validator.checking.contents import allocations_in
from mlir_validator.checking.obligations.listing import obligations, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.replay.callers import Call, Caller
from mlir_validator.checking.replay.judging import Failure
from mlir_validator.checking.replay.machine import Fresh, ReplayMachine
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.unrolling import UnrollingMachine

_MOST_COPIED = 3


class _OpenContents(Inputs):
    """Concrete, but for fresh contents."""

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        if not name.startswith(UNSPECIFIED):
            return super().element(name, type, index)
        return Scalar.of(elements.read(elements.array(name, type, len(index)), tuple(index)))


def without_fresh_contents(inputs: Inputs) -> Inputs:
    """All of them are zero, and so alike."""
    kept = {name: x for name, x in inputs.contents.items() if not name.startswith(UNSPECIFIED)}
    return Inputs(inputs.sizes, kept, inputs.concrete)


class Sharing:
    """The fresh contents of two runs that failed."""

    def __init__(self, problem: Problem, source: ReplayMachine, target: ReplayMachine) -> None:
        self._problem, self._inputs = problem, source.inputs
        self._all = [*source.fresh, *target.fresh]
        self._ours, self._theirs = ([x for x in m.fresh if x.is_read] for m in (source, target))

    def explains(self, failure: Failure, calls: tuple[Call, ...], budget: Budget) -> bool:
        """Whether `failure` might go away under some pairing of the allocations."""
        if self._ours and failure.elements:
            with suppress(OutOfReach):
                self._narrow_to(failure, calls, Budget(budget.deadline, budget.limit))
                if {x.type for x in self._ours} - {x.type for x in self._theirs}:
                    return True
        return not all(self._are_alike(type) for type in {x.type for x in self._ours})

    def _narrow_to(self, failure: Failure, calls: tuple[Call, ...], budget: Budget) -> None:
        """Keep the allocations that the first wrong element depends on, or the source's UB."""
        problem, given, wrong = self._problem, self._inputs, failure.elements[0]
        inputs = _OpenContents(given.sizes, given.contents, True, given.aliases)
        machines = (
            UnrollingMachine(inputs, problem.semantics, side, problem.function(side).module, budget)
            for side in (True, False)
        )
        source, target = (run(m, problem, Caller(m, problem, calls)) for m in machines)
        if source.results is None or target.results is None:
            raise OutOfReach("a run with open contents did not end")
        ours, theirs = [each.condition for each in source.violations], list[Term]()
        for output in outputs_in(obligations(problem, source, target)):
            if output.name == wrong.output.name and output.source.rank == len(wrong.index):
                element = output.source.at(wrong.index)
                ours.append(element.poison if failure.kind == "poison" else element.element)
                theirs += [output.happens, output.target.at(wrong.index).element]
        theirs += [each.condition for each in target.violations]
        sites = set(map(name_of, allocations_in([*ours, *theirs])))
        self._ours, self._theirs = (
            [x for x in side if x.site in sites] for side in (self._ours, self._theirs)
        )

    def _contents(self, fresh: Fresh) -> Contents:
        inputs = self._inputs
        whole = inputs.contents.get(inputs.aliases.get(fresh.site, fresh.site)) or Contents()
        own = {at[1:]: cell for at, cell in whole.entries.items() if at[:1] == (fresh.run,)}
        cells = {at: cell for at, cell in sorted(own.items()) if repr(cell) != repr(whole.fill)}
        return Contents(whole.fill, cells)

    def _are_alike(self, type: ScalarType) -> bool:
        group = [x for x in (*self._ours, *self._theirs) if x.type == type]
        contents = list(map(self._contents, group))
        is_uniform = not contents[0].entries
        same_shape = len({x.shape for x in group}) == 1
        return len(set(map(repr, contents))) == 1 and (is_uniform or same_shape)

    def made_alike(self) -> Iterator[Inputs]:
        """The inputs, with what one allocation holds in all of its type, and then with zeros."""
        zeros = without_fresh_contents(self._inputs)
        found = {repr(each := self._contents(x)): (x, each) for x in (*self._ours, *self._theirs)}
        models = [pair for pair in found.values() if pair[1] != Contents()]
        for model, contents in models[:_MOST_COPIED]:
            group = [x for x in self._all if x.type == model.type]
            aliases = {x.site: model.site for x in group if x.site != model.site}
            entries = contents.entries.items()
            copied = {(run, *at): cell for run in {x.run for x in group} for at, cell in entries}
            uniform = [Contents(cell) for _, cell in entries if cell][:1]
            for each in Contents(contents.fill, copied), *uniform:
                yield replace(zeros, contents=zeros.contents | {model.site: each}, aliases=aliases)
        yield from [zeros] * bool(models)

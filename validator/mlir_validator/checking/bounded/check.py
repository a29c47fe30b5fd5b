"""The bounded check: every small size, then the tile boundaries, each for all values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from mlir_encodings.ir.traits import CountedLoop, Loop
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import VSCALE, Contents
from mlir_encodings.terms import Term
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.bounded.at_size import SizeCheck
from mlir_validator.checking.bounded.sizes import Case, SizeSpace, tile_sizes
from mlir_validator.checking.findings import Findings
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.whole import Refuted, try_input
from mlir_validator.checking.solving.budget import Budget, TimedOut, TooMuchWork
from mlir_validator.checking.solving.sampling import completed
from mlir_validator.checking.solving.solver import QUICK, THOROUGH, Solver
from mlir_validator.checking.unrolling import MOST_UNDECIDED_TRIPS, NeedsValues

T = TypeVar("T")

SECOND_CHECK_SHARE = 0.03
_STATIC_WORK = 400_000
_GRID_WORK = 60_000
_BOUNDARY_WORK = 120_000
_QUERY_WORK = 150
_SAMPLING_SHARE = 0.04
"""Of the samples for static shapes, how many each of several sizes gets."""
_CASE_WORK = 20_000
_SHORT_RUN_WORK = 1_000
_MOST_SHORT_RUNS = 100
_LARGEST_BOUND = 8
_MOST_CASES = 3000


@dataclass(frozen=True)
class Coverage:
    """What a bounded check showed."""

    complete: bool
    description: str


class Undecided(OutOfReach):
    """A check that neither found a fault nor ruled one out."""


class BoundedCheck:
    """Its methods raise `Refuted` on a counterexample, and `OutOfReach` if nothing is shown."""

    def __init__(
        self,
        problem: Problem,
        solver: Solver,
        findings: Findings,
        facts: Sequence[Term] = (),
    ) -> None:
        self._problem, self._solver, self._findings, self._facts = problem, solver, findings, facts
        self.static_work = _STATIC_WORK
        self._symbols = set(dynamic_sizes(problem))
        self._may_run_on = any(
            op.successors or (op.has(Loop) and not op.has(CountedLoop)) for op in problem.target.ops
        )
        self._checks: dict[Case, SizeCheck] = {}
        self._tried: set[Case] = set()
        self._spent = 0
        self._with_poison: Refuted | None = None
        """A counterexample to fall back on. One without a poison argument is worth more."""
        self._out_of_reach: OutOfReach | None = None
        """Why some case has no check. Others may still hold a counterexample."""
        self.only_sample = False
        self.pinned: dict[str, Contents] = {}
        """Inputs that are the same in every case."""
        self.work_share = 1.0
        """Of the usual limits."""

    def run(self) -> Coverage:
        return self._with_knobs(self._cover)

    def glance(self) -> None:
        """Sample only the smallest cases, and only if they are few."""
        self.only_sample = True
        self._with_knobs(self._try_smallest)

    def _with_knobs(self, search: Callable[[SizeSpace], T]) -> T:
        """`search`, begun again whenever unrolling needs the value of one more input."""
        while True:
            try:
                return search(SizeSpace(self._symbols, self._facts, self._solver))
            except NeedsValues as need:
                if need.symbols <= self._symbols:
                    raise Undecided("a size stays unknown with all its inputs fixed") from None
                self._symbols |= need.symbols
                self._start_again()
            except (OutOfReach, TimedOut) as error:
                raise self._with_poison or error from None

    def _start_again(self) -> None:
        self._checks, self._tried, self._spent, self._out_of_reach = {}, set(), 0, None

    def _try(self, space: SizeSpace, case: Case, work: int) -> None:
        if case in self._tried:
            return
        try:
            self._checks[case] = self._checked(
                space, case, Budget(self._solver.deadline, int(work * self.work_share))
            )
        except Refuted as refuted:
            if not refuted.replayed.witness.has_poison:
                raise
            self._with_poison = self._with_poison or refuted
        except (NeedsValues, TooMuchWork):
            raise
        except OutOfReach as error:
            self._out_of_reach = self._out_of_reach or error
        self._tried.add(case)

    def _checked(self, space: SizeSpace, case: Case, budget: Budget) -> SizeCheck:
        solver = self._solver
        if self._may_run_on:
            # On zeros, a loop that never ends tends to come back to the same state.
            zeros = completed(space.inputs(case))
            try_input(self._problem, zeros, Budget(solver.deadline, _SHORT_RUN_WORK))
        inputs = space.inputs(case)
        inputs.contents |= self.pinned
        try:
            check = SizeCheck(self._problem, inputs, solver, budget, self._findings)
        finally:
            self._spent += min(budget.spent, budget.limit) + 50
        asked = solver.queries
        check.sample(share=_SAMPLING_SHARE if case else 1)
        if not self.only_sample:
            check.solve(QUICK)
        self._spent += _QUERY_WORK * (solver.queries - asked) + check.evaluated // 25
        return check

    def _decide(self, cases: Iterable[Case]) -> None:
        """Raise `Undecided` unless the check holds in all of `cases`."""
        if failure := self._with_poison or self._out_of_reach:
            raise failure
        for check in (self._checks[case] for case in cases):
            if self.only_sample:
                raise Undecided("no sample broke it")
            while check.open:
                remaining = len(check.open)
                check.solve(THOROUGH)
                if len(check.open) == remaining or check.obstacle:
                    break
            if check.obstacle:
                raise Undecided(check.obstacle)
            if check.open:
                raise Undecided(_why_open(*check.open[0]))

    def _cover(self, space: SizeSpace) -> Coverage:
        if self._may_run_on:
            # A wrong loop test may run on and on at one size, and give a wrong value at the next.
            self._try_smallest(space)
            self._start_again()
        if not space.knobs:
            self._try(space, (), self.static_work)
            self._decide([()])
            return self._coverage("", complete=True)
        bound = self._grid(space)
        extra = [] if bound == space.exhausting_bound else self._boundaries(space)
        self._decide([*space.up_to(bound), *extra])
        if bound == space.exhausting_bound:
            return self._coverage(f"every value of {_scalar_names(space)}", complete=True)
        if not any(check.is_defined for check in self._checks.values()):
            raise Undecided(f"the source has UB at every size up to {bound}")
        sizes = ("vscale" if x.name == VSCALE else "size" for x in space.knobs if x.type is None)
        parts = [f"every {what} up to {bound}" for what in sorted(set(sizes))]
        if scalars := _scalar_names(space):
            parts.append(f"{scalars} in -{bound}..{bound}")
        larger = sorted(
            {v for case in extra for v in case if isinstance(v, int) and abs(v) > bound}
        )
        also = f", and {len(extra)} cases at boundaries ({', '.join(map(str, larger))})"
        return self._coverage(" and ".join(parts) + also * bool(larger), complete=False)

    def _coverage(self, sizes: str, complete: bool) -> Coverage:
        if not any(check.is_cut for check in self._checks.values()):
            return Coverage(complete, sizes or "the static shapes")
        trips = f"runs in which each data-dependent loop makes up to {MOST_UNDECIDED_TRIPS} trips"
        return Coverage(False, f"{sizes}, in {trips}" if sizes else trips)

    def _try_smallest(self, space: SizeSpace) -> None:
        for case in space.up_to(1) if space.count_up_to(1) <= _MOST_SHORT_RUNS else ():
            with suppress(TooMuchWork):
                self._try(space, case, _SHORT_RUN_WORK)

    def _grid(self, space: SizeSpace) -> int:
        """Try all cases up to a bound, as large a one as the work allows."""
        reached, last = 0, space.exhausting_bound
        bounds = [*range(1, min(last or _LARGEST_BOUND, _LARGEST_BOUND) + 1), *[last] * bool(last)]
        for bound in filter(None, bounds):
            if space.count_up_to(bound) > _MOST_CASES * (1 if reached else 10):
                break
            try:
                for case in space.up_to(bound):
                    if reached > 1 and self._spent > _GRID_WORK * self.work_share * (
                        4 if last else 1
                    ):
                        raise TooMuchWork
                    self._try(space, case, _CASE_WORK if reached else self.static_work)
            except TooMuchWork:
                if not reached:
                    raise
                break
            reached = bound
        if not reached:
            raise TooMuchWork("it has too many dynamic sizes to try them all")
        return reached

    def _boundaries(self, space: SizeSpace) -> list[Case]:
        tiles = tile_sizes([*self._problem.target.ops, *self._problem.source.ops])
        tried, limit = [], self._spent + _BOUNDARY_WORK * self.work_share
        cases = [case for case in dict.fromkeys(space.boundaries(tiles)) if case not in self._tried]
        for case in sorted(cases, key=lambda case: max(abs(v) for v in case if isinstance(v, int))):
            if self._spent > limit:
                break
            try:
                self._try(space, case, _CASE_WORK)
                tried.append(case)
            except TooMuchWork:
                continue
        return tried


def _why_open(name: str, obligation: Term) -> str:
    functions = sorted({t.data.name for t in subterms([obligation]) if t.kind == "function"})
    opaque = f"; all it knows of {', '.join(functions)} is that equal inputs give equal results"
    return f"the solver could not decide the check of {name}" + opaque * bool(functions)


def _scalar_names(space: SizeSpace) -> str:
    return ", ".join(knob.name for knob in space.knobs if knob.type is not None)

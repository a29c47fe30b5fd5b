"""Shrinking a program and its transform, with the compiler in the loop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir.symbols import has_body
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage import cuts, sizes
from mlir_validator.workflows.triage.layout import Layout, function_named, without_blank_lines
from mlir_validator.workflows.triage.steps import Plan
from mlir_validator.workflows.triage.trials import (
    INPUT_FILE,
    Clock,
    Failing,
    check,
    compile_all,
    read_all,
)

_LEAST_BATCH, _LARGEST_BATCH = 3, 12
_TRIAL_SECONDS = 2.0
_SLOWDOWN = 3
"""How much longer than the present case a smaller one may take to refute."""


@dataclass(frozen=True)
class Case:
    plan: Plan
    failing: Failing


@dataclass(frozen=True)
class _Candidate:
    key: str
    payload: str
    plan: Plan


def _resized(plan: Plan, resizing: sizes.Resizing) -> _Candidate:
    steps = [replace(step, words=tuple(map(resizing.steps, step.words))) for step in plan.steps]
    return _Candidate(resizing.key, resizing.payload, plan.keeping(steps))


def miniature(
    source: Program,
    plan: Plan,
    whole: Failing | Report,
    compiler: Compiler,
    options: Options,
    clock: Clock,
) -> Case | None:
    """The whole case with small shapes, if that fails: there each step is quick to validate."""
    if isinstance(whole, Report):
        undecided = [f.name for f in whole.functions if f.verdict is Verdict.UNKNOWN]
        options = replace(
            options, function=undecided[0] if len(undecided) == 1 else options.function
        )
    for resizing in sizes.all_at_once(source.text.content):
        small = _resized(plan, resizing)
        text = Text(INPUT_FILE, small.payload)
        outputs = compile_all(compiler, [text], small.plan.transform(), options)
        if clock.remaining > 0 and isinstance(outputs[0], Text):
            ours, theirs = read_all([text, *outputs], compiler)
            result = check(ours, theirs, clock.limit(options))
            if isinstance(result, Failing) and (
                isinstance(whole, Report) or whole.kind == result.kind
            ):
                return Case(small.plan, result)
    return None


class Shrinker:
    """Keeps the kind of failure, and with `last_is_guilty`, the step that causes it."""

    def __init__(
        self, case: Case, compiler: Compiler, options: Options, clock: Clock, last_is_guilty: bool
    ) -> None:
        self._last_is_guilty = last_is_guilty
        self.case, self._compiler, self._clock = case, compiler, clock
        self._options = case.failing.focused(options)
        self._seen: set[tuple[str, Plan]] = set()
        self.finished = False

    def shrink(self) -> Case:
        """Sweeps until one gains nothing. In a sweep, an edit that failed is not tried again."""
        while not self.finished and self._clock.remaining > 0:
            before = self.case
            failed: set[str] = set()
            size = _LEAST_BATCH
            while self._clock.remaining > 0 and (batch := list(islice(self._new(failed), size))):
                # What follows a success in its batch was compiled and read in vain.
                size = _LEAST_BATCH if self._try(batch, failed) else min(2 * size, _LARGEST_BATCH)
            self.finished = self.case is before and self._clock.remaining > 0
        return self.case

    def _new(self, failed: set[str]) -> Iterator[_Candidate]:
        here = {(self.case.failing.source.text.content, self.case.plan)}
        for candidate in self._candidates():
            candidate = replace(candidate, payload=without_blank_lines(candidate.payload))
            identity = candidate.payload, candidate.plan
            if candidate.key not in failed and identity not in self._seen and identity not in here:
                here.add(identity)
                yield candidate

    def _candidates(self) -> Iterator[_Candidate]:
        plan, layout = self.case.plan, Layout(self.case.failing.source)
        payload, steps = layout.content, "\n".join(step.text for step in plan.steps)
        function = function_named(layout.module, self.case.failing.report.name)
        if function is None or not has_body(function):
            return

        resized = partial(_resized, plan)
        yield from (_Candidate(*cut, plan) for cut in cuts.other_symbols(layout, function))
        if self._last_is_guilty:
            yield _Candidate("only the handles", payload, plan.for_last_step())
        yield from map(resized, sizes.all_at_once(payload))
        for position in reversed(range(len(plan.steps) - self._last_is_guilty)):
            if not plan.is_used(position):
                yield _Candidate(
                    f"skip {plan.steps[position].text}", payload, plan.without(position)
                )
        yield from (_Candidate(*cut, plan) for cut in cuts.FunctionCuts(layout, function))
        yield from map(resized, sizes.fewer_dimensions(layout, function))
        yield from map(resized, sizes.one_by_one(payload, steps))
        yield from map(resized, sizes.shorter_loops(layout, function))

    def _try(self, batch: Sequence[_Candidate], failed: set[str]) -> bool:
        """Moves to the first of `batch` that still fails."""
        for plan, alike in groupby(batch, lambda candidate: candidate.plan):
            group = list(alike)
            for candidate, pair in zip(group, self._compiled(group, plan), strict=True):
                if self._clock.remaining <= 0:
                    return False
                self._seen.add((candidate.payload, plan))
                failing = pair and self._fails_alike(*pair, plan)
                if failing:
                    self.case = Case(plan, failing)
                    return True
                failed.add(candidate.key)
        return False

    def _compiled(
        self, group: Sequence[_Candidate], plan: Plan
    ) -> list[tuple[Program, Program] | None]:
        texts = [Text(INPUT_FILE, candidate.payload) for candidate in group]
        outputs = compile_all(self._compiler, texts, plan.transform(), self._limited())
        sources = [t if isinstance(o, Text) else o for t, o in zip(texts, outputs, strict=True)]
        programs = read_all([*sources, *outputs], self._compiler)
        return [
            (source, target)
            if isinstance(source, Program) and isinstance(target, Program)
            else None
            for source, target in zip(programs, programs[len(group) :], strict=False)
        ]

    def _limited(self) -> Options:
        seconds = max(_TRIAL_SECONDS, _SLOWDOWN * self.case.failing.report.seconds)
        return self._clock.limit(self._options, seconds)

    def _fails_alike(self, source: Program, target: Program, plan: Plan) -> Failing | None:
        result = check(source, target, self._limited())
        if not isinstance(result, Failing) or result.kind != self.case.failing.kind:
            return None
        if result.oddities > self.case.failing.oddities:
            return None
        return result if self._last_step_is_guilty(source, plan) else None

    def _last_step_is_guilty(self, source: Program, plan: Plan) -> bool:
        earlier = plan.keeping(plan.steps[:-1])
        if not self._last_is_guilty or all(step.name.endswith(".match") for step in earlier.steps):
            return True
        outputs = compile_all(self._compiler, [source.text], earlier.transform(), self._limited())
        [before] = read_all(outputs, self._compiler)
        return isinstance(before, LocatedError) or not isinstance(
            check(source, before, self._limited()), Failing
        )

"""Shrinking a program and its transform, with the compiler in the loop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.rewriting import Edit
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.pipelines.plans import Plan
from mlir_validator.pipelines.steps import read_all, read_steps
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.dialects.transform import only_schedule
from mlir_validator.syntax.dialects.transform_ops import MATCH
from mlir_validator.syntax.printer import print_op
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage import cuts, sizes
from mlir_validator.workflows.triage.step_sizes import Rewrite
from mlir_validator.workflows.triage.styles import Reader, Style, faithful_text, styles
from mlir_validator.workflows.triage.trials import (
    INPUT_FILE,
    TARGET_FILE,
    Clock,
    Failing,
    check,
    compile_all,
    function_named,
)

_LEAST_BATCH, _LARGEST_BATCH = 6, 24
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
    module: Op
    plan: Plan
    schedule: str
    """What the payload embeds, if the plan could not take it out."""


def _candidate(
    source: Program, plan: Plan, key: str, edit: Edit, rewrite: Rewrite = str
) -> _Candidate:
    steps = [replace(step, words=tuple(map(rewrite, step.words))) for step in plan.steps]
    schedule = rewrite(only_schedule(source.text.content))
    return _Candidate(key, edit.applied_to(source.module), plan.keeping(steps), schedule)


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
    for resizing in sizes.all_at_once(source.module):
        small = _candidate(source, plan, *resizing)
        for readable in (True, False):  # Not every compiler reads every custom form.
            content = (
                faithful_text(source, small.module, compiler.reader)
                if readable
                else print_op(small.module)
            )
            text = Text(INPUT_FILE, content + small.schedule)
            outputs = compile_all(compiler, [text], small.plan.transform(), options)
            if isinstance(outputs[0], Text):
                break
        if clock.remaining > 0 and isinstance(outputs[0], Text):
            ours, theirs = read_all([text, *outputs], compiler.reader)
            result = check(ours, theirs, clock.limit(options))
            if isinstance(result, Failing) and (
                isinstance(whole, Report) or whole.kind == result.kind
            ):
                return Case(small.plan, result)
    return None


def slices_of(failing: Failing, clock: Clock) -> tuple[Edit, Edit] | None:
    if not failing.is_long:
        return None
    from mlir_validator.workflows.triage.slicing import differing_ops

    return differing_ops(failing, clock)


def sliced_pair(failing: Failing, reader: Reader, options: Options, clock: Clock) -> Failing | None:
    """The ops that differ, with small shapes if they still fail so."""

    def edited(old: Failing, edits: Sequence[Edit]) -> Failing | None:
        sides = zip((INPUT_FILE, TARGET_FILE), (old.source, old.target), edits, strict=True)
        texts = [
            Text(name, faithful_text(x, edit.applied_to(x.module), reader))
            for name, x, edit in sides
        ]
        source, target = read_all(texts, reader)
        return (
            new if isinstance(new := check(source, target, clock.limit(options)), Failing) else None
        )

    if not (slices := slices_of(failing, clock)) or not (found := edited(failing, slices)):
        return None
    ours, theirs = (sizes.all_at_once(side.module) for side in (found.source, found.target))
    smaller = (edited(found, (a.edit, b.edit)) for a, b in zip(ours, theirs, strict=False))
    return next((each for each in smaller if each and each.kind == found.kind), found)


class Shrinker:
    """Keeps the kind of failure, and with `last_is_guilty`, the step that causes it."""

    def __init__(
        self, case: Case, compiler: Compiler, options: Options, clock: Clock, last_is_guilty: bool
    ) -> None:
        self._last_is_guilty = last_is_guilty
        self.case, self._compiler, self._clock = case, compiler, clock
        self._options = case.failing.focused(options)
        self._seen: set[tuple[str, Plan]] = set()
        self._first, self._slices = case.failing, slices_of(case.failing, clock.share(0.5))
        self.finished = False

    def shrink(self) -> Case:
        """In the first style in which anything still fails, if only the case as it is."""
        start, source = self.case, self.case.failing.source
        same = _candidate(source, start.plan, "print again", Edit())
        for style in styles(source, self._compiler.reader):
            if self._clock.remaining > 0 and style([source.module])[0]:
                self._sweep(style)
                if self.case is not start or self._try([same], set(), style):
                    break
                self._seen.clear()
        return self.case

    def _sweep(self, style: Style) -> None:
        """Sweeps until one gains nothing. In a sweep, an edit that failed is not tried again."""
        self.finished = False
        while not self.finished and self._clock.remaining > 0:
            before = self.case
            failed: set[str] = set()
            new, size = self._new(failed), _LEAST_BATCH
            while self._clock.remaining > 0 and (batch := list(islice(new, size))):
                # What follows a success in its batch was compiled and read in vain.
                if self._try(batch, failed, style):
                    new, size = self._new(failed), _LEAST_BATCH
                else:
                    size = min(2 * size, _LARGEST_BATCH)
            self.finished = self.case is before and self._clock.remaining > 0

    def _new(self, failed: set[str]) -> Iterator[_Candidate]:
        source = self.case.failing.source
        here = {(print_op(source.module), self.case.plan)}
        for plan, key, edit, rewrite in self._changes():
            if key not in failed:
                candidate = _candidate(source, plan, key, edit, rewrite)
                identity = print_op(candidate.module), candidate.plan
                if identity not in self._seen and identity not in here:
                    here.add(identity)
                    yield candidate

    def _changes(self) -> Iterator[tuple[Plan, str, Edit, Rewrite]]:
        plan, module = self.case.plan, self.case.failing.source.module
        function = function_named(module, self.case.failing.report.name)
        if function is None:
            return
        if self.case.failing is self._first and (slices := self._slices):
            yield plan, "only the ops that differ", slices[0], str
        yield from ((plan, *cut, str) for cut in cuts.other_symbols(module, function))
        if self._last_is_guilty:
            yield plan.for_last_step(), "only the handles", Edit(), str
        yield from ((plan, *each) for each in sizes.all_at_once(module))
        for position in reversed(range(len(plan.steps) - self._last_is_guilty)):
            if not plan.is_used(position):
                yield plan.without(position), f"skip {plan.steps[position].text}", Edit(), str
        yield from ((plan, *cut, str) for cut in cuts.FunctionCuts(function))
        steps = "\n".join(step.text for step in plan.steps)
        resizings = chain(
            sizes.fewer_dimensions(module, function),
            sizes.one_by_one(module, steps),
            sizes.shorter_loops(module, function),
        )
        yield from ((plan, *each) for each in resizings)

    def _try(self, batch: Sequence[_Candidate], failed: set[str], style: Style) -> bool:
        """Moves to the first of `batch` that still fails."""
        printed = zip(batch, style([each.module for each in batch]), strict=True)
        texts = {each: Text(INPUT_FILE, text + each.schedule) for each, text in printed if text}
        for plan, alike in groupby(batch, lambda candidate: candidate.plan):
            group = list(alike)
            pairs = self._compiled([texts[each] for each in group if each in texts], plan)
            for candidate in group:
                if self._clock.remaining <= 0:
                    return False
                self._seen.add((print_op(candidate.module), plan))
                pair = candidate in texts and pairs.get(texts[candidate])
                if failing := pair and self._fails_alike(*pair, plan):
                    self.case = Case(plan, failing)
                    return True
                failed.add(candidate.key)
        return False

    def _compiled(self, texts: Sequence[Text], plan: Plan) -> dict[Text, tuple[Program, Program]]:
        outputs = compile_all(self._compiler, texts, plan.transform(), self._limited())
        made = [pair for pair in zip(texts, outputs, strict=True) if isinstance(pair[1], Text)]
        return {
            step.source.text: (step.source, step.target)
            for step in read_steps(made, self._compiler.reader)
            if isinstance(step.source, Program) and isinstance(step.target, Program)
        }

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
        if not self._last_is_guilty or all(step.name == MATCH for step in earlier.steps):
            return True
        outputs = compile_all(self._compiler, [source.text], earlier.transform(), self._limited())
        [before] = read_all(outputs, self._compiler.reader)
        return isinstance(before, LocatedError) or not isinstance(
            check(source, before, self._limited()), Failing
        )

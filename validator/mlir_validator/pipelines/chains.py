"""A pipeline as the programs between its passes, and how a compiler is made to show them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mlir_encodings.errors import Location
from mlir_encodings.ir.symbols import definitions
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers import Compiler, CompilerFailure, Transform
from mlir_validator.pipelines.plans import Plan, PlanStep, as_one_step, take_apart
from mlir_validator.pipelines.steps import read_all
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.dialects.transform import has_schedule, without_schedule
from mlir_validator.syntax.printer import print_op
from mlir_validator.verdicts.report import Report, Verdict

BEFORE, AFTER = "<before>", "<after>"
"""The names of the programs around a pass. They have no number, so a verdict can be reused."""
NO_SOURCE = "not checked alone: the program before it is not known"

Output = Text | CompilerFailure


@dataclass(frozen=True, kw_only=True)
class Link:
    """One pass, and the program that it left."""

    name: str
    spelling: str
    anchor: str | None = None
    output: str | Report
    """Or why there is none."""
    place: Location | None = None
    """Where its dump is."""
    doubt: str | None = None
    """Why a proof would not show that the pass is right."""
    guess: str | None = None
    """Why a counterexample would not show that it is wrong."""
    unsure: frozenset[str] = frozenset()
    """The functions that use a global which it may have changed, and which no later dump shows."""
    shared: range = range(0)
    """The links of which any may have made a change that only the last one's dump shows."""
    is_partial: bool = False
    """Whether the program before it may lack symbols, so that an error is no one's fault."""


@dataclass(frozen=True)
class Chain:
    source: Text
    links: tuple[Link, ...]

    def between(self, first: int, last: int) -> tuple[Text, Text] | None:
        """The programs before the link `first` and after the link `last`, if both are known."""
        before = self.links[first - 1].output if first else self.source.content
        after = self.links[last].output
        if isinstance(before, Report) or isinstance(after, Report):
            return None
        return Text(BEFORE, before) if first else self.source, Text(AFTER, after)


@dataclass(frozen=True)
class Run:
    """A transform, taken apart into steps that together do what it does."""

    compiler: Compiler
    timeout: float
    payload: Text
    plan: Plan
    output: Output
    """What all the steps make of `payload`, in one call."""

    @staticmethod
    def of(
        compiler: Compiler,
        text: Text,
        payload: Text,
        transform: Transform,
        output: Output,
        timeout: float,
    ) -> Run:
        """`payload` is `text` less its schedule, and `output` what `transform` makes of `text`."""
        plan = take_apart(text, transform)
        if plan.steps and not plan.whole:
            again = output
            if (payload, plan.transform()) != (text, transform):
                [again] = compiler.compile_many([payload], plan.transform(), timeout)
            if _agree(again, output, compiler.reader):
                return Run(compiler, timeout, payload, plan, again)
        return Run(compiler, timeout, text, as_one_step(transform), output)

    def up_to(self, count: int) -> Run:
        """The first `count` steps alone."""
        if count >= len(self.plan.steps):
            return self
        plan = self.plan.keeping(self.plan.steps[:count])
        return replace(self, plan=plan, output=self._compile(self.payload, plan.steps))

    def chain(self, advance: Callable[[int], object] = lambda steps: None) -> Chain:
        """It ends in `output`, or at the step that fails.

        Each pass first runs on the text that the one before it printed. If that ends in another
        program, as when passes share state, each runs after all those before it, in one call.
        """
        outputs: list[Output] = []
        if any(step.kind == "pass" for step in self.plan.steps) and len(self.plan.steps) > 1:
            for output in self._one_at_a_time():
                outputs.append(output)
                advance(1)
        if not outputs or not _are_alike(outputs[-1], self.output):
            outputs = list(self._by_prefixes())
        links = (
            _link(step, output, is_last=number == len(outputs))
            for number, (step, output) in enumerate(zip(self.plan.steps, outputs, strict=False), 1)
        )
        return Chain(self.payload, tuple(links))

    def _one_at_a_time(self) -> Iterator[Output]:
        """A schedule's op needs its handles, so it runs with the ops before it."""
        text, first = self.payload, 0
        steps = self.plan.steps
        for position, step in enumerate(steps):
            yield (output := self._compile(text, steps[first : position + 1]))
            following = steps[position + 1].kind if position + 1 < len(steps) else None
            goes_on = step.kind == following == "schedule op"
            if isinstance(output, CompilerFailure):
                if not goes_on or isinstance(self.output, CompilerFailure):
                    return
            elif not goes_on:
                text, first = Text(f"<after pass {position + 1}>", output.content), position + 1

    def _by_prefixes(self) -> Iterator[Output]:
        for count in range(1, len(self.plan.steps) + 1):
            yield (output := self.up_to(count).output)
            if isinstance(output, CompilerFailure) and isinstance(self.output, CompilerFailure):
                return

    def _compile(self, text: Text, steps: Sequence[PlanStep]) -> Output:
        transform = self.plan.keeping(steps).transform()
        return self.compiler.compile_many([text], transform, self.timeout)[0]


def run_chain(
    compiler: Compiler,
    text: Text,
    transform: Transform,
    output: Output,
    timeout: float,
    advance: Callable[[int], object] = lambda steps: None,
) -> Chain:
    """From `text` itself to `output` itself, which is what `transform` made of it."""
    payload = text
    if has_schedule(text.content):
        payload = Text(text.name, without_schedule(text.content, keep_lines=True))
    run = Run.of(compiler, text, payload, transform, output, timeout)
    *others, last = run.chain(advance).links
    if isinstance(output, Text):
        last = replace(last, output=output.content)
    return Chain(text, (*others, last))


def _link(step: PlanStep, output: Output, is_last: bool) -> Link:
    made: str | Report
    if isinstance(output, Text):
        made = output.content
    elif is_last:
        made = Report(verdict=Verdict.ERROR, reason=str(output))
    else:
        made = Report(verdict=Verdict.UNKNOWN, reason=f"cannot be the last step: {output}")
    anchor = "/".join(step.anchors) or None
    return Link(name=step.name, spelling=step.text, anchor=anchor, output=made)


def _are_alike(first: Output, second: Output) -> bool:
    if isinstance(first, Text) and isinstance(second, Text):
        return first.content == second.content
    if isinstance(first, Text) or isinstance(second, Text):
        return False
    return first.kind == second.kind


def _agree(first: Output, second: Output, reader: Sequence[str] | None) -> bool:
    """Without its schedule, a program may be printed with other aliases and modules."""
    if not (isinstance(first, Text) and isinstance(second, Text)):
        return _are_alike(first, second)
    if first.content.split() == second.content.split():
        return True
    ours, theirs = (
        isinstance(program, Program) and [print_op(op) for _, op in definitions(program.module)]
        for program in read_all([first, second], reader)
    )
    return bool(ours) and ours == theirs

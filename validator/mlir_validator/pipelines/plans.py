"""A transform as a list of steps, passes and schedule ops alike, any of which can be left out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Literal

from mlir_encodings.errors import LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers import Transform
from mlir_validator.compilers.arguments import (
    PIPELINE_OPTIONS,
    option_name,
    option_value,
    without_output_options,
)
from mlir_validator.compilers.external import INTERPRETER, PRELOAD
from mlir_validator.syntax import Text, load_text
from mlir_validator.syntax.dialects.transform import (
    ENTRY_POINT,
    only_schedule,
)
from mlir_validator.syntax.dialects.transform_ops import divided, handles_in, handles_made
from mlir_validator.syntax.grammar.attributes import AttributeSyntax
from mlir_validator.syntax.grammar.brackets import split_commas
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.texts import without_blank_lines

SCHEDULE_FILE = "schedule.mlir"
_LIBRARY = re.compile(r"transform-library-paths=([^\s,{}]+)\}?$")
_ENTRY = re.compile(r"entry-point=([\w$.]+)")
_NOT_A_PASS = re.compile(
    r"(mlir|verify|load|debug|irdl|log|remarks?|time|dump)(-.*)?|print-(op-generic|between-passes)"
    r"|allow-unregistered-dialect|split-input-file|no-implicit-module|disable-verify"
)
_NESTED = re.compile(r"([\w.]+)\s*\((.*)\)", re.DOTALL)


@dataclass(frozen=True)
class PlanStep:
    kind: Literal["pass", "schedule op", "whole"]
    """A "whole" is a transform that could not be taken apart."""
    name: str
    """Such as `canonicalize` or `transform.structured.tile_using_for`."""
    words: tuple[str, ...]
    """A flag and its values, an element of a pipeline, or an op's text."""
    anchors: tuple[str, ...] = ()
    """The ops that a pipeline nests it in."""

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.words).split())


@dataclass(frozen=True)
class Plan:
    steps: tuple[PlanStep, ...]
    options: tuple[str, ...] = ()
    """The arguments that are not passes."""
    pipeline_flag: str = ""
    """How the passes are given, if not as a flag each."""
    interpreter: PlanStep | None = None
    """The pass that runs the schedule, if the user named it."""
    frame: tuple[str, str] = ("", "")
    """The schedule's text before and after its steps."""
    whole: Transform | None = None

    def keeping(self, steps: Sequence[PlanStep]) -> Plan:
        return replace(self, steps=tuple(steps))

    def is_used(self, position: int) -> bool:
        """Whether a later step names a handle that this one makes."""
        later = handles_in(" ".join(step.text for step in self.steps[position + 1 :]))
        return bool(handles_made(self.steps[position].text) & later)

    def for_last_step(self) -> Plan:
        """The last step, and those that make its handles."""
        plan = self
        for position in reversed(range(len(self.steps) - 1)):
            plan = plan if plan.is_used(position) else plan.without(position)
        return plan

    def without(self, position: int) -> Plan:
        return self.keeping(self.steps[:position] + self.steps[position + 1 :])

    def transform(self) -> Transform:
        if self.whole:
            return self.whole
        script = [step for step in self.steps if step.kind == "schedule op"]
        passes = [step for step in self.steps if step.kind == "pass"]
        if script and (runs := self.interpreter):
            position = self.steps.index(script[0])
            if position or len(runs.anchors) > 1 or runs.text.lstrip("-") != INTERPRETER:
                passes.insert(position, runs)
        words = [word for step in passes for word in step.words]
        if self.pipeline_flag and passes:
            pipeline = _nested(passes, 0)
            is_long = self.pipeline_flag.startswith("--")
            words = [f"{self.pipeline_flag}={pipeline}"] if is_long else ["-p", pipeline]
        body = "".join(f"    {step.words[0]}\n" for step in script)
        schedule = Text(SCHEDULE_FILE, body.join(self.frame)) if script else None
        return Transform((*self.options, *words), schedule)


def _nested(passes: Sequence[PlanStep], depth: int) -> str:
    parts: list[str] = []
    for anchor, group in groupby(passes, lambda step: step.anchors[depth : depth + 1]):
        steps = list(group)
        inner = [f"{anchor[0]}({_nested(steps, depth + 1)})"] if anchor else []
        parts += inner or [step.words[0] for step in steps]
    return ",".join(parts)


def _pipeline_steps(pipeline: str, anchors: tuple[str, ...] = ()) -> Iterator[PlanStep]:
    for element in split_commas(pipeline):
        if nested := _NESTED.fullmatch(element):
            yield from _pipeline_steps(nested[2], (*anchors, nested[1]))
        else:
            yield PlanStep("pass", element.partition("{")[0].strip(), (element,), anchors)


def _passes(arguments: Sequence[str]) -> Plan:
    steps: list[PlanStep] = []
    options: list[str] = []
    flag, follows_pass, rest = "", False, iter(without_output_options(arguments))
    for argument in rest:
        name = option_name(argument)
        if name in {"pass-pipeline", *PIPELINE_OPTIONS}:
            flag, follows_pass = "-p" if name == "p" else f"--{name}", False
            steps += _pipeline_steps(option_value(argument, rest))
        elif name and not _NOT_A_PASS.fullmatch(name):
            steps.append(PlanStep("pass", name, (argument,)))
            follows_pass = True
        elif not name and follows_pass:
            steps[-1] = replace(steps[-1], words=(*steps[-1].words, argument))
        else:
            options.append(argument)
            follows_pass = False
    if flag:
        # Beside a pipeline, no flag is a pass.
        options += [word for step in steps if step.words[0][0] == "-" for word in step.words]
        steps = [step for step in steps if step.words[0][0] != "-"]
    return Plan(tuple(steps), tuple(options), flag)


def _embedded_schedule(text: Text) -> str:
    """With the aliases written out, which stay behind in the payload."""
    source = Source(text)
    syntax = AttributeSyntax(source.content, source.location)
    with suppress(LocatedError):
        while syntax.sees(("#", "!")):
            syntax.define_alias()
    return syntax.expanded(only_schedule(source.content))


def take_apart(text: Text, transform: Transform) -> Plan:
    """The steps to apply to `text` less its schedule. A `whole` one applies to `text` itself."""
    plan, schedule = _passes(transform.arguments), transform.schedule
    steps = list(plan.steps)
    preloads = [step for step in steps if step.name == PRELOAD]
    if len(preloads) == 1 and not schedule and (path := _LIBRARY.search(preloads[0].text)):
        schedule = load_text(path[1])
        steps.remove(preloads[0])
    script = without_blank_lines(Source(schedule).content if schedule else _embedded_schedule(text))
    interpreters = [step for step in steps if step.name == INTERPRETER]
    if not script:
        return plan
    runs = interpreters[0] if interpreters else None
    entry = _ENTRY.search(runs.text) if runs else None
    parts = divided(script, entry[1] if entry else ENTRY_POINT)
    if parts is None or len(interpreters) > 1:
        return as_one_step(transform)
    position = steps.index(runs) if runs else 0
    before, ops, after = parts
    script_steps = (PlanStep("schedule op", op.name, (op.text,)) for op in ops)
    steps[position : position + len(interpreters)] = script_steps
    terminator, _, rest = after.partition("}")
    frame = f"{before.rstrip()}\n", f"    {terminator.strip()}\n  }}{rest}"
    return replace(plan, steps=tuple(steps), interpreter=runs, frame=frame)


def as_one_step(transform: Transform) -> Plan:
    schedule = transform.schedule and Text(SCHEDULE_FILE, transform.schedule.content)
    step = PlanStep("whole", "the whole transform", transform.arguments)
    return Plan((step,), whole=Transform(transform.arguments, schedule))

"""Finding the step that first goes wrong, by validating each against the one before it."""

from dataclasses import dataclass

from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.pipelines.steps import read_all
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.report import Report
from mlir_validator.workflows.triage.steps import Plan, Step
from mlir_validator.workflows.triage.trials import Clock, Failing, check, compile_all

UNCHANGED, NOT_REACHED = "changed nothing", "not reached"


@dataclass(frozen=True)
class CheckedStep:
    step: Step
    outcome: str
    """A verdict, or why there is none."""


@dataclass(frozen=True)
class Guilt:
    outcomes: list[str]
    position: int | None = None
    failing: Failing | None = None
    """The programs before and after the guilty step."""
    before_schedule: Text | None = None
    """What the schedule starts from, if one of its ops is guilty."""
    unread: tuple[Step, ...] = ()
    """The steps just before it whose output could not be read, and which may be guilty instead."""


def find_guilty_step(
    source: Program,
    compiler: Compiler,
    plan: Plan,
    options: Options,
    clock: Clock,
    target: Program | LocatedError,
    known: Failing | Report | None,
) -> Guilt:
    """`target` is what all the steps make, and `known` what that got against `source`."""
    outcomes = [NOT_REACHED] * len(plan.steps)
    before, printed, before_schedule = source, source.text, None
    unread: list[Step] = []

    for position, step in enumerate(plan.steps):
        if step.kind != "schedule op":
            before_schedule = None
        elif before_schedule is None:
            before_schedule = before.text
        if step is plan.steps[-1] and isinstance(target, Program):
            output: Text | LocatedError = target.text
        else:
            prefix = plan.keeping(plan.steps[: position + 1]).transform()
            [output] = compile_all(compiler, [source.text], prefix, options)
        if isinstance(output, Text) and output.content == printed.content:
            outcomes[position] = UNCHANGED
            unread.clear()
            continue
        is_final = isinstance(target, Program) and output == target.text
        [after] = [target] if is_final else read_all([output], compiler.reader)
        if isinstance(after, LocatedError):
            outcomes[position] = f"cannot be the last step: {after.message.splitlines()[0]}"
            unread.append(step)
            continue
        # One hard step must leave time for those after it.
        limited = clock.share(1 if step is plan.steps[-1] else 0.5).limit(options)
        result = (before is source and is_final and known) or check(before, after, limited)
        if isinstance(result, Failing):
            outcomes[position] = str(result.report.verdict)
            return Guilt(outcomes, position, result, before_schedule, tuple(unread))
        unread.clear()
        same = result.functions and all(each.method == "identity" for each in result.functions)
        outcomes[position] = UNCHANGED if same else str(result.verdict)
        before = before if same else after
        printed = after.text
    return Guilt(outcomes)

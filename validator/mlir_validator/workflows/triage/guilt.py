"""Finding the step that first goes wrong, by validating each against the one before it."""

from itertools import islice

from mlir_encodings.errors import LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.chains import Run
from mlir_validator.pipelines.conclusions import ChainCheck, Checked, Span
from mlir_validator.pipelines.plans import PlanStep
from mlir_validator.pipelines.steps import read_all
from mlir_validator.syntax import Program, Text
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage.trials import TARGET_FILE, Clock, Failing, check

UNCHANGED, NOT_REACHED = "changed nothing", "not reached"


@dataclass(frozen=True)
class CheckedStep:
    step: PlanStep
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
    unread: tuple[PlanStep, ...] = ()
    """The steps just before it whose output could not be read, and which may be guilty instead."""


def find_guilty_step(
    run: Run,
    source: Program,
    target: Program | LocatedError,
    known: Failing | Report | None,
    options: Options,
    clock: Clock,
) -> Guilt:
    """`source` and `target` are the two ends of `run`, and `known` is what they got."""
    steps, checking = run.plan.steps, ChainCheck(run.chain())
    programs: dict[str, Program | LocatedError] = {source.text.content: source}
    if isinstance(target, Program):
        programs.setdefault(target.text.content, target)

    def read(text: Text) -> Program | LocatedError:
        if text.content not in programs:
            [programs[text.content]] = read_all(
                [Text(TARGET_FILE, text.content)], run.compiler.reader
            )
        return programs[text.content]

    def outcome(position: int) -> str:
        result, output = checking.result(Span(position, position)), links[position].output
        if isinstance(output, Report):
            return (output.reason or "").splitlines()[0]
        if isinstance(after := programs.get(output), LocatedError):
            return f"cannot be the last step: {after.message.splitlines()[0]}"
        return str(result.report.verdict) if result and result.changed else UNCHANGED

    links, found = checking.chain.links, dict[Span, Failing]()
    # Later rounds could not tell one step from another.
    for spans in islice(checking.rounds(), 2):
        for span in spans:
            pair = checking.chain.between(*span)
            assert pair
            before, after = map(read, pair)
            # One hard step must leave time for those after it.
            limited = clock.share(1 if span.last == len(steps) - 1 else 0.5).limit(options)
            is_known = before is source and after is target
            result = (is_known and known) or check(before, after, limited)
            if isinstance(result, Failing):
                found[span] = result
                result = Report(verdict=Verdict.COUNTEREXAMPLE, functions=(result.report,))
            methods = {each.method for each in result.functions}
            checking.found[span] = Checked(result, changed=methods != {"identity"})
            if span in found:
                break
            if methods == {"identity"}:  # The earlier text has the user's own names.
                programs[pair[1].content] = before
    if not found:
        return Guilt([outcome(position) for position in range(len(steps))])
    first, last = guilty = min(found)
    outcomes = [*map(outcome, range(last)), str(Verdict.COUNTEREXAMPLE)]
    outcomes += [NOT_REACHED] * (len(steps) - len(outcomes))
    start = next(at for at, step in enumerate(steps) if step.kind == steps[last].kind)
    ends = checking.chain.between(start, last) if steps[last].kind == "schedule op" else None
    scheduled = ends and read(ends[0])
    before_schedule = scheduled.text if isinstance(scheduled, Program) else None
    return Guilt(outcomes, last, found[guilty], before_schedule, steps[first:last])

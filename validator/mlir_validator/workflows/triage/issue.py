"""A finding as Markdown, ready for an issue tracker."""

from collections.abc import Iterator

from mlir_validator.outputs.markdown import block, code, table, text
from mlir_validator.pipelines.plans import SCHEDULE_FILE
from mlir_validator.version import VERSION
from mlir_validator.workflows.triage import wording
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.reproducer.program import REPRODUCER_FILE
from mlir_validator.workflows.triage.runner import Confirmation
from mlir_validator.workflows.triage.trials import INPUT_FILE, TARGET_FILE

WITNESS_FILE = "witness.json"
_LONGEST_STEP = 100


def issue_text(finding: Finding, confirmation: Confirmation) -> str:
    return "\n\n".join(_paragraphs(finding, confirmation)) + "\n"


def _paragraphs(finding: Finding, confirmation: Confirmation) -> Iterator[str]:
    yield f"# {text(wording.title(finding))}"
    yield "\n".join(f"- **{label}:** {text(fact)}" for label, fact in wording.facts(finding))
    yield from map(text, (*finding.notes, *finding.report.warnings))
    yield "## To reproduce"
    yield from (f"{code(INPUT_FILE)}:", block(finding.source.text.content, "mlir"))
    if finding.transform and finding.transform.schedule:
        yield from (f"{code(SCHEDULE_FILE)}:", block(finding.transform.schedule.content, "mlir"))
    if finding.command:
        yield block(wording.command_line(finding), "sh")
    yield f"The output, {code(TARGET_FILE)}:"
    yield block(finding.target.text.content, "mlir")
    yield from ("## What goes wrong", block(finding.counterexample.story))
    yield from (text(f"This assumes that {each}.") for each in finding.report.assumptions)
    yield from _under_the_runner(confirmation)
    for repair in finding.repairs:
        yield "## A repair"
        yield f"With this change the output is proved to refine the input: {text(repair.summary)}."
        yield block(repair.diff, "diff")
    if len(finding.steps) > 1:
        yield "## The steps"
        yield f"Each was validated against the one before it, in {code(f'@{finding.function}')}."
        rows = (
            (str(number), code(_shortened(each.step.text)), text(each.outcome))
            for number, each in enumerate(finding.steps, 1)
        )
        yield table(("", "step", "outcome"), rows)
    replay = code(f"mlir-validate replay {WITNESS_FILE}")
    yield f"Written by mlir-validator {VERSION}. {replay} runs both programs on the witness again."


def _shortened(step: str) -> str:
    step = step.partition(" : ")[0]
    return step if len(step) <= _LONGEST_STEP else f"{step[: _LONGEST_STEP - 1]}…"


def _under_the_runner(confirmation: Confirmation) -> Iterator[str]:
    yield "## Under mlir-runner"
    reproducer = confirmation.reproducer
    if reproducer:
        what = f"{code(REPRODUCER_FILE)} calls both functions on that input, and needs only MLIR."
        yield " ".join([what, *map(text, reproducer.notes)])
        yield block(reproducer.script(confirmation.tools), "sh")
    if confirmation.output:
        yield block(confirmation.output)
    if confirmation.status != "confirmed":
        yield f"**{confirmation.status.capitalize()}:** {text(confirmation.why.rstrip('.'))}."
    elif confirmation.why not in confirmation.output:
        yield text(f"There, {confirmation.why}.")

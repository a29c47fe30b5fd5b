"""The sentences that a finding's report, its page and the terminal share."""

import shlex

from mlir_encodings.ir import Op
from mlir_validator.pipelines.plans import PlanStep
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.trials import INPUT_FILE, TARGET_FILE

_EFFECTS = {
    "value": "gives a wrong value",
    "poison": "makes a defined value poison",
    "ub": "introduces undefined behaviour",
    "shape": "changes a result's shape",
    "memory": "leaves memory wrong",
    "interface": "changes the module's interface",
}


def step_name(step: PlanStep) -> str:
    return f"the {step.name} pass" if step.kind == "pass" else step.name


def title(finding: Finding) -> str:
    unnamed = (
        "the transform"
        if finding.steps
        else "reading and printing"
        if finding.transform
        else "the target"
    )
    sentence = f"{step_name(finding.step) if finding.step else unnamed} {_EFFECTS[finding.failure]}"
    return sentence if sentence.startswith("transform.") else sentence[0].upper() + sentence[1:]


def _place(op: Op, file: str) -> str:
    return f"{op.name} at {file}:{op.location.line}"


def facts(finding: Finding) -> list[tuple[str, str]]:
    """Rows of a label and plain text."""
    rows = [("Compiler", finding.compiler)] if finding.compiler else []
    if finding.step:
        number = next(n for n, each in enumerate(finding.steps, 1) if each.step is finding.step)
        rows.append(("Guilty step", f"{finding.step.name} (step {number} of {len(finding.steps)})"))
    rows.append(("Failure", f"{finding.failure}, in @{finding.function}"))
    if blame := finding.blame:
        rows.append(("Goes wrong at", _place(blame.op, TARGET_FILE)))
        if blame.origin:
            label = "Which came from" if blame.traced else "Nearest source op"
            rows.append((label, _place(blame.origin, INPUT_FILE)))
    size = f"{finding.payload_lines} line{'s' * (finding.payload_lines != 1)}"
    size += f" (from {finding.original_lines})" * (finding.original_lines > finding.payload_lines)
    if finding.evidence and finding.evidence.shapes:
        count = finding.evidence.input_values
        size += f", {count:,} input value{'s' * (count != 1)}"
    rows.append(("Input", size))
    return rows + [("Proved repair", repair.summary) for repair in finding.repairs]


def command_line(finding: Finding) -> str:
    return shlex.join(finding.command)

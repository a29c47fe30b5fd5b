"""Writing a finding out as a folder of files."""

import json
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import Op
from mlir_validator.pipelines.plans import SCHEDULE_FILE
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.issue import WITNESS_FILE, issue_text
from mlir_validator.workflows.triage.lit_test import lit_test
from mlir_validator.workflows.triage.page import page_text
from mlir_validator.workflows.triage.reproducer.program import REPRODUCER_FILE
from mlir_validator.workflows.triage.runner import Confirmation, confirm_with_runner
from mlir_validator.workflows.triage.trials import INPUT_FILE, TARGET_FILE

REPORT_FILE, SUMMARY_FILE = "report.md", "finding.json"


def summary(finding: Finding, confirmation: Confirmation) -> dict[str, Any]:
    """The report of the shrunk pair as `pair --json` has it, with the key `triage` added."""

    def place(op: Op | None) -> dict[str, Any] | None:
        return {"op": op.name, "line": op.location.line} if op else None

    blame = finding.blame
    report = Report(
        verdict=Verdict.COUNTEREXAMPLE, functions=(finding.report,), compiler=finding.compiler
    )
    return report.to_json() | {
        "triage": {
            "step": finding.step and finding.step.name,
            "steps": [{"step": each.step.name, "outcome": each.outcome} for each in finding.steps],
            "command": list(finding.command),
            "lines": finding.payload_lines,
            "blamed": place(blame.op if blame else None),
            "origin": place(blame.origin if blame else None),
            "repairs": [
                {"kind": r.kind, "summary": r.summary, "diff": r.diff} for r in finding.repairs
            ],
            "runner": {"status": confirmation.status, "why": confirmation.why},
            "notes": list(finding.notes),
        }
    }


def _is_summary(path: Path) -> bool:
    try:
        return path.is_file() and "runner" in json.loads(path.read_bytes())["triage"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def require_usable(directory: Path) -> None:
    """A report may replace an earlier one, and nothing else."""
    try:
        taken = directory.exists() and any(directory.iterdir())
    except OSError as error:
        raise InvalidInput(
            f"cannot write a report: {error.strerror}", Location(str(directory))
        ) from None
    if taken and not _is_summary(directory / SUMMARY_FILE):
        problem = "this folder holds files that are not a report: give an empty or new one"
        raise InvalidInput(problem, Location(str(directory)))


def write_folder(
    finding: Finding, directory: Path, confirmation: Confirmation | None = None
) -> Confirmation:
    """Runs the reproducer, unless `confirmation` has what that gave."""
    require_usable(directory)
    confirmation = confirmation or confirm_with_runner(finding)
    reproducer, transform = confirmation.reproducer, finding.transform
    script = reproducer.script(confirmation.tools) if reproducer else None
    files = {
        SUMMARY_FILE: json.dumps(summary(finding, confirmation), indent=1, allow_nan=False) + "\n",
        INPUT_FILE: finding.source.text.content,
        SCHEDULE_FILE: transform.schedule.content if transform and transform.schedule else None,
        TARGET_FILE: finding.target.text.content,
        REPRODUCER_FILE: reproducer.program if reproducer else None,
        "run.sh": script and f'cd "$(dirname "$0")" || exit\n{script}',
        "test.mlir": lit_test(finding),
        "report.html": page_text(finding, confirmation),
        REPORT_FILE: issue_text(finding, confirmation),
    }
    for name in (*files, WITNESS_FILE):
        # Writing through a link would replace a file outside the report.
        if (directory / name).is_symlink() or files.get(name, "") is None:
            (directory / name).unlink(missing_ok=True)
    for name, content in files.items():
        if content is not None:
            write_atomically(directory / name, content)
    finding.witness_file().save(directory / WITNESS_FILE)
    return confirmation

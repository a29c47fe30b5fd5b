"""Running a finding's reproducer under mlir-runner, which owes nothing to our semantics."""

import re
import signal
from dataclasses import field
from typing import Literal

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir.traits import Launches, ParallelLoop
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.memory import why_out_of_memory
from mlir_validator.system.processes import ToolTimeout, run_process
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.reproducer.code import SOURCE_FAULT, WRONG
from mlir_validator.workflows.triage.reproducer.harness import TARGET_STARTS
from mlir_validator.workflows.triage.reproducer.lowering import Toolchain, find_toolchain
from mlir_validator.workflows.triage.reproducer.program import Reproducer, build_reproducer

_LOWERING_SECONDS, _RUNNING_SECONDS = 60.0, 20.0
_TRAPS = {-signal.SIGSEGV, -signal.SIGFPE, -signal.SIGILL, -signal.SIGABRT, -signal.SIGBUS}
_FAILED_ASSERTION = 1
_MOST_LINES = 24


@dataclass(frozen=True)
class Confirmation:
    status: Literal["confirmed", "not reproduced", "cannot run"]
    why: str
    """The line that shows the bug, or else the reason."""
    output: str = ""
    reproducer: Reproducer | None = None
    tools: Toolchain = field(default_factory=Toolchain)


def confirm_with_runner(finding: Finding) -> Confirmation:
    tools = find_toolchain()
    first = _attempt(finding, tools, shield_source=False)
    if first.status == "not reproduced":
        # MLIR's parser, folders and lowering run on the source too, and may share the bug.
        second = _attempt(finding, tools, shield_source=True)
        return second if second.status == "confirmed" else first
    return first


def _first_error(diagnostics: str) -> str:
    if "Stack dump" in diagnostics:
        return "it crashes"
    errors = re.findall(r"(?:error|Error): (.*)", diagnostics)
    return str(errors[0] if errors else diagnostics.strip().partition("\n")[0])[:300]


def _attempt(finding: Finding, tools: Toolchain | None, shield_source: bool) -> Confirmation:
    try:
        reproducer = build_reproducer(finding, tools, shield_source)
    except LocatedError as error:
        return Confirmation("cannot run", error.message)
    if tools is None:
        why = "no mlir-opt with its mlir-runner is on PATH"
        return Confirmation("cannot run", why, reproducer=reproducer)
    lower, execute = reproducer.commands(tools, str(tools.library))
    try:
        lowered = run_process(lower, reproducer.program, _LOWERING_SECONDS)
        if lowered.returncode:
            why = f"{tools.optimiser} cannot lower it: {_first_error(lowered.stderr)}"
            return Confirmation("cannot run", why, "", reproducer, tools)
        ran = run_process(execute, lowered.stdout, _RUNNING_SECONDS)
    except ToolTimeout as error:
        return Confirmation("cannot run", error.message, "", reproducer, tools)
    except MemoryError as error:
        return Confirmation("cannot run", why_out_of_memory(error), "", reproducer, tools)
    lines = ran.stdout.splitlines()
    output = "\n".join(lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES))

    def result(
        status: Literal["confirmed", "not reproduced", "cannot run"], why: str
    ) -> Confirmation:
        return Confirmation(status, why, output, reproducer, tools)

    if excuse := next((line for line in lines if line.startswith(SOURCE_FAULT)), None):
        return result("not reproduced", excuse.removeprefix(SOURCE_FAULT))
    if TARGET_STARTS not in lines:
        return result(
            "cannot run", f"the run stops before the target: {_first_error(ran.stderr or output)}"
        )
    after = lines[lines.index(TARGET_STARTS) + 1 :]
    if proof := next((line for line in after if line.startswith(WRONG)), None):
        return result("confirmed", proof.removeprefix(WRONG))
    if finding.failure == "ub" and ran.returncode in _TRAPS:
        return result("confirmed", f"the target dies of {signal.Signals(-ran.returncode).name}")
    if finding.failure == "ub" and ran.returncode == _FAILED_ASSERTION and after:
        return result("confirmed", f"an assertion fails in the target: {' '.join(after)[:300]}")
    if finding.evidence and finding.evidence.needs_order:
        return result(
            "not reproduced", "the failure needs a visit order that the runner does not take"
        )
    if (
        finding.failure == "ub"
        and finding.blame
        and any(map(finding.blame.op.has, (ParallelLoop, Launches)))
    ):
        return result("not reproduced", "iterations race, which a sequential run does not show")
    unseen = {
        "poison": "no check sees how the poison is made",
        "ub": "no check sees this kind of UB",
    }
    return result(
        "not reproduced", unseen.get(finding.failure, "both programs gave the same values")
    )

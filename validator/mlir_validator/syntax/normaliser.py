"""Has an opt-like tool verify many texts, and print them in generic form, in one process."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax import limits
from mlir_validator.system.batches import map_batched
from mlir_validator.system.processes import ToolTimeout, run_process

_FLAGS = (
    "--allow-unregistered-dialect",
    "--disable-symbolication",
    "--split-input-file",
    "--mlir-disable-threading",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
)
_MARKER = "\n// -----\n"
_OUTPUT_MARKER = re.compile(r"^// -----$", re.MULTILINE)
_ERROR = re.compile(
    r"^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):(\d+): error: (.*)", re.MULTILINE
)
# Complaints of the verifier about what another release, or xDSL, rightly prints.
_OTHER_VERSION = re.compile(
    r"op expects number of operands to match the arity of mapper"
    r"|unregistered operation|requires attribute"
)
_OTHER_FORM = "'tosa."
"""Each release verifies these ops differently, so it takes another tool to accept one."""


@dataclass(frozen=True, slots=True)
class Printed:
    """`first_line` is where the text began in the batch, which its locations count from."""

    text: str
    first_line: int


@dataclass(frozen=True, slots=True)
class Refusal:
    """`final` if the text is invalid for sure, not just in a syntax that this tool lacks."""

    message: str
    line: int = 0
    column: int = 0
    final: bool = False
    kind: str = "refused"


def normalise(tool: Sequence[str], texts: Sequence[str]) -> list[Printed | Refusal]:
    return map_batched(lambda batch: _normalise_together(tool, batch), texts, len(texts))


def _normalise_together(
    tool: Sequence[str], texts: Sequence[str]
) -> list[Printed | Refusal] | Refusal:
    batch = _MARKER.join(texts)
    seconds = limits.NORMALISER_SECONDS + len(batch) / limits.NORMALISER_BYTES_PER_SECOND
    try:
        finished = run_process([*tool, *_FLAGS], batch, seconds)
    except ToolTimeout as error:
        return Refusal(error.message, kind="hung")
    first_lines = list(accumulate((text.count("\n") + 2 for text in texts[:-1]), initial=1))
    outputs = _OUTPUT_MARKER.split(finished.stdout)
    refusals = _refusals(finished.stderr, first_lines)
    complaint = finished.stderr.strip().partition("\n")[0] or "it printed nothing"
    unexplained = Refusal(f"'{tool[0]}' failed: {complaint}")
    if finished.returncode in (0, 1) and len(outputs) == len(texts):
        return [
            Printed(output, first_lines[at]) if output.strip() else refusals.get(at, unexplained)
            for at, output in enumerate(outputs)
        ]
    crashed = finished.returncode not in (0, 1, 2)
    if len(texts) == 1 or not (crashed or refusals or finished.stdout):
        return [refusals.get(0, unexplained)] * len(texts)
    return replace(unexplained, kind="crashed")


def _refusals(diagnostics: str, first_lines: Sequence[int]) -> dict[int, Refusal]:
    """The first error of each text, by its place in the batch."""
    refusals: dict[int, Refusal] = {}
    errors = list(_ERROR.finditer(diagnostics))
    ends = [error.start() for error in errors[1:]] + [len(diagnostics)]
    for error, end in zip(errors, ends, strict=False):
        line = int(error[1] or 1) + int(error[2]) - 1
        at = max(bisect_right(first_lines, line) - 1, 0)
        by_verifier = "note: see current operation" in diagnostics[error.end() : end]
        final = by_verifier and not _OTHER_VERSION.search(error[4])
        refusal = Refusal(error[4], max(line - first_lines[at] + 1, 0), int(error[3]), final)
        if final and error[4].startswith(_OTHER_FORM):
            refusal = replace(refusal, final=False, kind="unverified")
        refusals.setdefault(at, refusal)
    return refusals

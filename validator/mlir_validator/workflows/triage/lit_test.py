"""A lit test that fails for as long as the compiler has the bug."""

import shlex
from dataclasses import replace

from mlir_validator.checking.options import Options
from mlir_validator.outputs.printable import printable
from mlir_validator.pipelines.plans import SCHEDULE_FILE
from mlir_validator.workflows.gate.entry_options import flags_of
from mlir_validator.workflows.triage import wording
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.trials import INPUT_FILE, TARGET_FILE


def _flags(options: Options) -> list[str]:
    """Those that say what is wrong, without those that steered the search."""
    usual = Options()
    options = replace(options, function=None, cross_check=False)
    return flags_of(replace(options, timeout=usual.timeout, method=usual.method))


def _word(word: str) -> str:
    """Quoted for lit's shell, with the report's files found from the test's own place."""
    if word == INPUT_FILE:
        return "%s"
    quoted = shlex.quote(" ".join(word.split()).replace("%", "%%"))
    return quoted.replace(SCHEDULE_FILE, f"%S/{SCHEDULE_FILE}")


def lit_test(finding: Finding) -> str:
    command, flags = list(map(_word, finding.command)), _flags(finding.options)
    if not command:
        runs = [["mlir-validate", "pair", "%s", f"%S/{TARGET_FILE}", *flags]]
    elif command[:2] == ["mlir-validate", "run"]:
        runs = [[*command[:3], *flags, *command[3:]]]
    else:
        runs = [[*command, "-o", "%t"], ["mlir-validate", "pair", "%s", "%t", *flags]]
    lines = [f"// RUN: {' '.join(words)}" for words in runs]
    summary = " ".join(wording.title(finding).replace(":", " ").split())
    return printable("\n".join([*lines, "", f"// {summary}.", finding.source.text.content]))

"""A lit test that fails for as long as the compiler has the bug."""

import shlex

from mlir_validator.options import Options
from mlir_validator.printable import printable
from mlir_validator.triage import wording
from mlir_validator.triage.finding import Finding
from mlir_validator.triage.steps import SCHEDULE_FILE
from mlir_validator.triage.trials import INPUT_FILE, TARGET_FILE


def _flags(options: Options) -> list[str]:
    flags = ["--order", options.order] * (options.order != Options.order)
    flags += ["--strict-float"] * options.strict_float + ["--may-alias"] * options.may_alias
    flags += [f"--scratch={start}:{end}" for start, end in options.scratch]
    return flags + [f"--iab-unit={options.iab_unit}"] * (options.iab_unit is not None)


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

"""The folder of one cause."""

import shlex
import time
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, Transform
from mlir_validator.syntax import Text
from mlir_validator.system.files import write_atomically
from mlir_validator.workflows.hunt.causes import Example
from mlir_validator.workflows.hunt.trials import INPUT_NAME

TRIAGE_SECONDS = 20.0


def write_example(folder: Path, compiler: Compiler, example: Example) -> None:
    """The generated program, headed by the command that fails on it."""
    command = compiler.command(INPUT_NAME, Transform(example.arguments), _text(example))
    heading = "".join(f"// {line}\n" for line in shlex.join(command).splitlines())
    write_atomically(folder / INPUT_NAME, heading + example.text)


def _text(example: Example) -> Text:
    return Text(INPUT_NAME, example.text)


@dataclass(frozen=True, kw_only=True)
class WriteUp:
    folder: Path
    compiler: Compiler
    example: Example
    options: Options
    ends: float

    def __call__(self) -> str:
        """Triages the example into the folder, and says what the runner made of it."""
        from mlir_validator.workflows.triage.folder import write_folder
        from mlir_validator.workflows.triage.investigation import triage

        budget = min(TRIAGE_SECONDS, max(1.0, self.ends - time.time()))
        # The failure is known to be there, so it gets more patience than the search had.
        options = replace(self.options, timeout=max(self.options.timeout, budget / 2))
        transform = Transform(self.example.arguments)
        finding = triage(_text(self.example), self.compiler, transform, options, budget)
        if finding is None:
            return "not found again"
        confirmation = write_folder(finding, self.folder / "report")
        return f"{confirmation.status}: {confirmation.why}"

"""The embedded compiler, which needs no MLIR: xDSL's passes and tiling, and our reductions."""

from collections.abc import Sequence

from mlir_validator.compilers.in_process import run_in_process, xdsl_version
from mlir_validator.compilers.interface import Compiler, OverflowFlags, Transform
from mlir_validator.syntax import Text

BUILTIN = "builtin"


class Builtin(Compiler):
    name = BUILTIN

    def __init__(self, overflow_flags: OverflowFlags) -> None:
        self.overflow_flags = overflow_flags

    @property
    def version(self) -> str:
        return xdsl_version()

    @property
    def description(self) -> str:
        return f"{self.name} ({self.version}, --overflow-flags {self.overflow_flags})"

    def _command(self, input_name: str, transform: Transform, embedded: bool) -> list[str]:
        policy = ["--overflow-flags", "justified"] if self.overflow_flags == "justified" else []
        return validator_command(input_name, ["--tool", BUILTIN, *policy], transform)

    def _compile(self, text: Text, transform: Transform, timeout: float) -> str:
        from mlir_validator.compilers.embedded.driver import transformed

        return run_in_process(
            self.name, lambda: transformed(text, transform, self.overflow_flags), text, timeout
        )


def validator_command(
    input_name: str, flags: Sequence[str], transform: Transform, command: str = "run"
) -> list[str]:
    """Our own command for a transform. `flags` choose the compiler and the options."""
    schedule = ["--schedule", transform.schedule.name] if transform.schedule else []
    passes = ["--", *transform.arguments] if transform.arguments else []
    return ["mlir-validate", command, input_name, *flags, *schedule, *passes]

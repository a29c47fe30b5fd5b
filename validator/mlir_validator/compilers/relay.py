"""The embedded compiler for the schedule, and then an opt tool for the passes."""

from mlir_validator.compilers.builtin import Builtin, validator_command
from mlir_validator.compilers.interface import Compiler, Transform
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.transform import has_schedule

_RUNS_THE_SCHEDULE = "transform-interpreter"


class Relay(Compiler):
    def __init__(self, builtin: Builtin, tool: Compiler) -> None:
        self._builtin, self._tool, self.name = builtin, tool, tool.name

    @property
    def version(self) -> str:
        return self._tool.version

    @property
    def description(self) -> str:
        return f"{self._builtin.description}, then {self._tool.description}"

    @property
    def reader(self) -> list[str] | None:
        return self._tool.reader

    def require(self) -> None:
        self._tool.require()

    def _command(self, input_name: str, transform: Transform, embedded: bool) -> list[str]:
        flags = ["--tool", self.name, "--overflow-flags", self._builtin.overflow_flags]
        return validator_command(input_name, flags, transform)

    def _compile(self, text: Text, transform: Transform, timeout: float) -> str:
        passes = tuple(x for x in transform.arguments if x.lstrip("-") != _RUNS_THE_SCHEDULE)
        if transform.schedule or has_schedule(text.content):
            text = self._builtin.compile(text, Transform((), transform.schedule), timeout)
        return (
            self._tool.compile(text, Transform(passes), timeout).content if passes else text.content
        )

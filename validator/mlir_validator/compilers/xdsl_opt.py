"""xdsl-opt. Starting it costs far more than most passes do, so our own copy runs in process."""

import io
import os
import re
import shutil
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Unsupported
from mlir_validator.compilers.arguments import split_pipeline
from mlir_validator.compilers.builtin import validator_command
from mlir_validator.compilers.diagnostics import with_advice
from mlir_validator.compilers.external import INTERPRETER, ExternalTool
from mlir_validator.compilers.in_process import run_in_process, xdsl_version
from mlir_validator.compilers.interface import CompilerFailure, Transform
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.transform import has_schedule
from mlir_validator.syntax.source import Source

# Other options may change xDSL's global state or end the process.
_HARMLESS = {"--allow-unregistered-dialect", "--print-op-generic"}
_READS_MORE = "--tool builtin runs the same passes, and reads more of MLIR's syntax."


class XdslOpt(ExternalTool):
    @property
    def version(self) -> str:
        return xdsl_version() if self._is_ours() else super().version

    def require(self) -> None:
        if not self._is_ours():
            super().require()

    def _command(self, input_name: str, transform: Transform, embedded: bool) -> list[str]:
        if self._needs_marks(transform, embedded):
            return validator_command(input_name, ["--tool", self.name], transform)
        return [*self.argv, *transform.arguments, input_name]

    def _has_own_passes(self) -> bool:
        return len(self.argv) > 1

    def _knows_schedules(self, timeout: float) -> bool:
        return True

    def _compile(self, text: Text, transform: Transform, timeout: float) -> str:
        if self._needs_marks(transform, has_schedule(text.content)):
            text, transform = self._marked(text, transform, timeout)
        pipeline, others = split_pipeline([*self.argv[1:], *transform.arguments])
        try:
            if not self._is_ours() or not set(others) <= _HARMLESS:
                return super()._compile(text, transform, timeout)
            return run_in_process(self.name, lambda: _run(text, pipeline, others), text, timeout)
        except CompilerFailure as failure:
            if failure.kind == "refused" and re.search(r":\d+:\d+", failure.message):
                raise with_advice(failure, _READS_MORE) from None
            raise

    def _needs_marks(self, transform: Transform, embedded: bool) -> bool:
        interprets = INTERPRETER in " ".join([*self.argv[1:], *transform.arguments])
        return transform.schedule is not None or (embedded and not interprets)

    def _marked(self, text: Text, transform: Transform, timeout: float) -> tuple[Text, Transform]:
        """xdsl-opt interprets no tiling schedule, but it does tile the ops that carry a mark."""
        from mlir_validator.compilers.embedded.driver import marked_for_xdsl_opt

        content = run_in_process(
            self.name, lambda: marked_for_xdsl_opt(text, transform.schedule), text, timeout
        )
        own, _ = split_pipeline(self.argv[1:])
        given, others = split_pipeline(transform.arguments)
        pipeline = ",".join(filter(None, ["test-linalg-tiling", given or own]))
        return Text(f"{text.name} (marked)", content), Transform((*others, "-p", pipeline))

    def _is_ours(self) -> bool:
        program = shutil.which(self.argv[0])
        ours = Path(sysconfig.get_path("scripts"), "xdsl-opt")
        if program is None:
            # xDSL is installed with us, even where its scripts are not on PATH.
            return self.argv[0] == "xdsl-opt"
        return ours.exists() and os.path.samefile(program, ours)


def _run(text: Text, pipeline: str, options: Sequence[str]) -> str:
    from xdsl.utils.exceptions import ArgSpecParseError
    from xdsl.xdsl_opt_main import xDSLOptMain

    with suppress(Unsupported):
        Source(text)  # It refuses the broken strings on which xDSL's lexer outlasts any time limit.
    try:
        tool = xDSLOptMain(args=[f"--passes={pipeline}", *options])
    except (ValueError, ArgSpecParseError) as error:
        raise InvalidInput(str(error)) from None
    module = tool.parse_chunk(io.BytesIO(text.content.encode()), "mlir")
    assert module is not None
    tool.apply_passes(module)
    return tool.output_resulting_program(module)

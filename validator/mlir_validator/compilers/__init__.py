"""Running a transform: with an opt-like command, or with the embedded compiler."""

import os
import shlex
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.compilers.builtin import BUILTIN, Builtin
from mlir_validator.compilers.external import ExternalTool
from mlir_validator.compilers.interface import (
    OVERFLOW_POLICIES,
    Compiler,
    CompilerFailure,
    OverflowFlags,
    Transform,
)
from mlir_validator.compilers.relay import Relay
from mlir_validator.compilers.xdsl_opt import XdslOpt
from mlir_validator.system.processes import find_mlir_opt

__all__ = ["Compiler", "CompilerFailure", "OverflowFlags", "Transform", "find_compiler"]


def find_compiler(tool: str | None = None, overflow_flags: OverflowFlags | None = None) -> Compiler:
    """The compiler that `--tool` names. By default an mlir-opt from PATH, or else `builtin`."""
    if overflow_flags not in (None, *OVERFLOW_POLICIES):
        raise InvalidInput(f"--overflow-flags is 'copy' or 'justified', not '{overflow_flags}'")
    if tool is None:
        found = None if overflow_flags else find_mlir_opt()
        tool = Path(found).name if found else BUILTIN
    if tool == BUILTIN:
        return Builtin(overflow_flags or "copy")
    argv = _split(tool)
    external = (XdslOpt if Path(argv[0]).name == "xdsl-opt" else ExternalTool)(tool, argv)
    return Relay(Builtin(overflow_flags), external) if overflow_flags else external


def _split(tool: str) -> list[str]:
    try:
        argv = [tool] if os.path.isfile(tool) else shlex.split(tool)
    except ValueError as error:
        raise InvalidInput(f"--tool is not a command: {str(error).lower()}") from None
    if not argv:
        raise InvalidInput("--tool is empty: give a command such as 'mlir-opt', or 'builtin'")
    return [os.path.expanduser(argv[0]), *argv[1:]]

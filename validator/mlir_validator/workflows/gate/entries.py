"""One thing to validate."""

from dataclasses import replace
from pathlib import Path

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.compilers import OverflowFlags, Transform
from mlir_validator.syntax import Text
from mlir_validator.verdicts.report import Verdict
from mlir_validator.workflows.gate.entry_options import Overrides

DEFAULT_TOOL = "mlir-opt"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A source with either a fixed `target`, or a `tool` and the `transform` that it runs."""

    id: str
    """Such as `matmul/f32@tile-k`. It depends on nothing else in the corpus."""
    kernel: str
    transform_name: str
    source: Path
    text: Text | None = None
    """What stands for the file, such as one chunk of it."""
    target: Path | None = None
    tool: str | None = None
    """A logical name, such as `mlir-opt`, `xdsl` or `builtin`, which `--tool` may redirect."""
    transform: Transform | None = None
    each_pass: bool = False
    """Whether each pass of the transform is validated, and not just its output."""
    overflow_flags: OverflowFlags | None = None
    overrides: Overrides = ()
    expect: Verdict | None = None
    why: str | None = None
    """Why `expect` is right."""

    def options(self, defaults: Options) -> Options:
        return replace(defaults, **dict(self.overrides))

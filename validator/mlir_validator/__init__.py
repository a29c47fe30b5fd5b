"""Translation validation for MLIR. `validate(source, target)` is the place to start."""

from importlib import import_module
from typing import TYPE_CHECKING

from mlir_validator.version import VERSION as __version__

if TYPE_CHECKING:
    from mlir_validator.pipelines.api import validate
    from mlir_validator.verdicts.pipeline import PassResult, PipelineReport, SpanResult
    from mlir_validator.verdicts.report import (
        Argument,
        Counterexample,
        FunctionReport,
        Report,
        Verdict,
    )
    from mlir_validator.workflows.pipeline import validate_pipeline

__all__ = [
    "Argument", "Counterexample", "FunctionReport", "PassResult", "PipelineReport", "Report",
    "SpanResult", "Verdict", "__version__", "validate", "validate_pipeline",
]  # fmt: skip
_HOMES = {
    "validate": "pipelines.api",
    "validate_pipeline": "workflows.pipeline",
    **dict.fromkeys(("PassResult", "PipelineReport", "SpanResult"), "verdicts.pipeline"),
}


def __getattr__(name: str) -> object:
    """Imports a public name on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES.get(name, "verdicts.report")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)

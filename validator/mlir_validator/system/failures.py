"""From an exception to a verdict. A fault of ours never passes for bad input."""

from mlir_encodings.errors import LocatedError, Unsupported
from mlir_validator.system.memory import why_out_of_memory
from mlir_validator.verdicts.report import INTERNAL_ERROR, Report, Verdict

_OUR_PACKAGES = ("mlir_encodings", "mlir_ktdp", "mlir_validator")


def internal_error(error: BaseException) -> str:
    return f"{INTERNAL_ERROR}, please report it: {type(error).__name__}: {error}"


def is_our_fault(error: BaseException) -> bool:
    """Whether our own code tripped, and not xDSL's around it, which does so on bad input."""
    from traceback import walk_tb

    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    tripped_here = bool(modules) and modules[-1].partition(".")[0] in _OUR_PACKAGES
    return tripped_here and type(error).__module__ == "builtins"


def failed(error: Exception) -> Report:
    """The report for programs that could not be compared at all."""
    if isinstance(error, MemoryError):
        return Report(verdict=Verdict.UNKNOWN, reason=why_out_of_memory(error))
    if not isinstance(error, LocatedError):
        return Report(verdict=Verdict.UNKNOWN, reason=internal_error(error))
    if isinstance(error, Unsupported):
        what = error.what or None
        return Report(verdict=Verdict.UNSUPPORTED, reason=str(error), unsupported=what)
    return Report(verdict=Verdict.ERROR, reason=str(error))

import pytest

from mlir_encodings.errors import LocatedError
from mlir_validator.syntax import read_programs
from support.needs import need_tool
from support.reading import as_text, read_without_mlir


@pytest.fixture(params=["mlir-opt-22", None], ids=["mlir-opt", "no-mlir"])
def read(request):
    """Reads one text into a module, by each of the two paths."""
    reader = request.param and [need_tool(request.param)]

    def module_of(text):
        (outcome,) = read_programs([as_text(text)], reader) if reader else read_without_mlir(text)
        if isinstance(outcome, LocatedError):
            raise outcome
        return outcome.module

    return module_of

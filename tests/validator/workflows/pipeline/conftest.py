import pytest

from support.gating import InlinePool
from support.pipelines import PROGRAM, mock_compiler


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """The tests share a cache, as many have steps in common."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path_factory.getbasetemp() / "passes"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", InlinePool)
    monkeypatch.setattr("mlir_validator.workflows.gate.runner.validator_fingerprint", str)
    (tmp_path / "in.mlir").write_text(PROGRAM)
    mock_compiler(tmp_path / "mock")

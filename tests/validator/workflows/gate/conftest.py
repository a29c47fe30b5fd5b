import pytest

from support.gating import Command, InlinePool


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def real_cli(capsys):
    return Command(capsys)


@pytest.fixture
def cli(real_cli, monkeypatch):
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", InlinePool)
    return real_cli

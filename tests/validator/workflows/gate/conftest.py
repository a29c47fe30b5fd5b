import pytest

from support.gating import DOUBLE, Command, InlinePool, small_corpus, write


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def corpus(tmp_path):
    return write(small_corpus(tmp_path / "corpus"), {"kernels/b.mlir": f"// MARKED\n{DOUBLE}"})


@pytest.fixture
def real_cli(capsys):
    return Command(capsys)


@pytest.fixture
def cli(real_cli, monkeypatch):
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", InlinePool)
    return real_cli

"""How long these take is in reports/fuzzing.md."""

import pytest

from support.command_line import cli, written
from support.extremes import ENDLESS, NESTED_DOCUMENTS, PAST_A_LIMIT


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_text_past_a_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr("mlir_validator.syntax.readers.normalise", None)  # No tool is asked.
    make, verdict = PAST_A_LIMIT[name]
    path = tmp_path / "large.mlir"
    path.write_text(make())
    report = cli("pair", path, path, "--json").json
    path.unlink()
    assert report["verdict"] == verdict
    assert report["reason"].startswith(str(path))


@pytest.mark.parametrize("name", NESTED_DOCUMENTS)
def test_a_document_that_nests_too_deeply_is_refused(name, tmp_path):
    file, text, command = NESTED_DOCUMENTS[name]
    (tmp_path / file).write_text(text)
    report = cli(command, tmp_path / file, "--json").json
    assert report["verdict"] == "error"
    assert report["reason"].startswith(str(tmp_path / file))


@pytest.mark.parametrize("name", ENDLESS)
def test_a_wrong_pair_that_cannot_be_run_out_gets_a_verdict(name, tmp_path):
    make, verdicts = ENDLESS[name]
    timeout = 1 if "unknown" in verdicts else 30
    report = cli("pair", *written(tmp_path, make(1), make(2)), "--json", "--timeout", timeout).json
    assert report["verdict"] in verdicts
    assert "internal error" not in report.get("reason", "")

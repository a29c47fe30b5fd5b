"""The TOML and JSON files of a corpus, as people save them and past the limits."""

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator.syntax import limits
from mlir_validator.workflows.gate.documents import load_json, load_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_is_read_in_any_encoding_that_marks_itself(tmp_path, encoding):
    (path := tmp_path / "corpus.toml").write_bytes('name = "é"\r\n'.encode(encoding))
    assert load_toml(path).values == {"name": "é"}


@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "b = {{c = 1, {}a = 1}}"])
@pytest.mark.parametrize("part", ["a.", '"#" . '])
def test_a_key_that_nests_too_deep_is_refused_with_its_line(tmp_path, line, part):
    (path := tmp_path / "corpus.toml").write_text("format = 1\n" + line.format(part * 100_000))
    with pytest.raises(InvalidInput, match=f"corpus.toml:2: {limits.TOO_DEEP}"):
        load_toml(path)


def test_dots_in_strings_numbers_and_comments_are_no_keys(tmp_path):
    dots, path = "a." * 500, tmp_path / "corpus.toml"
    path.write_text(f'a = "\\"{dots}"  # {dots}\nb = [{"0.5, " * 500}]\n')
    assert load_toml(path).values == {"a": f'"{dots}', "b": [0.5] * 500}


def test_a_document_past_a_limit_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "case.json").write_text("[" * 300_000)
    with pytest.raises(InvalidInput, match=limits.TOO_DEEP):
        load_json(path)
    monkeypatch.setattr("mlir_validator.system.files.FILE_BYTES", 1000)
    with pytest.raises(InvalidInput, match="larger than"):
        load_json(path)

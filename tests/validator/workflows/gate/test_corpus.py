import json

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Options
from mlir_validator.workflows.gate.corpus import load_corpus
from support.gating import DOUBLE, MANIFEST, RIGHT, small_corpus, write


def ids(*paths):
    return [entry.id for entry in load_corpus(paths)]


def test_adding_a_file_adds_entries_and_renames_none(tmp_path):
    assert ids(small_corpus(tmp_path)) == ["a@t", "b@t"]
    write(tmp_path, {"kernels/deep/a.mlir": DOUBLE, "transforms/README.md": "notes"})
    assert ids(tmp_path) == ids(tmp_path / "corpus.toml") == ["a@t", "b@t", "deep/a@t"]


def test_bom_crlf_and_odd_paths(tmp_path):
    root = small_corpus(tmp_path / "my [corpus]", ["größer als"])
    write(root, {"corpus.toml": "\ufeff" + MANIFEST.replace("\n", "\r\n")})
    assert ids(root) == ["größer als@t"]


def test_a_schedule_carries_its_settings(tmp_path):
    header = '//! tool = "builtin"\n//! arguments = ["--cse"]\n//! overflow_flags = "justified"\n'
    write(small_corpus(tmp_path), {"transforms/s.mlir": header + "module {}"})
    entry = load_corpus([tmp_path])[0]
    assert (entry.id, entry.tool, entry.overflow_flags) == ("a@s", "builtin", "justified")
    assert entry.transform.arguments == ("--cse",)
    assert entry.transform.schedule.content.endswith("module {}")


def test_exclude_label_and_options(tmp_path):
    again = 'label = "seq"\nexclude = ["b@*"]\noptions = ["--order=sequential", "--scratch", "0:4"]'
    manifest = MANIFEST + MANIFEST.removeprefix("format = 1") + again
    entries = load_corpus([write(small_corpus(tmp_path), {"corpus.toml": manifest})])
    assert [entry.id for entry in entries] == ["a@t", "a@t+seq", "b@t"]
    wanted = Options(timeout=5, order="sequential", scratch=((0, 4),))
    assert entries[1].options(Options(timeout=5)) == wanted


def test_cases_need_no_manifest_and_corpora_are_told_apart(tmp_path):
    case = json.dumps({"expect": "proved", "options": ["--strict-float"], "made_by": "hand"})
    files = {"x/y/src.mlir": DOUBLE, "x/y/tgt.mlir": RIGHT, "x/y/case.json": case}
    [entry] = load_corpus([write(tmp_path / "cases", files)])
    assert (entry.id, entry.expect, entry.options(Options()).strict_float) == (
        "x/y",
        "proved",
        True,
    )
    both = ids(tmp_path / "cases", small_corpus(tmp_path / "other", "a"), tmp_path / "cases")
    assert both == ["cases/x/y", "other/a@t"]


@pytest.mark.parametrize(
    ("name", "content", "line", "words"),
    [
        ("corpus.toml", "", 1, "format = 1"),
        ("corpus.toml", "# new\nformat = 2", 2, "reads format 1"),
        ("corpus.toml", "format = 1\n[[cross]\n", 2, "not valid TOML"),
        ("corpus.toml", b"format = 1\n# \xff", 2, "UTF-8"),
        ("corpus.toml", "format = 1\n[cross]\n", 2, "[[cross]]"),
        ("corpus.toml", MANIFEST + "exclud = []", 6, "did you mean 'exclude'"),
        ("corpus.toml", MANIFEST + '[[cross]]\nkernels = ["nil/*"]', 7, "matches no"),
        ("corpus.toml", MANIFEST + '[[cross]]\nkernels = "kernels/*"', 7, "list of strings"),
        ("corpus.toml", MANIFEST + 'options = ["--order", "x"]', 6, "order must be"),
        ("corpus.toml", MANIFEST + 'options = ["--timeout"]', 6, "needs a value"),
        ("corpus.toml", MANIFEST + 'options = ["--emit-smt=x"]', 6, "unknown option"),
        ("corpus.toml", MANIFEST + '[[pair]]\nsource = "nil.mlir"', 7, "no file"),
        ("corpus.toml", MANIFEST + MANIFEST[11:] + 'options = ["--may-alias"]', 7, "'a@t'"),
        ("transforms/t.toml", '\ntool = "/bin/opt"', 2, "--tool NAME=COMMAND"),
        ("transforms/t.toml", 'overflow_flags = "copy"', 1, "builtin"),
        ("transforms/s.mlir", "// A schedule\n\n//! passes = []\nmodule {}", 3, "'passes'"),
        ("c/case.json", '{\n"expect": }', 2, "not valid JSON"),
        ("c/case.json", "{}", 1, "no src.mlir"),
    ],
)
def test_mistakes_are_named_by_file_and_line(tmp_path, name, content, line, words):
    with pytest.raises(InvalidInput) as caught:
        load_corpus([write(small_corpus(tmp_path), {name: content})])
    assert str(caught.value).startswith(f"{tmp_path / name}:{line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(("name", "words"), [(".", "no entries"), ("absent", "no such folder")])
def test_what_is_no_corpus(tmp_path, name, words):
    with pytest.raises(InvalidInput, match=words):
        load_corpus([tmp_path / name])

"""The files in `format-1` are as first released. They must stay readable, so never edit them."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_encodings.errors import InvalidInput
from mlir_validator.workflows.gate.baseline import baseline_text, read_baseline
from mlir_validator.workflows.gate.comments import Comments
from mlir_validator.workflows.gate.records import Record

FIRST = Path(__file__).with_name("format-1")


def test_the_first_corpus_passes_against_the_first_baseline(cli):
    code, report = cli.json("gate", FIRST / "corpus")
    assert (code, report["standings"], report["removed"]) == (0, {"known-bug": 2, "ok": 3}, [])


def test_the_first_report_is_read_whole(cli):
    written = json.loads((FIRST / "report.json").read_text())
    code, merged = cli.json("merge", FIRST / "report.json")
    assert code == 0
    assert {key: merged[key] for key in written} == written


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda report: report["entries"][0].pop("standing"), "no 'standing'"),
        (lambda report: report["entries"][0].update(standing="fine"), "$.entries[0].standing"),
        (lambda report: report["entries"][0]["report"].update(functions=[1]), "functions[0]"),
        (lambda report: report.pop("corpus"), "`corpus`"),
        (lambda report: report.update(shard={"index": 3, "count": 2}), "a shard is I/N"),
    ],
)
def test_a_damaged_report_is_refused_and_never_passes(cli, tmp_path, damage, words):
    damage(report := json.loads((FIRST / "report.json").read_text()))
    (tmp_path / "r.json").write_text(json.dumps(report))
    assert cli("merge", tmp_path / "r.json") == 2
    assert "r.json: not a well-formed report" in cli.err and words in cli.err


names = st.text(min_size=1).filter(lambda text: text.strip() and "\0" not in text)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(name=names, reason=names, function=names)
def test_any_name_and_reason_survive_a_baseline(tmp_path_factory, name, reason, function):
    functions = {function: "counterexample", f"{function}2": "proved"}
    records = {name: Record("counterexample", functions, reason, {function: "0f"})}
    records[f"{name}2"] = Record("bounded")
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_bytes(baseline_text(records, Comments()).encode())
    assert not any(Comments.of(path.read_bytes().decode()).beside.values())
    assert read_baseline(path) == records


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ('[entries]\n"a" = "proved"\n"b" = "prooved"', 4, "did you mean 'proved'"),
        ('[entries]\n"a" = "counterexample"', 3, "needs a reason"),
        ('[known_bugs]\n"a" = " "', 3, "not empty"),
        ('[known_bugs]\n"a" = "why"\n[entries]\n"a" = "proved"', 5, "remove one"),
        ("<<<<<<< HEAD", 2, "not valid TOML"),
    ],
)
def test_mistakes_in_a_baseline(tmp_path, content, line, words):
    (tmp_path / "b.toml").write_text(f"format = 1\n{content}")
    with pytest.raises(InvalidInput, match=f"b.toml:{line}: .*{words}"):
        read_baseline(tmp_path / "b.toml")

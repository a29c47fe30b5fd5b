import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from mlir_encodings.errors import InvalidInput
from mlir_validator.outputs.ci import github, summary
from mlir_validator.outputs.printable import printable
from support.gate_reports import STORY, entry, gate, hostile_gate, mixed_gate
from support.hostile import each_hostile_text

MEBIBYTE = 1 << 20


@pytest.fixture(autouse=True)
def outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def commands(report):
    """The level, properties and message of each line, split as GitHub's runner splits them."""
    found = []
    for line in "\n".join(github.annotations(report)).splitlines():
        level, settings, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
        pairs = (setting.split("=", 1) for setting in settings.split(","))
        found.append((level, {name: unquote(value) for name, value in pairs}, unquote(message)))
    return found


def tags(source):
    return re.findall(r"<(\w+)", MarkdownIt("commonmark").enable("table").render(source))


def test_failures_are_errors_on_their_lines_and_mended_bugs_are_notices():
    found = commands(mixed_gate())
    assert [level for level, _, _ in found] == ["error"] * 4 + ["notice"]
    assert found[0][1] == {"file": "corpus/sum.mlir", "line": "7", "title": "new bug: sum@tile"}
    assert STORY in found[0][2]


def test_a_gate_that_validated_nothing_is_annotated():
    ((level, _, message),) = commands(gate())
    assert (level, message) == ("error", "The gate fails: nothing was validated")


@each_hostile_text
def test_text_forges_no_command(text):
    ((level, properties, message),) = commands(hostile_gate(text))
    assert (level, list(properties)) == ("error", ["file", "line", "title"])
    assert properties["title"] == f"new bug: {printable(text)}"
    assert printable(text) in message


@pytest.mark.parametrize(("count", "last"), [(10, "new bug"), (11, "2 more"), (400, "391 more")])
def test_annotations_keep_to_the_limits(count, last):
    long = {"details": "x" * 9_000, "note": "y" * 9_000}
    bugs = [entry(f"k{n}@t", "counterexample", "new-bug", **long) for n in range(count)]
    found = commands(gate(*bugs))
    assert len(found) == 10 and found[-1][2].startswith(last)
    assert max(len(message) for _, _, message in found) <= 4_096


def test_the_summary_tells_failures_and_lists_what_moved():
    text = summary.render(mixed_gate(), MEBIBYTE)
    assert "The gate fails: 1 new bug" in text and STORY in text
    assert "| `sum@unroll` | counterexample | keeps nsw |" in text
    assert "gone@tile" in text and "matmul@tile" not in text


@each_hostile_text
def test_text_adds_no_markup_to_the_summary(text):
    hostile, tame = (summary.render(hostile_gate(each), MEBIBYTE) for each in (text, "tame"))
    assert tags(hostile) == tags(tame)


def test_the_summary_is_appended_in_whole_parts_within_the_limit(tmp_path, monkeypatch):
    path, earlier = tmp_path / "summary.md", "earlier\n" * 120_000
    path.write_text(earlier)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    bugs = [entry(f"k{n}@t", "counterexample", "new-bug", "é" * 9_000) for n in range(100)]
    github.tell_github(gate(*bugs))
    text = path.read_text()
    assert MEBIBYTE - 10_000 < path.stat().st_size <= MEBIBYTE
    assert text.startswith(earlier) and text.count("```") % 2 == 0
    assert "`k0@t`" in text and "left out" in text


def test_a_summary_that_cannot_be_written_is_a_plain_error(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path))
    with pytest.raises(InvalidInput, match="cannot write"):
        github.tell_github(mixed_gate())

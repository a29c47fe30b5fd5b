"""The pytest helpers, used from a project of their own."""

import os
import re
import subprocess
import sys

import pytest

import mlir_validator
from mlir_encodings.errors import InvalidInput
from mlir_validator.testing import assert_refines, corpus_test
from support.small_corpus import RIGHT, SOURCE, UNSUPPORTED, WRONG, write_corpus

BASELINE = """format = 1
[known_bugs]
known = "keeps nsw"
mended = "kept nsw"
[entries]
right = "proved"
lost = "proved"
open = "unsupported"
"""


def test_a_right_pair_gives_its_report():
    assert assert_refines(SOURCE, RIGHT).verdict == "proved"


def test_a_wrong_pair_fails_with_its_story():
    story = mlir_validator.validate(SOURCE, WRONG).functions[0].counterexample.story
    with pytest.raises(AssertionError, match=r"^counterexample") as raised:
        assert_refines(SOURCE, WRONG)
    assert all(line in str(raised.value) for line in story.splitlines())


@pytest.mark.parametrize(
    ("target", "options", "verdict"),
    [(UNSUPPORTED, {}, "unsupported"), (RIGHT, {"method": "run"}, "unknown"), ("{\n", {}, "error")],
)
def test_no_verdict_is_no_pass(target, options, verdict):
    with pytest.raises(AssertionError, match=f"^{verdict}, not proved"):
        assert_refines(SOURCE, target, **options)


def test_a_bounded_verdict_fails_unless_no_proof_is_required(monkeypatch):
    monkeypatch.setattr("mlir_validator.checking.search.far_inputs._LONG_WORK", 0)
    source = """func.func @f(%x: tensor<?xi8>) -> tensor<?xi8> {
      %y = arith.addi %x, %x : tensor<?xi8>
      return %y : tensor<?xi8>
    }"""
    target = source.replace(
        "%y = arith.addi %x, %x", "%z = arith.ori %x, %x : tensor<?xi8>\n%y = arith.addi %x, %z"
    )
    assert (
        assert_refines(source, target, method="bounded", require_proof=False).verdict == "bounded"
    )
    with pytest.raises(AssertionError, match=r"^bounded, not proved"):
        assert_refines(source, target, method="bounded")


def run_pytest(project, *flags):
    """Each entry's outcome as a test item, and all that pytest printed."""
    (project / "test_it.py").write_text(
        "from mlir_validator.testing import corpus_test\n"
        "test_corpus = corpus_test('corpus', jobs=1)\n"
    )
    environment = os.environ | {"MLIR_VALIDATOR_CACHE": str(project / "cache")}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # Loading them costs seconds.
    command = [sys.executable, "-m", "pytest", "-v", f"--basetemp={project / 'tmp'}", *flags]
    output = subprocess.run(
        command, cwd=project, env=environment, capture_output=True, text=True, timeout=300
    ).stdout
    items = (
        (re.search(r"test_corpus\[(.*?)\]", line), re.search("PASSED|FAILED|XFAIL|SKIPPED", line))
        for line in output.splitlines()
    )
    return {name[1]: outcome[0] for name, outcome in items if name and outcome}, output


def test_entries_are_judged_against_the_baseline(tmp_path):
    targets = {"right": RIGHT, "mended": RIGHT, "known": WRONG, "new": WRONG}
    corpus = write_corpus(tmp_path / "corpus", **targets, lost=UNSUPPORTED, open=UNSUPPORTED)
    (corpus / "baseline.toml").write_text(BASELINE)
    outcomes, output = run_pytest(tmp_path)
    assert outcomes == {
        "right": "PASSED", "mended": "PASSED", "known": "XFAIL",
        "new": "FAILED", "lost": "FAILED", "open": "SKIPPED",
    }  # fmt: skip
    assert "was proved, is now unsupported" in output and "mlir-validate pair" in output
    assert run_pytest(tmp_path, "-p", "xdist.plugin", "-n", "2")[0] == outcomes
    assert run_pytest(tmp_path, "-k", "open")[0] == {"open": "SKIPPED"}


def test_a_corpus_that_validates_nothing_fails(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", open=UNSUPPORTED)
    (corpus / "baseline.toml").write_text('format = 1\n[entries]\nopen = "unsupported"')
    outcomes, output = run_pytest(tmp_path)
    assert outcomes == {"open": "FAILED"} and "nothing was validated" in output


def test_a_missing_corpus_or_baseline_stops_collection(tmp_path):
    with pytest.raises(InvalidInput, match="no such folder"):
        corpus_test(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match="no such baseline"):
        corpus_test(write_corpus(tmp_path, right=RIGHT), baseline=tmp_path / "absent.toml")

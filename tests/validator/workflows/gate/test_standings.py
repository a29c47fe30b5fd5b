from pathlib import Path

import pytest

from mlir_validator.verdicts.gate import EntryResult, Status
from mlir_validator.verdicts.report import FunctionReport, Report, Verdict, worst
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.records import Record
from mlir_validator.workflows.gate.standings import against, change, judged


def result(**verdicts):
    functions = tuple(FunctionReport(name=n, verdict=Verdict(v)) for n, v in verdicts.items())
    report = Report(verdict=worst(f.verdict for f in functions), functions=functions)
    names = dict.fromkeys(("id", "kernel", "transform", "source"), "x")
    faults = {name: "0f" for name, verdict in verdicts.items() if verdict == "counterexample"}
    return EntryResult(status=Status.VALIDATED, report=report, faults=faults, **names)


@pytest.mark.parametrize(
    ("before", "nows", "standing"),
    [
        ("proved", "vacuous bounded unknown unsupported unchanged does-not-apply", "lost-ground"),
        ("proved", "error compiler-crashed worker-failed", "broken"),
        ("proved", "counterexample", "new-bug"),
        ("bounded", "unknown unsupported unchanged", "lost-ground"),
        ("bounded", "proved", "improved"),
        ("unknown", "unknown unsupported", "ok"),
        ("unknown", "does-not-apply", "lost-ground"),
        ("unchanged", "unchanged does-not-apply unknown", "ok"),
        ("counterexample", "counterexample", "known-bug"),
        ("counterexample", "proved bounded unchanged does-not-apply", "mended"),
        ("counterexample", "vacuous unknown unsupported", "lost-ground"),
        ("compiler-crashed", "compiler-crashed", "ok"),
        ("compiler-crashed", "counterexample", "new-bug"),
        ("compiler-crashed", "proved does-not-apply", "improved"),
    ],
)
def test_changes(before, nows, standing):
    assert {change(before, now) for now in nows.split()} == {standing}


def test_a_known_bug_hides_nothing_in_another_function():
    record = Record.of(result(f="counterexample", g="proved"))
    assert against(record, result(f="counterexample", g="proved"))[0] == "known-bug"
    assert against(record, result(f="counterexample", g="counterexample")) == (
        "new-bug",
        "@g was proved, is now counterexample",
    )
    assert against(record, result(f="counterexample", g="unknown"))[0] == "lost-ground"
    assert against(record, result(f="proved", g="proved"))[0] == "mended"


def test_an_error_on_record_in_one_function_does_not_cover_the_whole_file():
    record = Record.of(result(f="error", g="proved"))
    assert against(record, result(f="error", g="proved"))[0] == "ok"
    assert against(record, result()) == ("broken", "@g was proved, is now error")


@pytest.mark.parametrize(
    ("expect", "recorded", "now", "strict", "standing"),
    [
        ("proved", None, "proved", False, "ok"),
        ("proved", None, "bounded", False, "unexpected"),
        ("proved", "bounded", "bounded", False, "ok"),
        ("proved", None, "counterexample", False, "new-bug"),
        ("proved", "counterexample", "counterexample", False, "known-bug"),
        ("counterexample", "counterexample", "bounded", False, "unexpected"),
        ("counterexample", None, "counterexample", False, "known-bug"),
        ("counterexample", None, "unsupported", False, "unexpected"),
        ("counterexample", "proved", "proved", False, "unexpected"),
        ("error", None, "error", False, "ok"),
        (None, None, "error", False, "broken"),
        (None, None, "unknown", False, "new-entry"),
        (None, "bounded", "bounded", True, "unexpected"),
        (None, "bounded", "bounded", None, "ok"),
        (None, "unknown", "bounded", None, "improved"),
        (None, None, "unknown", None, "unexpected"),
        (None, "unchanged", "bounded", None, "unexpected"),
        (None, "counterexample", "bounded", None, "unexpected"),
        ("bounded", None, "bounded", None, "ok"),
    ],
)
def test_expectations(expect, recorded, now, strict, standing):
    entry = Entry(
        id="x", kernel="x", transform_name="x", source=Path(), expect=expect and Verdict(expect)
    )
    record = recorded and Record(recorded)
    assert judged(result(f=now), entry, record, strict, True).standing == standing

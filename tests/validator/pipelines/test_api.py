import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import mlir_validator
from mlir_validator import Report, Verdict, validate
from mlir_validator.cli.demo import KERNELS
from mlir_validator.syntax import Text, parse_xdsl
from support.command_line import FLAGGED, PLAIN, written
from support.needs import PROJECT


def test_text_paths_and_xdsl_modules_mix(tmp_path):
    source, target = written(tmp_path, PLAIN, FLAGGED)
    _, module = parse_xdsl(Text("flagged", FLAGGED))
    for flagged in (FLAGGED, " ".join(FLAGGED.split()), target, str(target), module):
        assert validate(source, flagged).verdict is Verdict.COUNTEREXAMPLE
        assert validate(flagged, "\ufeff" + PLAIN.replace("\n", "\r\n")).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("", "<target>"),
        ("absent.mlir", "absent.mlir: no such file"),
        ("-", "-: no such file"),
        ("func.func @f( {\n", "<target>:1"),
    ],
)
def test_a_bad_program_is_a_verdict(program, message):
    report = validate(PLAIN, program)
    assert (report.verdict, report.exit_code()) == ("error", 2)
    assert message in report.reason


def test_a_bad_call_raises():
    with pytest.raises(TypeError, match="timeuot"):
        validate(PLAIN, PLAIN, timeuot=3)
    with pytest.raises(ValueError, match="order"):
        validate(PLAIN, PLAIN, order="random")
    with pytest.raises(TypeError, match="expected MLIR text"):
        validate(PLAIN, 7)


def test_the_public_names_are_these_and_no_others():
    assert all(getattr(mlir_validator, name) for name in mlir_validator.__all__)
    assert not hasattr(mlir_validator, "worst")


def test_a_report_survives_json():
    report = validate(PLAIN, FLAGGED)
    assert Report.from_json(json.loads(json.dumps(report.to_json()))) == report


@pytest.mark.parametrize("change", [{"format": 2}, {"verdict": "fine"}, {"warnings": "w"}])
def test_what_is_no_report_raises_a_value_error(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Report.from_json({"format": 1, "verdict": "proved"} | change)


def test_writing_a_report_does_not_pay_for_the_library_that_reads_one():
    code = f"import mlir_validator as v, sys; v.validate({PLAIN!r}, {FLAGGED!r}).to_json()"
    code += "; assert 'msgspec' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_stored_report_of_format_1_is_read_and_written_alike():
    stored = json.loads((Path(__file__).with_name("stored") / "report-1.json").read_text())
    report = Report.from_json(stored)
    assert report.functions[0].counterexample.arguments[0].shape == (4,)
    assert report.to_json() == stored


def test_the_demos_kernels_are_inside_a_package_of_the_wheel():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel.keys() == {"packages"}, "a filter could leave the kernels out"
    assert any(KERNELS.is_relative_to(PROJECT / package) for package in wheel["packages"])

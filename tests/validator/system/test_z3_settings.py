"""A caller's settings of Z3 change none of our results, and we change none of the settings."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import z3

from mlir_validator import validate
from mlir_validator.system import z3_settings

FUNCTION = """func.func @f(%x: i32, %y: i32) -> i32 {
  %both = arith.andi %x, %y : i32
  %one = arith.xori %x, %y : i32
  %key = arith.constant 1234567 : i32
  %lock = arith.constant 987654321 : i32
  %turned = arith.muli %x, %key : i32
  %opens = arith.cmpi eq, %turned, %lock : i32
  %or = arith.ori %x, %y : i32
  %sum = arith.addi %both, %one : i32
  %wrong = arith.select %opens, %both, %sum : i32
  return RESULT : i32
}"""
SOURCE, RIGHT, WRONG = (FUNCTION.replace("RESULT", name) for name in ("%or", "%sum", "%wrong"))
"""Only a solver proves the right one, or finds the input for the wrong one."""


def outcomes():
    reports = (validate(SOURCE, target).functions[0] for target in (RIGHT, WRONG))
    return [replace(report, seconds=0) for report in reports]


@pytest.fixture(scope="module")
def usual():
    found = outcomes()
    assert [each.verdict for each in found] == ["proved", "counterexample"]
    return found


@pytest.mark.parametrize(
    "settings",
    [
        {"model": False, "rlimit": 1, "timeout": 1},
        {"pp.bv_literals": False, "pp.bv_neg": True, "pp.max_depth": 0},
        {"smtlib2_compliant": True, "verbose": 10, "stats": True, "trace": True},
        {"tactic.default_tactic": "fail", "smt.max_conflicts": 0, "sat.max_conflicts": 0},
        {"memory_max_size": 1, "memory_max_alloc_count": 1000},
        {"memory_high_watermark": 1},
        {"memory_high_watermark_mb": 1},
    ],
    ids=" ".join,
)
def test_settings_and_results_leave_each_other_alone(usual, settings, capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    names, original = z3_settings.setting_names(), z3_settings.put_aside()
    z3_settings.restore(original)
    monkeypatch.setattr(z3_settings, "_defaults", {})
    try:
        for name, value in settings.items():
            z3.set_param(name, value)
        before = list(map(z3.get_param, names))
        assert outcomes() == usual
        assert list(map(z3.get_param, names)) == before
    finally:
        z3_settings.put_aside()
        z3_settings.restore(original)
    assert capfd.readouterr() == ("", "")
    assert not any(tmp_path.iterdir())


def test_every_setting_that_z3_has_is_known():
    listing = subprocess.check_output([Path(sys.executable).with_name("z3"), "-p"], text=True)
    assert len(z3_settings.setting_names()) == len(re.findall(r"^    \S+ \(", listing, re.M))

"""Stopping a check that does not look at its deadline."""

import importlib
import sys

import pytest

from mlir_validator.checking.isolation import run_isolated
from mlir_validator.checking.solving.budget import Deadline, TimedOut
from mlir_validator.checking.solving.solver import Solver


def test_an_import_is_finished_before_the_check_is_abandoned(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text(
        "import time\nfor _ in range(100): time.sleep(0.01)\nis_whole = True\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    def check():
        importlib.import_module("slow_library")
        while True:
            pass

    with pytest.raises(TimedOut):
        run_isolated(check, Solver(Deadline.after(0.01)))
    assert sys.modules.pop("slow_library").is_whole

"""What a test needs from the machine. Without it the test skips, except in `.ci/run`."""

import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
CASES = PROJECT / "tests/cases"


def missing(reason):
    if os.environ.get("MLIR_VALIDATOR_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def need_tool(name):
    return shutil.which(name) or missing(f"{name} is not installed")

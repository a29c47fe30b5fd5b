"""What a test needs from the machine. Without it the test skips, except in `.ci/run`."""

import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


def missing(reason):
    if os.environ.get("MLIR_VALIDATOR_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def need_tool(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def need_shared(relative):
    path = PROJECT.parent / "shared" / relative
    return path if path.exists() else missing(f"the reference material '{relative}' is absent")

"""The first inputs of the campaign in benchmarks/fuzzing.py."""

import random

import pytest

from support.fuzzing import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    target, chance = TARGETS[name](tmp_path), random.Random(name)
    rounds = 60 if "run against" in name else 200
    assert {target.accepts(target.make(chance)) for _ in range(rounds)} == {True, False}

from itertools import islice

import pytest

from support.ktdp.bugs import BUGS
from support.ktdp.machine import refines
from support.ktdp.samples import parse, stages


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_changes_memory_from_its_stage_on(name, monkeypatch):
    bug = BUGS[name]
    bug.plant(monkeypatch)
    lowered = islice(stages(bug.source, unit=bug.unit), bug.stage + 1)
    assert [refines(parse(bug.source), each) for each in lowered] == [True] * bug.stage + [False]

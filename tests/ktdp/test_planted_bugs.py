import re
from itertools import islice

import pytest

from support.ktdp.bugs import BUGS, square
from support.ktdp.machine import refines
from support.ktdp.samples import X, function, parse, stages, transfer
from support.ktdp.verdicts import check


def planted(name, monkeypatch, source=None):
    bug = BUGS[name]
    bug.plant(monkeypatch)
    return list(islice(stages(source or bug.source, unit=bug.unit), bug.stage + 1))


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_is_found_at_its_stage(name, monkeypatch):
    source, lowered = BUGS[name].source, planted(name, monkeypatch)
    before = len(lowered) - 1
    assert [refines(parse(source), each) for each in lowered] == [True] * before + [False]
    verdicts = [check(source, each).verdict for each in lowered]
    assert verdicts == ["proved"] * before + ["counterexample"]


def told(story, verb):
    """The source's position, index and address, and the target's entry and address."""
    ours = re.search(rf"tile position \[(.*)\] has index (\d+), and {verb} address (\d+)", story)
    theirs = re.search(rf"has IAB entry (\d+), and {verb} address (\d+)", story)
    return [*map(int, ours[1].split(","))], *map(int, ours.groups()[1:] + theirs.groups())


@pytest.mark.parametrize(
    ("source", "verb"),
    [
        (square(), "reads"),
        (square(scatter=True), "writes"),
        (function(transfer(extents=(2, 16, 16), index_shape=(2, 16), x_shape=(8, 16))), "reads"),
    ],
    ids=["gather", "scatter", "too large to unroll"],
)
def test_the_story_has_the_position_the_index_and_both_addresses(source, verb, monkeypatch):
    [target] = planted("offset counted twice", monkeypatch, source)
    position, index, address, entry, other = told(check(source, target).counterexample.story, verb)
    row = 16 if "2x16" in source else 4
    assert (address, entry) == (X + index * row + position[2], X + index * row)
    assert other == address + X


@pytest.mark.parametrize("name", ["not refilled per window", "wrong loop variable"])
@pytest.mark.parametrize("options", [{"scatter": True}, {"x_at": "%arg", "y_at": "%one"}])
def test_scatters_and_run_time_offsets_hide_no_bug(name, options, monkeypatch):
    source = square(**options)
    assert check(source, planted(name, monkeypatch, source)[-1]).verdict == "counterexample"

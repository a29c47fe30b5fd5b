import json
import re
from pathlib import Path

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator.workflows.hunt.causes import Cause, Example
from mlir_validator.workflows.hunt.state import State, load_state

FORMAT_1 = Path(__file__).with_name("format-1.json")
EXAMPLE = Example(text="module {}", arguments=(), failure="value")


def cause(*needs, **changes):
    members = {"kind": "miscompile", "tool": "opt", "step": "tile", "kin": "tiling", "family": "f"}
    return Cause(**members | changes, needs=needs)


def recorded(*causes):
    state = State(seed=0, tools={})
    for each in causes:
        state.record(each, EXAMPLE)
    return state.groups


def test_one_cause_is_counted_once():
    [group] = recorded(cause("a"), cause("a", "b"), cause("a", step="fuse"))
    assert (group.cause, group.failures) == (cause("a"), 3)


@pytest.mark.parametrize(
    "other",
    [
        cause("b"),
        cause("a", tool="other-opt"),
        cause("a", step="pad", kin="pad"),
        cause("a", kind="crash"),
        cause("a", kind="unsound schedule"),
        cause(step="fuse"),
    ],
)
def test_different_causes_stay_apart(other):
    assert len(recorded(cause("a"), other)) == 2


def test_a_plainer_cause_takes_over_its_special_cases():
    group, last = recorded(cause("a", "b"), cause("a", "c"), cause("a"), cause("d"))
    assert (group.folder, group.failures) == ("003-tile", 3)
    assert group.replaces == ("001-tile", "002-tile")
    assert last.folder == "004-tile"


def test_format_1_is_still_read_and_written(tmp_path):
    state = load_state(FORMAT_1)
    assert (state.seed, state.next_batch, state.unfinished) == (7, 3, [1])
    assert state.groups[0].cause.needs == ("overflow flags",)
    state.save(tmp_path / "hunt.json")
    written = json.loads((tmp_path / "hunt.json").read_text())
    assert written == json.loads(FORMAT_1.read_text()) | {"changes": {}}


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ('"format": 1', '"format": 2', 2, "reads format 1"),
        ('"seed": 7', '"seed": "7"', 3, "Expected `int`, got `str` - at `$.seed`"),
        ('"seed": 7', '"seed": ', 3, "not valid JSON"),
        ('"next_batch"', '"next"', 1, "missing required field `next_batch`"),
        ('"proved": 19', '"proved": 1.5', 12, "`$.outcomes`"),
        ('"folder": "0', '"folder": "../0', 18, "`$.groups[0].folder`"),
        ('"miscompile"', '"rumour"', 20, "'rumour'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, old, new, line, said):
    path = tmp_path / "hunt.json"
    path.write_text(FORMAT_1.read_text().replace(old, new))
    with pytest.raises(InvalidInput, match=rf"hunt\.json:{line}: .*{re.escape(said)}"):
        load_state(path)


def test_damage_in_a_later_group_has_that_groups_line(tmp_path):
    state, path = State(seed=0, tools={}), tmp_path / "hunt.json"
    for each in (cause("a"), cause("b", kind="crash"), cause("c")):
        state.record(each, EXAMPLE)
    state.save(path)
    path.write_text(text := path.read_text().replace('"crash"', "5"))
    line = text[: text.index('"kind": 5')].count("\n") + 1
    with pytest.raises(InvalidInput, match=rf"hunt\.json:{line}: "):
        load_state(path)

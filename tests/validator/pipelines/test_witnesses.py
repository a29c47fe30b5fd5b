import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlir_encodings.errors import InvalidInput
from mlir_validator.pipelines.witnesses import WitnessFile
from support.command_line import FLAGGED, PLAIN, cli, cli_process, written

STORED = Path(__file__).with_name("stored") / "witness-1.json"


@pytest.fixture(autouse=True)
def without_mlir(monkeypatch):
    monkeypatch.setenv("PATH", "")


def edited(path, value):
    data = json.loads(STORED.read_text())
    reduce(getitem, path[:-1], data)[path[-1]] = value
    return data


def replayed(folder, data):
    (folder / "w.json").write_text(json.dumps(data))
    return cli("replay", folder / "w.json")


def paths_in(data, prefix=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    return [path for key in keys for path in [(*prefix, key), *paths_in(data[key], (*prefix, key))]]


def test_a_stored_witness_of_format_1_still_fails():
    outcome = cli_process("replay", "-", input=STORED.read_text())
    assert outcome.code == 1
    assert "0 + 1 + 127 = 128 does not fit i8" in outcome.out


@pytest.mark.parametrize("name", ["overlap", "mixed", "calls"])
def test_what_format_1_says_of_memory_and_calls_is_migrated(name):
    """In `mixed`, the target's first memref has another element type than those that overlap."""
    outcome = cli("replay", STORED.with_name(f"witness-1-{name}.json"))
    assert outcome.code == 1
    assert ("to overlap" in outcome.out) == (name != "calls")


@pytest.mark.parametrize("texts", [(PLAIN, FLAGGED), (FLAGGED, PLAIN)], ids=["forward", "reverse"])
def test_a_witness_needs_neither_file(tmp_path, texts):
    paths, witness = written(tmp_path, *texts), tmp_path / "new" / "w.json"
    [found] = cli("pair", *paths, "--equivalent", "--witness", witness, "--json").json["functions"]
    for path in paths:
        path.unlink()
    outcome = cli("replay", witness, "--json")
    [again] = outcome.json["functions"]
    assert outcome.code == 1
    assert again["counterexample"] == found["counterexample"]
    assert again.get("direction") == found.get("direction")


def test_a_proof_writes_no_witness(tmp_path):
    assert cli("pair", *written(tmp_path, FLAGGED, PLAIN), "--witness", tmp_path / "w").code == 0
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("target", "text"), json.loads(STORED.read_text())["source"]["text"]),
        (("witness", "contents"), {}),
        (("witness", "contents", "%init"), {"fill": 127, "exceptions": []}),
    ],
    ids=["mended target", "harmless input", "the source overflows too"],
)
def test_a_witness_that_no_longer_fails_proves_nothing(tmp_path, path, value):
    outcome = replayed(tmp_path, edited(path, value))
    assert outcome.code == 3
    assert "unknown" in outcome.out and "no longer fails" in outcome.out


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("format",), 3, "needs a newer mlir-validator"),
        (("format",), True, "Expected `int`, got `bool` - at `$.format`"),
        (("kind",), "report", "not a witness"),
        (("function",), "other", "no function @other"),
        (("source",), {}, "missing required field `name` - at `$.source`"),
        (("target", "text"), "func.func", "tgt.mlir:1"),
        (("options", "order"), "odd", "'odd' - at `$.options.order`"),
        (("options", "scratch"), [[1]], "`$.options.scratch[0]`"),
        (("options", "scratch"), [[1, 0]], "damaged: a scratch range must be"),
        (("witness", "sizes"), {"%a.dim0": -1}, "'witness.sizes.%a.dim0' must be within 0.."),
        (("witness", "contents", "%input", "fill"), 256, "256, which is not a value of i8"),
        (("witness", "contents", "%input", "fill"), "nan", "nan, which is not a value of i8"),
        (("witness", "contents", "%input", "fill"), "1", "'1' - at `$.witness.contents[...].fill`"),
        (("witness", "contents", "%input", "exceptions", 0, "index"), [0, 0], "have 1 part"),
        (("witness", "orders"), [{"turn": 0, "order": [1, 1]}], "must be a permutation"),
    ],
)
def test_damage_is_named(tmp_path, path, value, message):
    outcome = replayed(tmp_path, edited(path, value))
    assert outcome.code == 2
    assert message in outcome.out + outcome.err


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\0", b"[]", b"[" * 100_000, PLAIN.encode()])
def test_other_files_are_not_witnesses(tmp_path, content):
    (tmp_path / "w").write_bytes(content)
    outcome = cli("replay", tmp_path / "w")
    assert outcome.code == 2
    assert "not a witness" in outcome.err


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "poison", "%init"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("%input"), inner),
    max_leaves=4,
)


@settings(
    max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(paths_in(json.loads(STORED.read_text()))), JSON)
def test_no_damage_crashes_a_replay_or_makes_a_proof(path, value):
    try:
        report = WitnessFile.from_json(edited(path, value)).replay()
    except InvalidInput as error:
        assert "witness" in str(error)
    else:
        assert report.verdict in ("counterexample", "unknown", "error")
        assert "internal error" not in (report.reason or "")

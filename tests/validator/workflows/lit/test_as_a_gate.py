"""`lit` with a baseline, a cache, shards and the formats of CI."""

import json
import tomllib

import pytest

from mlir_validator.cli.main import main
from support.needs import need_tool

RUN = "// RUN: mlir-opt %s --split-input-file --canonicalize\n"
RIGHT = """func.func @right(%x: i8) -> i8 {
  %r = arith.subi %x, %x : i8
  return %r : i8
}
"""
WRONG = """func.func @wrong(%x: index) -> index {
  %narrow = arith.index_cast %x : index to i16
  %r = arith.index_cast %narrow : i16 to index
  return %r : index
}
"""
KNOWN = "sub/a.mlir:wrong@--canonicalize"


@pytest.fixture
def suite(tmp_path):
    folder = tmp_path / "suite"
    (folder / "sub").mkdir(parents=True)
    (folder / "lit.cfg").touch()
    (folder / "sub/a.mlir").write_text(f"{RUN}{RIGHT}// -----\n{WRONG}")
    (folder / "b.mlir").write_text(RUN + RIGHT)
    (folder / "c.mlir").write_text(RIGHT)
    return folder


@pytest.fixture
def lit(tmp_path, capsys):
    def run(*words):
        usual = ["--tool", need_tool("mlir-opt-22"), "-j1", "--cache", tmp_path / "cache", "--json"]
        code = main(["lit", *map(str, [*words, *usual])])
        return code, json.loads(capsys.readouterr().out)

    return run


def test_a_baseline_excuses_the_first_days_findings_and_no_later_one(suite, lit):
    code, report = lit(suite, "--update-baseline", "--reason", "Folds a truncation.")
    assert (code, report["standings"]) == (0, {"known-bug": 1, "ok": 2})
    code, report = lit(suite)
    assert (code, [entry["cached"] for entry in report["entries"]]) == (0, [True] * 3)

    test = suite / "sub/a.mlir"
    test.write_text(f"{RUN}{WRONG.replace('wrong', 'new')}// -----\n{WRONG}")
    code, report = lit(test)
    standings = {entry["id"]: entry["standing"] for entry in report["entries"]}
    assert (code, standings) == (1, {KNOWN: "known-bug", KNOWN.replace("wrong", "new"): "new-bug"})
    assert report["removed"] == [KNOWN.replace("wrong", "right")]

    assert lit(suite / "sub", "--update-baseline")[0] == 0
    baseline = tomllib.loads((suite / "baseline.toml").read_text())
    assert baseline["entries"] == {"b.mlir:right@--canonicalize": "proved"}
    assert baseline["known_bugs"][KNOWN] == "Folds a truncation."


def test_shards_merge_into_the_whole(suite, lit, tmp_path, capsys):
    shards = [lit(suite, "--shard", f"{index}/2")[1] for index in (1, 2)]
    assert sum(len(shard["chunks"]) for shard in shards) == 4
    files = [tmp_path / "1.json", tmp_path / "2.json"]
    for file, shard in zip(files, shards, strict=True):
        file.write_text(json.dumps(shard))
    assert main(["merge", *map(str, files), "--json"]) == 1
    merged = json.loads(capsys.readouterr().out)
    assert merged["outcomes"] == {"proved": 2, "counterexample": 1}
    [command] = [entry["command"] for entry in merged["entries"] if entry["id"] == KNOWN]
    code, alone = lit(*command[2:])
    assert (code, [chunk["id"] for chunk in alone["chunks"]]) == (1, [KNOWN])


def test_reports_point_into_the_test_and_never_replace_one(suite, lit, tmp_path):
    files = {kind: tmp_path / f"out.{kind}" for kind in ("html", "junit", "sarif")}
    assert lit(suite, *(f"--{kind}={file}" for kind, file in files.items()))[0] == 1
    assert all(KNOWN in file.read_text() for file in files.values())
    [result] = json.loads(files["sarif"].read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 7
    assert lit(suite, "--html", suite / "c.mlir")[0] == 2

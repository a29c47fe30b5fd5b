import json
import tomllib

import pytest

from mlir_validator.verdicts.gate import GateReport
from support.gating import DOUBLE, RIGHT, WRONG, compiler, write
from support.needs import CASES, need_tool


@pytest.fixture
def gate(cli, corpus, tmp_path):
    """Runs the gate with a compiler that is right on `a`, and acts as `behaviour` on `b`."""

    def run(behaviour, *flags):
        tool = compiler(tmp_path / "tool", "right", behaviour)
        return cli.json("gate", corpus, "--tool", tool, *flags)

    return run


def standings(report):
    return {entry["id"]: entry["standing"] for entry in report["entries"]}


def baseline(corpus):
    return tomllib.loads((corpus / "baseline.toml").read_text())


def test_the_life_of_a_bug(gate, corpus):
    code, report = gate("wrong")
    assert (code, report["failures"]) == (1, ["1 new bug"])
    assert "arith.addi %x, %two" in report["entries"][1]["target"]

    assert gate("wrong", "--update-baseline", "--reason", 'see "#1"')[0] == 0
    assert gate("wrong", "--update-baseline", "--reason", "another")[0] == 0
    written = baseline(corpus)
    assert list(written.pop("faults")["b@t"]) == ["double"]
    assert written == {
        "format": 1,
        "known_bugs": {"b@t": 'see "#1"'},
        "entries": {"a@t": "proved"},
    }
    code, report = gate("wrong")
    assert (code, report["entries"][1]["note"]) == (0, 'see "#1"')

    code, report = gate("right")
    assert (code, standings(report)) == (0, {"a@t": "ok", "b@t": "mended"})
    gate("right", "--update-baseline")
    assert baseline(corpus)["known_bugs"] == {}
    assert gate("wrong")[0] == 1


@pytest.mark.parametrize(
    ("behaviour", "outcome", "standing"),
    [
        ("idle", "unchanged", "lost-ground"),
        ("refusing", "does-not-apply", "lost-ground"),
        ("exotic", "unsupported", "lost-ground"),
        ("garbled", "error", "broken"),
        ("crashing", "compiler-crashed", "broken"),
    ],
)
def test_what_is_worse_than_the_baseline_fails(gate, corpus, behaviour, outcome, standing):
    write(corpus, {"baseline.toml": 'format = 1\n[entries]\n"a@t" = "proved"\n"b@t" = "proved"'})
    code, report = gate(behaviour)
    assert (code, standings(report)) == (1, {"a@t": "ok", "b@t": standing})
    assert report["entries"][1]["outcome"] == outcome


def test_a_gate_that_validated_nothing_fails_and_keeps_its_baseline(gate, corpus):
    code, report = gate("refusing", "--only", "b@*", "--update-baseline")
    assert (code, report["failures"]) == (1, ["nothing was validated"])
    assert not (corpus / "baseline.toml").exists()


@pytest.mark.parametrize("content", ["// MARKED\nfunc.func @f(", ""])
def test_a_mistake_in_a_kernel_is_no_refusal(gate, corpus, content):
    write(corpus, {"kernels/b.mlir": content})
    code, report = gate("refusing")
    assert (code, standings(report)) == (1, {"a@t": "ok", "b@t": "broken"})
    assert "b.mlir" in report["entries"][1]["report"]["reason"]


def test_shards_update_their_own_entries_and_drop_removed_ones(gate, corpus):
    write(corpus, {"baseline.toml": 'format = 1\n[entries]\n"gone@t" = "proved"'})
    assert gate("right")[1]["removed"] == ["gone@t"]
    gate("wrong", "--shard", "2/2", "--update-baseline")
    gate("wrong", "--shard", "1/2", "--update-baseline")
    assert baseline(corpus)["known_bugs"] == {"b@t": "not explained yet"}
    assert baseline(corpus)["entries"] == {"a@t": "proved"}


def test_merging(gate, cli, corpus, tmp_path):
    def shard(name, written):
        write(tmp_path, {name: json.dumps(gate("wrong", "--shard", written)[1])})
        return tmp_path / name

    one, two, empty = shard("1", "1/3"), shard("2", "2/3"), shard("3", "3/3")
    code, merged = cli.json("merge", empty, two, one, "--junit", tmp_path / "junit.xml")
    assert (code, merged["shard"], standings(merged)) == (1, None, standings(gate("wrong")[1]))
    assert GateReport.from_json(merged).to_json() == merged
    assert "b@t" in (tmp_path / "junit.xml").read_text()

    half = shard("4", "1/2")
    write(corpus, {"kernels/a.mlir": f"// edited\n{DOUBLE}"})
    for reports, words in [
        ([one, empty], "missing: 2/3"),
        ([one, two, empty, two], "2/3 is given twice"),
        ([one, half], "is one of 3"),
        ([one, two, shard("5", "3/3")], "differ"),
        ([corpus / "corpus.toml"], "not valid JSON"),
    ]:
        assert cli("merge", *reports) == 2
        assert words in cli.err


def test_each_corpus_keeps_its_own_baseline(gate, cli, corpus, tmp_path):
    pair = {"p/src.mlir": DOUBLE, "p/tgt.mlir": WRONG}
    case = json.dumps({"expect": "counterexample", "why": "adds two"})
    cases = write(tmp_path / "cases", pair | {"p/case.json": case})
    tool = compiler(tmp_path / "tool", "right")
    assert cli("gate", corpus, cases, "--tool", f"my-opt={tool}", "--update-baseline") == 0
    assert baseline(cases)["known_bugs"] == {"p": "adds two"}
    assert standings(gate("right")[1]) == {"a@t": "ok", "b@t": "ok"}
    write(cases, {"p/tgt.mlir": RIGHT})
    assert cli("gate", cases) == 1
    assert "expected counterexample, but is proved" in cli.out


def test_the_printed_command_repeats_the_failure(gate, cli):
    entry = gate("wrong", "--strict-float", "--no-may-alias")[1]["entries"][1]
    flags = [word for word in entry["command"] if word.startswith("--")]
    assert flags == ["--tool", "--strict-float", "--no-may-alias", "--", "--go"]
    assert cli(*entry["command"][1:]) == 1


def test_the_text_names_a_transform_that_never_applies(cli, corpus, tmp_path):
    write(corpus, {"transforms/typo.toml": 'tool = "builtin"\narguments = ["--csee"]'})
    assert cli("gate", corpus, "--tool", f"my-opt={compiler(tmp_path / 'tool', 'right')}") == 1
    assert "the transform typo applies to no kernel" in cli.out
    assert cli.err == ""


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "--tool my-opt=COMMAND"),
        (["--tool", "my-op=x"], "did you mean 'my-opt'"),
        (["--tool", "absent-opt"], "was not found"),
        (["--only", "z*"], "no entry matches"),
        (["--shard", "0/2"], "from 1 to N"),
        (["--jobs", "0"], "positive"),
        (["--baseline", "absent.toml"], "no such baseline"),
        (["--reason", "x"], "--update-baseline"),
        (["--", "--cse"], "transform's file"),
    ],
)
def test_a_gate_that_cannot_run(cli, corpus, flags, words):
    assert cli("gate", corpus, *flags) == 2
    assert words in cli.err


def test_a_batch_keeps_each_kernels_result_apart(cli, corpus):
    tool = need_tool("mlir-opt-22")
    files = {"kernels/c.mlir": "func.func @f(", "kernels/b.mlir": DOUBLE.replace("t 2", "t 1")}
    write(corpus, files | {"transforms/t.toml": 'arguments = ["--canonicalize"]'})
    report = cli.json("gate", corpus, "--tool", tool)[1]
    assert [entry["outcome"] for entry in report["entries"]] == ["unchanged", "proved", "error"]


def test_real_workers_meet_the_cases_expectations(real_cli):
    code, report = real_cli.json("gate", CASES / "carried-values", "--jobs=2", "--no-may-alias")
    assert (code, report["outcomes"]) == (0, {"proved": 3, "counterexample": 4})

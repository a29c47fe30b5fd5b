"""What each command makes of `bounded`, `vacuous`, an `interface` failure and our own bugs."""

import json
from dataclasses import replace

import pytest

from mlir_validator import validate
from mlir_validator.pipelines import validation
from mlir_validator.testing import assert_refines
from mlir_validator.verdicts.report import Counterexample, Verdict
from support.gating import DOUBLE, RIGHT, InlinePool, compiler, small_corpus, write

SHORT = pytest.mark.parametrize("verdict", [Verdict.BOUNDED, Verdict.VACUOUS])


@pytest.fixture
def engine(monkeypatch):
    """Has the engines answer so for a target that adds, whatever they would find."""
    real = validation.validate_programs

    def answering(verdict, **fields):
        def validate_programs(source, target, *rest):
            report = real(source, target, *rest)
            if "addi" not in target.text.content:
                return report
            functions = tuple(replace(f, verdict=verdict, **fields) for f in report.functions)
            return replace(report, verdict=verdict, functions=functions)

        monkeypatch.setattr(validation, "validate_programs", validate_programs)

    return answering


@SHORT
def test_it_fails_unless_it_is_accepted(verdict, engine, cli, tmp_path, monkeypatch):
    engine(verdict)
    monkeypatch.setattr("mlir_validator.system.workers.Workers", InlinePool)
    corpus, tool = small_corpus(tmp_path / "corpus", "a"), compiler(tmp_path / "my-opt", "right")
    base = compiler(tmp_path / "base", "right")
    base.write_text(base.read_text().replace("arith.addi %x, %x", "arith.muli %two, %x"))
    write(tmp_path, {"a.mlir": f"// RUN: my-opt %s --go\n{DOUBLE}", "b.mlir": RIGHT})
    for code, *command in [
        (3, "pair", tmp_path / "a.mlir", tmp_path / "b.mlir"),
        (3, "triage", tmp_path / "a.mlir", "--target", tmp_path / "b.mlir"),
        (3, "lit", tmp_path / "a.mlir", "--tool", tool),
        (3, "compare", corpus, "--base", base, "--head", tool),
        (1, "gate", corpus, "--tool", tool),
    ]:
        assert cli(*command) == code and verdict in cli.out, command
        assert cli(*command, "--no-require-proof") == 0, command
    with pytest.raises(AssertionError, match=f"^{verdict}, not proved"):
        assert_refines(DOUBLE, RIGHT)


@SHORT
def test_a_baseline_or_a_manifest_accepts_it(verdict, engine, cli, tmp_path):
    engine(verdict)
    corpus = small_corpus(tmp_path / "corpus", "a")
    gate = ("gate", corpus, "--tool", compiler(tmp_path / "tool", "right"))
    outputs = [f"--{name}={tmp_path / name}" for name in ("html", "junit", "sarif")]
    assert cli(*gate, *outputs, "--github") == 1 and verdict in cli.err
    assert all(verdict in (tmp_path / name).read_text() for name in ("html", "junit", "sarif"))
    assert [cli(*gate, flag) for flag in ("--update-baseline", "--json", "--require-proof")] == [
        0,
        0,
        1,
    ]
    (corpus / "baseline.toml").unlink()
    manifest = corpus / "corpus.toml"
    manifest.write_text(manifest.read_text() + 'options = ["--no-require-proof", "--no-may-alias"]')
    code, report = cli.json(*gate)
    assert code == 0 and {"--no-require-proof", "--no-may-alias"} < {
        *report["entries"][0]["command"]
    }


@pytest.mark.parametrize("name", ["table", "declared", "double"])
def test_an_interface_failure_is_gated_and_triaged(name, engine, cli, tmp_path):
    found = Counterexample(failure="interface", story=f"@{name} is not as it was.")
    engine(Verdict.COUNTEREXAMPLE, name=name, counterexample=found)
    others = "memref.global @table : memref<i8> = dense<1>\nfunc.func private @declared()\n"
    corpus = write(small_corpus(tmp_path / "corpus", "a"), {"kernels/a.mlir": others + DOUBLE})
    tool = ("--tool", compiler(tmp_path / "tool", "right"))
    write(corpus, {"baseline.toml": 'format = 1\n[known_bugs]\n"a@t" = "A wrong value."'})
    assert cli("gate", corpus, *tool) == 1 and found.story in cli.out
    assert [cli("gate", corpus, *tool, "--update-baseline"), cli("gate", corpus, *tool)] == [0, 0]
    out = tmp_path / "bug"
    assert cli("triage", corpus / "kernels/a.mlir", *tool, "--out", out, "--", "--go") == 1
    assert "changes the module's interface" in cli.out
    assert (
        json.loads((out / "finding.json").read_text())["triage"]["runner"]["status"] == "cannot run"
    )


def test_a_bug_in_the_reader_is_ours_and_not_the_inputs(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("mlir_validator.syntax.xdsl_bridge.mended.MLIRTokenKind", None)
    report = validate(DOUBLE + "llvm.func @read_by_xdsl()", RIGHT)
    assert report.verdict == "unknown"
    assert report.reason.startswith("internal error, please report it: AttributeError")

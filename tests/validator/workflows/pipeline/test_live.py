import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mlir_validator
from mlir_validator.system.workers import Workers
from support import schedules
from support.command_line import PLAIN, cli
from support.gating import write
from support.pipelines import OVERFLOWING, PROGRAM, log_of

WRONG, UNDO = "--swap=xori:ori", "--swap=arith.ori:arith.xori"
TWENTY = [
    "--cse", "--sccp", "--symbol-dce", "--canonicalize", "--loop-invariant-code-motion",
    "--affine-scalrep", "--mem2reg", "--sroa", "--affine-simplify-structures", "--lower-affine",
    "--fold-memref-alias-ops", "--cse", WRONG, "--inline", "--canonicalize", "--symbol-dce",
    "--arith-expand", "--convert-scf-to-cf", "--control-flow-sink", "--cse",
]  # fmt: skip


def live(*passes, flags=()):
    outcome = cli("pipeline", "in.mlir", "--tool", "./mock", "--json", *flags, "--", *passes)
    return outcome.code, outcome.json


def verdicts(report):
    return [each["verdict"] if each["changed"] else "same" for each in report["passes"]]


@pytest.mark.parametrize("way", ["live", "log", "log with module scope"])
def test_one_wrong_pass_among_twenty_is_named(way):
    if way == "live":
        code, report = live(*TWENTY)
    else:
        scope = ["--mlir-print-ir-module-scope", "--mlir-disable-threading"] * ("scope" in way)
        log = log_of("in.mlir", *TWENTY, "--mlir-print-ir-after-all", *scope, tool="./mock")
        Path("log").write_text(log)
        outcome = cli("pipeline", "--dumps", "log", "--json")
        code, report = outcome.code, outcome.json
    assert (code, report["format"], report["verdict"]) == (1, 1, "counterexample")
    [wrong] = [each for each in report["passes"] if each["verdict"] == "counterexample"]
    assert (wrong["name"], report["first_wrong_pass"]) == ("swap", wrong["number"])
    assert report["survives"] is True
    assert [each["name"] for each in report["passes"][:13]] == [
        each[2:].partition("=")[0] for each in TWENTY[:13]
    ]
    others = {each["verdict"] for each in report["passes"][1:] if each is not wrong}
    assert others == {"proved"}


def test_a_right_pipeline_is_proved_and_each_step_is_cached_by_its_programs():
    flags = ["--cache", "own"]
    code, report = live("--cse", "--symbol-dce", "--canonicalize", "--inline", flags=flags)
    assert (code, report["verdict"], report["spans"]) == (0, "proved", [])
    assert verdicts(report) == ["proved", "same", "proved", "proved"]
    assert not any(each["cached"] for each in report["passes"])
    used = {a for each in report["passes"] for f in each["functions"] for a in f["assumptions"]}
    assert set(report["assumptions"]) == used != set()
    _, again = live("--cse", "--canonicalize", "--inline", "--lower-affine", flags=flags)
    assert [each["cached"] for each in again["passes"]] == [True, True, True, False]


def test_a_fault_that_a_later_pass_undoes_fails_and_its_triage_command_finds_it():
    Path("in.mlir").write_text(PLAIN)
    passes = ["--cse", "--swap=addi:xori", "--swap=xori:addi"]
    code, report = live(*passes)
    assert (code, report["first_wrong_pass"], report["survives"]) == (1, 2, False)
    found = cli(report["triage"][1], "--budget=1", *report["triage"][2:])
    assert found.code == 1
    assert "swap (step 2 of 2)" in found.out


def test_a_pass_that_only_drops_a_symbol_changed_the_program():
    Path("in.mlir").write_text(PLAIN + "func.func private @unused()\n")
    _, report = live("--sroa", "--symbol-dce")
    assert verdicts(report) == ["same", "proved"]


def test_the_terminal_has_a_line_for_each_pass_and_a_conclusion():
    out = cli("pipeline", "in.mlir", "--tool", "./mock", "--", "--cse", "--sroa", WRONG).out
    rows = [line.split()[:3] for line in out.split("\n")[:3]]
    assert rows == [
        ["1", "cse", "proved"],
        ["2", "sroa", "unchanged"],
        ["3", "swap", "counterexample"],
    ]
    assert "counterexample: the first wrong pass is pass 3, swap\nThe fault survives" in out
    assert f"mlir-validate triage in.mlir --tool ./mock --step 3 -- --cse --sroa {WRONG}" in out


def test_a_fault_that_shows_only_in_the_whole_run_is_found():
    code, report = live("--cse", "--swap-after-cse=xori:ori", "--canonicalize")
    assert (code, report["first_wrong_pass"], report["survives"]) == (1, 2, True)


@pytest.mark.parametrize(("back", "code"), [("xori", 0), ("ori", 1)])
def test_passes_around_an_unreadable_program_are_checked_together(back, code):
    got, report = live("--cse", "--swap=xori:xori((", f"--swap=xori((:{back}", "--canonicalize")
    assert verdicts(report) == ["proved", "error", "error", "proved"]
    assert (report["spans"][0]["first"], report["spans"][0]["last"]) == (2, 3)
    assert (got, report.get("suspects")) == (code, [2, 3] if code else None)


def test_an_undecided_pass_is_no_proof():
    code, report = live("--cse", "--convert-arith-to-emitc")
    assert (code, verdicts(report)[0]) == (3, "proved")
    assert report["reason"].startswith("pass 2, convert-arith-to-emitc: ")


def test_a_fault_is_followed_as_far_as_the_passes_are_decided():
    passes = ["--cse", WRONG, "--inline", "--convert-arith-to-emitc"]
    outcome = cli("pipeline", "in.mlir", "--tool", "./mock", "--", *passes)
    assert outcome.code == 1
    assert "is not known: the last program against the first is unsupported" in outcome.out
    assert "After pass 3 the program is still wrong." in outcome.out


def test_the_passes_before_one_that_fails_are_still_checked():
    code, report = live("--cse", WRONG, "--no-such-pass", "--canonicalize")
    assert (code, verdicts(report)) == (2, ["proved", "counterexample", "error"])
    assert (report["first_wrong_pass"], report.get("survives")) == (2, None)
    assert "no-such-pass" in report["reason"]


def test_a_nested_pipeline_keeps_anchors_and_options():
    Path("in.mlir").write_text(OVERFLOWING + "module @inner {\n" + OVERFLOWING + "}\n")
    inner = "builtin.module(func.func(cse,canonicalize{max-iterations=2 top-down=true}))"
    outcome = cli("pipeline", "in.mlir", "--json", "--", f"--pass-pipeline=builtin.module({inner})")
    wrong = outcome.json["passes"][1]
    assert wrong["anchor"] == "builtin.module/builtin.module/func.func"
    assert wrong["spelling"] == "canonicalize{max-iterations=2 top-down=true}"
    assert [(f["name"], f["verdict"]) for f in wrong["functions"]] == [
        ("chain", "proved"),
        ("inner::chain", "counterexample"),
    ]


@pytest.mark.parametrize("embedded", [False, True])
def test_each_op_of_a_schedule_is_a_pass(embedded):
    schedule = schedules.SPLIT_SUM.content
    write(Path(), {"in.mlir": schedules.reduction().content + schedule * embedded, "s": schedule})
    flags = [] if embedded else ["--schedule", "s"]
    report = cli("pipeline", "in.mlir", "--json", *flags, "--", "--cse").json
    names = [each["name"].rpartition(".")[2] for each in report["passes"]]
    assert names == ["match", "tile_reduction_using_for", "cse"]
    assert verdicts(report)[:2] == ["same", "counterexample"]


def test_each_chunk_of_a_split_file_is_checked():
    Path("in.mlir").write_text(f"{PLAIN.replace('@f', '@chain')}// -----\n{OVERFLOWING}")
    passes = ["--split-input-file", "--cse", "--canonicalize"]
    report = cli("pipeline", "in.mlir", "--json", "--", *passes).json
    assert verdicts(report) == ["same", "counterexample"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "give the pipeline's input"),
        (["in.mlir"], "no transform to run"),
        (["in.mlir", "--tool", "./none", "--", "--cse"], "was not found"),
        (["in.mlir", "--function", "g", "--", "--sroa", "--sroa"], "no function @g"),
        (["in.mlir", "--dumps", "in.mlir", "--", "--cse"], "give no schedule or passes"),
        (["--dumps", "in.mlir"], "in.mlir: there is no dump here"),
        (["--dumps", "."], "this folder has no dump"),
        (["in.mlir", "--html", "in.mlir", "--", "--cse"], "this is an input"),
        (["in.mlir", "--save-steps", ".", "--", "--cse"], "new or empty folder"),
    ],
)
def test_bad_usage_is_an_error(words, said):
    outcome = cli("pipeline", "--json", *words)
    assert (outcome.code, outcome.json["verdict"]) == (2, "error")
    assert said in outcome.json["reason"]
    assert Path("in.mlir").read_text() == PROGRAM


def test_every_format_names_the_wrong_pass():
    flags = ["--junit", "j", "--sarif", "s", "--html", "h", "--github", "--witness", "w"]
    flags += ["--save-steps", "steps", "--", "--cse", "--sroa", WRONG, '--swap=@lookup:@"<script>"']
    outcome = cli("pipeline", "in.mlir", "--tool", "./mock", *flags)
    cases = ElementTree.parse("j").findall(".//testcase")
    assert [(each.get("name"), each[0].tag) for each in cases][:3] == [
        ("pass 1, cse", "system-out"),
        ("pass 2, sroa", "skipped"),
        ("pass 3, swap", "failure"),
    ]
    result = json.loads(Path("s").read_text())["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 9
    assert "::error file=in.mlir,line=9,title=new bug%3A pass 3%2C swap::" in outcome.err
    page = Path("h").read_text()
    assert '<tr class="added">' in page and "<script" not in page and "&lt;script" in page
    assert "baseline" not in page + Path("s").read_text()
    assert cli("replay", "w").code == 1
    assert cli("pair", "steps/2-sroa.mlir", "steps/3-swap.mlir").code == 1


def test_the_python_api_uses_real_workers(monkeypatch):
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", Workers)
    report = mlir_validator.validate_pipeline(OVERFLOWING, ["--cse", "--canonicalize"], jobs=1)
    assert (report.exit_code(), report.first_fault.name) == (1, "canonicalize")
    assert mlir_validator.PipelineReport.from_json(report.to_json()).passes[1].changed
    assert mlir_validator.validate_pipeline(dumps="none").verdict == "error"


def corpus(*passes):
    transform = f'tool = "mock"\neach_pass = true\narguments = {json.dumps(passes)}\n'
    manifest = 'format = 1\n[[cross]]\nkernels = ["k.mlir"]\ntransforms = ["p.toml"]\n'
    write(Path("c"), {"k.mlir": PROGRAM, "p.toml": transform, "corpus.toml": manifest})
    return "gate", "c", "--tool", "./mock"


def test_a_corpus_entry_may_be_a_pipeline_whose_known_bug_hides_no_other():
    assert cli(*corpus("--cse", "--canonicalize")).code == 0
    outcome = cli(*corpus("--cse", WRONG, UNDO))
    assert outcome.code == 1
    assert "In pass 2, swap:" in outcome.out and "mlir-validate pipeline c/k.mlir" in outcome.out
    assert cli(*corpus("--cse", WRONG), "--update-baseline").code == 0
    assert cli(*corpus("--cse", WRONG, "--canonicalize")).code == 0
    assert cli(*corpus("--cse", WRONG, "--swap=subi:muli")).code == 1


def test_compare_sees_a_wrong_pass_whose_fault_is_undone():
    Path("base").write_text(
        Path("mock").read_text().replace('text.replace(*edit.split(":"))', "text")
    )
    Path("base").chmod(0o755)
    words = ["compare", "in.mlir", "--base", "./base", "--head", "./mock"]
    assert cli(*words, "--", "--cse", WRONG, UNDO).code == 0
    outcome = cli(*words, "--each-pass", "--", "--cse", WRONG, UNDO)
    assert outcome.code == 1 and "In pass 2, swap:" in outcome.out

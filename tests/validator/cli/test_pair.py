import pytest
import z3

from mlir_validator.cli.demo import KERNELS
from support.command_line import FLAGGED, PLAIN, cli, cli_process, function, written

SUMS = [
    function("%a: i8, %b: i8", "i8", *body, "return %r : i8")
    for body in (
        ["%r = arith.addi %a, %b : i8"],
        [
            "%o = arith.ori %a, %b : i8",
            "%n = arith.andi %a, %b : i8",
            "%r = arith.addi %o, %n : i8",
        ],
    )
]


@pytest.fixture(params=["with mlir-opt, if there is one", "without"])
def any_reader(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setenv("PATH", "")


def test_dropping_a_flag_is_right_and_adding_one_is_not(tmp_path, any_reader):
    plain, flagged = written(tmp_path, PLAIN, FLAGGED)
    right, wrong = cli("pair", flagged, plain), cli("pair", plain, flagged)
    assert (right.code, wrong.code) == (0, 1)
    assert right.out.startswith("@f: proved")
    assert "\x1b" not in right.out + wrong.out


def test_equivalent_checks_the_reverse(tmp_path):
    outcome = cli("pair", *written(tmp_path, FLAGGED, PLAIN), "--equivalent", "--json")
    [report] = outcome.json["functions"]
    assert (outcome.code, report["direction"]) == (1, "reverse")
    assert "line 2: %y = arith.addi %x, %x overflow<nsw>" in report["counterexample"]["story"]


def test_the_json_has_the_promised_fields(tmp_path):
    report = cli("pair", *written(tmp_path, PLAIN, FLAGGED), "--json").json
    [entry] = report["functions"]
    assert (report["format"], report["verdict"], entry["name"]) == (1, "counterexample", "f")
    assert entry.keys() >= {"verdict", "seconds", "assumptions", "warnings"}
    assert entry["counterexample"]["failure"] == "poison"
    [argument] = entry["counterexample"]["arguments"]
    assert (argument["type"], argument["shape"]) == ("i8", [])
    assert not -128 <= 2 * argument["values"][0] <= 127


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (b"", "tgt.mlir: the file is empty"),
        (b"\x7fELF\0\0\xff", "tgt.mlir: the file is binary"),
        (PLAIN.replace("%x, %x", "%x, %z"), "tgt.mlir:2:"),
        (PLAIN.replace("i8", "i16"), "the signatures of @f differ"),
        (PLAIN.replace("@f", "@g"), "no function in common"),
    ],
)
def test_a_bad_target_is_an_error(tmp_path, any_reader, target, message):
    outcome = cli("pair", *written(tmp_path, PLAIN, target), "--json")
    assert (outcome.code, outcome.json["verdict"]) == (2, "error")
    assert message in outcome.json["reason"]


@pytest.mark.parametrize(("name", "message"), [("absent", "no such file"), ("", "a directory")])
def test_a_path_that_is_no_file_is_an_error(tmp_path, name, message):
    outcome = cli("pair", tmp_path / name, tmp_path / name)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_crlf_a_bom_and_unicode_comments_change_nothing(tmp_path, any_reader):
    def found(header, ending):
        texts = ((header + text).replace("\n", ending) for text in (PLAIN, FLAGGED))
        report = cli("pair", *written(tmp_path, *texts), "--json").json
        return report["functions"][0]["counterexample"]

    assert found("\ufeff// größer ≥ 零\u2028\n", "\r\n") == found("// plain\n", "\n")
    assert found("// plain\n", "\r") == found("// plain\n", "\n")


def test_standard_input(tmp_path):
    source, _ = written(tmp_path, PLAIN, PLAIN)
    outcome = cli_process("pair", source, "-", input=FLAGGED)
    assert outcome.code == 1
    assert "Target: <stdin>" in outcome.out


def test_a_file_has_the_verdict_of_its_worst_function(tmp_path):
    other = PLAIN.replace("@f", "@g")
    paths = written(tmp_path, PLAIN + other, FLAGGED + other)
    assert cli("pair", *paths).out.endswith("counterexample (1 counterexample, 1 proved)\n")
    assert cli("pair", *paths, "--function", "g").code == 0


def test_a_vacuous_proof_is_no_proof(tmp_path):
    body = ["%z = arith.constant 0 : i8", "%y = arith.divui %x, %z : i8", "return %y : i8"]
    outcome = cli("pair", *written(tmp_path, function("%x: i8", "i8", *body), PLAIN))
    assert outcome.code == 3
    assert outcome.out.startswith("@f: vacuous")


def test_an_unsupported_op_is_named_with_its_line(tmp_path):
    target = PLAIN.replace("arith.addi %x, %x : i8", '"my.twice"(%x) : (i8) -> i8')
    outcome = cli("pair", *written(tmp_path, PLAIN, target))
    assert outcome.code == 3
    assert "tgt.mlir:2" in outcome.out and "my.twice" in outcome.out


def test_emitted_queries_stand_alone(tmp_path):
    outcome = cli("pair", *written(tmp_path, *SUMS), "--emit-smt", tmp_path / "smt")
    answers = []
    for query in sorted((tmp_path / "smt").glob("*.smt2")):
        solver = z3.Solver()
        solver.from_file(str(query))
        answers.append(solver.check())
    assert outcome.code == 0
    assert z3.unsat in answers


def test_explain_prints_the_proof_and_samples_prove_nothing():
    def run(*flags):
        return cli("run", KERNELS / "matmul.mlir", "--tool", "builtin", *flags)

    assert "scf.for" in run("--explain").out.partition("proof:")[2]
    assert run("--method", "run", "--timeout", 1).code == 3


def test_only_no_require_proof_passes_a_bounded_verdict(tmp_path, monkeypatch):
    monkeypatch.setattr("mlir_validator.checking.search.far_inputs._LONG_WORK", 0)
    copy = ["%r = linalg.copy ins(%t : T) outs(%t : T) -> T", "return %r : T"]
    texts = (function("%t: T", "T", *body) for body in (copy, ["return %t : T"]))
    paths = written(tmp_path, *(text.replace("T", "tensor<?xi8>") for text in texts))
    lenient, strict = (
        cli("pair", *paths, "--method=bounded", *f) for f in (["--no-require-proof"], [])
    )
    assert (lenient.code, strict.code) == (0, 3)
    assert strict.out.startswith("@f: bounded")


def test_the_witness_never_replaces_an_input(tmp_path):
    source, target = written(tmp_path, PLAIN, FLAGGED)
    assert cli("pair", source, target, "--witness", source).code == 2
    assert source.read_text() == PLAIN


def test_an_unwritable_witness_does_not_lose_the_story(tmp_path):
    source, target = written(tmp_path, PLAIN, FLAGGED)
    outcome = cli("pair", source, target, "--witness", source / "inside-a-file.json")
    assert outcome.code == 2
    assert "nsw broken" in outcome.out and "cannot write" in outcome.out


def test_a_quoted_line_cannot_steer_the_terminal(tmp_path):
    target = FLAGGED.replace("<nsw> : i8", "<nsw> : i8 // \x1b[2J{}")
    outcome = cli("pair", *written(tmp_path, PLAIN, target))
    assert "// \\x1b[2J{}" in outcome.out

"""A second solver goes over each proof, and finds the faults that are planted here."""

import ast
import inspect
import json
import math
import os
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import cvc5
import numpy as np
import psutil
import pytest
import z3

from mlir_encodings import terms
from mlir_encodings.ir import F16, F32, F64
from mlir_encodings.terms import bitwise, complexes, division, floats, ieee, integers, ties
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.elements import state, value_of
from mlir_validator import Report, validate
from mlir_validator.checking.audit import checks, second_solver
from mlir_validator.checking.audit.meanings import MEANINGS
from mlir_validator.checking.audit.watching import watching
from mlir_validator.checking.solving.budget import Deadline, TimedOut
from mlir_validator.checking.solving.evidence import Evidence, Status, Unasked
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.cli.demo import KERNELS
from mlir_validator.outputs.passes import render_pipeline
from mlir_validator.pipelines.chains import Chain, Link
from mlir_validator.pipelines.conclusions import ChainCheck, Checked, Span
from mlir_validator.syntax import Text
from mlir_validator.verdicts.report import (
    CrossCheck,
    FunctionReport,
    Tally,
    Verdict,
)
from support.command_line import PLAIN, cli, cli_process, function, written
from support.expressions import Expressions
from support.real_pairs import online_softmax, scalar

SUM = function("%a: i8, %b: i8", "i8", "%r = arith.addi %a, %b : i8", "return %r : i8")
BY_BITS = SUM.replace(
    "%r = arith.addi %a, %b",
    "%o = arith.ori %a, %b : i8\n  %n = arith.andi %a, %b : i8\n  %r = arith.addi %o, %n",
)
WRONG_BITS = BY_BITS.replace("ori", "xori")
SAME, PLUS_ZERO = scalar("x", "f32"), scalar("x 0.0 addf", "f32")
STENCIL = """func.func @f(%m: memref<?xf32>, %n: index) {
  affine.for %i = 1 to affine_map<()[n] -> (n + 1)>()[%n] {
    %x = affine.load %m[%i - 1] : memref<?xf32>
    %y = affine.load %m[%i] : memref<?xf32>
    %z = arith.subf %x, %y : f32
    affine.store %z, %m[%i] : memref<?xf32>
  }
  return
}"""
SHIFTED = STENCIL.replace("1 to affine_map<()[n] -> (n + 1)>()[%n]", "0 to %n")
SHIFTED = SHIFTED.replace("[%i]", "[%i + 1]").replace("%i - 1", "%i")
WRONG_ZERO = """
from mlir_encodings.terms import floats
floats._is = lambda term, value: term.kind == "float" and float.fromhex(term.data) == value
"""
"""Takes 0.0 for -0.0, and so rewrites x + 0.0 to x."""


def checked(source, target, **options):
    [report] = validate(source, target, cross_check=True, **options).functions
    return report


@pytest.fixture
def wrong_rewrite(monkeypatch):
    monkeypatch.setattr(floats, "_is", floats._is)
    exec(WRONG_ZERO, {})


@pytest.fixture
def wrong_solver(monkeypatch):
    say = Solver._say
    monkeypatch.setattr(
        Solver, "_say", lambda *args: say(*args).replace("unsat", "sat").replace("sat", "unsat")
    )


def test_a_right_proof_is_confirmed(tmp_path):
    files = written(tmp_path, SUM, BY_BITS)
    told, report = (
        cli("pair", *files, "--cross-check"),
        cli("pair", *files, "--cross-check", "--json"),
    )
    found = Report.from_json(report.json).functions[0].cross_check
    assert (told.code, report.code, found.without_solver) == (0, 0, ())
    for name, tally in (("queries", found.queries), ("rewrites", found.rewrites)):
        assert tally.confirmed > 0 == tally.undecided == tally.refuted
        assert f"{name} {tally.confirmed} confirmed, 0 undecided" in told.out
    assert "cross" not in cli("pair", *files, "--json").out


def test_a_counterexample_needs_no_second_opinion():
    report = checked(SUM, WRONG_BITS)
    assert (report.verdict, report.cross_check) == ("counterexample", None)


@pytest.mark.parametrize("method", ["prove", "bounded"])
def test_a_wrong_rewrite_is_our_bug(wrong_rewrite, method):
    assert validate(SAME, PLUS_ZERO, method=method).verdict == "proved"
    report = checked(SAME, PLUS_ZERO, method=method)
    assert (report.verdict, report.cross_check.rewrites.refuted) == ("unknown", 1)
    assert "a bug in mlir-validator" in report.reason and "'fadd'" in report.reason


def test_a_wrong_answer_is_our_bug(wrong_solver):
    assert validate(SUM, WRONG_BITS).exit_code(require_proof=False) == 0
    report = checked(SUM, WRONG_BITS)
    assert report.verdict == "unknown" and report.cross_check.queries.refuted
    assert "a bug in mlir-validator" in report.reason and "cvc5 finds a model" in report.reason


def test_what_cvc5_leaves_open_is_counted(monkeypatch):
    monkeypatch.setattr(second_solver, "EFFORT", 1)
    monkeypatch.setattr(checks, "_known", {})
    report = checked(SUM, BY_BITS)
    assert report.verdict == "proved"
    assert report.cross_check.queries.undecided > 0 == report.cross_check.queries.confirmed


def test_an_unfinished_cross_check_is_no_proof(monkeypatch):
    def late(*_):
        raise TimedOut

    monkeypatch.setattr(second_solver.SecondSolver, "ask", late)
    report = checked(SUM, BY_BITS)
    assert report.verdict == "unknown" and "did not end: the time ran out" in report.reason


def test_a_question_on_bits_ends_with_the_deadline():
    bits = "(_ BitVec 512)"
    script = f"(declare-const x {bits})(declare-const y {bits})"
    script += "(assert (distinct x (bvadd (bvmul (bvudiv x y) y) (bvurem x y))))"
    before = psutil.Process().children()
    solver = second_solver.SecondSolver(Deadline.after(0.3), None)
    with pytest.raises(TimedOut), closing(solver):
        solver.ask(script)
    assert set(psutil.Process().children()) <= set(before)


@pytest.mark.parametrize(
    ("pair", "options", "step"),
    [
        ((PLAIN, PLAIN), {}, Unasked.IDENTITY),
        ((STENCIL, SHIFTED), {}, Unasked.ISL),
        (
            (scalar("x 3.0 divf", "f16"), scalar("x 0.33325 mulf", "f16")),
            {"ulps": 1},
            Unasked.SWEEP,
        ),
        (online_softmax(), {"floats": "real"}, Unasked.REALS),
    ],
)
def test_steps_without_a_solver_are_named(pair, options, step):
    report = checked(*pair, **options)
    assert report.verdict == "proved" and step in report.cross_check.without_solver


def test_a_missing_cvc5_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    with pytest.raises(ValueError, match=r"mlir-validator\[cross-check\]"):
        checked(SUM, SUM)
    outcome = cli("pair", *written(tmp_path, SUM, SUM), "--cross-check")
    assert outcome.code == 2 and "--cross-check needs cvc5" in outcome.err


def test_the_simplifiers_are_left_as_they_were():
    before = [each.__code__ for each in MEANINGS]
    checked(SUM, BY_BITS)
    assert [each.__code__ for each in MEANINGS] == before


def test_every_function_that_makes_a_term_is_watched_or_rewrites_nothing():
    parts_of_watched = {"_opposite", "_monomial", "_node"}
    definitions = {
        "integer", "variable", "floating", "pack", "value_of", "poison_of", "state", "array",
        "read", "combine", "choice", "relaxed", "open_element", "node", "result",
    }  # fmt: skip
    makers = {
        node.name
        for file in Path(inspect.getfile(terms)).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.FunctionDef)
        if any(getattr(part, "id", "") in ("make", "_node") for part in ast.walk(node))
    }
    assert makers - {each.__name__ for each in MEANINGS} == parts_of_watched | definitions


def answers(build):
    with term_scope(), np.errstate(all="ignore"), watching() as rewrites:
        build()
    audit = checks.Audit(Solver(Deadline.after(600)), cross_checks=True)
    audit.run(Evidence(), rewrites)
    return {query.status for query in audit.rewrites.values()}


def test_the_rewrites_of_random_expressions_are_confirmed():
    def build():
        for seed in range(20):
            pool = Expressions(Random(seed))
            for _ in range(25):
                pool.grow_floats() if seed % 2 else pool.grow_integers()

    assert answers(build) == {Status.IMPOSSIBLE}


def number(name="x", low=-100, high=100):
    return terms.variable(name, low, high)


def real(format=F32):
    return value_of(state(format))


@pytest.mark.parametrize(
    ("module", "name", "faulty", "build"),
    [
        (
            integers,
            "_congruent",
            lambda term, _: term.args[0] if term.kind == "wrap" else term,
            lambda: terms.wrap(terms.wrap(number(), 3), 8, signed=False),
        ),
        (integers, "value_range", lambda *_: (-128, 128), lambda: terms.fits(number() + 28, 8)),
        (division, "_magnitude", lambda term: term.high, lambda: number(high=5) // number("y")),
        (
            division,
            "_trunc_div",
            int.__floordiv__,
            lambda: terms.trunc_div(*map(terms.lift, (-7, 2))),
        ),
        (bitwise, "signed_width", lambda _: 4, lambda: terms.bit_or(number(), number("y"))),
        (
            ieee,
            "is_within",
            lambda *_: True,
            lambda: floats.fconvert(floats.fconvert(real(F64), F32), F64),
        ),
        (
            ieee,
            "round_to_integral",
            lambda value, _: value,
            lambda: floats.fround(floats.floating(F16, 2.5), next(iter(ieee.ROUNDINGS))),
        ),
        (
            ties,
            "_number",
            lambda term: math.nan if term.is_literal else None,
            lambda: ties.tie(ties.MAXIMUM, real(), floats.floating(F32, 1), number() < 0),
        ),
        (
            complexes,
            "to_bits",
            lambda *_: 0,
            lambda: complexes.joined(floats.floating(F32, 1), floats.floating(F32, 2)),
        ),
    ],
)
def test_a_fault_in_any_kind_of_simplifier_is_found(monkeypatch, module, name, faulty, build):
    assert answers(build) <= {Status.IMPOSSIBLE}
    monkeypatch.setattr(module, name, faulty)
    assert Status.POSSIBLE in answers(build)


def by_cvc5(text):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "file")
    commands = iter(parser.nextCommand, None)
    for command in commands:
        reply = command.invoke(solver, parser.getSymbolManager())
        if command.getCommandName() == "check-sat":
            return reply.strip()


def test_the_index_names_each_file_and_both_solvers_agree_with_it(tmp_path):
    words = ["--tool", "builtin", "--overflow-flags", "justified", "--emit-smt", tmp_path]
    outcome = cli("run", KERNELS / "addi-nsw.mlir", *words)
    assert outcome.code == 0 and "proof:" not in outcome.out
    [path] = tmp_path.glob("*-index.json")
    index = json.loads(path.read_text())
    entries = index["queries"] + index["rewrites"]
    assert (index["verdict"], index["complete"]) == ("proved", True)
    assert index["steps"] and index["queries"] and index["rewrites"]
    assert {each["file"] for each in entries} == {each.name for each in tmp_path.glob("*.smt2")}
    context = z3.Context()
    for entry in entries:
        text = (tmp_path / entry["file"]).read_text()
        assert f"(set-info :status {entry['status']})" in text
        assert entry["needed"] == (entry["status"] == "unsat")
        solver = z3.SimpleSolver(ctx=context)
        solver.from_string(text)
        assert str(solver.check()) == by_cvc5(text) == entry["status"]


def test_the_files_show_a_wrong_rewrite(wrong_rewrite, tmp_path):
    assert validate(SAME, PLUS_ZERO, emit_smt=tmp_path).verdict == "unknown"
    index = json.loads((tmp_path / "f-index.json").read_text())
    [wrong] = [each for each in index["rewrites"] if each["status"] != "unsat"]
    assert by_cvc5((tmp_path / wrong["file"]).read_text()) == "sat"


@pytest.mark.parametrize("chunks", [[["f"], ["f"]], [["a.b", "a$b"], ["a.b"]]])
def test_functions_of_one_name_keep_their_own_files(tmp_path, chunks):
    texts = (
        "// -----\n".join("".join(x.replace("@f", f"@{n}") for n in names) for names in chunks)
        for x in (SUM, BY_BITS)
    )
    assert cli("pair", *written(tmp_path, *texts), "--emit-smt", tmp_path / "smt").code == 0
    assert len(list(tmp_path.rglob("*-index.json"))) == sum(map(len, chunks))


def test_a_pipeline_shows_our_bug_even_if_only_passes_together_meet_it():
    links = (Link(name=name, spelling=name, output=name) for name in "ab")
    check = ChainCheck(Chain(Text("in", "input"), tuple(links)))
    refuted = CrossCheck(solver="cvc5", queries=Tally(refuted=1), rewrites=Tally())
    bounded = FunctionReport(name="f", verdict=Verdict.BOUNDED)
    ours = FunctionReport(name="f", verdict=Verdict.UNKNOWN, reason="ours", cross_check=refuted)
    for span, found in {Span(0, 0): bounded, Span(1, 1): bounded, Span(0, 1): ours}.items():
        check.found[span] = Checked(Report(verdict=found.verdict, functions=(found,)), True)
    report = check.report()
    assert report.exit_code(require_proof=False) == 3 and "ours" in render_pipeline(report)


def test_no_cache_and_no_baseline_hides_our_bug_from_a_gate(tmp_path):
    (case := tmp_path / "corpus/case").mkdir(parents=True)
    written(case, SAME, PLUS_ZERO)
    (case / "case.json").write_text("{}")
    (tmp_path / "sitecustomize.py").write_text(WRONG_ZERO)
    path = os.pathsep.join([str(tmp_path), *sys.path])

    def gate(*flags):
        words = ["gate", case.parent, "--jobs=1", "--cache", tmp_path / "cache", *flags]
        return cli_process(*words, env=os.environ | {"PYTHONPATH": path})

    assert gate("--update-baseline").code == 0
    baseline = (case.parent / "baseline.toml").read_text()
    outcome = gate("--cross-check", "--no-require-proof", "--update-baseline")
    assert outcome.code == 1 and "a bug in mlir-validator" in outcome.out
    assert "1 refuted" in outcome.out
    assert (case.parent / "baseline.toml").read_text() == baseline

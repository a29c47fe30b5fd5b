import textwrap
from pathlib import Path

import pytest

from mlir_validator.pipelines.dumps import dumps_in
from mlir_validator.syntax import Text
from support.command_line import cli, function
from support.pipelines import OVERFLOWING, PROGRAM, log_of

AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
SCOPE = ("--mlir-print-ir-module-scope", "--mlir-disable-threading")
TREE = "--mlir-print-ir-tree-dir=tree"
NAMES = ["cse", "canonicalize", "symbol-dce", "lower-affine"]
PIPELINE = (
    "--pass-pipeline=builtin.module(func.func(cse,canonicalize),symbol-dce,func.func(lower-affine))"
)
TABLE, INDEX = ("[3, 5]", "[5, 3]"), ("d0 + 1", "-d0")
"""Together these edits are right: they reverse the table, and the index into it."""
WAYS = {
    "after": (AFTER,),
    "module scope": (AFTER, *SCOPE),
    "tree": (AFTER, TREE),
    "tree with module scope": (AFTER, TREE, *SCOPE),
    "before and after": (AFTER, BEFORE),
    "before and after, module scope": (AFTER, BEFORE, *SCOPE),
    "before and after, tree": (AFTER, BEFORE, TREE),
    "after a change": (AFTER, "--mlir-print-ir-after-change"),
    "locations": (AFTER, "--mlir-print-debuginfo"),
    "generic": (AFTER, "--mlir-print-op-generic"),
}


def checked(log, *words):
    Path("log").write_bytes(log.encode())
    outcome = cli("pipeline", *words, "--dumps", "log" if log else "tree", "--json")
    return outcome.code, outcome.json


def rows(report):
    return [(each["name"], each["verdict"]) for each in report["passes"]]


@pytest.mark.parametrize("way", WAYS)
def test_a_right_pipeline_is_proved_with_a_line_for_each_pass(way):
    code, report = checked(log_of("in.mlir", PIPELINE, *WAYS[way]), "in.mlir")
    changed = {each["name"] for each in report["passes"] if each["changed"]}
    assert (code, changed) == (0, {"cse", "canonicalize", "lower-affine"})
    if way != "after a change":
        assert rows(report) == [(name, "proved") for name in NAMES]


@pytest.mark.parametrize("way", WAYS)
def test_a_wrong_pass_is_named_without_the_input(way):
    repeating = OVERFLOWING.replace("  return", "  %d = arith.addi %x, %x : i8\n  return")
    Path("in.mlir").write_text(PROGRAM + repeating)
    code, report = checked(log_of("in.mlir", PIPELINE, *WAYS[way]))
    wrong = report["passes"][report["first_wrong_pass"] - 1]
    assert (code, wrong["name"]) == (1, "canonicalize")
    assert report["passes"][0]["verdict"] == ("proved" if BEFORE in WAYS[way] else "unknown")


@pytest.mark.parametrize("scope", [(), SCOPE])
def test_the_first_pass_is_not_taken_on_trust(scope):
    Path("in.mlir").write_text(OVERFLOWING)
    log = log_of("in.mlir", "--canonicalize", "--cse", AFTER, *scope)
    code, report = checked(log)
    assert (code, rows(report)) == (3, [("canonicalize", "unknown"), ("cse", "proved")])
    assert "give the pipeline's input" in report["reason"]
    code, report = checked(log, "in.mlir")
    assert (code, report["first_wrong_pass"]) == (1, 1)
    assert cli(report["triage"][1], "--budget=1", *report["triage"][2:]).code == 1


def test_dumps_before_each_pass_need_the_output_for_the_last():
    code, report = checked(log_of("in.mlir", PIPELINE, BEFORE))
    assert (code, rows(report)[-1]) == (3, ("lower-affine", "unknown"))
    code, report = checked(log_of("in.mlir", PIPELINE, BEFORE, with_output=True))
    names = [*NAMES[:2], "symbol-dce + lower-affine"]
    assert (code, rows(report)) == (0, [(name, "proved") for name in names])


def test_a_module_pass_is_not_judged_by_the_dumps_of_some_functions():
    pipeline = "--pass-pipeline=builtin.module(sroa,func.func(cse))"
    first, mark, rest = log_of("in.mlir", pipeline, BEFORE, with_output=True).partition("(cse)")
    code, report = checked(first + mark + rest.replace(*TABLE).replace(*INDEX))
    assert (code, rows(report)[0]) == (0, ("sroa", "unknown"))


def test_an_output_that_differs_from_the_last_dump_is_checked():
    log = log_of("in.mlir", "--cse", AFTER, with_output=True)
    assert rows(checked(log, "in.mlir")[1]) == [("cse", "proved")]
    assert checked("arith.ori".join(log.rsplit("arith.xori", 1)), "in.mlir")[0] == 1


def test_diagnostics_and_crlf_change_nothing():
    remark = "in.mlir:1:1: remark: look\nmodule {\n^\nin.mlir:1:1: note: see current operation: \n"
    remark += '"builtin.module"() ({\n^bb0:\n}) : () -> ()\n'
    log = log_of("in.mlir", PIPELINE, AFTER).replace("// -----//", f"{remark}// -----//") + remark
    code, report = checked("\ufeff" + log.replace("\n", "\r\n"), "in.mlir")
    assert (code, rows(report)) == (0, [(name, "proved") for name in NAMES])


@pytest.mark.parametrize("flag", [AFTER, "--mlir-print-ir-after-failure"])
def test_a_failed_pass_is_an_error(flag):
    Path("in.mlir").write_text(
        'func.func @f(%t: tensor<2xi8>) {\n  "my.op"(%t) : (tensor<2xi8>) -> ()\n  return\n}\n'
    )
    log = log_of("in.mlir", "--allow-unregistered-dialect", "--cse", "--one-shot-bufferize", flag)
    code, report = checked(log, "in.mlir")
    assert (code, rows(report)[-1]) == (2, ("one-shot-bufferize", "error"))
    assert "the pass failed: in.mlir:2:3: error: op was not bufferized" in report["reason"]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda log: log[:-20], "cut short"),
        (lambda log: log + "PLEASE submit a bug report\nStack dump:\n", "failed after this dump"),
    ],
)
def test_a_log_that_ends_badly_is_an_error(damage, said):
    code, report = checked(damage(log_of("in.mlir", "--cse", "--sroa", AFTER)), "in.mlir")
    assert (code, rows(report)[0]) == (2, ("cse", "proved"))
    assert said in report["reason"] and "log:" in report["reason"]


def test_elided_constants_are_no_proof():
    log = log_of("in.mlir", "--sroa", AFTER, BEFORE, "--mlir-elide-elementsattrs-if-larger=1")
    code, report = checked(log)
    assert code == 3 and "leaves out constants" in report["reason"]


@pytest.mark.parametrize(("flags", "code"), [((), 3), (SCOPE, 1), ((TREE,), 1)])
def test_functions_of_one_name_are_told_apart_or_left_undecided(flags, code):
    right = OVERFLOWING.replace(" overflow<nsw>", "")
    Path("in.mlir").write_text(f"{right}module @inner {{\n{OVERFLOWING}}}\n")
    pipeline = "--pass-pipeline=builtin.module(builtin.module(func.func(canonicalize)))"
    got, report = checked(log_of("in.mlir", pipeline, AFTER, *flags), "in.mlir")
    assert got == code
    assert code == 1 or "no sure place" in report["reason"]


def test_the_dump_of_an_inner_module_is_not_taken_for_the_whole():
    Path("in.mlir").write_text(f"{PROGRAM}module {{\n{OVERFLOWING}}}\n")
    pipeline = "--pass-pipeline=builtin.module(cse,builtin.module(canonicalize),cse)"
    code, report = checked(log_of("in.mlir", pipeline, AFTER), "in.mlir")
    assert (code, [verdict for _, verdict in rows(report)]) == (
        1,
        ["proved", "counterexample", "proved"],
    )


def test_a_function_pass_that_changes_a_global_is_seen_with_module_scope():
    log = log_of("in.mlir", "--pass-pipeline=builtin.module(func.func(cse))", AFTER, *SCOPE)
    assert checked("[3, 6]".join(log.rsplit("[3, 5]", 1)), "in.mlir")[0] == 1


def test_a_global_taken_from_a_later_dump_gives_no_false_alarm():
    log = log_of("in.mlir", "--pass-pipeline=builtin.module(func.func(cse),sroa)", AFTER)
    moved = INDEX[1].join(log.replace(*TABLE).rsplit(INDEX[0], 1))
    code, report = checked(moved)
    assert (code, rows(report)[-1]) == (3, ("sroa", "unknown"))
    assert "no dump shows @table" in report["passes"][-1]["reason"]


def test_a_tree_of_two_runs_is_refused():
    for name in ("--cse", "--sroa"):
        log_of("in.mlir", name, AFTER, TREE)
    code, report = checked("")
    assert code == 2 and "several runs" in report["reason"]


@pytest.mark.parametrize(
    ("header", "spelling", "scope", "failed"),
    [
        ("// -----// IR Dump After CSE //----- //", "CSE", None, False),
        ("// *** IR Dump After {anonymous}::Mine ***", "{anonymous}::Mine", None, False),
        ("// -----// IR Dump After (anonymous namespace)::A (a-b) //----- //", "a-b", None, False),
        ("// -----// IR Dump After A: a{n=1  m=(2) } ('u.func' operation: @\"x y\") //----- //",
         "a{n=1 m=(2) }", ("u.func", "x y"), False),
        ("// -----// IR Dump After A Failed: a{n=1} //----- //", "a{n=1}", None, True),
    ],
)  # fmt: skip
def test_headers_of_other_releases(header, spelling, scope, failed):
    [dump] = dumps_in(Text("log", f"{header}\nmodule {{\n}}\n"))
    assert (dump.spelling, dump.scope, bool(dump.trouble)) == (spelling, scope, failed)


@pytest.mark.parametrize(
    "ending", ["// -----// IR Dump After CS", "module {\n  func.func @f(", "Killed\n"]
)
def test_a_run_that_was_stopped_is_not_proved(ending):
    assert checked(log_of("in.mlir", "--cse", AFTER) + ending, "in.mlir")[0] == 2


@pytest.mark.parametrize(("stored", "code"), [(2, 0), (3, 1)])
def test_a_pass_on_a_function_may_have_changed_a_global_too(stored, code):
    user = """func.func @f() -> i32 {
  %0 = memref.get_global @g : memref<i32>
  %1 = memref.load %0[] : memref<i32>
  %c = arith.constant ADDED : i32
  %2 = arith.addi %1, %c : i32
  return %2 : i32
}
"""
    table = 'memref.global "private" constant @g : memref<i32> = dense<STORED>\n'
    whole = f"module {{\n{textwrap.indent(table + user, '  ')}}}\n"
    Path("in.mlir").write_text(whole.replace("STORED", "1").replace("ADDED", "2"))
    header = "// -----// IR Dump After Pass (pass) //----- //\n"
    log = f"{header}{user}\n{header}{whole}\n\n".replace("STORED", str(stored))
    assert checked(log.replace("ADDED", "1"), "in.mlir")[0] == code


@pytest.mark.parametrize(
    ("edits", "verdicts"),
    [
        ([("constant 2", "constant 1")], ["unknown", "unknown", "proved"]),
        ([("constant 5", "constant 6")], ["proved", "proved", "counterexample"]),
        ([("memref<i32>", "memref<i32, 1>")], []),
        ([("@g", "@new")], []),
    ],
)
def test_a_global_that_no_later_dump_shows_may_have_changed_with_its_user(edits, verdicts):
    load = "%0 = memref.get_global @g : memref<i32>", "%1 = memref.load %0[] : memref<i32>"
    add = "%c = arith.constant 2 : i32", "%2 = arith.addi %1, %c : i32"
    functions = [
        function("", "i32", *load, *add, "return %2 : i32"),
        function("", "i32", "%0 = call @f() : () -> i32", "return %0 : i32", name="caller"),
        function("", "i32", "%0 = arith.constant 5 : i32", "return %0 : i32", name="other"),
    ]
    table = 'memref.global "private" constant @g : memref<i32> = dense<1>\n'
    Path("in.mlir").write_text(table + "".join(functions))
    log = "".join(f"// -----// IR Dump After Pass (pass) //----- //\n{x}\n" for x in functions)
    for edit in edits:
        log = log.replace(*edit)
    _, report = checked(log, "in.mlir")
    assert [each["verdict"] for each in report["passes"][0]["functions"]] == verdicts
    assert verdicts or report["verdict"] == "unknown"

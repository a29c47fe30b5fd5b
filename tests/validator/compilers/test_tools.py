import pickle
import shutil
import sys
from pathlib import Path

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator.compilers import CompilerFailure, Transform, external, find_compiler
from mlir_validator.syntax import Text
from mlir_validator.system.processes import run_process
from support.needs import need_tool
from support.schedules import SPLIT_SUM, match, reduction, schedule, tile

CSE = Transform(("--cse",))
SUBTRACTION = reduction("%r = arith.subi %acc, %x : i8")
EMBEDDED = Text("embedded.mlir", reduction().content + SPLIT_SUM.content)


@pytest.fixture(params=["mlir-opt-22", "mlir-opt-19"])
def mlir_opt(request):
    need_tool(request.param)
    return find_compiler(request.param)


def script(folder, body, name="my opt"):
    path = folder / name
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def failure(compiler, text, transform=CSE, timeout=60):
    with pytest.raises(CompilerFailure) as caught:
        compiler.compile(text, transform, timeout)
    return caught.value


def test_the_default_is_an_mlir_opt_if_there_is_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_compiler(None).name == "builtin"
    script(tmp_path, "", "mlir-opt-30")
    assert find_compiler(None).name == "mlir-opt-30"
    assert find_compiler(None, "copy").name == "builtin"


@pytest.mark.parametrize(("tool", "policy"), [("builtin", "keep"), (" ", None), ("'opt", None)])
def test_usage_errors(tool, policy):
    with pytest.raises(InvalidInput, match=r"--tool|--overflow-flags"):
        find_compiler(tool, policy)


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--cse",),
        ("--pass-pipeline=builtin.module(func.func(cse))",),
        ("--transform-interpreter", "--emit-bytecode", "-o", "-"),
        ("--mlir-print-op-generic",),
    ],
)
def test_a_schedule_runs_once_and_is_left_out(mlir_opt, arguments):
    for text, steps in (EMBEDDED, None), (reduction(), SPLIT_SUM):
        target = mlir_opt.compile(text, Transform(arguments, steps), 60).content
        assert target.count("scf.for") == 1
        assert "named_sequence" not in target


def test_a_separate_schedule_replaces_an_embedded_one(mlir_opt):
    plain = Transform(schedule=schedule(match("linalg.generic"), tile([2])))
    target = mlir_opt.compile(EMBEDDED, plain, 60).content
    assert "scf.for" in target
    assert "linalg.reduce" not in target


def test_the_command_gives_the_same_program(mlir_opt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in reduction(), SPLIT_SUM:
        Path(text.name).write_text(text.content)
    transform = Transform(("--cse",), SPLIT_SUM)
    by_hand = run_process(mlir_opt.command("sum.mlir", transform), None, 60).stdout
    assert by_hand.strip() == mlir_opt.compile(reduction(), transform, 60).content.strip()
    assert mlir_opt.version.startswith(f"LLVM {mlir_opt.name[-2:]}.")
    assert mlir_opt.reader == [mlir_opt.name]


def test_a_refusal_names_the_users_files_and_a_way_out(mlir_opt):
    error = failure(mlir_opt, SUBTRACTION, Transform(schedule=SPLIT_SUM))
    assert error.kind == "refused"
    assert "sum.mlir:2:" in str(error)
    assert " schedule.mlir:4:" in str(error)
    assert "--tool builtin" in str(error)
    assert "--tool builtin" not in str(failure(mlir_opt, SUBTRACTION, Transform(("--no-such",))))


def test_a_batch_is_one_call_with_the_same_results(mlir_opt, monkeypatch):
    texts = [reduction(length=6), Text("bad.mlir", "\nnonsense"), SUBTRACTION, reduction()]
    transform = Transform(schedule=SPLIT_SUM)
    alone = [mlir_opt.compile_many([text], transform, 60)[0] for text in texts]
    calls = []
    monkeypatch.setattr(external, "run_process", lambda *a: calls.append(a) or run_process(*a))
    assert list(map(str, mlir_opt.compile_many(texts, transform, 60))) == list(map(str, alone))
    assert len(calls) == 1 + 2  # Each failure is run again alone.


@pytest.mark.parametrize("tool", ["builtin", "mlir-opt-22"])
def test_chunks_stay_apart_and_an_output_file_is_refused(tool):
    compiler = find_compiler(tool if tool == "builtin" else need_tool(tool))
    two = Text("two.mlir", f"{reduction().content}// -----\n{SUBTRACTION.content}")
    target = compiler.compile(two, Transform(("--split-input-file", "--cse")), 60)
    assert ["arith.subi" in each for each in target.content.split("// -----")] == [False, True]
    with pytest.raises(InvalidInput, match="leave out '-o'"):
        compiler.compile(two, Transform(("--cse", "-o", "out.mlir")), 60)


@pytest.mark.parametrize(
    ("body", "kind", "said"),
    [
        ("echo oops >&2; kill -SEGV $$", "crashed", "crashed with SIGSEGV:\n  oops"),
        ("sleep 60", "hung", "did not finish within 1 s"),
        ("exit 3", "refused", "exit code 3"),
        ("true", "crashed", "printed no program"),
        ('echo "$2:3:1: error: no" >&2; exit 1', "refused", "  sum.mlir:3:1: error: no"),
        ("seq 100 >&2; exit 1", "refused", "12\n  (88 more lines)"),
    ],
)
def test_failures_of_any_command(tmp_path, body, kind, said):
    compiler = find_compiler(script(tmp_path, body))
    error = failure(compiler, reduction(), timeout=1 if kind == "hung" else 60)
    error = pickle.loads(pickle.dumps(error))
    assert error.kind == kind
    assert said in str(error)


def test_a_missing_compiler(tmp_path):
    (tmp_path / "notes").write_text("")
    assert failure(find_compiler(str(tmp_path / "absent")), reduction()).kind == "missing"
    assert "not an executable" in str(failure(find_compiler(str(tmp_path / "notes")), reduction()))


def test_a_plain_command_gets_no_mlir_options(tmp_path):
    body = '[ "$1" = --help ] && echo "usage: opt [--help]" || sed s/addi/muli/ "$@"'
    compiler = find_compiler(script(tmp_path, body))
    assert "arith.muli" in compiler.compile(reduction(), Transform(), 60).content
    assert "cannot run a schedule" in str(failure(compiler, EMBEDDED, Transform()))
    assert compiler.reader is None


def test_a_wrapper_may_edit_the_output_and_is_no_reader(tmp_path):
    wrapper = script(tmp_path, f'{need_tool("mlir-opt-22")} "$@" | sed s/nsw/nuw/')
    compiler = find_compiler(wrapper)
    assert compiler.compile(EMBEDDED, Transform(), 60).content.count("<nuw>") == 2
    assert compiler.reader is None


def test_xdsl_opt_is_the_same_in_and_out_of_process(tmp_path, monkeypatch):
    copy = shutil.copy(Path(sys.executable).with_name("xdsl-opt"), tmp_path)
    monkeypatch.setenv("PATH", "")
    ours, other = find_compiler("xdsl-opt"), find_compiler(copy)
    tiling = Transform(("-p", "cse"), schedule(match("linalg.generic"), tile([2])))
    assert "scf.for" in ours.compile(reduction(), tiling, 60).content
    assert ours.compile(reduction(), tiling, 60) == other.compile(reduction(), tiling, 60)
    for compiler in ours, other:
        error = failure(compiler, Text("bad.mlir", "\nnonsense"), Transform(("-p", "cse")))
        assert error.kind == "refused"
        assert "bad.mlir:2" in str(error)
    assert "use --tool builtin" in str(failure(ours, EMBEDDED, Transform()))
    assert "Unrecognized" in str(failure(ours, reduction(), Transform(("-p", "no-such"))))


def test_a_string_that_is_not_closed_does_not_hang_xdsl():
    text = Text("open.mlir", '"test.op() : () -> () and a good deal more text on the same line')
    error = failure(find_compiler("xdsl-opt"), text, Transform(("-p", "cse")))
    assert "open.mlir:1:1: this string is not closed" in str(error)

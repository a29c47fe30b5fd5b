"""Ways in which a gate could pass although something got worse."""

import json
import sys

import pytest

from mlir_validator.compilers import find_compiler
from support.gating import BEHAVIOURS, DOUBLE, RIGHT, calls, compiler, small_corpus, write


@pytest.mark.parametrize(
    "start",
    [
        "exec {folder}/build/cc",
        'exec "$(dirname "$0")/build/cc"',
        'exec "${{TREE}}"/build/cc',
        "OUT=$TREE/build\nexec $OUT/cc",
        "exec cc",
    ],
)
def test_a_new_build_behind_a_wrapper_is_another_compiler(start, tmp_path, monkeypatch):
    home = tmp_path if "dirname" in start else tmp_path / "scripts"
    write(home, {"wrapper": f'#!/bin/sh\n{start.format(folder=tmp_path)} "$@"\n'})
    (home / "wrapper").chmod(0o755)
    (tmp_path / "build").mkdir()
    monkeypatch.setenv("TREE", str(tmp_path))
    if start == "exec cc":
        monkeypatch.setenv("PATH", str(tmp_path / "build"), prepend=":")
    fingerprints = []
    for behaviour in ("right", "right", "wrong"):
        compiler(tmp_path / "build/cc", behaviour)
        fingerprints.append(find_compiler(str(home / "wrapper")).fingerprint())
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


@pytest.mark.parametrize(
    "argument", ["--load=paths={}", "@{}/more.mlir", "-p=pdl{{file='{}/more.mlir'}}"]
)
def test_a_folder_of_schedules_or_a_file_of_flags_is_in_the_key(argument, cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus", "a"), compiler(tmp_path / "tool", "right")
    pipeline = f'tool = "my-opt"\narguments = ["{argument.format(tmp_path / "library")}"]'
    for content in ("one", "one", "two"):
        write(tmp_path, {"corpus/transforms/t.toml": pipeline, "library/more.mlir": content})
        assert cli("gate", corpus, "--tool", tool) == 0
    assert calls(tool) == 2


def test_a_known_bug_does_not_cover_a_function_that_was_added_later(cli, tmp_path):
    corpus = small_corpus(tmp_path / "corpus", "a")
    gate = ("gate", corpus, "--tool", compiler(tmp_path / "tool", "wrong"))
    for count in (1, 2, 3):
        functions = (DOUBLE.replace("@double", f"@f{n}") for n in range(count))
        write(corpus, {"kernels/a.mlir": "".join(functions)})
        assert [cli(*gate), cli(*gate, "--update-baseline"), cli(*gate)] == [1, 0, 0]


def test_shards_of_two_releases_of_a_compiler_do_not_merge(cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus"), compiler(tmp_path / "tool", "right")

    def shard(part, title):
        report = cli.json("gate", corpus, "--tool", tool, "--shard", f"{part}/2")[1]
        report["entries"][0]["compiler"] = title
        return write(tmp_path, {f"{part}.json": json.dumps(report)}) / f"{part}.json"

    first = shard(1, "/a/opt (LLVM 22)")
    assert cli("merge", first, shard(2, "/b/opt (LLVM 22)")) == 0
    assert cli("merge", first, shard(2, "/a/opt (LLVM 19)")) == 2


def test_a_compiler_that_prints_nothing_has_mended_nothing(cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus"), compiler(tmp_path / "tool", "right", "wrong")
    write(corpus, {"kernels/b.mlir": f"// MARKED\n{DOUBLE}"})
    assert cli("gate", corpus, "--tool", tool, "--update-baseline") == 0
    tool.write_text(tool.read_text().replace(BEHAVIOURS["wrong"], "true"))
    code, report = cli.json("gate", corpus, "--tool", tool)
    assert (code, report["entries"][1]["outcome"]) == (1, "compiler-crashed")


def fingerprints_as_it_changes(tool, file):
    found = []
    for content in ("# one", "# one", "# other"):
        write(file.parent, {file.name: content})
        found.append(find_compiler(tool).fingerprint())
    return found


@pytest.mark.parametrize("elsewhere", [False, True])
def test_the_passes_that_a_package_adds_to_xdsl_are_part_of_it(elsewhere, tmp_path, monkeypatch):
    files = {
        "my_passes-1.dist-info/METADATA": "Name: my-passes\nVersion: 1\n",
        "my_passes-1.dist-info/entry_points.txt": "[xdsl.universe]\nmine = my_passes.all:ALL\n",
        "my_passes/__init__.py": "",
        "bin/xdsl-opt": f"#!{sys.executable}\nfrom xdsl.tools.xdsl_opt import main\n",
    }
    (write(tmp_path, files) / "bin/xdsl-opt").chmod(0o755)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    tool = str(tmp_path / "bin/xdsl-opt") if elsewhere else "xdsl-opt"
    first, same, other = fingerprints_as_it_changes(tool, tmp_path / "my_passes/tile.py")
    assert first == same != other


def test_a_package_that_a_wrapper_runs_is_part_of_it(tmp_path, monkeypatch):
    script = f'#!/bin/sh\nexec {sys.executable} -u -m my_opt.main "$@"\n'
    (write(tmp_path, {"wrapper": script, "my_opt/__init__.py": ""}) / "wrapper").chmod(0o755)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    tool = str(tmp_path / "wrapper")
    first, same, other = fingerprints_as_it_changes(tool, tmp_path / "my_opt/tile.py")
    assert first == same != other


@pytest.mark.parametrize("program", ["xdsl-opt", "true"])
def test_a_file_inside_the_commands_own_pipeline_is_part_of_it(program, tmp_path):
    tool = f"{program} -p=apply{{file={tmp_path}/rules.mlir}},cse"
    first, same, other = fingerprints_as_it_changes(tool, tmp_path / "rules.mlir")
    assert first == same != other


@pytest.mark.parametrize("ending", ["exec ./not-built-yet", "exit 247"])
def test_a_compiler_that_cannot_start_or_is_killed_has_mended_nothing(ending, cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus"), compiler(tmp_path / "tool", "right", "wrong")
    write(corpus, {"kernels/b.mlir": f"// MARKED\n{DOUBLE}"})
    assert cli("gate", corpus, "--tool", tool, "--update-baseline") == 0
    tool.write_text(tool.read_text().replace(BEHAVIOURS["wrong"], ending))
    code, report = cli.json("gate", corpus, "--tool", tool)
    assert (code, report["entries"][1]["outcome"]) == (1, "compiler-crashed")


PAIR = {"pair/src.mlir": DOUBLE, "pair/tgt.mlir": RIGHT, "pair/case.json": "{}"}


def test_a_fixed_pair_does_not_cover_for_a_compiler_that_refuses_everything(cli, tmp_path):
    corpus = write(small_corpus(tmp_path / "corpus"), PAIR)
    gate = ("gate", corpus, "--tool", compiler(tmp_path / "tool", "refusing"))
    assert cli(*gate) == 1 and "refused every entry" in cli.out
    assert [cli(*gate, "--update-baseline"), cli(*gate)] == [0, 0]


def test_a_compiler_that_would_never_run_does_not_pass(cli, tmp_path):
    corpus = write(tmp_path / "corpus", PAIR)
    assert cli("gate", corpus, "--tool", compiler(tmp_path / "tool", "wrong")) == 2
    assert "would never run" in cli.err


def test_compare_tells_two_tools_apart_by_their_own_names(cli, tmp_path):
    corpus = small_corpus(tmp_path / "corpus", "a")
    write(corpus, {"transforms/u.toml": 'tool = "other"\narguments = ["--go"]\n'})
    flags = [
        f"--{side}={compiler(tmp_path / f'{name}-{side}', behaviour)}"
        for side, behaviour in (("base", "right"), ("head", "wrong"))
        for name in ("my-opt", "other")
    ]
    code, report = cli.json("compare", corpus, *flags)
    assert (code, report["changes"]["newly-broken"]) == (1, 2)

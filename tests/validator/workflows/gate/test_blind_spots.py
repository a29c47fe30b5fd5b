"""Ways in which a gate could pass although something got worse."""

import json

import pytest

from support.gating import BEHAVIOURS, DOUBLE, RIGHT, compiler, small_corpus, write


@pytest.mark.parametrize(
    "start",
    [
        'cd "{folder}/my build" && exec bin/real-opt "$@"',
        '. "{folder}/settings"; exec "$REAL" "$@"',
        'exec "{folder}/my build/bin/real-opt" "$@"',
    ],
)
def test_a_new_build_behind_a_wrapper_is_run(start, cli, tmp_path):
    real, corpus = tmp_path / "my build/bin/real-opt", small_corpus(tmp_path / "corpus", "a")
    script = f"#!/bin/sh\n{start.format(folder=tmp_path)}\n"
    write(tmp_path, {"wrapper": script, "settings": f"REAL='{real}'", real: ""})
    (tmp_path / "wrapper").chmod(0o755)
    base, codes = compiler(tmp_path / "base", "right"), []
    for behaviour in ("right", "wrong"):
        compiler(real, behaviour)
        codes.append(cli("gate", corpus, "--tool", tmp_path / "wrapper"))
        codes.append(cli("compare", corpus, "--base", base, "--head", tmp_path / "wrapper"))
    assert codes == [0, 0, 1, 1]


@pytest.mark.parametrize(("trouble", "code"), [("No space left on device", 1), ("try later", 0)])
def test_a_passing_failure_is_not_remembered(trouble, code, cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus"), compiler(tmp_path / "tool", "right", "wrong")
    write(tmp_path, {"corpus/kernels/b.mlir": f"// MARKED\n{DOUBLE}", "trouble": trouble})
    sometimes = f"cat '{tmp_path}/trouble' >&2 2>/dev/null && exit 1; {BEHAVIOURS['wrong']}"
    tool.write_text(tool.read_text().replace(BEHAVIOURS["wrong"], sometimes))
    assert cli("gate", corpus, "--tool", tool) == code
    (tmp_path / "trouble").unlink()
    assert cli.json("gate", corpus, "--tool", tool)[1]["failures"] == ["1 new bug"]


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
    assert cli(*gate) == 1 and "applies to no kernel" in cli.out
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


@pytest.mark.parametrize("behaviour", ["refusing", "idle"])
@pytest.mark.parametrize("part", [[], ["--shard=2/4"], ["--only=a@*"]])
def test_a_transform_that_applies_to_no_kernel_fails(behaviour, part, cli, tmp_path):
    corpus, tool = small_corpus(tmp_path / "corpus"), compiler(tmp_path / "tool", "right")
    assert cli("gate", corpus, "--tool", tool, "--update-baseline") == 0
    write(corpus, {"transforms/typo.toml": 'tool = "my-opt"\narguments = ["--og"]\n'})
    typo = f'[ "$1" = --og ] && {{ {BEHAVIOURS[behaviour]}; exit; }}\nif grep'
    tool.write_text(tool.read_text().replace("if grep", typo))
    assert cli("gate", corpus, "--tool", tool, *part) == 1
    assert "the transform typo applies to no kernel" in cli.out


def test_a_shard_does_not_blame_a_transform_that_applies_in_another(cli, tmp_path):
    corpus = write(small_corpus(tmp_path / "corpus"), {"kernels/b.mlir": f"// MARKED\n{DOUBLE}"})
    tool = compiler(tmp_path / "tool", "right", "refusing")
    code, report = cli.json("gate", corpus, "--tool", tool, "--shard=2/2")
    assert (code, report["outcomes"]) == (0, {"does-not-apply": 1})


def test_a_chunk_without_a_function_is_not_skipped_if_it_changed(cli, tmp_path):
    table = "memref.global @g : memref<i8> = dense<1>\n"
    source = "// -----\n".join([DOUBLE, DOUBLE, table])
    write(tmp_path, {"a.mlir": source, "b.mlir": source.replace("dense<1>", "dense<2>")})
    assert cli("pair", tmp_path / "a.mlir", tmp_path / "a.mlir") == 0
    assert cli("pair", tmp_path / "a.mlir", tmp_path / "b.mlir") != 0

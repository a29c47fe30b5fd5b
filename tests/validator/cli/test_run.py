import pytest

from mlir_validator.cli.demo import KERNELS
from support.command_line import FLAGGED, PLAIN, cli, cli_process, written
from support.needs import CASES, need_tool

OVERFLOWS = {
    "addi-nsw": "0 + 100 + 100 = 200 does not fit i8: nsw broken, wraps to -56",
    "subi-nsw": "0 - 100 - 100 = -200 does not fit i8: nsw broken, wraps to 56",
    "subi-nuw": "does not fit i8: nuw broken",
    "muli-nsw": "1 * 1048576 * 1048576 = 1099511627776 does not fit i32: nsw broken, wraps to 0",
}


def reduction(op, flag, width, length, tile):
    """The demo's sum, with arguments in place of its constants."""
    lines = (KERNELS / "addi-nsw.mlir").read_text().splitlines()
    text = "\n".join(line for line in lines if "arith.constant" not in line)
    for old, new in {
        "@reduce()": "@reduce(%input: tensor<4xi8>, %init: tensor<i8>)",
        "<4x": f"<{length}x",
        "i8": f"i{width}",
        "addi": op,
        "nsw": flag,
        "[2]": f"[{tile}]",
    }.items():
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("kernel", OVERFLOWS)
def test_builtin_breaks_copied_flags_and_proves_justified_ones(kernel):
    words = ["run", KERNELS / f"{kernel}.mlir", "--tool", "builtin"]
    copied, justified = cli(*words), cli(*words, "--overflow-flags", "justified", "--json")
    assert (copied.code, justified.code, justified.json["verdict"]) == (1, 0, "proved")
    assert OVERFLOWS[kernel] in copied.out
    assert copied.out.startswith("compiler: builtin (xDSL")
    assert "justified" in justified.json["compiler"]


@pytest.mark.parametrize("kernel", ["addi-nsw", "muli-nsw"])
def test_llvm_breaks_them_too(kernel):
    outcome = cli("run", KERNELS / f"{kernel}.mlir", "--tool", need_tool("mlir-opt-22"))
    assert outcome.code == 1
    assert OVERFLOWS[kernel] in outcome.out and "(LLVM 22." in outcome.out


def test_llvm_refuses_a_difference_and_builtin_is_offered():
    outcome = cli("run", KERNELS / "subi-nsw.mlir", "--tool", need_tool("mlir-opt-22"))
    assert outcome.code == 2
    assert "--tool builtin" in outcome.err


@pytest.mark.parametrize("tool", ["builtin", "mlir-opt-22"])
def test_a_right_tiling_is_proved(tool):
    tool = tool if tool == "builtin" else need_tool(tool)
    outcome = cli("run", CASES / "inputs/permuted-add.mlir", "--tool", tool, "--json")
    assert (outcome.code, outcome.json["verdict"]) == (0, "proved")


@pytest.mark.parametrize(
    ("op", "flag", "width", "length", "tile"),
    [
        ("addi", "nsw", 16, 7, 3),
        ("addi", "nsw", 64, 10, 4),
        ("subi", "nsw", 5, 6, 2),
        ("subi", "nuw", 32, 9, 4),
        ("muli", "nsw", 16, 5, 2),
        ("muli", "nuw", 8, 6, 3),
    ],
)
def test_it_finds_its_own_witnesses(tmp_path, op, flag, width, length, tile):
    source, _ = written(tmp_path, reduction(op, flag, width, length, tile), "")
    report = cli("run", source, "--tool", "builtin", "--json").json
    terms, [total] = (a["values"] for a in report["functions"][0]["counterexample"]["arguments"])
    low = -(2 ** (width - 1)) if flag == "nsw" else 0
    combine = {"addi": int.__add__, "subi": int.__sub__, "muli": int.__mul__}[op]
    reached = {(total - low) % 2**width + low}
    for term in terms:
        reached |= {combine(held, (term - low) % 2**width + low) for held in reached}
    assert len(terms) == length
    assert all(low <= held < low + 2**width for held in reached), "the source must be defined"


def test_with_no_mlir_the_builtin_compiler_reads_standard_input():
    kernel = (KERNELS / "addi-nsw.mlir").read_text()
    outcome = cli_process("run", "-", "--json", input=kernel, env={"PATH": ""})
    assert (outcome.code, outcome.json["compiler"].split()[0]) == (1, "builtin")


def test_the_saved_target_is_what_the_story_quotes(tmp_path):
    saved = tmp_path / "tiled.mlir"
    words = ["run", KERNELS / "addi-nsw.mlir", "--tool=builtin", "--save-target", saved, "--json"]
    found = cli(*words).json["functions"][0]["counterexample"]
    assert f"Target: {saved}" in found["story"]
    assert found["op"] in saved.read_text().splitlines()[found["line"] - 1]
    assert cli("pair", KERNELS / "addi-nsw.mlir", saved).code == 1


def test_passes_follow_two_dashes_and_no_change_is_a_warning(tmp_path):
    source, _ = written(tmp_path, PLAIN, "")
    outcome = cli("run", source, "--tool", "builtin", "--", "--cse")
    assert outcome.code == 0
    assert "warning:" in outcome.out


def test_chunks_may_repeat_a_name(tmp_path):
    source, _ = written(tmp_path, f"// no program\n// -----\n{PLAIN}// -----\n{FLAGGED}", "")
    tool = need_tool("mlir-opt-22")
    report = cli("run", source, "--json", "--tool", tool, "--", "--split-input-file", "--cse").json
    assert [(f["verdict"], f["line"]) for f in report["functions"]] == [
        ("proved", 3),
        ("proved", 8),
    ]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "not found"),
        ("kill -SEGV $$", "crashed"),
        ("exec sleep 600", "did not finish"),
        ("echo 'no can do' >&2; exit 1", "no can do"),
        ("echo 'this is no MLIR'", "src.mlir (transformed):1"),
    ],
)
def test_a_failing_compiler_is_an_error(tmp_path, script, message):
    source, tool = written(tmp_path, PLAIN, f"#!/bin/sh\n{script}\n")
    tool.chmod(0o755)
    tool = tool if script else tmp_path / "absent-opt"
    timeout = 0.3 if message == "did not finish" else 60
    outcome = cli("run", source, "--json", "--timeout", timeout, "--tool", tool, "--", "--cse")
    assert (outcome.code, outcome.json["verdict"]) == (2, "error")
    assert message in outcome.json["reason"]
    assert outcome.json["compiler"].startswith(str(tool))


def test_the_demo_needs_nothing_but_the_package(tmp_path):
    outcome = cli_process("demo", cwd=tmp_path, env={"PATH": ""})
    assert (outcome.code, outcome.err) == (0, "")
    assert all(story in outcome.out for story in OVERFLOWS.values())
    assert outcome.out.count(": proved") == 5
    assert not list(tmp_path.iterdir())

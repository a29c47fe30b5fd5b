import json
import sys

import pytest

from support.gating import DOUBLE, RIGHT, compiler, small_corpus, write
from support.needs import CASES, need_tool

ACCUMULATE = """#id = affine_map<(i, j) -> (i, j)>
func.func @accumulate(%a: tensor<4x6xi32>, %b: tensor<4x6xi32>) -> tensor<4x6xi32> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x6xi32>) outs(%b : tensor<4x6xi32>)
      attrs = {test_tile_sizes = array<i32: 2, 3>} {
  ^bb0(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    linalg.yield %sum : i32
  } -> tensor<4x6xi32>
  return %r : tensor<4x6xi32>
}
"""
PATCHED_XDSL_OPT = """
import inspect
from xdsl.dialects.linalg.transforms import tiling
from xdsl.xdsl_opt_main import xDSLOptMain

right = "        carried = loop.body.block.args[1:]"
source = inspect.getsource(tiling._build_tile_loops)
assert source.count(right) == 1
exec(source.replace(right, "        carried = iter_args"), vars(tiling))
xDSLOptMain().run()
"""


def changes(comparison):
    return {each["id"]: each["change"] for each in comparison["differences"]}


@pytest.mark.parametrize(
    ("base", "head", "change", "code"),
    [
        ("right", "wrong", "newly-broken", 1),
        ("refusing", "wrong", "newly-broken", 1),
        ("right", "crashing", "newly-broken", 1),
        ("right", "garbled", "newly-broken", 1),
        ("wrong", "right", "newly-mended", 0),
        ("wrong", "refusing", "newly-mended", 0),
        ("crashing", "right", "newly-mended", 0),
        ("right", "exotic", "newly-undecided", 3),
        ("wrong", "exotic", "newly-undecided", 3),
        ("idle", "exotic", "newly-undecided", 3),
        ("right", "idle", "no-longer-applies", 3),
        ("idle", "right", "fine", 0),
    ],
)
def test_only_what_differs_is_judged(cli, tmp_path, base, head, change, code):
    corpus = write(small_corpus(tmp_path / "corpus"), {"kernels/b.mlir": f"// MARKED\n{DOUBLE}"})
    old, new = compiler(tmp_path / "old", "wrong", base), compiler(tmp_path / "new", "wrong", head)
    found, comparison = cli.json("compare", "--base", old, "--head", new, corpus)
    assert (found, comparison["same"], changes(comparison)) == (code, 1, {"b@t": change})


def test_the_comment_keeps_names_as_text(cli, tmp_path):
    write(tmp_path, {"in/<img src=x>|@all.mlir": DOUBLE})
    old, new = compiler(tmp_path / "old", "right"), compiler(tmp_path / "new", "wrong")
    assert cli("compare", "--base", old, "--head", new, tmp_path / "in", "--", "--go") == 1
    assert cli.out.startswith("## ❌ mlir-validator: 1 newly broken\n")
    prose, story = cli.out.split("```text")
    assert "<img" not in prose
    assert "@all" not in prose
    assert "To check it alone: mlir-validate run" in story


def test_comparing_nothing_is_an_error(cli, tmp_path):
    tool, corpus = compiler(tmp_path / "tool", "refusing"), small_corpus(tmp_path / "corpus")
    pair = write(tmp_path / "pair", {"src.mlir": DOUBLE, "tgt.mlir": RIGHT, "case.json": "{}"})
    for path, words in [
        (corpus, "no such pattern"),
        (pair, "would never run"),
        (tmp_path / "absent.mlir", "no such file"),
    ]:
        assert cli("compare", "--base", tool, "--head", tool, path) == 2
        assert words in cli.err


def test_an_inner_loop_that_starts_from_the_original_tensor_is_caught(cli, tmp_path):
    write(tmp_path, {"kernel.mlir": ACCUMULATE, "patched.py": PATCHED_XDSL_OPT})
    head = f"'{sys.executable}' '{tmp_path / 'patched.py'}'"
    compilers, passes = ["--base", "xdsl-opt", "--head", head], ["-p", "test-linalg-tiling"]
    code, comparison = cli.json("compare", *compilers, tmp_path / "kernel.mlir", "--", *passes)
    [difference] = comparison["differences"]
    assert (code, difference["change"], difference["base"]["outcome"]) == (
        1,
        "newly-broken",
        "proved",
    )
    assert difference["head"]["report"]["functions"][0]["counterexample"]["failure"] == "value"


def test_going_back_to_mlir_19_brings_back_a_bug(cli):
    compilers = ["--base", need_tool("mlir-opt-22"), "--head", need_tool("mlir-opt-19")]
    case = CASES / "miscompiles/range-folding-lower-bound"
    assert not json.loads((case / "case.json").read_text())["wrong_in_mlir_22"]
    code, comparison = cli.json("compare", *compilers, case)
    assert (code, changes(comparison)) == (1, {case.name: "newly-broken"})

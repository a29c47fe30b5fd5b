import re
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from xdsl.passes import ModulePass

from mlir_validator.cli.demo import KERNELS
from mlir_validator.compilers import CompilerFailure, Transform, find_compiler
from mlir_validator.compilers.embedded import passes
from mlir_validator.syntax import Text, load_text, read_program
from mlir_validator.system.processes import run_process
from support.needs import CASES, need_tool
from support.schedules import SPLIT_SUM, match, reduction, schedule, step, tile, tile_reduction

MEMREFS = Text(
    "memrefs.mlir",
    """func.func @f(%a: memref<?x5xf32>, %b: memref<5x3xf32>, %c: memref<?x3xf32>, %z: f32) {
  linalg.fill ins(%z : f32) outs(%c : memref<?x3xf32>)
  linalg.matmul {hot} ins(%a, %b : memref<?x5xf32>, memref<5x3xf32>) outs(%c : memref<?x3xf32>)
  return
}""",
)


def compiled(text, steps=SPLIT_SUM, *arguments, policy=None, timeout=60):
    return find_compiler("builtin", policy).compile(text, Transform(arguments, steps), timeout)


def failure(*arguments, **options):
    with pytest.raises(CompilerFailure) as caught:
        compiled(*arguments, **options)
    return caught.value


def assert_valid(text):
    checked = run_process([need_tool("mlir-opt-22")], text.content, 60)
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize(
    "path",
    [*sorted(KERNELS.glob("*-n?w.mlir")), CASES / "inputs/permuted-add.mlir"],
    ids=lambda path: path.stem,
)
def test_embedded_schedules_run_and_any_reader_takes_the_output(path, monkeypatch):
    target = compiled(load_text(path), None)
    assert "transform." not in target.content
    assert_valid(target)
    with_mlir = [op.name for op in read_program(target).module.walk()]
    monkeypatch.setenv("PATH", "")
    assert [op.name for op in read_program(target).module.walk()] == with_mlir
    assert "scf.for" in with_mlir


@pytest.mark.parametrize(
    ("op", "element", "flags", "merge", "justified"),
    [
        ("addi", "i8", "overflow<nsw>", "addi", ""),
        ("addi", "i8", "overflow<nsw, nuw>", "addi", "overflow<nuw>"),
        ("subi", "i8", "overflow<nuw>", "addi", ""),
        ("muli", "index", "overflow<nuw>", "muli", ""),
        ("subf", "f32", "fastmath<nnan,ninf,nsz>", "addf", "fastmath<nsz>"),
        ("maxnumf", "f16", "fastmath<nnan>", "maxnumf", ""),
    ],
)
def test_flag_policies(op, element, flags, merge, justified):
    source = reduction(f"%r = arith.{op} %acc, %x {flags} : {element}", element)
    for policy, kept in (None, flags), ("copy", flags), ("justified", justified):
        target = compiled(source, policy=policy).content
        found = re.findall(r"arith\.(\w+) %\w+, %\w+ (.*?) ?:", target)
        expected = [(name, set(re.findall(r"\w+", kept))) for name in (op, merge)]
        assert [(name, set(re.findall(r"\w+", each))) for name, each in found] == expected


@pytest.mark.parametrize(
    ("op", "element"), [("muli", "i1"), ("minsi", "i1"), ("maxsi", "index"), ("minnumf", "bf16")]
)
def test_neutral_elements_fit_odd_types(op, element):
    assert_valid(compiled(reduction(f"%r = arith.{op} %x, %acc : {element}", element)))


def test_a_copied_ninf_starts_from_a_finite_value():
    source = reduction("%r = arith.maximumf %x, %acc fastmath<ninf> : f16", "f16")
    assert "%neutral = arith.constant -6.550400e+04" in compiled(source).content


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%r = arith.subi %x, %acc : i8", "'x - acc'"),
        ("%r = arith.addi %acc, %acc : i8", "used 2 times"),
        ("%r = arith.addi %x, %x : i8", "used 0 times"),
        ("%r = arith.divsi %acc, %x : i8", "no neutral element"),
        ("%s = arith.muli %acc, %x : i8\n%r = arith.addi %s, %x : i8", "does not yield"),
        ("%r = arith.addi %acc, %x : i8\n%s = arith.divsi %x, %r : i8", "other uses"),
    ],
)
def test_reductions_that_cannot_be_split_are_refused(body, reason):
    error = failure(reduction(body))
    assert error.kind == "refused"
    assert "schedule.mlir:4:" in str(error)
    assert reason in str(error)


def test_a_reversed_input_is_refused():
    text = reduction().content.replace("%values :", "%values, %values : tensor<4xi8>,")
    text = text.replace("[affine", "[affine_map<(i) -> (3 - i)>, affine").replace(
        "0(", "0(%y: i8, "
    )
    assert "not a slice" in str(failure(Text("reversed.mlir", text)))


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([step("%g", "structured.generalize %op", 1)], "structured.generalize' needs an"),
        ([tile_reduction([0, 0, 2])], "works on memrefs"),
        ([tile_reduction([2])], "no reduction dimension"),
        ([tile([1, 1, 1, 1])], "4 tile sizes for 3 loops"),
        ([tile([-1])], "negative"),
        ([match("linalg.fill").replace('"]', "]")], "string is not closed"),
        ([tile([2], extra="interchange = [0, 0]")], "not a permutation"),
        ([tile([2], extra="{fast}")], "'fast' on"),
        ([tile([2], "%nothing")], "undefined value '%nothing'"),
        ([tile([2]), tile([2], result="%again")], "an earlier step replaced"),
        ([step("%t", "structured.tile_using_for %op tile_sizes [2]", 1)], "2 handles, not 1"),
        ([step("%t:2", "structured.tile_using_for %op tile_sizes [%op]", 2)], "need an mlir-opt"),
        ([step("%h:2", "split_handle %op", 2)], "1 handles, not 2"),
    ],
)  # fmt: skip
def test_bad_steps_are_refused_by_line(steps, reason):
    error = str(failure(MEMREFS, schedule(match("linalg.matmul"), *steps)))
    assert f"schedule.mlir:{3 + len(steps)}:" in error
    assert reason in error


def test_a_schedule_may_use_type_aliases():
    aliases = "!any = !transform.any_op\n!op = !any  // an alias of an alias\n"
    aliased = aliases + SPLIT_SUM.content.replace("!transform.any_op", "!op")
    expected = compiled(reduction()).content
    assert compiled(reduction(), Text("s.mlir", aliased)).content == expected
    assert compiled(Text("both.mlir", reduction().content + aliased), None).content == expected
    circular = Text("s.mlir", aliased.replace("!transform.any_op", "!op"))
    assert "s.mlir:1:" in str(failure(reduction(), circular))


def test_each_result_of_a_partial_reduction_has_its_own_fill_and_merge_handle():
    source = Text(
        "two.mlir",
        """func.func @f(%x: tensor<4xi8>, %a: tensor<i8>) -> (tensor<i8>, tensor<i8>) {
  %r:2 = linalg.reduce ins(%x, %x : tensor<4xi8>, tensor<4xi8>)
    outs(%a, %a : tensor<i8>, tensor<i8>) dimensions = [0] (%u: i8, %v: i8, %p: i8, %q: i8) {
    %sum = arith.addi %u, %p : i8
    %product = arith.muli %v, %q : i8
    linalg.yield %sum, %product : i8, i8
  }
  return %r#0, %r#1 : tensor<i8>, tensor<i8>
}""",
    )
    steps = schedule(match("linalg.reduce"), tile_reduction([2], outputs=2), tile([1], "%merge#1"))
    assert compiled(source, steps).content.count("scf.for") == 2
    assert "gives 6 handles" in str(
        failure(source, schedule(match("linalg.reduce"), tile_reduction([2])))
    )


def test_handles_are_matched_split_and_chained_on_memrefs():
    steps = schedule(
        step("%all", "structured.match interface{LinalgOp} in %root", 1),
        step("%each:2", "split_handle %all", 2),
        tile([2], "%each#0", "%fill"),
        tile([2, 2, 2], "%each#1"),
        step("%hot", "structured.match attributes {hot} in %root", 1),
        tile([0, 1], "%hot", "%inner"),
    )
    target = compiled(MEMREFS, steps)
    assert target.content.count("scf.for") == 5
    assert_valid(target)


@pytest.mark.parametrize(
    ("types", "attributes", "body"),
    [
        (("i1", "i1"), "", ["andi", "ori", "ori"]),
        (("i8", "i32"), "", ["extsi", "extsi", "muli", "addi", "addi"]),
        (
            ("i8", "i32"),
            "{cast = #linalg.type_fn<cast_unsigned>}",
            ["extui", "extui", "muli", "addi", "addi"],
        ),
    ],
)
def test_named_ops_have_mlirs_bodies(types, attributes, body):
    a, c = (f"tensor<4x4x{each}>" for each in types)
    source = f"""func.func @f(%a: {a}, %c: {c}) -> {c} {{
      %r = linalg.matmul {attributes} ins(%a, %a : {a}, {a}) outs(%c : {c}) -> {c}
      return %r : {c} }}"""
    steps = schedule(match("linalg.matmul"), tile_reduction([0, 0, 2]))
    target = compiled(Text("matmul.mlir", source), steps)
    assert re.findall(r"arith\.(?!constant)(\w+)", target.content) == body
    assert_valid(target)


@pytest.mark.parametrize(
    "arguments",
    [
        ["-p", "tile-reduction{tile_sizes=2 overflow_flags=copy},dce"],
        ["--tile-reduction=tile-sizes=2", "--dce"],
        ["--pass-pipeline=builtin.module(tile-reduction{tile_sizes=2},dce)"],
    ],
)
def test_passes_can_be_spelled_in_each_way(arguments):
    assert compiled(reduction(), None, *arguments) == compiled(reduction(), SPLIT_SUM, "--dce")


def test_the_pass_follows_the_compilers_policy():
    target = compiled(reduction(), None, "-p", "tile-reduction{tile_sizes=2}", policy="justified")
    assert "scf.for" in target.content
    assert "nsw" not in target.content


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--canonicalise"], "did you mean 'canonicalize'"),
        (["--one-shot-bufferize"], "need an mlir-opt"),
        (["-p", "cse{"], "malformed"),
        (["-p", "tile-reduction"], "tile_sizes"),
        (["cse"], "is not an option"),
        ([], "no transform to run"),
    ],
)
def test_bad_arguments_say_what_to_give(arguments, reason):
    error = failure(reduction(), None, *arguments)
    assert error.kind == "refused"
    assert reason in str(error)


@dataclass(frozen=True)
class Misbehave(ModulePass):
    name = "misbehave"
    hang: bool = False

    def apply(self, ctx, op):
        print("noise", file=sys.stdout)
        while self.hang:
            pass
        raise KeyError("lost")


def test_a_plugins_pass_that_crashes_or_hangs_is_reported(monkeypatch, capsys):
    monkeypatch.setattr(passes, "plugin_names", lambda: ["toy"])
    monkeypatch.setattr(passes, "load_plugin", lambda _: SimpleNamespace(XDSL_PASSES=[Misbehave]))
    crash = failure(reduction(), None, "--misbehave")
    assert (crash.kind, crash.message) == ("crashed", "builtin crashed:\n  KeyError: 'lost'")
    assert failure(reduction(), None, "--misbehave=hang=true", timeout=0.2).kind == "hung"
    assert capsys.readouterr().out == ""

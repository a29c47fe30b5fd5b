"""What MLIR's lowerings make of functions on values, and wrong twins of that."""

from functools import cache

import pytest

from mlir_validator import validate
from mlir_validator.cli.main import main
from support.runner import optimised

SOURCE = """
func.func private @outside(index, complex<f32>, vector<2x2xui8>) -> (index, vector<f32>)
func.func @calls(%n: index, %z: complex<f32>, %v: vector<2x2xui8>) -> (index, vector<f32>) {
  %w = complex.sub %z, %z : complex<f32>
  %a, %b = call @outside(%n, %w, %v)
    : (index, complex<f32>, vector<2x2xui8>) -> (index, vector<f32>)
  %c = index.maxs %a, %n
  return %c, %b : index, vector<f32>
}
func.func @rows(%x: f8E4M3FN, %v: vector<2x3xindex>) -> (f8E4M3FN, vector<2x3xindex>) {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, -6]]> : vector<2x3xindex>
  %w = arith.muli %v, %c : vector<2x3xindex>
  return %x, %w : f8E4M3FN, vector<2x3xindex>
}
func.func @lanes(%v: vector<4xf32>, %mask: vector<4xi1>, %x: f32) -> f32 {
  %w = vector.fma %v, %v, %v : vector<4xf32>
  %r = vector.mask %mask { vector.reduction <add>, %w, %x : vector<4xf32> into f32 }
    : vector<4xi1> -> f32
  %s = math.floor %r : f32
  return %s : f32
}
func.func @counts(%n: index, %x: i8) -> i8 {
  %zero = arith.constant 0 : index
  %one = index.constant 1
  %none = ub.poison : i8
  cf.br ^head(%zero, %x : index, i8)
^head(%i: index, %held: i8):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  %low = arith.index_cast %i : index to i8
  %new = arith.xori %held, %low : i8
  %next = arith.addi %i, %one : index
  cf.br ^head(%next, %new : index, i8)
^end:
  return %held : i8
}
func.func private @same(%x: i8) -> i8 attributes {llvm.readnone} {
  return %x : i8
}
func.func @prints(%x: i8) attributes {llvm.linkage = #llvm.linkage<internal>} {
  %y = call @same(%x) : (i8) -> i8
  vector.print %y : i8
  return
}
"""
EACH = ("arith", "cf", "complex", "func", "index", "math", "ub", "vector")
WHOLE = ("--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts")
NARROW = [
    f"--convert-{name}-to-llvm=index-bitwidth=32" for name in ("arith", "index", "cf", "func")
]


@cache
def lowered(*passes):
    return optimised(SOURCE, *passes)


def outcomes(source, target, **options):
    report = validate(source, target, timeout=30, **options)
    return {each.name: str(each.verdict) for each in report.functions if each.verdict != "proved"}


@pytest.mark.parametrize("passes", [*([f"--convert-{x}-to-llvm"] for x in EACH), WHOLE], ids=str)
def test_a_lowering_is_proved(passes):
    assert validate(SOURCE, lowered(*passes), timeout=30).verdict == "proved"


def test_lowered_code_may_be_cleaned_up():
    cleaned = lowered(*WHOLE, "--inline", "--sccp", "--canonicalize", "--cse")
    assert validate(lowered(*WHOLE), cleaned, timeout=30).verdict == "proved"


@pytest.mark.parametrize(
    ("function", "old", "new"),
    [
        ("calls", "llvm.intr.smax", "llvm.intr.umax"),
        ("calls", "llvm.extractvalue %arg1[1]", "llvm.extractvalue %arg1[0]"),
        ("rows", "llvm.extractvalue %arg1[1]", "llvm.extractvalue %arg1[0]"),
        ("lanes", "llvm.mlir.constant(4 : i32)", "llvm.mlir.constant(3 : i32)"),
        ("counts", '"slt"', '"sle"'),
        ("prints", "llvm.sext", "llvm.zext"),
    ],
)
def test_a_wrong_lowering_is_refuted(function, old, new):
    assert old in lowered(*WHOLE)
    wrong = lowered(*WHOLE).replace(old, new)
    assert outcomes(SOURCE, wrong, function=function) == {function: "counterexample"}


def test_a_declaration_keeps_its_lowered_signature():
    source = (
        "func.func private @g(i32)\nfunc.func @f(%x: i32) {\ncall @g(%x) : (i32) -> ()\nreturn\n}"
    )
    target = optimised(source, "--convert-func-to-llvm")
    extended = target.replace("@g(i32)", "@g(i32 {llvm.signext})")
    assert outcomes(source, target, equivalent=True) == {}
    assert outcomes(source, extended) == {}
    assert outcomes(optimised(source.replace("@g(i32)", "@g(i32 {llvm.signext})")), target) == {
        "g": "counterexample"
    }
    assert "f" in outcomes(source, target.replace("i32", "f32"))


def test_a_narrower_index_is_assumed_where_the_target_shows_it():
    report = validate(SOURCE, lowered(*NARROW), timeout=30)
    assert report.verdict == "proved"
    assuming = [x.name for x in report.functions if "index is 32 bits wide" in str(x.assumptions)]
    assert assuming == ["calls", "rows", "counts"]


WIDENS = """func.func @f(%n: index, %x: i64) -> i64 {
  %i = arith.index_cast %x : i64 to index
  %sum = arith.addi %n, %i : index
  %r = arith.index_cast %sum : index to i64
  return %r : i64
}"""


def test_a_narrower_index_excuses_nothing_else():
    narrow = optimised(WIDENS, *NARROW, "--reconcile-unrealized-casts")
    assert outcomes(WIDENS, narrow) == {}
    assert outcomes(WIDENS, narrow.replace("sext", "zext")) == {"f": "counterexample"}
    # Here the signature shows a wide index, which the body truncates.
    wide = narrow.replace("%arg0: i32", "%n: i64").replace("%arg0", "%low")
    wide = wide.replace("%0 =", "%low = llvm.trunc %n : i64 to i32\n%0 =")
    assert outcomes(WIDENS, wide) == {"f": "counterexample"}


FIELDS = "!llvm.struct<(i8, array<2 x vector<2xf32>>)>"
COPIES = f"""llvm.func @f(%s: {FIELDS}) -> {FIELDS} {{
  %row = llvm.extractvalue %s[1, 0] : {FIELDS}
  %r = llvm.insertvalue %row, %s[1, 1] : {FIELDS}
  llvm.return %r : {FIELDS}
}}"""


@pytest.mark.parametrize("kind", ["fields", "narrow"])
def test_the_witness_replays(kind, tmp_path):
    source, target = COPIES, COPIES.replace("return %r", "return %s")
    if kind == "narrow":
        source, target = WIDENS, optimised(WIDENS, *NARROW).replace("sext", "zext")
    files = [tmp_path / name for name in ("source.mlir", "target.mlir", "witness.json")]
    files[0].write_text(source)
    files[1].write_text(target)
    assert main(["pair", *map(str, files[:2]), "--witness", str(files[2])]) == 1
    assert main(["replay", str(files[2])]) == 1


def test_a_sum_may_be_regrouped_unless_floats_are_strict():
    source = """func.func @f(%v: vector<4xf32>) -> f32 {
      %r = vector.reduction <add>, %v : vector<4xf32> into f32
      return %r : f32
    }"""
    target = optimised(source, "--convert-vector-to-llvm=reassociate-fp-reductions")
    assert outcomes(source, target) == {}
    assert outcomes(source, target, strict_float=True, method="prove") == {"f": "unknown"}


def test_an_attribute_of_a_twin_means_nothing():
    rounds = "func.func @f(%x: f32) -> f16 {{\n%r = {} : f32 to f16\nreturn %r : f16\n}}".format
    source, target = "arith.truncf %x downward", "llvm.fptrunc %x {roundingmode = 1 : i32}"
    assert outcomes(rounds(source), rounds(target)) == {"f": "counterexample"}


def test_an_op_without_a_model_may_give_a_struct():
    source = """llvm.func @f(%x: f32) -> i32 {
      %s = "toy.split"(%x) : (f32) -> !llvm.struct<(i32, i32)>
      %a = llvm.extractvalue %s[0] : !llvm.struct<(i32, i32)>
      %b = llvm.extractvalue %s[1] : !llvm.struct<(i32, i32)>
      %r = llvm.xor %a, %b : i32
      llvm.return %r : i32
    }"""
    assert outcomes(source, source.replace("%a, %b", "%b, %a")) == {}
    assert outcomes(source, source.replace("%a, %b", "%a, %a")) != {}

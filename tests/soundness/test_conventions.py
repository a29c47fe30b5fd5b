"""Targets that leave a result in an argument: one that was there, or a new one."""

import subprocess

import pytest

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.cli.main import main
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text
from support.command_line import function
from support.needs import need_tool

ALIASES = "!t = tensor<?xi8>\n!m = memref<?xi8>\n!s = memref<4xi8>\n"
TENSORS, MEMREFS = "%a: !t, %b: !t, %x: i8", "%a: !m, %b: !m, %x: i8"


def fill(out, value="%x", type="!m"):
    return f"linalg.fill ins({value} : i8) outs({out} : {type})"


def program(arguments, results, *body):
    return ALIASES + function(arguments, results, *body)


FILLS_B = program(TENSORS, "!t", f"%r = {fill('%b', type='!t')} -> !t", "return %r : !t")
GIVES_B = program(MEMREFS, "!m", "return %b : !m")
NEW = program("%x: i8", "!s", "%r = memref.alloc() : !s", fill("%r", type="!s"), "return %r : !s")
OUT, DOUBLE = "%x: i8, %o: !s", "%y = arith.addi %x, %x : i8"
BOTH = program(
    TENSORS,
    "!t, !t",
    DOUBLE,
    f"%r = {fill('%a', type='!t')} -> !t",
    f"%s = {fill('%b', '%y', '!t')} -> !t",
    "return %r, %s : !t, !t",
)
PAIRS = {
    "in its destination": (FILLS_B, (MEMREFS, "", fill("%b")), True),
    "in another argument": (FILLS_B, (MEMREFS, "", fill("%a")), False),
    "nowhere": (FILLS_B, (MEMREFS, ""), False),
    "freed": (FILLS_B, (MEMREFS, "", fill("%b"), "memref.dealloc %b : !m"), False),
    "two": (BOTH, (MEMREFS, "", DOUBLE, fill("%a"), fill("%b", "%y")), True),
    "two, swapped": (BOTH, (MEMREFS, "", DOUBLE, fill("%b"), fill("%a", "%y")), False),
    "a memref that is an argument": (GIVES_B, (MEMREFS, ""), True),
    "a memref that is new": (
        program("%a: !s", "!s", "%r = memref.alloc() : !s", "return %r : !s"),
        ("%a: !s", ""),
        False,
    ),
    "out": (NEW, (OUT, "", fill("%o", type="!s")), True),
    "out, with another value": (NEW, (OUT, "", DOUBLE, fill("%o", "%y", "!s")), False),
    "out, not written": (NEW, (OUT, ""), False),
    "out, freed": (NEW, (OUT, "", fill("%o", type="!s"), "memref.dealloc %o : !s"), False),
    "a tensor, out": (FILLS_B, (MEMREFS + ", %o: !m", "", fill("%o")), True),
    "a tensor, not out": (FILLS_B, (MEMREFS + ", %o: !m", "", fill("%b")), False),
}


@pytest.mark.parametrize("name", PAIRS)
def test_pairs(name):
    source, target, right = PAIRS[name]
    report = validate(source, program(*target, "return"))
    assert report.verdict == ("proved" if right else "counterexample")
    assert any("callers" in each for each in report.functions[0].assumptions)


def test_a_lost_scalar_is_no_convention():
    source = program("%m: memref<i8>, %x: i8", "i8", "return %x : i8")
    assert validate(source, program("%m: memref<i8>, %x: i8", "", "return")).verdict == "error"


def test_a_witness_replays():
    target = program(MEMREFS, "", fill("%a"), "return")
    texts = Text("src.mlir", FILLS_B), Text("tgt.mlir", target)
    witness = WitnessFile.of(validate(FILLS_B, target), *texts, Options())
    assert witness.replay().verdict == "counterexample"


CALLS = (
    ALIASES
    + """
func.func private @outside(i8) -> (i8, !s)
func.func private @take(!s)
func.func @inner(%x: i8) -> !s {
  %m = memref.alloc() : !s
  linalg.fill ins(%x : i8) outs(%m : !s)
  call @take(%m) : (!s) -> ()
  return %m : !s
}
func.func @outer(%x: i8) -> (!s, i8) {
  %y, %m = call @outside(%x) : (i8) -> (i8, !s)
  return %m, %y : !s, i8
}
func.func @caller(%x: i8, %i: index) -> i8 {
  %m = call @inner(%x) : (i8) -> !s
  %r = memref.load %m[%i] : !s
  return %r : i8
}
"""
)


@pytest.mark.parametrize("options", ["", " hoist-static-allocs"])
def test_what_mlir_makes_of_callers_and_declarations(options):
    flag = f"--buffer-results-to-out-params=modify-public-functions{options}"
    command = [need_tool("mlir-opt-22"), flag]
    target = subprocess.run(command, input=CALLS, capture_output=True, text=True, check=True).stdout
    assert "-> memref" not in target
    assert validate(CALLS, target).verdict == "proved"
    assert validate(CALLS.replace("%m, %y :", "%m, %x :"), target).verdict == "counterexample"


@pytest.mark.parametrize(("mark", "right"), [("__inplace_operands_attr__", True), ("mode", False)])
def test_only_the_annotations_of_the_analysis_leave_an_unknown_op_the_same(mark, right):
    source = program(TENSORS, "", '"my.use"(%a) : (!t) -> ()', "return")
    target = source.replace("(%a) :", f'(%a) {{{mark} = ["true"]}} :')
    assert validate(source, target).verdict == ("proved" if right else "unsupported")


def test_triage_says_why_it_has_no_reproducer(tmp_path, capsys):
    need_tool("mlir-runner-22")
    files = {"src.mlir": NEW, "tgt.mlir": program(OUT, "", "return")}
    source, target = (tmp_path / name for name in files)
    for path in source, target:
        path.write_text(files[path.name])
    options = ["--target", str(target), "--out", str(tmp_path / "out"), "--budget", "1"]
    assert main(["triage", str(source), *options]) == 1
    assert "another calling convention" in capsys.readouterr().out


TILED = "memref<8xi8, affine_map<(i) -> (i floordiv 4, i mod 4)>>"
MAPPED = f"""func.func private @take({TILED})
func.func @f(%m: {TILED}, %i: index, %x: i8) {{
  affine.store %x, %m[symbol(%i) + 1] : {TILED}
  call @take(%m) : ({TILED}) -> ()
  return
}}"""


@pytest.mark.parametrize(
    ("shape", "place", "verdict"),
    [
        ("2x4", "(symbol(%i) + 1) floordiv 4, (symbol(%i) + 1) mod 4", "proved"),
        ("2x4", "(symbol(%i) + 1) mod 2, (symbol(%i) + 1) floordiv 2", "counterexample"),
        ("4x2", "(symbol(%i) + 1) floordiv 2, (symbol(%i) + 1) mod 2", "error"),
    ],
)
def test_a_map_as_a_layout_becomes_the_memref_that_it_indexes(shape, place, verdict):
    target = MAPPED.replace(TILED, f"memref<{shape}xi8>").replace("symbol(%i) + 1", place)
    assert validate(MAPPED, target).verdict == verdict

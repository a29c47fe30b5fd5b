"""All that other code can reach is compared, and not only the bodies of functions."""

from dataclasses import replace

import pytest

from mlir_encodings.registry import _ENCODINGS
from mlir_validator import validate
from support.command_line import FLAGGED, PLAIN, cli, written

GLOBAL = "memref.global @g : memref<2xi8> = dense<[1, 2]> {alignment = 16}\n"
MARKED = """func.func @h(%m: memref<i8> {llvm.align = 8}, %x: i8) -> (i8 {llvm.signext}) {
  return %x : i8
}
"""
MODULE = GLOBAL + MARKED + "module @inner {\n" + PLAIN + "}\n"


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("[1, 2]", "[1, 3]", "counterexample"),
        ("2xi8> =", "2xi16> =", "counterexample"),
        ("global @g", "global constant @g", "counterexample"),
        ("global @g", 'global "private" @g', "error"),
        ("alignment = 16", "alignment = 8", "counterexample"),
        ("alignment = 16", "alignment = 32", "proved"),
        ("llvm.align = 8", "llvm.align = 16", "counterexample"),
        ("llvm.align = 8", "llvm.align = 4", "proved"),
        ("llvm.align = 8", "llvm.align = 8, llvm.noalias", "counterexample"),
        (" {llvm.signext}", "", "counterexample"),
        (PLAIN, FLAGGED, "counterexample"),
        ("@inner", "@other", "error"),
    ],
)
def test_a_change_gets_its_verdict(old, new, verdict):
    assert old in MODULE
    assert validate(MODULE, MODULE.replace(old, new)).verdict == verdict


@pytest.mark.parametrize("second", [PLAIN, FLAGGED])
def test_each_of_several_dumps_is_checked(second):
    report = validate(PLAIN, f"module {{\n{PLAIN}}}\nmodule {{\n{second}}}\n")
    assert report.verdict == ("proved" if second is PLAIN else "counterexample")


def test_a_new_public_function_is_named(tmp_path):
    outcome = cli("pair", *written(tmp_path, PLAIN, PLAIN + MARKED))
    assert outcome.code == 0
    assert "only the target has the public @h" in outcome.out + outcome.err


def test_a_fault_of_an_encoding_is_not_blamed_on_the_input(monkeypatch):
    broken = replace(_ENCODINGS["arith.addi"], function=lambda m, op, a, b: a.missing)
    monkeypatch.setitem(_ENCODINGS, "arith.addi", broken)
    report = validate(PLAIN, FLAGGED)
    assert report.verdict == "unknown"
    assert "internal error" in report.reason

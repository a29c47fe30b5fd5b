"""A plug-in's ops, known only by their traits, are read and checked like upstream ones."""

from types import SimpleNamespace

import pytest
from xdsl.ir import Dialect
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    region_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import HasParent, IsTerminator

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import traits
from support.reading import read_without_mlir
from support.schedules import SPLIT_SUM

TRAITS = {
    "acme.function": traits.FunctionLike(),
    "acme.return": traits.Returns(),
    "acme.call": traits.Call("target"),
    "acme.loop": traits.CountedLoop(),
    "acme.next": traits.Terminator(),
    "acme.twice": traits.Pure(),
}
PROGRAM = """%outer = arith.constant 1 : i8
"acme.function"() <{sym_name = "f", function_type = (i8, index) -> i8}> ({
^entry(%x: i8, %n: index):
  %sum = "acme.loop"(%n, %x) ({
  ^body(%i: index, %carried: i8):
    %twice = "acme.twice"(%carried) : (i8) -> i8
    "acme.next"(%twice) : (i8) -> ()
  }) : (index, i8) -> i8
  %again = "acme.call"(%sum, %n) <{target = @f}> : (i8, index) -> i8
  "acme.return"(%again) : (i8) -> ()
}) : () -> ()
"""
NEXT = '"acme.next"(%twice) : (i8) -> ()'


@pytest.fixture(autouse=True)
def acme(monkeypatch):
    for name, trait in TRAITS.items():
        monkeypatch.setitem(traits._TRAITS, name, (trait,))


def test_they_keep_their_lines_and_names_beside_a_schedule(read):
    text = SPLIT_SUM.content.removesuffix("}\n") + PROGRAM + "}"
    ops = list(read(text).walk())[2:]
    first = text[: text.index('"acme.function')].count("\n") + 1
    assert [(op.name, op.location.line - first) for op in ops] == [
        ("acme.function", 0), ("acme.loop", 2), ("acme.twice", 4), ("acme.next", 5),
        ("acme.call", 7), ("acme.return", 8),
    ]  # fmt: skip
    assert [value.name for value in ops[2].operands + ops[2].results] == ["%carried", "%twice"]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ('twice"(%carried)', 'twice"(%outer)', 6, "does not reach"),
        ('twice"(%carried)', 'twice"(%twice)', 6, "does not reach"),
        (NEXT, "", 4, "no terminator"),
        (NEXT, f"{NEXT} {NEXT}", 7, "must be the last op"),
        (NEXT, '"acme.next"(%i) : (index) -> ()', 7, r"gives \(index\)"),
        ('"acme.return"(%again) : (i8) -> ()', "", 2, "no terminator"),
        ('return"(%again) : (i8)', 'return"(%n) : (index)', 10, r"gives \(index\)"),
        ("type = (i8, index)", "type = (i16, index)", 2, "takes"),
        ("target = @f", "target = @g", 9, "not defined"),
    ],
)
def test_what_breaks_a_trait_is_an_error_on_its_line(read, right, wrong, line, message):
    with pytest.raises(InvalidInput, match=message) as caught:
        read(PROGRAM.replace(right, wrong))
    assert caught.value.location.line == line


@irdl_op_definition
class WhenOp(IRDLOperation):
    name = "acme.when"
    condition = operand_def()
    body = region_def()
    assembly_format = "$condition `:` type($condition) $body attr-dict"


@irdl_op_definition
class DoneOp(IRDLOperation):
    name = "acme.done"
    values = var_operand_def()
    traits = traits_def(IsTerminator(), HasParent(WhenOp))
    assembly_format = "$values `:` type($values) attr-dict"


def test_xdsl_reads_and_verifies_custom_forms_around_and_inside_ours(monkeypatch):
    plugin = SimpleNamespace(XDSL_DIALECTS=[Dialect("acme", [WhenOp, DoneOp])])
    monkeypatch.setattr("mlir_validator.syntax.plugins.load_plugin", lambda name: plugin)
    text = """func.func @f(%c: i1, %x: i8) {
      acme.when %c : i1 {
        cf.br ^make
      ^use: acme.done %pair#1 : i8
      ^make: %pair:2 = arith.mulsi_extended %x, %x : i8
        cf.br ^use
      }
      return }"""
    right, wrong = read_without_mlir(text, text.replace("return", "acme.done %x : i8"))
    _, function, when, _, done, make, back, _ = right.module.walk()
    assert when.operands + make.operands[:1] == function.body().arguments
    assert (done.operands, done.location.line) == (make.results[1:], 4)
    assert back.successors == (when.regions[0][1],)
    assert str(wrong).startswith("input.mlir:8:")
    assert "expects parent op 'acme.when'" in str(wrong)

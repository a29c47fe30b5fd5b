"""A text keeps its meaning on the way through xDSL, which the embedded compiler relies on."""

import pytest

from mlir_encodings.errors import InvalidInput
from mlir_validator import validate
from mlir_validator.syntax import Text, parse_xdsl, text_of_xdsl_module
from support.command_line import PLAIN, function


def constant(value, type):
    return function("", type, f"%c = arith.constant {value} : {type}", f"return %c : {type}")


def resource(digits):
    section = f'{{-# dialect_resources: {{builtin: {{blob: "0x01000000{digits}"}}}} #-}}'
    return constant("dense_resource<blob>", "tensor<2xi8>") + section


def through_xdsl(text):
    return parse_xdsl(Text("input.mlir", text))[1]


@pytest.mark.parametrize(
    ("value", "other", "type"),
    [
        ("dense<0xFF800000>", "dense<4286578688.0>", "tensor<2xf32>"),
        ("dense<[0xFC00, 1.0]>", "dense<[64512.0, 1.0]>", "tensor<2xf16>"),
        ("dense<[0.0, -0.0]>", "dense<0.0>", "tensor<2xf32>"),
        ('dense<"0x05">', "dense<true>", "tensor<3xi1>"),
        ("dense<[0x10, 2]>", "dense<[10, 2]>", "tensor<2xi8>"),
    ],
)
def test_constants_keep_their_bits(value, other, type):
    module = through_xdsl(constant(value, type))
    assert validate(constant(value, type), module).verdict == "proved"
    assert validate(constant(other, type), module).verdict == "counterexample"


def test_two_texts_may_give_one_name_to_different_resources():
    first, second = map(through_xdsl, [resource("0102"), resource("0103")])
    assert validate(resource("0102"), first).verdict == "proved"
    assert validate(resource("0103"), second).verdict == "proved"
    assert validate(first, second).verdict == "counterexample"


def test_a_splat_too_large_to_spell_out_is_refused():
    with pytest.raises(InvalidInput, match="too large for xDSL"):
        through_xdsl(constant("dense<1>", "tensor<100000x100000xi32>"))


def test_a_reproducers_pipeline_is_passed_over():
    section = '{-# external_resources: {mlir_reproducer: {pipeline: "builtin.module(cse)"}} #-}'
    assert validate(PLAIN, through_xdsl(PLAIN + section)).verdict == "proved"


def test_a_block_may_be_named_by_a_number(read):
    text = function("%x: i8", "i8", "cf.br ^2", "^1: return %x : i8", "^2: cf.br ^1")
    entry, last, middle = read(text).body().ops[0].regions[0]
    assert (entry.ops[0].successors, middle.ops[0].successors) == ((middle,), (last,))


def test_a_named_op_keeps_the_users_attributes_and_gets_its_hidden_body():
    text = "!t = tensor<2xi8>\n#n = 7 : i16\n" + function(
        "%t: !t",
        "!t",
        "%r = linalg.add {a = array<i32: 1>, b = true, c, d = [#n]} ins(%t, %t : !t, !t)",
        "outs(%t : !t) -> !t",
        "return %r : !t",
    )
    printed = text_of_xdsl_module(through_xdsl(text)).content
    assert "{a = array<i32: 1>, b = true, c, d = [7 : i16]}" in printed
    assert validate(text, printed).verdict == "proved"

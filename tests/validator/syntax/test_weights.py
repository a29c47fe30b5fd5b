"""Long hex constants leave the text as it is read, and mean what they meant in it."""

import pickle
from random import Random

import pytest

from mlir_encodings.ir.packed import Packed
from mlir_validator import validate
from mlir_validator.syntax import Text, load_text, read_program, split_chunks, weights
from mlir_validator.syntax.printer import print_op
from support.command_line import PLAIN, cli, function, written
from support.needs import need_tool
from support.reading import read_without_mlir

COUNT = 20_000
TYPE = f"tensor<{COUNT}xi32>"
DATA = Random(0).randbytes(4 * COUNT)
SECTION = '{{-# dialect_resources: {{builtin: {{w: "0x04000000{}"}}}} #-}}\n'


def lookup(constant, type=TYPE):
    element = type.rpartition("x")[2][:-1]
    body = f"%t = arith.constant {constant} : {type}", f"%x = tensor.extract %t[%i] : {type}"
    return function("%i: index", element, *body, f"return %x : {element}")


def in_hex(data=DATA, type=TYPE):
    return lookup(f'dense<"0x{data.hex().upper()}">', type)


def as_resource(data=DATA):
    return lookup("dense_resource<w>") + SECTION.format(data.hex().upper())


def as_list(data=DATA):
    return lookup(f"dense<{list(memoryview(data).cast('i'))}>")


def changed(position):
    return DATA[: 4 * position] + bytes([DATA[4 * position] ^ 1]) + DATA[4 * position + 1 :]


def constant_of(program):
    return next(op.attributes["value"] for op in program.module.walk() if "value" in op.attributes)


@pytest.mark.parametrize("spelled", [in_hex, as_resource, as_list])
def test_each_spelling_gives_the_same_bytes(spelled):
    text = Text("a.mlir", spelled())
    for program in read_program(text), *read_without_mlir(text):
        values = constant_of(program).values
        assert isinstance(values, Packed) and values.blob.data == DATA
    printed = read_program(Text("b.mlir", print_op(program.module)))
    assert constant_of(printed) == constant_of(program)


@pytest.mark.parametrize("block", [1 << 22, 70_001, 65_539, 4_099])
@pytest.mark.parametrize("spelled", [in_hex, as_resource])
def test_a_file_keeps_its_content_and_its_lines(tmp_path, monkeypatch, block, spelled):
    monkeypatch.setattr(weights, "_BLOCK", block)
    content = f"{spelled()}// -----\n{spelled(changed(5))}"
    (tmp_path / "a.mlir").write_bytes(content.replace("\n", "\r\n").encode())
    text = pickle.loads(pickle.dumps(load_text(tmp_path / "a.mlir")))
    assert text.content == content and len(text.outline) < 1000
    assert text.outline.count("\n") == content.count("\n")
    assert split_chunks(text)[1].content.lstrip() == spelled(changed(5))


@pytest.mark.parametrize("damage", ["G0", "0", '\n"'])
def test_damaged_digits_are_an_error_with_their_line(tmp_path, damage):
    broken = in_hex().replace('">', f'{damage}">')
    assert Text("a.mlir", broken).content.upper() == broken.upper()
    outcome = cli("pair", *written(tmp_path, in_hex(), broken))
    assert outcome.code == 2 and "tgt.mlir:2" in outcome.out + outcome.err


@pytest.mark.parametrize("position", [0, 12_345, COUNT - 1])
def test_one_changed_element_is_found(position):
    [found] = validate(in_hex(), as_resource(changed(position))).functions
    assert found.counterexample.arguments[0].values == (position,)


def test_the_same_values_in_another_spelling_are_proved():
    assert validate(in_hex(), as_resource()).verdict == "proved"


def test_a_global_with_one_changed_element_differs():
    def declared(data):
        return f'memref.global @w : memref<{COUNT}xi32> = dense<"0x{data.hex()}">\n{in_hex()}'

    assert validate(declared(DATA), declared(DATA)).verdict == "proved"
    assert validate(declared(DATA), declared(changed(7))).verdict == "counterexample"


def test_a_resource_of_an_unknown_op_is_compared_by_its_bytes():
    def holding(digits):
        op = '"foo.op"() {w = dense_resource<w> : tensor<1x!foo.t>} : () -> ()'
        return function("", "", op, "return") + SECTION.format(digits)

    assert validate(holding("01"), holding("01")).verdict == "proved"
    assert validate(holding("01"), holding("02")).verdict == "unsupported"


@pytest.mark.parametrize(
    "program",
    [
        lookup("dense_resource<__elided__>"),
        lookup("dense_resource<w>"),
        function(
            "", "", f'"foo.op"() {{w = [dense_resource<__elided__> : {TYPE}]}} : () -> ()', "return"
        ),
        f"memref.global @w : memref<4xi32> = dense_resource<__elided__>\n{PLAIN}",
    ],
    ids=["elements", "a resource", "in an unknown op", "a global"],
)
def test_an_elided_constant_is_never_taken_to_be_unchanged(program):
    report = validate(program, program)
    assert report.verdict == "unsupported"
    assert any("--mlir-elide-elementsattrs-if-larger" in (x.reason or "") for x in report.functions)


PAIR = "tensor<2xi32>"
ONE, OTHER = "0100000002000000", "0100000003000000"


def test_the_resources_of_a_later_dump_do_not_hide_those_of_an_earlier_one():
    def dump(digits):
        return f"module {{\n{lookup('dense_resource<w>', PAIR)}\n}}\n{SECTION.format(digits)}"

    assert validate(dump(ONE), dump(ONE) + dump(ONE)).verdict == "proved"
    assert validate(dump(ONE), dump(OTHER) + dump(ONE)).verdict == "unsupported"


@pytest.mark.parametrize(
    ("own", "foreign", "verdict"), [(ONE, OTHER, "proved"), (OTHER, ONE, "counterexample")]
)
def test_an_external_resource_is_no_constant(own, foreign, verdict):
    text = lookup("dense_resource<w>", PAIR)
    more = f', external_resources: {{tool: {{w: "0x04000000{foreign}"}}}} #-}}'
    target = text + SECTION.format(own).replace(" #-}", more)
    assert validate(text + SECTION.format(ONE), target).verdict == verdict


NOTHING = "func.func @f() {\n return\n}\n"
HOLDERS = [
    NOTHING.replace("return", f'"my.op"() {{w = #my.w<[CONSTANT : {PAIR}]>}} : () -> ()\n return'),
    f'{NOTHING}"my.data"() {{w = CONSTANT : {PAIR}}} : () -> ()\n',
]


def test_the_resource_of_a_lowered_global_is_its_value():
    need_tool("mlir-opt-22")
    value = f"dense_resource<w> : {PAIR}"
    text = f"{NOTHING}llvm.mlir.global external constant @g({value}) : !llvm.array<2 x i32>\n"
    source, target = (text + SECTION.format(digits) for digits in (ONE, OTHER))
    assert [validate(source, x).verdict for x in (source, target)] == ["proved", "counterexample"]
    elided = text.replace("<w>", "<__elided__>")
    assert validate(elided, elided).verdict == "unsupported"


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_resource_without_a_model_is_compared_by_its_contents(holder):
    need_tool("mlir-opt-22")
    text = holder.replace("CONSTANT", "dense_resource<w>")
    source, target = (text + SECTION.format(digits) for digits in (ONE, OTHER))
    assert validate(source, source).verdict == "proved"
    assert validate(source, target).verdict == "unsupported"
    elided = holder.replace("CONSTANT", "dense_resource<__elided__>")
    assert validate(elided, elided).verdict == "unsupported"

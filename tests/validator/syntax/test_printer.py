"""What is printed reads back as the same module, with and without MLIR."""

import math
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlir_encodings import ir
from mlir_encodings.ir import Block, Op, Value
from mlir_encodings.ir.attributes import TypedInteger
from mlir_validator.syntax import Program, Text, load_text, read_programs
from mlir_validator.syntax.grammar.constants import printed_integer
from mlir_validator.syntax.normaliser import Printed, normalise
from mlir_validator.syntax.printer import print_op
from support.needs import CASES, need_tool
from support.reading import read_without_mlir, structure

FORMS = sorted(Path(__file__).with_name("forms").glob("*.mlir"))
PROPERTY = settings(
    max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)


def unplaced(module):
    return [(name, *rest) for name, _, *rest in structure(module)]


def names(module):
    return [value.name for op in module.walk() for value in (*op.operands, *op.results)]


def holding(*ops):
    return Op("builtin.module", regions=((Block((), list(ops)),),))


def assert_reads_back(read, module):
    again = read(print_op(module))
    assert unplaced(again) == unplaced(module)
    assert print_op(again) == print_op(module)


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.stem)
def test_every_custom_form_reads_back(read, path):
    module = read(load_text(path))
    assert unplaced(read(print_op(module))) == unplaced(module)


@pytest.mark.parametrize("reader", [read_programs, lambda texts: read_without_mlir(*texts)])
def test_mlir_verifies_what_either_reader_made(reader):
    """A reader that mlir-opt refuses falls back on ours, which takes any type of attribute."""
    paths = [*FORMS, *sorted(set(CASES.glob("*/*/*.mlir")) - set(CASES.glob("ktdp/*/*")))[::9]]
    tool, texts = [need_tool("mlir-opt-22")], [load_text(path) for path in paths]
    valid = normalise(tool, [text.content for text in texts])
    programs = reader([t for t, x in zip(texts, valid, strict=True) if isinstance(x, Printed)])
    modules = [each.module for each in programs if isinstance(each, Program)]
    assert len(modules) > len(FORMS)
    answers = normalise(tool, [print_op(module) for module in modules])
    assert [answer for answer in answers if not isinstance(answer, Printed)] == []


SCALARS = st.sampled_from(
    [*ir.FLOAT_TYPES.values(), ir.INDEX, *map(ir.IntegerType, (1, 7, 8, 32, 64, 128))]
)


def patterns(type):
    edges = (0, 1, 1 << type.width - 1, (1 << type.width) - 1)
    return st.sampled_from(edges) | st.integers(0, (1 << type.width) - 1)


@st.composite
def constants(draw):
    type = draw(SCALARS)
    shape = draw(st.sampled_from([None, (), (0, 2), (3,), (2, 1, 2), (3, 100)]))
    if shape is None:
        value = ir.FloatBits(bits := draw(patterns(type)), type)
        if isinstance(type, ir.IntegerType):
            value = printed_integer(bits, type)
        if value.__class__ is int:
            value = TypedInteger(value)
            value.type = type
    else:
        type, size = ir.TensorType(shape, type), math.prod(shape)
        few = draw(st.lists(patterns(type.element), min_size=3, max_size=3))
        values = tuple(few[at % 3] for at in range(size))
        value = ir.Elements(type, values[:1] if len(set(values)) == 1 else values)
        if size > 2 and draw(st.booleans()):
            value = ir.Elements(type, (0,), ((1, few[0]), (size - 1, few[1])))
    return Op("arith.constant", (), (Value("%c", type),), {"value": value})


@PROPERTY
@given(st.lists(constants(), min_size=10, max_size=10))
def test_constants_keep_their_bits(read, ops):
    assert_reads_back(read, holding(*ops))


def expressions(leaves):
    divisors = st.integers(1, 9) | st.just(ir.Symbol(0))

    def joined(inner):
        sums = st.builds(ir.AffineBinary, st.sampled_from("+-"), inner, inner)
        operators = st.sampled_from(["*", "floordiv", "ceildiv", "mod"])
        return sums | st.builds(ir.AffineBinary, operators, inner, divisors)

    return st.recursive(leaves, joined, max_leaves=6)


@PROPERTY
@given(
    st.lists(
        expressions(st.integers(-9, 9) | st.sampled_from([ir.Dim(0), ir.Symbol(0)])), min_size=5
    )
)
def test_affine_maps_stay_as_written(read, results):
    index = Value("%i", ir.INDEX)
    ops = [
        Op("affine.apply", (index, index), (Value("%r", ir.INDEX),), {"map": map})
        for map in (ir.AffineMap(1, 1, (result,)) for result in results)
    ]
    attributes = {"sym_name": "f", "function_type": ir.FunctionType((ir.INDEX,), ())}
    body = Block((index,), [*ops, Op("func.return")])
    assert_reads_back(read, holding(Op("func.func", (), (), attributes, ((body,),))))


WORDS = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=6)
ATTRIBUTES = st.recursive(
    WORDS | st.builds(ir.SymbolRef, st.tuples(WORDS, WORDS)) | SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(WORDS, inner | st.just(True), max_size=3).map(
            lambda entries: ir.Dictionary(tuple(sorted(entries.items())))
        )
    ),
    max_leaves=8,
)


@PROPERTY
@given(st.dictionaries(WORDS, ATTRIBUTES, max_size=4))
def test_any_name_or_string_reads_back(read, attributes):
    op = Op("user.op", attributes=attributes, discardable=frozenset(attributes))
    assert_reads_back(read, holding(op))


def test_the_users_names_stay(read):
    module = read("""func.func @f(%x: i8, %0: i8) -> i8 {
      %low, %high = arith.mulsi_extended %x, %0 : i8
      %both:2 = arith.mului_extended %low, %high : i8
      return %both#1 : i8 }""")
    assert names(read(print_op(module))) == names(module)
    assert names(module)[-3:] == ["%both#0", "%both#1", "%both#1"]


@pytest.mark.parametrize("enum", ["#gpu<dim x>", "#stablehlo<comparison_direction EQ>"])
def test_an_enum_keeps_the_only_spelling_that_its_dialect_reads(enum):
    [program] = read_programs([Text("enum.mlir", f'"any.op"() {{kind = {enum}}} : () -> ()')])
    assert enum in print_op(program.module)


def test_mlir_verifies_the_arrays_of_the_llvm_dialect(read):
    module = read("""llvm.func @f(%v: vector<2xi8>, %p: !llvm.ptr) -> vector<2xi8> {
      %s = llvm.shufflevector %v, %v [1, 0] : vector<2xi8>
      %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
      %r = llvm.call @f(%s, %q) : (vector<2xi8>, !llvm.ptr) -> vector<2xi8>
      llvm.return %r : vector<2xi8>
    }""")
    [answer] = normalise([need_tool("mlir-opt-22")], [print_op(module)])
    assert isinstance(answer, Printed), answer

import random
import re

import pytest
from xdsl.context import Context
from xdsl.dialects import builtin, func
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError, VerifyException

from mlir_encodings.errors import InvalidInput, Unsupported
from mlir_ktdp.dialects.indirect import IndirectTileOp, LoweredTileOp
from mlir_ktdp.lowering.program import ops_of
from mlir_ktdp.plugin import XDSL_DIALECTS
from mlir_validator.syntax import Text, read_program
from support.ktdp.samples import affine_map, parse, printed
from support.ktdp.syntax import DIRECT, VALID, indirect, lowered, view, wrapped
from support.needs import CASES


def assert_round_trips(source):
    module = parse(source)
    for generic in (False, True):
        again = parse(printed(module, generic))
        assert again.is_structurally_equivalent(module)
        assert printed(again, generic) == printed(module, generic)


@pytest.mark.parametrize("name", VALID)
def test_both_forms_read_back_as_the_same_ir(name):
    assert_round_trips(VALID[name])


def generic(source):
    return printed(parse(source), generic=True)


@pytest.mark.parametrize("form", [str, generic])
@pytest.mark.parametrize("name", VALID)
def test_the_validator_reads_both_forms(name, form):
    def names(ops):
        return [op.name for op in ops if op.name.startswith(("ktdp", "spyreop"))]

    program = read_program(Text("sample.mlir", form(VALID[name])))
    assert names(program.module.walk()) == names(parse(VALID[name]).walk())


def test_subscripts_range_over_captured_then_intermediate_variables():
    (op,) = ops_of(IndirectTileOp, parse(indirect("(%s + %k), ind(%idx[%r + %s, %j])")))
    assert [value.name_hint for value in op.operands] == ["x", "idx", "s", "r"]
    assert [str(map.data) for map in op.per_dim_subscript_maps] == [
        "(d0, d1, d2, d3) -> ((d0 + d3))",
        "(d0, d1, d2, d3) -> ((d1 + d0), d2)",
    ]
    assert str(op.per_dim_subscript_kinds) == "[false, true]"
    assert op.properties["operandSegmentSizes"].get_values() == (1, 1, 2, 0)


def test_the_base_captures_before_the_iab():
    (op,) = ops_of(LoweredTileOp, parse(lowered()))
    assert [value.name_hint for value in op.operands] == ["x", "iab", "s", "r"]
    assert op.ind_addr_buf_dim_positions.get_values() == (1, 2)
    assert "operandSegmentSizes" not in op.properties | op.attributes


def test_a_binder_hides_an_outer_name():
    (op,) = ops_of(IndirectTileOp, parse(VALID["shadowing"]))
    assert [value.name_hint for value in op.captured] == ["s"]


def random_subscript(rng, depth):
    """The same expression in MLIR and in Python, whose operators bind alike."""
    if not depth:
        return rng.choice([("%k", "k"), ("%r", "r"), ("3", "3"), ("-2", "-2")])
    (a, pa), (b, pb) = random_subscript(rng, depth - 1), random_subscript(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"{a} + {b}", f"{pa} + {pb}"),
            (f"{a} - {b}", f"{pa} - {pb}"),
            (f"{a} - ({b})", f"{pa} - ({pb})"),
            (f"-({a})", f"-({pa})"),
            (f"5 * ({a})", f"5 * ({pa})"),
            (f"{a} * -1", f"{pa} * -1"),
            (f"{a} floordiv 2", f"{pa} // 2"),
            (f"({a}) mod 3", f"({pa}) % 3"),
        ]
    )


def test_subscripts_keep_their_value_and_their_tree():
    rng = random.Random(1)
    for _ in range(40):
        text, python = random_subscript(rng, 4)
        module = parse(lowered(subscripts=f"%r, {text}"))
        (op,) = ops_of(LoweredTileOp, module)
        map = op.per_dim_subscript_maps.data[1].data
        assert map.eval((7, 0, -5), ()) == (eval(python, {"r": 7, "k": -5}),), text
        assert parse(printed(module)).is_structurally_equivalent(module), text


def edited(source, old, new):
    text = generic(source)
    assert old in text
    return text.replace(old, new, 1)


TERMINATOR = '"ktdp.region_terminator"() : () -> ()'
EXTRA_OP = f'%e = "ktdp.get_compute_tile_id"() : () -> index\n{TERMINATOR}'
POSITIONS = "array<i32: 1, 2>"
INVALID = [
    (lambda: indirect("ind(%idx[%r, %j]), %k"), "a subscript is `(expression)`"),
    (lambda: indirect("ind(%idx[%r, %j]), (%k),"), "a subscript is `(expression)`"),
    (lambda: indirect("ind(%idx[%r,, %j]), (%k)"), "expected a subscript"),
    (lambda: indirect("ind(%idx[%r, %j]), (%k * %j)"), "non-affine"),
    (lambda: indirect("ind(%idx[%r, %j]), (4 mod %j)"), "non-affine"),
    (lambda: indirect("ind(%idx[%r, %j]), " + "(-" * 100), "at most 128 terms"),
    (lambda: indirect("ind(%idx[%r, %j]), (%k" + " + 1" * 5000 + ")"), "at most 128 terms"),
    (lambda: indirect(f"ind(%idx[%r, %j]), ({2**63})"), "too large"),
    (lambda: indirect("ind(%idx[%r, %j]), (%n)"), "type i32"),
    (lambda: indirect("ind(%idx[%r]), (%k)"), "map 0 must have 2 results"),
    (lambda: indirect("ind(%idx[%r, %j])"), "one subscript per base dimension"),
    (lambda: indirect("(%j), (%k)"), "expected 1 operand types"),
    (lambda: indirect(variables="%j, %j"), "bound twice"),
    (lambda: indirect(variables="%j, %k, %l"), "one intermediate variable per set dimension"),
    (lambda: indirect().replace(affine_map(2), affine_map(3)), "equally many"),
    (lambda: indirect().replace("4x2xindex", "8xindex"), "equally many"),
    (lambda: indirect().replace("] {", "] symbols(%r) {"), "one symbol operand per set symbol"),
    (lambda: indirect().replace("variables_space_set", "set"), "'variables_space_set' is required"),
    (lambda: edited(indirect(), "[true, false]", "[true, true]"), "one index memref per"),
    (lambda: edited(indirect(), "[true, false]", "[true]"), "one subscript kind per"),
    (lambda: edited(indirect(), "(d0, d1, d2) ->", "(d0, d1, d2, d3) ->"), "have 3 dimensions"),
    (lambda: edited(indirect(), TERMINATOR, EXTRA_OP), "only its terminator"),
    (lambda: edited(indirect(), "%k: index", "%k: i32"), "must be of type index"),
    (lambda: edited(lowered(), TERMINATOR, EXTRA_OP), "only its terminator"),
    (lambda: edited(lowered(), POSITIONS, "array<i32: 1, 4>"), "position 4 is outside"),
    (lambda: edited(lowered(), POSITIONS, "array<i32: -1, 2>"), "position -1 is outside"),
    (lambda: edited(lowered(), "-> (d0)>", "-> (d0, d1)>"), "map 0 must have 1 results"),
    (lambda: lowered("%j"), "one position per IAB dimension"),
    (lambda: lowered("%r, %j + 1"), "bare names"),
    (lambda: lowered(subscripts="%k"), "one subscript per base dimension"),
    (lambda: lowered("%r, %k", variables="%k"), "only 1 intermediate variables"),
    (lambda: lowered().replace(affine_map(2), affine_map(1)), "equally many"),
    (lambda: DIRECT.replace("3 - %r * 2", "%r, %r"), "one base_map result per set dimension"),
    (lambda: DIRECT.replace("symbols(%s)", ""), "one symbol operand per set symbol"),
    (lambda: edited(DIRECT, "base_map = affine_map<(d0", "base_map = affine_map<(d0, d1"), "index"),
    (lambda: DIRECT.replace("tensor<?", "tensor<2"), "shape must match"),
    (lambda: DIRECT.replace("?xindex", "?xi32"), "element type must be 'index'"),
    (lambda: view(strides="1"), "rank does not match"),
    (lambda: edited(view(), "array<i64: 4,", f"array<i64: {-(2**63)},"), "per dynamic size"),
    (lambda: view('"IAB"'), "must be a ktdp memory space"),
    (lambda: view("#ktdp.memory_space<global, ct_id = 1>"), "only valid for ct_local"),
    (lambda: view("#ktdp.spyre_memory_space<LX, core = -1>"), "non-negative"),
    (lambda: view("#ktdp.memory_space<HBM>"), "expected one of global, ct_local"),
    (lambda: view('"IAB"', dialect="ktdp_lowering"), "must carry the op's memory_space"),
    (lambda: view("7", "memref<4x?xf16, 7>", "ktdp_lowering", "%s, 2"), "row-major"),
    (lambda: "ktdf_arch.device @d { {", "never closed"),
]


@pytest.mark.parametrize(("source", "reason"), INVALID, ids=[reason for _, reason in INVALID])
def test_invalid_ir_is_rejected_for_its_reason(source, reason):
    text = source()
    with pytest.raises((InvalidInput, VerifyException)) as error:
        parse(text)
    assert reason in str(error.value)


@pytest.mark.parametrize(("source", "reason"), INVALID, ids=[reason for _, reason in INVALID])
def test_the_validator_gives_the_reason_with_its_line(source, reason):
    text = source()
    with pytest.raises(InvalidInput, match=r"^sample.mlir:\d+") as error:
        read_program(Text("sample.mlir", text))
    assert reason in str(error.value)


@pytest.mark.parametrize("name", ["ktdp.inter_tile_reduce", "ktdp_lowering.ind_load"])
def test_other_ops_of_the_dialects_are_unsupported_by_name(name):
    with pytest.raises(Unsupported, match=name) as error:
        read_program(Text("sample.mlir", wrapped(f"{name} %x[%r] : memref<8x8xf16>")))
    assert (error.value.what, error.value.location.line) == (name, 2)
    program = read_program(Text("sample.mlir", wrapped(f'"{name}"(%r) : (index) -> ()')))
    assert name in [op.name for op in program.module.walk()]


def test_mutated_subscripts_parse_or_give_a_parse_error():
    """On xDSL's bare parser, which lets any other exception through."""
    context = Context()
    for dialect in (builtin.Builtin, func.Func, *XDSL_DIALECTS):
        context.load_dialect(dialect)
    tokens = re.compile(r"%?\w+|\S")
    spare = tokens.findall("( ) [ ] , + - * mod ceildiv ind symbols %j %r %n %idx %no #1 0 1.5 =")
    rng, accepted, rejected = random.Random(0), 0, 0
    for _ in range(600):
        source = rng.choice([indirect(), lowered(), DIRECT])
        start = source.index("access_tile") + len("access_tile")
        end = source.index("{", start)
        words = tokens.findall(source[start:end])
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 2)] = rng.sample(spare, rng.randint(0, 2))
        text = f"{source[:start]} {' '.join(words)} {source[end:] if rng.random() < 0.9 else ''}"
        try:
            module = Parser(context, text).parse_module()
            module.verify()
        except (ParseError, VerifyException):
            rejected += 1
        else:
            accepted += 1
            assert (
                Parser(context, printed(module)).parse_module().is_structurally_equivalent(module)
            )
    assert accepted > 20 and rejected > 300


def test_the_stored_cases_round_trip():
    paths = sorted((CASES / "ktdp").glob("*/tgt.mlir"))
    assert paths
    for path in paths:
        assert_round_trips(path.read_text())

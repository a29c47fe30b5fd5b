import math
import subprocess

import numpy as np
import pytest

from mlir_encodings.dialects.linalg import named_maps
from mlir_encodings.dialects.linalg.extents import linear_form
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import Dim, Op
from mlir_validator.syntax import Text, read_program
from support.needs import need_tool
from support.running import POISON
from support.snippets import assert_all_agree_with_runner, function, run

STRIDES, DILATIONS = (2, 1, 3), (3, 2, 1)
ONLY_IN_19 = [name for name in named_maps.CONTRACTIONS if "transpose" in name]
NAMES = [*named_maps.CONTRACTIONS, *named_maps.SLIDING]


def steps_of(name):
    """Strides and dilations for an op that takes them."""
    if name in named_maps.CONTRACTIONS or name.count("_") == 1:
        return {}
    image = named_maps.sliding_maps(Op(f"linalg.{name}"))[0]
    rank = sum(not isinstance(axis, Dim) for axis in image.results)
    return {"strides": STRIDES[:rank], "dilations": DILATIONS[:rank]}


def maps_of(name):
    if name in named_maps.CONTRACTIONS:
        return named_maps.contraction_maps(name)
    return named_maps.sliding_maps(Op(f"linalg.{name}", attributes=steps_of(name)))


def named(name, types, attributes=""):
    """A snippet of the op on operands of these types, of which the last is the output."""
    names = "abcdo"[: len(types) - 1]
    signature = "; ".join(f"{key}: {type}" for key, type in zip(names + "o", types, strict=True))
    ins = f"{', '.join('%' + key for key in names)} : {', '.join('@' + key for key in names)}"
    op = f"linalg.{name} {attributes} ins({ins}) outs($o)"
    if types[-1].startswith("M"):
        return signature, op
    return f"{signature} -> {types[-1]}", f"%r = {op} -> @r"


def small_instance(name):
    """The op with each loop running twice, but for the first few of a deep nest."""
    maps = maps_of(name)
    runs_twice = range(maps[0].dims)[-6:]

    def size(axis):
        return 1 + sum(factor for loop, factor in linear_form(axis).items() if loop in runs_twice)

    types = [f"T<{'x'.join(str(size(axis)) for axis in map.results)}>" for map in maps]
    types[:-1] = ["i32" if type == "T<>" else type for type in types[:-1]]
    if name == "fill_rng_2d":
        types = ["f64", "f64", "i32", "T<2x2xf32>"]
    steps = [
        f"{key} = dense<{list(n)}> : tensor<{len(n)}xi64>" for key, n in steps_of(name).items()
    ]
    return named(name, types, f"{{{', '.join(steps)}}}" if steps else "")


@pytest.mark.parametrize("tool", ["mlir-opt-22", "mlir-opt-19"])
def test_maps_are_those_of_the_generalised_op(tool):
    names = (
        ONLY_IN_19 if tool.endswith("19") else [name for name in NAMES if name not in ONLY_IN_19]
    )
    text = "".join(function(*small_instance(name), name) for name in names)
    command = [need_tool(tool), "--linalg-generalize-named-ops"]
    printed = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    module = read_program(Text("generalised.mlir", printed)).module
    generics = [op for op in module.walk() if op.name == "linalg.generic"]

    def normalised(maps):
        return [(map.dims, [linear_form(axis) for axis in map.results]) for map in maps]

    for name, op in zip(names, generics, strict=True):
        assert normalised(maps_of(name)) == normalised(op.attributes["indexing_maps"]), name


def test_contractions_convolutions_and_poolings_agree_with_the_runner():
    assert_all_agree_with_runner([small_instance(name) for name in NAMES if name not in ONLY_IN_19])


def maps(loops, *results):
    return (
        f"indexing_maps = [{', '.join(f'affine_map<({loops}) -> ({each})>' for each in results)}]"
    )


def generic(indexing, iterators, operands, body):
    kinds = ", ".join({"p": '"parallel"', "r": '"reduction"'}[each] for each in iterators)
    return f"linalg.generic {{{indexing}, iterator_types = [{kinds}]}} {operands} {{ ^bb0{body} }}"


def test_pointwise_ops_agree_with_the_runner():
    floats, positive = "T<3xf32>", {"a": [0.25, 1.5, 2.5]}
    unary = "abs ceil erf exp floor log negf reciprocal round rsqrt sqrt square tanh"
    cases = [(*named(name, [floats] * 2), positive) for name in unary.split()]
    cases += [(*named(name, [floats] * 3), positive) for name in ("add", "div", "max", "powf")]
    cases += [named(name, ["M<2x2>"] * 3) for name in ("sub", "mul", "div", "div_unsigned", "min")]
    cases += [
        named("select", ["T<4xi1>", "T<4>", "T<4>", "T<4>"]),
        named("fill", ["i32", "M<2x2>"]),
        named("fill", ["f32", "T<f32>"]),
        named("copy", ["T<3xi8>", "T<3>"], "{cast = #linalg.type_fn<cast_unsigned>}"),
        named("elementwise", ["T<3>"] * 3, "kind=#linalg.elementwise_kind<max_unsigned>"),
        named(
            "elementwise",
            ["T<3x2>", "T<3>", "T<2x3>"],
            "kind=#linalg.elementwise_kind<sub> " + maps("i, j", "j, i", "j", "i, j"),
        ),
    ]
    assert_all_agree_with_runner(cases, tolerance=1e-6)


ADD = "(%x: i32, %y: i32): %s = arith.addi %x, %y : i32\nlinalg.yield %s : i32"
SHIFTED = (
    "a: T<?>; o: T<?> -> T<?>",
    "%r = " + generic(maps("i", "i * 2 + 1", "i"), "p", "ins($a) outs($o)", ADD) + " -> @r",
)
MATMUL = named("matmul", ["T<?x?>"] * 3)


def test_other_structured_ops_agree_with_the_runner():
    two_outputs = """(%x: i32, %y: i32, %z: i32):
        %s = arith.addi %x, %y : i32
        %t = arith.muli %x, {} : i32
        linalg.yield %s, %t : i32, i32"""
    rows_and_columns = maps("i, j", "i, j", "i", "j"), "rr", "ins($a) outs(%o, %p : @o, @p)"
    views = """%low = memref.subview %a[0][3][1] : @a to M<3, strided<[1]>>
        %high = memref.subview %a[1][3][1] : @a to M<3, strided<[1], offset: 1>>\n"""
    overlapping = "ins(%low : M<3, strided<[1]>>) outs(%high : M<3, strided<[1], offset: 1>>)"
    assert_all_agree_with_runner(
        [
            named("matmul", ["T<3x2>", "T<3>", "T<2x4>"], maps("m, n, k", "k, m", "k", "m, n")),
            named(
                "batch_matmul",
                ["T<2x3>", "T<2x4x3>", "T<2x2x4>"],
                maps("b, m, n, k", "m, k", "b, n, k", "b, m, n"),
            ),
            named(
                "contract", ["M<2x3x2>", "M<2x3>", "M<2>"], maps("i, j, k", "i, j, k", "k, j", "i")
            ),
            (
                "a: T<2x3x4>; o: T<3x4x2> -> T<3x4x2>",
                "%r = linalg.transpose ins($a) outs($o) permutation = [1, 2, 0]",
            ),
            ("a: M<3>; o: M<2x3x2>", "linalg.broadcast ins($a) outs($o) dimensions = [0, 2]"),
            (
                "a: T<3>; b: T<3>; o: T<3> -> T<3>",
                "%r = linalg.map { arith.subi } ins(%a, %b : @a, @b) outs($o)",
            ),
            (
                "a: T<2x3x2>; o: T<3> -> T<3>",
                "%r = linalg.reduce { arith.subi } ins($a) outs($o) dimensions = [0, 2]",
            ),
            (
                "a: M<2x3>; b: M<2x3>; o: M<2>; p: M<2>",
                """linalg.reduce ins(%a, %b : @a, @b) outs(%o, %p : @o, @p) dimensions = [1]
            (%w: i32, %x: i32, %y: i32, %z: i32) {
              %s = arith.addi %w, %z : i32
              %t = arith.subi %x, %y : i32
              linalg.yield %s, %t : i32, i32 }""",
            ),
            (*SHIFTED, {"a": [1, 2, 3, 4], "o": [5, 6]}, {"a": [], "o": []}),
            (
                "a: M<6>; o: M<4>",
                generic(maps("i", "i", "i floordiv 2"), "r", "ins($a) outs($o)", ADD),
            ),
            ("a: M<3>; o: M<3x3>", generic(maps("i", "i", "i, i"), "p", "ins($a) outs($o)", ADD)),
            (
                "a: M<2x3>; o: M<2x3>",
                generic(maps("i, j", "i, j", "i, 1"), "pr", "ins($a) outs($o)", ADD),
            ),
            ("a: M<2>; o: M<1x2>", generic(maps("i", "i", "0, i"), "p", "ins($a) outs($o)", ADD)),
            ("a: M<3>", generic(maps("i", "i", "i"), "p", "ins($a) outs($a)", ADD)),
            ("a: M<4>", views + generic(maps("i", "i", "i"), "p", overlapping, ADD)),
            *(
                (
                    "a: M<2x3>; o: M<2>; p: M<3>",
                    generic(*rows_and_columns, two_outputs.format(factor)),
                )
                for factor in ("%z", "%y")
            ),
            (
                "a: T<3>; o: T<3>; log: M<3> -> T<3>",
                "%r = "
                + generic(
                    maps("i", "i", "i"),
                    "p",
                    "ins($a) outs($o)",
                    """(%x: i32, %y: i32):
            %i = linalg.index 0 : index
            memref.store %y, %log[%i] : @log
            linalg.yield %x : i32""",
                )
                + " -> @r",
            ),
        ]
    )


def relayout(name, source, output, tiles, padding=""):
    return (
        f"a: T<{source}>; o: T<{output}>; t: index; p: i32 -> T<{output}>",
        f"%r = linalg.{name} %a {padding} {tiles} into %o : @a -> @o",
    )


TILE = "inner_dims_pos = [0] inner_tiles = [%t]"
PACK, UNPACK = relayout("pack", "?", "?x?", TILE), relayout("unpack", "?x?", "?", TILE)
PADDED_PACK = relayout("pack", "?", "?x?", TILE, "padding_value($p)")
SOFTMAX = (
    "a: T<?x?xf32>; o: T<?x?xf32> -> T<?x?xf32>",
    "%r = linalg.softmax dimension(0) ins($a) outs($o) -> @r",
)


def zeros(*shape):
    return np.zeros(shape, dtype=int).tolist()


def test_packing_and_softmax_agree_with_their_lowerings(tmp_path):
    schedule = tmp_path / "schedule.mlir"
    schedule.write_text("""module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {
        %p = transform.structured.match ops{["linalg.pack"]} in %m : (!transform.any_op) -> !transform.op<"linalg.pack">
        transform.foreach %p : !transform.op<"linalg.pack"> { ^bb0(%op: !transform.op<"linalg.pack">):
          %a:3 = transform.structured.lower_pack %op : (!transform.op<"linalg.pack">)
            -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
        }
        %u = transform.structured.match ops{["linalg.unpack"]} in %m : (!transform.any_op) -> !transform.op<"linalg.unpack">
        %b:4 = transform.structured.lower_unpack %u : (!transform.op<"linalg.unpack">)
          -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
              !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
        %s = transform.structured.match ops{["linalg.softmax"]} in %m : (!transform.any_op) -> !transform.any_op
        %d = transform.structured.decompose_interface %s : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }""")  # noqa: E501
    passes = [
        f"--transform-preload-library=transform-library-paths={schedule}",
        "--transform-interpreter",
    ]
    tiles = "outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [2, 3]"
    cases = [
        relayout("pack", "6x3x8", "3x4x2x2x3", tiles),
        relayout("pack", "5x3x7", "3x4x2x2x3", tiles, "padding_value($p)"),
        relayout("unpack", "3x4x2x2x3", "5x3x7", tiles),
        (*SOFTMAX, {"a": [[1.0, 200.0], [2.0, 201.0], [0.5, -math.inf]], "o": zeros(3, 2)}),
    ]
    assert_all_agree_with_runner(cases, passes, tolerance=1e-6)


def test_dynamic_tiles():
    packed = run(*PADDED_PACK, a=[1, 2, 3], o=zeros(2, 2), t=2, p=POISON).results[0]
    assert packed == [[1, 2], [3, POISON]]
    assert run(*UNPACK, a=packed, o=zeros(3), t=2).results == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("snippet", "defined", "change", "reason"),
    [
        (
            MATMUL,
            {"a": zeros(1, 2), "b": zeros(2, 3), "o": zeros(1, 3)},
            {"b": zeros(3, 3)},
            "loop d2",
        ),
        (SHIFTED, {"a": zeros(4), "o": zeros(2)}, {"a": zeros(3)}, "indexed at 3"),
        (PACK, {"a": zeros(4), "o": zeros(2, 2), "t": 2}, {"a": zeros(3)}, "does not fit"),
        (PACK, {"a": zeros(4), "o": zeros(2, 2), "t": 2}, {"t": 4}, "does not end in"),
        (PACK, {"a": zeros(4), "o": zeros(2, 2), "t": 2}, {"t": 0}, "not positive"),
        (PADDED_PACK, {"a": zeros(3), "o": zeros(2, 2), "t": 2}, {"a": zeros(2)}, "does not fit"),
        (PADDED_PACK, {"a": zeros(3), "o": zeros(2, 2), "t": 2}, {"a": zeros(5)}, "does not fit"),
        (UNPACK, {"a": zeros(2, 2), "o": zeros(4), "t": 2}, {"o": zeros(5)}, "does not fit"),
        (SOFTMAX, {"a": zeros(1, 2), "o": zeros(1, 2)}, {"o": zeros(2, 1)}, "differ"),
    ],
)
def test_ub_has_a_defined_twin(snippet, defined, change, reason):
    assert run(*snippet, **defined).ub is None
    assert reason in run(*snippet, **defined | change).ub


def test_a_vector_operand_is_unsupported():
    body = generic(
        maps("i", "", "i"), "p", "ins($a) outs($o)", "(%x: @a, %y: i32): linalg.yield %y : i32"
    )
    with pytest.raises(Unsupported, match="vector"):
        run("a: V<i32>; o: M<2>", body)


def test_an_empty_reduction_keeps_its_output():
    assert run(*named("dot", ["T<?>", "T<?>", "T<>"]), a=[], b=[], o=7).results == [7]


def test_an_operand_that_the_body_ignores_may_be_poison():
    pooling = named("pooling_nwc_max", ["T<1x2x1>", "T<2>", "T<1x1x1>"])
    assert run(*pooling, a=[[[1], [5]]], b=[POISON] * 2, o=[[[0]]]).results == [[[[5]]]]
    assert run(*named("fill", ["i32", "T<1>"]), a=3, o=[POISON]).results == [[3]]


@pytest.mark.parametrize(
    ("snippet", "given", "expected"),
    [
        (
            relayout(
                "pack", "1", "2x2", "inner_dims_pos = [0] inner_tiles = [2]", "padding_value($p)"
            ),
            {"a": [1], "p": 9},
            [[1, 9], [9, 9]],
        ),
        (
            named("matmul_transpose_a", ["T<2x1>", "T<2x1>", "T<1x1>"]),
            {"a": [[1], [2]], "b": [[3], [4]], "o": [[5]]},
            [[16]],
        ),
        (
            named("elemwise_binary", ["T<2>", "i32", "T<2>"], "{fun = #linalg.binary_fn<sub>}"),
            {"a": [5, 7], "b": 1},
            [4, 6],
        ),
    ],
)
def test_ops_that_only_mlir_19_has(snippet, given, expected):
    need_tool("mlir-opt-19")
    signature, body = snippet
    assert run(signature, body.replace("linalg.pack", "tensor.pack"), **given).results == [expected]

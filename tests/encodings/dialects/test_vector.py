import math

import pytest

from support.lowering import verdicts
from support.needs import need_tool
from support.running import POISON
from support.snippets import assert_all_agree_with_runner, function, run

INTEGER_KINDS = ["add", "mul", "minsi", "minui", "maxsi", "maxui", "and", "or", "xor"]
FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]
KINDS = [(kind, "i32") for kind in INTEGER_KINDS] + [(kind, "f32") for kind in FLOAT_KINDS]
ON, OFF = -1, 0
SOME = [ON, OFF, ON, OFF]


def permutation(text):
    return f"permutation_map = affine_map<(i, j, k) -> ({text})>"


def contract(maps, iterators, kind="add"):
    maps = ", ".join(f"affine_map<(i, j, k) -> ({each})>" for each in maps)
    iterators = ", ".join({"p": '"parallel"', "r": '"reduction"'}[each] for each in iterators)
    return (
        f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}],"
        f" kind = #vector.kind<{kind}>}} %a, %b, %c : @a, @b into @c"
    )


def under_mask(op):
    return f"%r = vector.mask %m {{ {op} }} : @m -> @r"


MATMUL = contract(["i, k", "k, j", "i, j"], "ppr")
READ = ("a: T<3>; i: index; p: i32 -> V<2>", "%r = vector.transfer_read %a[%i], %p : @a, @r")
READ_IN_BOUNDS = (READ[0], "%r = vector.transfer_read %a[%i], %p {in_bounds = [true]} : @a, @r")
READ_ROW = (
    "a: M<2x3>; i: index; p: i32 -> V<4>",
    "%r = vector.transfer_read %a[%i, %c0], %p : @a, @r",
)
MASKED_READ = (
    "a: M<3>; m: V<4xi1>; p: i32 -> V<4>",
    under_mask("vector.transfer_read %a[%c0], %p {in_bounds = [true]} : @a, @r"),
)
MASKED_WRITE = (
    "v: V<4>; a: T<3>; m: V<4xi1> -> T<3>",
    under_mask("vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : @v, @a"),
)
LOAD = ("a: M<2x4>; i: index -> V<3>", "%r = vector.load %a[%c1, %i] : @a, @r")
STORE = ("v: V<2x2>; a: M<3x4>; i: index", "vector.store %v, %a[%i, %c1] : @a, @v")


def lanewise(name, indexed=False):
    signature = "a: M<5>; i: index; x: V<4>; m: V<4xi1>; v: V<4>"
    operands = f"%a[%i]{'[%x]' * indexed}, %m, %v : @a, {'@x, ' * indexed}@m, @v"
    if "load" in name or name == "gather":
        return f"{signature} -> V<4>", f"%r = vector.{name} {operands} into @r"
    return signature, f"vector.{name} {operands}"


MASKED_LOAD, MASKED_STORE = lanewise("maskedload"), lanewise("maskedstore")
EXPAND, COMPRESS = lanewise("expandload"), lanewise("compressstore")
GATHER, SCATTER = lanewise("gather", True), lanewise("scatter", True)
FLAT_GATHER = (
    "a: T<2x3>; x: V<4>; m: V<4xi1>; v: V<4> -> V<4>",
    "%r = vector.gather %a[%c0, %c1][%x], %m, %v : @a, @x, @m, @v into @r",
)
EXTRACT = ("a: V<2x3>; i: index -> i32", "%r = vector.extract %a[1, %i] : i32 from @a")
INSERT = ("v: i32; a: V<2>; i: index -> V<2>", "%r = vector.insert %v, %a[%i] : i32 into @a")
CREATE_MASK = ("i: index; j: index -> V<2x3xi1>", "%r = vector.create_mask %i, %j : @r")
SHUFFLE = "a: V<2>; b: V<3> -> V<3>"


def test_accesses_agree_with_the_runner():
    cases = [
        (*READ, {"i": 0}, {"i": 2}, {"i": 7}),
        (*READ_IN_BOUNDS, {"i": 1}),
        (*READ_ROW, {"i": 1}),
        (*MASKED_READ, {"m": SOME}),
        (*MASKED_WRITE, {"m": SOME}),
        (*LOAD, {"i": 1}),
        (STORE[0].replace("2x2", "3"), STORE[1], {"i": 2}),
        (*FLAT_GATHER, {"x": [4, 9, -1, 2], "m": [ON, OFF, ON, ON]}),
        ("a: T<3>; p: i32 -> V<>", "%r = vector.transfer_read %a[%c1], %p : @a, @r"),
        ("v: V<>; a: M<>", "vector.transfer_write %v, %a[] : @v, @a"),
    ]
    for snippet in (MASKED_LOAD, MASKED_STORE, EXPAND, COMPRESS, GATHER, SCATTER):
        cases.append((*snippet, {"i": 2, "m": SOME, "x": [2, 9, -1, 2]}))
    for base in ("T<3x4x3>", "M<3x4x3>"):
        result, assigned = (" -> " + base, "%r = ") if base[0] == "T" else ("", "")
        start = "%a[%c1, %c2, %c1]"
        for axes, shape, mask in [
            ("j, k", "3x4", "3x4"),
            ("k, i", "4x3", "3x4"),
            ("k, i, j", "2x3x4", "3x4x2"),
        ]:
            for masked in ("", ", %m"):
                rest, signature = f"{masked} {{{permutation(axes)}}}", f"a: {base}; m: V<{mask}xi1>"
                read = f"%r = vector.transfer_read {start}, %p{rest} : @a, @r"
                write = f"{assigned}vector.transfer_write %v, {start}{rest} : @v, @a"
                cases.append((f"{signature}; p: i32 -> V<{shape}>", read))
                if not (masked and axes == "k, i"):  # MLIR lowers that one to invalid IR.
                    cases.append((f"{signature}; v: V<{shape}>{result}", write))
        options = f"{permutation('0, j')}, in_bounds = [true, false]"
        read = f"%r = vector.transfer_read {start}, %p, %m {{{options}}} : @a, @r"
        cases.append((f"a: {base}; m: V<4xi1>; p: i32 -> V<2x4>", read, {"m": SOME}))
    assert_all_agree_with_runner(cases)


def test_rearrangements_agree_with_the_runner():
    assert_all_agree_with_runner(
        [
            (*EXTRACT, {"i": 2}),
            (*INSERT, {"i": 1}),
            (*CREATE_MASK, {"i": 1, "j": 2}, {"i": 5, "j": 1}, {"i": -1, "j": 3}),
            (" -> V<2x3xi1>", "%r = vector.constant_mask [1, 2] : @r"),
            (" -> V<i1>", "%r = vector.constant_mask [1] : @r"),
            (" -> V<4xindex>", "%r = vector.step : @r"),
            ("a: V<2x3x2> -> V<3x2>", "%r = vector.extract %a[1] : @r from @a"),
            ("v: V<3>; a: V<2x3> -> V<2x3>", "%r = vector.insert %v, %a[1] : @v into @a"),
            ("a: i32 -> V<2x2>", "%r = vector.broadcast $a to @r"),
            ("a: V<3x1> -> V<2x3x2>", "%r = vector.broadcast $a to @r"),
            ("a: V<2x3x4> -> V<4x2x3>", "%r = vector.transpose %a, [2, 0, 1] : @a to @r"),
            ("a: V<2x3x2> -> V<3x4>", "%r = vector.shape_cast $a to @r"),
            ("a: V<1x1> -> V<>", "%r = vector.shape_cast $a to @r"),
            (SHUFFLE, "%r = vector.shuffle %a, %b [4, 0, 2] : @a, @b"),
            ("a: V<>; b: V<> -> V<2>", "%r = vector.shuffle %a, %b [1, 0] : @a, @b"),
            ("a: V<2x2>; b: V<1x2> -> V<2x2>", "%r = vector.shuffle %a, %b [2, 1] : @a, @b"),
            ("a: V<2x2>; b: V<2x2> -> V<2x4>", "%r = vector.interleave %a, %b : @a -> @r"),
            (
                "a: V<6> -> V<3>",
                "%e, %o = vector.deinterleave $a -> @r\n%r = arith.subi %e, %o : @r",
            ),
            (
                "a: V<2x2> -> V<3>",
                "%e:4 = vector.to_elements $a\n%r = vector.from_elements %e#1, %e#3, %e#2 : @r",
            ),
            (
                "a: V<3x4> -> V<2x4>",
                "%r = vector.extract_strided_slice %a"
                " {offsets = [1], sizes = [2], strides = [1]} : @a to @r",
            ),
            (
                "v: V<2>; a: V<3x4> -> V<3x4>",
                "%r = vector.insert_strided_slice %v, %a"
                " {offsets = [1, 2], strides = [1]} : @v into @a",
            ),
            *(
                (f"a: V<{old}> -> V<{new}>", "%r = vector.bitcast $a to @r")
                for old, new in [
                    ("2xf32", "2xi32"),
                    ("2x4xi8", "2x1xi32"),
                    ("2xf32", "8xi8"),
                    ("16xi1", "2xi8"),
                ]
            ),
        ]
    )


def test_reductions_agree_with_the_runner():
    cases = [
        ("a: V<2x3>; b: V<3x2>; c: V<2x2> -> V<2x2>", f"%r = {MATMUL}"),
        ("a: V<2x3xf32>; b: V<3x2xf32>; c: V<2x2xf32> -> V<2x2xf32>", f"%r = {MATMUL}"),
        (
            "a: V<2x3x2>; b: V<3x2x2>; c: V<2> -> V<2>",
            "%r = " + contract(["i, j, k", "j, k, i", "i"], "prr"),
        ),
        ("a: V<2>; b: V<3> -> V<2x3>", "%r = vector.outerproduct %a, %b : @a, @b"),
        (
            "a: V<2xf32>; b: f32; c: V<2xf32> -> V<2xf32>",
            "%r = vector.outerproduct %a, %b, %c : @a, @b",
            {"a": [1 + 2**-23] * 2, "b": 1 - 2**-23, "c": [-1.0, 1.0]},
        ),
        ("a: V<2xf32>; b: V<2xf32>; c: V<2xf32> -> V<2xf32>", "%r = vector.fma %a, %b, %c : @a"),
    ]
    for kind, type in KINDS:
        vector, reduce = f"a: V<4x{type}>; m: V<4xi1>", f"vector.reduction <{kind}>, %a"
        box = f"a: V<2x3x2x{type}>; c: V<3x{type}>; m: V<2x3x2xi1> -> V<3x{type}>"
        multi = f"vector.multi_reduction <{kind}>, %a, %c [0, 2] : @a to @r"
        outer = f"vector.outerproduct %a, %b, %c {{kind = #vector.kind<{kind}>}} : @a, @b"
        factors = f"a: V<2x{type}>; b: V<3x{type}>; c: V<2x3x{type}>; m: V<2x3xi1> -> V<2x3x{type}>"
        cases += [
            (f"{vector} -> {type}", f"%r = {reduce} : @a into @r"),
            (f"{vector}; c: {type} -> {type}", f"%r = {reduce}, %c : @a into @r"),
            (box, f"%r = {multi}"),
            (factors, f"%r = {outer}"),
            (factors, under_mask(outer)),
        ]
        if kind not in ("minimumf", "maximumf"):  # MLIR masks these with a wrong neutral element.
            cases.append((f"{vector} -> {type}", under_mask(f"{reduce} : @a into @r"), {"m": SOME}))
            cases.append((box, under_mask(multi)))
    assert_all_agree_with_runner(cases)


@pytest.mark.parametrize(
    ("snippet", "defined", "change", "reason"),
    [
        (READ, {"i": 0}, {"i": -1}, "outside"),
        (READ, {"i": 0}, {"i": POISON}, "poison"),
        (READ_IN_BOUNDS, {"i": 1}, {"i": 2}, "outside"),
        (READ_ROW, {"i": 1}, {"i": 2}, "outside"),
        (MASKED_READ, {"m": SOME}, {"m": [OFF, OFF, OFF, ON]}, "outside"),
        (MASKED_READ, {"m": SOME}, {"m": [POISON, OFF, OFF, OFF]}, "poison"),
        (MASKED_WRITE, {"m": SOME}, {"m": [OFF, OFF, OFF, ON]}, "outside"),
        (LOAD, {"i": 1}, {"i": 2}, "outside"),
        (STORE, {"i": 1}, {"i": 2}, "outside"),
        (MASKED_LOAD, {"i": 2, "m": SOME}, {"i": 3}, "outside"),
        (MASKED_STORE, {"i": -1, "m": [OFF, ON, ON, ON]}, {"m": SOME}, "outside"),
        (EXPAND, {"i": 3, "m": SOME}, {"i": 4}, "outside"),
        (COMPRESS, {"i": 3, "m": SOME}, {"m": [ON, ON, ON, OFF]}, "outside"),
        (GATHER, {"i": 0, "m": SOME, "x": [0, POISON, 4, 9]}, {"i": 1}, "outside"),
        (GATHER, {"i": 0, "m": SOME, "x": [0, POISON, 4, 0]}, {"m": [ON] * 4}, "poison"),
        (FLAT_GATHER, {"m": SOME, "x": [4] * 4}, {"x": [5] * 4}, "outside"),
        (SCATTER, {"i": 0, "m": SOME, "x": [1, 1, 2, 2]}, {"x": [1, 2, 1, 3]}, "two lanes"),
    ],
)
def test_ub_has_a_defined_twin(snippet, defined, change, reason):
    assert run(*snippet, **defined).ub is None
    assert reason in run(*snippet, **defined | change).ub


@pytest.mark.parametrize(
    ("snippet", "given", "expected"),
    [
        (READ, {"a": [1, 2, 3], "i": 2, "p": POISON}, [3, POISON]),
        (MASKED_READ, {"a": [1, POISON, 3], "m": SOME, "p": 7}, [1, 7, 3, 7]),
        (MASKED_WRITE, {"v": [1, POISON, 3, POISON], "a": [0, 0, POISON], "m": SOME}, [1, 0, 3]),
        (EXTRACT, {"i": 3}, POISON),
        (EXTRACT, {"i": -1}, POISON),
        (INSERT, {"i": -1}, [POISON, POISON]),
        (INSERT, {"v": 5, "a": [POISON, POISON], "i": 0}, [5, POISON]),
        (
            (SHUFFLE, "%r = vector.shuffle %a, %b [0, -1, 1] : @a, @b"),
            {"a": [1, 2]},
            [1, POISON, 2],
        ),
        (
            ("a: V<4xi8> -> V<2xi16>", "%r = vector.bitcast $a to @r"),
            {"a": [1, 1, 1, POISON]},
            [257, POISON],
        ),
        (
            ("a: V<1x2>; b: V<2x2>; c: V<1x2>; m: V<1x2x2xi1> -> V<1x2>", under_mask(MATMUL)),
            {
                "a": [[2, POISON]],
                "b": [[3, 4], [5, 6]],
                "c": [[1, 1]],
                "m": [[[ON, OFF], [OFF, OFF]]],
            },
            [[7, 1]],
        ),
        (
            (
                "a: V<2xf32>; m: V<2xi1> -> f32",
                under_mask("vector.reduction <maximumf>, $a into @r"),
            ),
            {"a": [-math.inf, POISON], "m": [ON, OFF]},
            -math.inf,
        ),
        (
            (
                "a: V<2xf32> -> f32",
                "%r = vector.reduction <maxnumf>, %a fastmath<nnan> : @a into @r",
            ),
            {"a": [2.0, 1.0]},
            2.0,
        ),
        (
            (
                "a: V<4>; p: V<4>; m: V<4xi1> -> V<4>",
                "%r = vector.mask %m, %p { vector.yield $a } : @m -> @r",
            ),
            {"a": [1, POISON, 3, 4], "p": [POISON, 6, 7, 8], "m": SOME},
            [1, 6, 3, 8],
        ),
    ],
)
def test_poison_reaches_only_the_lanes_that_use_it(snippet, given, expected):
    assert run(*snippet, **given).results == [expected]


def test_a_store_of_two_axes_fills_a_box():
    outcome = run(*STORE, v=[[1, 2], [3, 4]], a=[[0] * 4] * 3, i=1)
    assert outcome.memory["%a"] == [[0, 0, 0, 0], [0, 1, 2, 0], [0, 3, 4, 0]]


def test_contract_extends_narrow_operands_by_their_sign():
    signature = "a: V<1x1xi8>; b: V<1x1xi8>; c: V<1x1> -> V<1x1>"
    assert run(signature, f"%r = {MATMUL}", a=[[-100]], b=[[100]], c=[[1]]).results == [[[-9999]]]


@pytest.mark.parametrize(
    ("inclusive", "expected"), [("true", [1, 3, 7, 7]), ("false", [10, 11, 13, 13])]
)
def test_scan(inclusive, expected):
    body = f"""%s, %l = vector.scan <add>, %a, %c
            {{inclusive = {inclusive}, reduction_dim = 1}} : @a, @c
        %flat = vector.shape_cast %s : @a to V<3>
        %r = vector.shuffle %flat, %l [0, 1, 2, 3] : V<3>, @c"""
    assert run("a: V<1x3>; c: V<1> -> V<4>", body, a=[[1, 2, 4]], c=[10]).results == [expected]


def test_a_load_that_is_not_aligned_as_it_says_is_ub():
    body = "%r = vector.load %a[%c1] {{alignment = {}}} : @a, @r"
    assert run("a: M<4> -> V<2>", body.format(4)).ub is None
    assert "not aligned" in run("a: M<4> -> V<2>", body.format(16)).ub


def test_ops_that_only_mlir_19_has():
    need_tool("mlir-opt-19")
    body = """%e = vector.extractelement %a[%c1 : index] : @a
        %s = vector.splat %v : @r
        %r = vector.insertelement %e, %s[%c2 : index] : @r"""
    assert run("a: V<2>; v: i32 -> V<3>", body, a=[1, 2], v=7).results == [[7, 7, 2]]


def test_a_reduction_of_no_axis_may_leave_out_its_accumulator():
    def returning(op):
        return function("a: V<2>; c: V<2> -> V<2>", f"%r = {op}")

    source = returning("vector.multi_reduction <add>, %a, %c [] : @a to @r")
    folded = returning("vector.shape_cast %a : @a to @r")
    assert verdicts(source, folded) == {"f": "proved"}
    assert verdicts(source, returning("arith.addi %a, %c : @r")) == {"f": "proved"}
    assert verdicts(source, returning("arith.subi %a, %c : @r")) == {"f": "counterexample"}
    assert verdicts(folded, source) == {"f": "counterexample"}

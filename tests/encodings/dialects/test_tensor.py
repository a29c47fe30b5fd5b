import pytest

from support.running import POISON
from support.snippets import assert_all_agree_with_runner, run, sample

ROWS = sample("tensor<3x4xi32>")
SLICE = (
    "a: T<?>; o: index; n: index; s: index -> T<?>",
    "%r = tensor.extract_slice %a[%o][%n][%s] : @a to @r",
)
INSERT_SLICE = (
    "a: T<?>; b: T<6>; o: index; n: index; s: index -> T<6>",
    "%r = tensor.insert_slice %a into %b[%o][%n][%s] : @a into @b",
)
PAD = (
    "a: T<2>; l: index; h: index; p: i32 -> T<?>",
    "%r = tensor.pad %a low[%l] high[%h] { ^bb0(%i: index): tensor.yield $p } : @a to @r",
)
DIVIDING_PAD = (
    "a: T<1xindex>; l: index; h: index -> T<?xindex>",
    """%r = tensor.pad %a low[%l] high[%h] { ^bb0(%i: index):
         %q = arith.divui %c3, %i : index
         tensor.yield %q : index } : @a to @r""",
)
EXPAND = (
    "a: T<?>; n: index -> T<?x2>",
    "%r = tensor.expand_shape %a [[0, 1]] output_shape [%n, 2] : @a into @r",
)
RESHAPE = ("a: T<3x4>; s: T<2xi64> -> T<?x?>", "%r = tensor.reshape %a(%s) : (@a, @s) -> @r")
CONCAT = (
    "a: T<?x?>; b: T<?x?> -> T<?x?>",
    "%r = tensor.concat dim(1) %a, %b, %a : (@a, @b, @a) -> @r",
)
CAST = ("a: T<?> -> T<2>", "%r = tensor.cast $a to @r")
DIM = ("a: T<?x?>; i: index -> index", "%r = tensor.dim %a, %i : @a")
EXTRACT = ("a: T<3>; i: index -> i32", "%r = tensor.extract %a[%i] : @a")
INSERT = ("a: T<3>; i: index; v: i32 -> T<3>", "%r = tensor.insert %v into %a[%i] : @a")
SPLAT = ("v: i32; n: index -> T<?x2>", "%r = tensor.splat %v[%n] : @r")
GATHER = (
    "a: T<3x4>; i: T<2x1xindex> -> T<2x3>",
    "%r = tensor.gather %a[%i] gather_dims([1]) unique : (@a, @i) -> @r",
)
SCATTER = (
    "a: T<2x1x2>; b: T<3x2>; i: T<2x1xindex> -> T<3x2>",
    "%r = tensor.scatter %a into %b[%i] scatter_dims([0]) unique : (@a, @b, @i) -> @r",
)


def test_ops_agree_with_the_runner():
    assert_all_agree_with_runner(
        [
            (
                *SLICE,
                *(
                    {"a": [1, 2, 3, 4, 5], "o": o, "n": n, "s": s}
                    for o, n, s in [(0, 3, 2), (4, 3, -2), (1, 2, 0), (9, 0, 1)]
                ),
            ),
            (
                *INSERT_SLICE,
                {"a": [1, 2], "o": 1, "n": 2, "s": 3},
                {"a": [1, 2], "o": 5, "n": 2, "s": -2},
            ),
            (
                "a: T<3x4x2> -> T<2x1>",
                "%r = tensor.extract_slice %a[1, 1, 1][1, 2, 1][1, 2, 1] : @a to @r",
            ),
            (
                "a: T<2>; b: T<3x4x2> -> T<3x4x2>",
                "%r = tensor.insert_slice %a into %b[2, 0, 1][1, 2, 1][1, 3, 1] : @a into @b",
            ),
            (*PAD, {"l": 2, "h": 1}, {"l": 0, "h": 0}),
            (DIVIDING_PAD[0], DIVIDING_PAD[1].replace("divui", "subi"), {"l": 2, "h": 2}),
            (*EXPAND, {"a": [1, 2, 3, 4, 5, 6], "n": 3}),
            ("a: T<> -> T<1x1>", "%r = tensor.expand_shape %a [] output_shape [1, 1] : @a into @r"),
            ("a: T<1x1> -> T<>", "%r = tensor.collapse_shape %a [] : @a into @r"),
            (
                "a: T<2x3x1x2> -> T<2x6>",
                "%r = tensor.collapse_shape %a [[0], [1, 2, 3]] : @a into @r",
            ),
            (*RESHAPE, {"s": [2, 6]}, {"s": [12, 1]}),
            (*CONCAT, {"a": ROWS, "b": [[1], [2], [3]]}, {"a": ROWS, "b": [[], [], []]}),
            (*CAST, {"a": [1, 2]}),
            (*DIM, {"a": ROWS, "i": 0}, {"a": ROWS, "i": 1}),
            (*EXTRACT, {"i": 2}),
            (*INSERT, {"i": 1}),
            (*SPLAT, {"n": 3}),
            ("a: T<2x3> -> index", "%r = tensor.rank $a"),
            (
                "a: i32; b: i32; c: i32 -> T<2x3>",
                "%r = tensor.from_elements %a, %b, %c, %c, %a, %a : @r",
            ),
            (
                "n: index -> T<?x2xindex>",
                """%r = tensor.generate %n { ^bb0(%i: index, %j: index):
              %v = arith.subi %i, %j : index
              tensor.yield %v : index } : @r""",
                {"n": 3},
            ),
        ]
    )


@pytest.mark.parametrize(
    ("snippet", "defined", "change", "reason"),
    [
        (SLICE, {"a": [1, 2, 3], "o": 0, "n": 2, "s": 2}, {"o": 1}, "outside"),
        (SLICE, {"a": [1, 2, 3], "o": 1, "n": 2, "s": -1}, {"o": 0}, "outside"),
        (SLICE, {"a": [1, 2, 3], "o": -7, "n": 0, "s": 1}, {"n": 1}, "outside"),
        (SLICE, {"a": [1, 2, 3], "o": 1, "n": 0, "s": 1}, {"n": -1}, "negative"),
        (SLICE, {"a": [1, 2, 3], "o": 1, "n": 0, "s": 1}, {"o": POISON}, "poison"),
        (INSERT_SLICE, {"a": [1, 2], "o": 4, "n": 2, "s": 1}, {"o": 5}, "outside"),
        (INSERT_SLICE, {"a": [1, 2], "o": 0, "n": 2, "s": 1}, {"n": 3}, "inserted"),
        (PAD, {"l": 0, "h": 1}, {"l": -1}, "negative"),
        (DIVIDING_PAD, {"l": 0, "h": 1}, {"l": 1}, "zero"),
        (EXPAND, {"a": [1, 2, 3, 4], "n": 2}, {"n": 1}, "reshaped"),
        (RESHAPE, {"s": [6, 2]}, {"s": [5, 2]}, "reshaped"),
        (RESHAPE, {"s": [6, 2]}, {"s": [-6, -2]}, "negative"),
        (CONCAT, {"a": [[1]], "b": [[2]]}, {"b": [[2], [3]]}, "joined"),
        (CAST, {"a": [1, 2]}, {"a": [1]}, "does not fit"),
        (DIM, {"a": ROWS, "i": 1}, {"i": 2}, "no axis"),
        (EXTRACT, {"i": 0}, {"i": -1}, "outside"),
        (INSERT, {"i": 2}, {"i": 3}, "outside"),
        (SPLAT, {"n": 0}, {"n": -1}, "negative"),
        (GATHER, {"i": [[3], [0]]}, {"i": [[4], [0]]}, "outside"),
        (GATHER, {"i": [[3], [0]]}, {"i": [[3], [3]]}, "twice"),
        (SCATTER, {"i": [[2], [0]]}, {"i": [[0], [0]]}, "twice"),
    ],
)
def test_ub_has_a_defined_twin(snippet, defined, change, reason):
    assert run(*snippet, **defined).ub is None
    assert reason in run(*snippet, **defined | change).ub


def test_poison_padding_stays_in_the_border():
    assert run(*PAD, a=[1, 2], l=1, h=0, p=POISON).results == [[POISON, 1, 2]]


def test_gather_and_scatter_move_whole_slices():
    assert run(*GATHER, a=ROWS, i=[[3], [0]]).results == [
        [[row[n] for row in ROWS] for n in (3, 0)]
    ]
    outcome = run(*SCATTER, a=[[[1, 2]], [[3, 4]]], b=[[0, 0]] * 3, i=[[2], [0]])
    assert outcome.results == [[[3, 4], [0, 0], [1, 2]]]


def test_bitcast_keeps_bits_and_poison():
    outcome = run("a: T<2xf32> -> T<2>", "%r = tensor.bitcast $a to @r", a=[1.0, POISON])
    assert outcome.results == [[0x3F800000, POISON]]

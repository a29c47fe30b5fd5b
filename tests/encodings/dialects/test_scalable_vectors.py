"""Scalable ops agree with mlir-runner on the fixed-length program that one vscale makes of them."""

import re

import pytest

from support.runner import assert_agrees_with_runner
from support.running import POISON, execute
from support.snippets import function, sample

SIGNATURE = "x: M<40>; y: M<12x12>; n: index; out: M<40>; grid: M<12x12>"
GIVEN = """
%p = arith.constant 77 : i32
%a = vector.load %x[%c0] : @x, V<[4]>
%b = vector.load %x[%c3] : @x, V<[4]>
%short = vector.load %x[%c1] : @x, V<[2]>
%rows = vector.transfer_read %y[%c0, %c0], %p {in_bounds = [true, true]} : @y, V<2x[4]>
%m = vector.create_mask %n : V<[4]xi1>
"""
MATMUL = (
    "{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,"
    ' affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}'
)
CASES = [
    ("%s = vector.vscale\n%v = arith.index_cast %s : index to i32", "i32"),
    ("%s = vector.step : V<[4]xindex>\n%v = arith.index_cast %s : V<[4]xindex> to V<[4]>", "[4]"),
    ("%k = arith.constant dense<5> : V<[4]>\n%v = arith.muli %a, %k : V<[4]>", "[4]"),
    ("%v = arith.select %m, %a, %b : V<[4]xi1>, V<[4]>", "[4]"),
    ("%k = vector.constant_mask [4] : V<[4]xi1>\n%v = arith.extui %k : V<[4]xi1> to V<[4]>", "[4]"),
    (
        "%k = vector.constant_mask [1, 4] : V<2x[4]xi1>\n"
        "%v = arith.extui %k : V<2x[4]xi1> to V<2x[4]>",
        "2x[4]",
    ),
    (
        "%k = vector.create_mask %c1, %n : V<2x[4]xi1>\n"
        "%v = arith.extui %k : V<2x[4]xi1> to V<2x[4]>",
        "2x[4]",
    ),
    ("%v = vector.broadcast %p : i32 to V<[4]>", "[4]"),
    ("%v = vector.broadcast %a : V<[4]> to V<2x[4]>", "2x[4]"),
    ("%v = vector.transfer_read %y[%c1, %n], %p : @y, V<[4]>", "[4]"),
    ("vector.transfer_write %a, %grid[%c1, %n] : V<[4]>, @grid", None),
    ("vector.mask %m { vector.transfer_write %a, %out[%c2] : V<[4]>, @out } : V<[4]xi1>", None),
    ("%v = vector.maskedload %x[%c2], %m, %a : @x, V<[4]xi1>, V<[4]> into V<[4]>", "[4]"),
    ("vector.maskedstore %out[%c2], %m, %a : @out, V<[4]xi1>, V<[4]>", None),
    (
        "%i = math.absi %b : V<[4]>\n"
        "%v = vector.gather %x[%c2][%i], %m, %a : @x, V<[4]>, V<[4]xi1>, V<[4]> into V<[4]>",
        "[4]",
    ),
    ("%v = vector.extract %rows[1] : V<[4]> from V<2x[4]>", "[4]"),
    ("%v = vector.insert %p, %a[3] : i32 into V<[4]>", "[4]"),
    ("%v = vector.shape_cast %rows : V<2x[4]> to V<[8]>", "[8]"),
    ("%v = vector.shape_cast %a : V<[4]> to V<2x[2]>", "2x[2]"),
    ("%v = vector.interleave %a, %b : V<[4]> -> V<[8]>", "[8]"),
    ("%w, %v = vector.deinterleave %a : V<[4]> -> V<[2]>", "[2]"),
    (
        "%w = vector.bitcast %a : V<[4]> to V<[8]xi16>\n%v = arith.extsi %w : V<[8]xi16> to V<[8]>",
        "[8]",
    ),
    ("%v = vector.reduction <add>, %a : V<[4]> into i32", "i32"),
    (
        "%v = vector.mask %m { vector.reduction <maxsi>, %a, %p : V<[4]> into i32 }"
        " : V<[4]xi1> -> i32",
        "i32",
    ),
    ("%v = vector.multi_reduction <add>, %rows, %a [0] : V<2x[4]> to V<[4]>", "[4]"),
    (
        "%f = vector.load %x[%c2] : @x, V<2>\n"
        "%v = vector.outerproduct %f, %a, %rows : V<2>, V<[4]>",
        "2x[4]",
    ),
    (
        "%f = vector.transfer_read %y[%c1, %c1], %p : @y, V<2x2>\n"
        f"%v = vector.contract {MATMUL} %f, %rows, %rows : V<2x2>, V<2x[4]> into V<2x[4]>",
        "2x[4]",
    ),
    ("%v = vector.scalable.extract %a[2] : V<[2]> from V<[4]>", "[2]"),
    ("%v = vector.scalable.extract %a[2] : V<2> from V<[4]>", "2"),
    ("%v = vector.scalable.insert %short, %a[2] : V<[2]> into V<[4]>", "[4]"),
    (
        "%f = vector.load %x[%c2] : @x, V<2>\n"
        "%v = vector.scalable.insert %f, %a[2] : V<2> into V<[4]>",
        "[4]",
    ),
    (
        "%cell = memref.alloca() : memref<V<[4]>>\nmemref.store %a, %cell[] : memref<V<[4]>>\n"
        "%v = memref.load %cell[] : memref<V<[4]>>",
        "[4]",
    ),
]


def program():
    def shown(shape):
        if shape == "i32":
            return "memref.store %v, %out[%c0] : @out"
        place = "%grid[%c0, %c0] : V<{}>, @grid" if "x" in shape else "%out[%c0] : V<{}>, @out"
        return f"vector.transfer_write %v, {place.format(shape)}"

    return "".join(
        function(SIGNATURE, f"{GIVEN}{body}\n{shown(shape) if shape else ''}", f"f{number}")
        for number, (body, shape) in enumerate(CASES)
    )


def calls():
    arrays = [sample(f"memref<{shape}xi32>") for shape in ("40", "12x12")]
    return [(f"f{number}", *arrays, 5, *arrays) for number in range(len(CASES))]


def at_vscale(text, vscale):
    """What MLIR's documents say that each op is, with vectors of a fixed length."""

    def part(found):
        kind, operands, position, types, scaled, length = found.groups()
        factor = vscale if scaled else 1
        sizes = f"sizes = [{int(length) * factor}], " * (kind == "extract")
        types = " to ".join(reversed(types.split(" from ")))
        where = f"offsets = [{int(position) * factor}], {sizes}strides = [1]"
        return f"vector.{kind}_strided_slice {operands} {{{where}}} : {types}"

    text = re.sub(r"vector\.scalable\.(\w+) (.*)\[(\d+)\] : (vector<(\[?)(\d+).*)", part, text)
    text = re.sub(r"(constant_mask .*)4\] :", lambda found: f"{found[1]}{4 * vscale}] :", text)
    text = text.replace("vector.vscale", f"arith.constant {vscale} : index")
    return re.sub(r"\[(\d+)\]x", lambda found: f"{int(found[1]) * vscale}x", text)


def test_each_op_is_its_fixed_twin():
    text = program()
    outcomes = assert_agrees_with_runner(text, calls(), lowered=at_vscale(text, 3), vscale=3)
    assert not any(outcome.ub for outcome in outcomes)
    assert POISON not in str(outcomes)


@pytest.mark.parametrize("vscale, fits", [(1, False), (2, True)])
def test_a_part_that_does_not_fit_is_poison(vscale, fits):
    body = "%r = vector.scalable.extract %a[4] : @r from @a"
    outcome = execute(function("a: V<[4]> -> V<2>", body), [*range(4 * vscale)], vscale=vscale)
    assert outcome.results == [[4, 5] if fits else [POISON] * 2]


def test_a_transpose_swaps_a_scalable_axis():
    body = "%r = vector.transpose %a, [1, 0] : @a to @r"
    outcome = execute(function("a: V<2x[1]> -> V<[1]x2>", body), [[1, 2, 3], [4, 5, 6]], vscale=3)
    assert outcome.results == [[[1, 4], [2, 5], [3, 6]]]

"""Memrefs of vectors and of memrefs, views of bytes, dynamic layouts, alignment and transfers."""

import pytest

from mlir_validator import validate
from support.runner import assert_agrees_with_runner, run_natively
from support.snippets import function

VECTORS = "memref<3xvector<2xi32>>"
TAIL = "memref<2xvector<2xi32>, strided<[1], offset: 1>>"
OF_VECTORS = f"""
%m = memref.alloc() : {VECTORS}
%n = memref.alloc() : {VECTORS}
affine.for %k = 0 to 3 {{ affine.store %v, %m[%k] : {VECTORS} }}
%s = memref.subview %m[1] [2] [1] : {VECTORS} to {TAIL}
vector.store %w, %s[%c1] : {TAIL}, V<2>
memref.copy %m, %n : {VECTORS} to {VECTORS}
%r = memref.load %n[%i] : {VECTORS}
"""
CELL = "memref<memref<i32>>"
OF_MEMREFS = f"""
%a = memref.alloca() : M<>
%b = memref.alloca() : M<>
%h = memref.alloca() : {CELL}
memref.store %x, %a[] : M<>
memref.store %y, %b[] : M<>
memref.store %a, %h[] : {CELL}
scf.if %p {{ memref.store %b, %h[] : {CELL} }}
%g = memref.load %h[] : {CELL}
%r = memref.load %g[] : M<>
"""
ARENA = """
%at = arith.constant 4 : index
%end = arith.constant 16 : index
%m = memref.alloc() : M<24xi8>
%a = memref.view %m[%c0][] : M<24xi8> to M<4>
%b = memref.view %m[%at][] : M<24xi8> to M<1x2>
%f = memref.view %m[%end][] : M<24xi8> to M<2xi16>
%t = arith.trunci %x : i32 to i16
linalg.fill ins(%x : i32) outs(%a : M<4>)
linalg.fill ins(%t : i16) outs(%f : M<2xi16>)
memref.store %y, %b[%c0, %c1] : M<1x2>
%r = memref.load %a[%i] : M<4>
memref.dealloc %m : M<24xi8>
"""
WITH_VECTORS = "v: V<2>; w: V<2>; i: index -> V<2>"
WITH_A_FLAG = "x: i32; y: i32; p: i1 -> i32"
WITH_AN_INDEX = "x: i32; y: i32; i: index -> i32"


def verdict(signature, source, target, **options):
    return validate(function(signature, source), function(signature, target), **options).verdict


def test_they_agree_with_the_runner():
    text = function(WITH_VECTORS, OF_VECTORS, "vectors") + function(WITH_AN_INDEX, ARENA, "arena")
    text += function("a: V<4xi24> -> V<3>", "%r = vector.bitcast $a to @r", "wider")
    text += function("a: V<3xi8> -> V<8xi3>", "%r = vector.bitcast $a to @r", "narrower")
    calls = [("vectors", [1, 2], [3, 4], at) for at in range(3)]
    calls += [("arena", 5, 6, at) for at in range(4)]
    calls += [("wider", [0x123456, -2, 77, -0x654321]), ("narrower", [0x5A, -77, 19])]
    assert_agrees_with_runner(text, calls)


def test_a_memref_of_memrefs_agrees_with_the_runner():
    calls = [("f", 5, 6, flag) for flag in (0, -1)]
    outcomes = run_natively(function(WITH_A_FLAG, OF_MEMREFS), calls)
    assert [outcome.results for outcome in outcomes] == [[5], [6]]


def picks(at, first, second, type):
    return f"%e = arith.cmpi eq, %i, {at} : index\n%r = arith.select %e, {first}, {second} : {type}"


GIVEN = f"m: {VECTORS}; p: V<2>; i: index -> V<2>"
READ = f"%r = vector.transfer_read %m[%i], %p : {VECTORS}, V<2>"
BYTES = "m: M<?xi8>; x: i32"
VIEWED = """%at = arith.constant {} : index
%v = memref.view %m[%at][] : M<?xi8> to M<4>
memref.store %x, %v[{}] : M<4>
"""
SIZED = "%all = memref.view %m[%c0][] : M<?xi8> to M<8>\n"
MOVED = "memref<4xi32, strided<[2], offset: ?>>"
LAID_OUT = f"""%m = memref.alloc()[%i] : {MOVED}
%b, %r, %size, %stride = memref.extract_strided_metadata %m
  : {MOVED} -> M<>, index, index, index"""
ALIGNED = "%r = memref.load %m[{}] {{alignment = {}}} : @m"
TWINS = {
    "vectors": (
        WITH_VECTORS, OF_VECTORS, picks("%c2", "%w", "%v", "@r"), picks("%c1", "%w", "%v", "@r")
    ),
    "an argument of vectors": (
        GIVEN, READ, f"%r = vector.load %m[%i] : {VECTORS}, V<2>", READ.replace("%i]", "%c0]")
    ),
    "the axes of vectors are not the memref's": (
        f"m: {VECTORS} -> index",
        f"%r = memref.rank %m : {VECTORS}",
        "%r = arith.constant 1 : index",
        "%r = arith.constant 2 : index",
    ),
    "memrefs": (
        WITH_A_FLAG,
        OF_MEMREFS,
        "%r = arith.select %p, %y, %x : i32",
        "%r = arith.select %p, %x, %y : i32",
    ),
    "views of new bytes": (
        WITH_AN_INDEX, ARENA, picks("%c2", "%y", "%x", "i32"), picks("%c1", "%y", "%x", "i32")
    ),
    "views of an argument": (
        BYTES, SIZED + VIEWED.format(4, "%c1"), VIEWED.format(8, "%c0"), VIEWED.format(4, "%c0")
    ),
    "a dynamic layout": (
        "i: index -> index",
        LAID_OUT,
        "%r = arith.addi %i, %c0 : index",
        "%r = arith.constant 0 : index"
    ),
    "alignment": (
        "m: M<8> -> i32",
        ALIGNED.format("%c2", 16),
        ALIGNED.format("%c2", 8),
        ALIGNED.format("%c2", 32),
    ),
    "a vector of a higher rank than its memref": (
        "m: M<>; k: V<2xi1>; p: V<2> -> V<2>",
        "%r = vector.maskedload %m[], %k, %p : @m, @k, @p into @r",
        """%e = memref.expand_shape %m [] output_shape [1] : @m into M<1>
        %r = vector.maskedload %e[%c0], %k, %p : M<1>, @k, @p into @r""",
        "%r = arith.addi %p, %p : @p",
    ),
    "a tensor with a label": (
        "t: tensor<2xi32, 1>; x: i32 -> i32",
        "%u = tensor.insert %x into %t[%c0] : @t\n%r = tensor.extract %u[%c1] : @t",
        "%r = tensor.extract %t[%c1] : @t",
        "%r = tensor.extract %t[%c0] : @t",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", TWINS)
def test_twins(name):
    signature, source, right, wrong = TWINS[name]
    assert verdict(signature, source, right) == "proved"
    assert verdict(signature, source, wrong) == "counterexample"


def test_views_of_two_types_that_share_a_byte_have_no_model():
    shared = ARENA.replace("constant 16", "constant 12")
    assert verdict(WITH_AN_INDEX, ARENA, shared) == "unsupported"


def test_a_memref_of_memrefs_that_the_caller_sees_keeps_what_is_stored():
    store = f"memref.store {{}}, %h[] : {CELL}"
    signature = f"h: {CELL}; a: M<>; b: M<>"
    assert verdict(signature, store.format("%a"), store.format("%b")) != "proved"


FAST = "memref<4xi32, 1>"
BUFFERS = f"%b = memref.alloc() : {FAST}\n%t = memref.alloc() : M<2>\n"
START = f"memref.dma_start %a[{{0}}], %b[{{0}}], %c2, %t[{{1}}] : @a, {FAST}, M<2>"
LOW, HIGH = START.format("%c0", "%c0"), START.format("%c2", "%c1")
LOW_WAIT, HIGH_WAIT = (f"memref.dma_wait %t[{at}], %c2 : M<2>" for at in ("%c0", "%c1"))
USE, CHANGE = f"%r = memref.load %b[%c1] : {FAST}", "memref.store %x, %a[%c3] : @a"
FREE = f"memref.dealloc %b : {FAST}"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ((LOW, HIGH, LOW_WAIT, USE, HIGH_WAIT, CHANGE), "proved"),
        ((LOW, CHANGE, LOW_WAIT, USE), "proved"),
        ((LOW, HIGH, HIGH_WAIT, USE, LOW_WAIT, CHANGE), "counterexample"),
        ((LOW, HIGH, LOW_WAIT, USE, CHANGE, HIGH_WAIT), "counterexample"),
        ((LOW, HIGH, LOW_WAIT, USE, FREE, HIGH_WAIT, CHANGE), "counterexample"),
        ((LOW, LOW_WAIT, USE, CHANGE, HIGH), "unknown"),
        ((LOW, LOW_WAIT, USE, CHANGE, HIGH_WAIT), "unknown"),
    ],
)
def test_nothing_may_race_with_a_transfer(steps, expected):
    source = BUFFERS + "\n".join((LOW, LOW_WAIT, HIGH, HIGH_WAIT, USE, CHANGE))
    assert verdict("a: M<4>; x: i32 -> i32", source, BUFFERS + "\n".join(steps)) == expected


@pytest.mark.parametrize(("may_alias", "expected"), [(True, "unknown"), (False, "proved")])
def test_a_transfer_may_race_with_another_argument(may_alias, expected):
    write = "memref.store %x, %o[%c0] : @o"
    orders = (LOW, LOW_WAIT, write, USE), (LOW, write, LOW_WAIT, USE)
    bodies = (BUFFERS + "\n".join(steps) for steps in orders)
    assert verdict("a: M<4>; o: M<4>; x: i32 -> i32", *bodies, may_alias=may_alias) == expected

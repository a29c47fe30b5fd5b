import pytest

from mlir_encodings.errors import Unsupported
from mlir_encodings.machine import OutOfReach
from support.runner import assert_agrees_with_runner
from support.running import POISON, execute

PROGRAM = """
!any1 = memref<?xi32, strided<[?], offset: ?>>
!any2 = memref<?x?xi32, strided<[?, ?], offset: ?>>
!rows = memref<?x?xi32>
!gaps = memref<2x3xi32, strided<[10, 2], offset: 3>>
memref.global constant @table : memref<3xi32> = dense<[4, 5, 6]>
memref.global "private" @counter : memref<i32> = dense<40>

func.func @column(%m: !rows, %j: index, %n: index) -> (!any1, index, index) {
  %v = memref.subview %m[0, %j] [%n, 1] [2, 1] : !rows to !any1
  %base, %offset, %size, %stride = memref.extract_strided_metadata %v
    : !any1 -> memref<i32>, index, index, index
  return %v, %offset, %stride : !any1, index, index
}
func.func @dropped(%m: memref<3x4xi32>) -> (index, index) {
  %a = memref.subview %m[1, 1] [1, 1] [1, 1]
    : memref<3x4xi32> to memref<1xi32, strided<[4], offset: 5>>
  %b = memref.subview %m[1, 1] [1, 1] [1, 1]
    : memref<3x4xi32> to memref<1xi32, strided<[1], offset: 5>>
  %x:4 = memref.extract_strided_metadata %a
    : memref<1xi32, strided<[4], offset: 5>> -> memref<i32>, index, index, index
  %y:4 = memref.extract_strided_metadata %b
    : memref<1xi32, strided<[1], offset: 5>> -> memref<i32>, index, index, index
  return %x#3, %y#3 : index, index
}
func.func @corner(%m: !rows, %at: index, %columns: index) -> !any2 {
  %c2 = arith.constant 2 : index
  %v = memref.subview %m[%at, 0] [%c2, %columns] [1, 1]
    : !rows to memref<?x?xi32, strided<[?, 1], offset: ?>>
  %r = memref.cast %v : memref<?x?xi32, strided<[?, 1], offset: ?>> to !any2
  return %r : !any2
}
func.func @dense(%m: !rows, %at: index, %columns: index) -> memref<2x?xi32> {
  %v = call @corner(%m, %at, %columns) : (!rows, index, index) -> !any2
  %r = memref.cast %v : !any2 to memref<2x?xi32>
  return %r : memref<2x?xi32>
}
func.func @collapse(%m: !rows, %at: index, %columns: index) -> !any1 {
  %v = call @corner(%m, %at, %columns) : (!rows, index, index) -> !any2
  %r = memref.collapse_shape %v [[0, 1]] : !any2 into !any1
  return %r : !any1
}
func.func @expand(%m: memref<?xi32>, %n: index) -> memref<2x?xi32, strided<[1, 2]>> {
  %e = memref.expand_shape %m [[0, 1]] output_shape [%n, 2] : memref<?xi32> into memref<?x2xi32>
  %t = memref.transpose %e (i, j) -> (j, i) : memref<?x2xi32> to memref<2x?xi32, strided<[1, 2]>>
  return %t : memref<2x?xi32, strided<[1, 2]>>
}
func.func @reshape(%m: !rows, %shape: memref<2xindex>) -> !rows {
  %r = memref.reshape %m(%shape) : (!rows, memref<2xindex>) -> !rows
  return %r : !rows
}
func.func @reinterpret(%m: !rows, %offset: index, %s: index, %t: index) -> !any2 {
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 99 : i32
  %v = call @corner(%m, %c1, %c1) : (!rows, index, index) -> !any2
  %r = memref.reinterpret_cast %v to offset: [%offset], sizes: [%c2, %c2], strides: [%s, %t]
    : !any2 to !any2
  memref.store %x, %r[%c1, %c0] : !any2
  %used = memref.assume_alignment %r, 1 : !any2
  return %used : !any2
}
func.func @gaps(%m: !gaps, %offset: index, %s: index) -> !any1 {
  %c2 = arith.constant 2 : index
  %r = memref.reinterpret_cast %m to offset: [%offset], sizes: [%c2], strides: [%s]
    : !gaps to !any1
  %used = memref.assume_alignment %r, 1 : !any1
  return %used : !any1
}
func.func @bytes(%m: memref<?xi8>, %shift: index) -> memref<2x2xi8> {
  %r = memref.view %m[%shift][] : memref<?xi8> to memref<2x2xi8>
  return %r : memref<2x2xi8>
}
func.func @move(%m: memref<6xi32>, %to: index, %n: index) {
  %c2 = arith.constant 2 : index
  %a = memref.subview %m[0] [%c2] [1] : memref<6xi32> to memref<?xi32, strided<[1]>>
  %b = memref.subview %m[%to] [%n] [1] : memref<6xi32> to memref<?xi32, strided<[1], offset: ?>>
  memref.copy %a, %b : memref<?xi32, strided<[1]>> to memref<?xi32, strided<[1], offset: ?>>
  return
}
func.func @grow(%m: memref<?xi32>, %n: index, %i: index) -> (i32, index) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %a = memref.alloc(%size) {alignment = 64} : memref<?xi32>
  %aligned = memref.assume_alignment %a, 64 : memref<?xi32>
  memref.copy %m, %aligned : memref<?xi32> to memref<?xi32>
  %b = memref.realloc %a(%n) : memref<?xi32> to memref<?xi32>
  %x = memref.load %b[%i] : memref<?xi32>
  %rank = memref.rank %b : memref<?xi32>
  memref.dealloc %b : memref<?xi32>
  return %x, %rank : i32, index
}
func.func @globals(%i: index) -> (i32, i32, i32) {
  %table = memref.get_global @table : memref<3xi32>
  %x = memref.load %table[%i] : memref<3xi32>
  %first = memref.get_global @counter : memref<i32>
  %second = memref.get_global @counter : memref<i32>
  %old = memref.atomic_rmw addi %x, %first[] : (i32, memref<i32>) -> i32
  %older = memref.generic_atomic_rmw %first[] : memref<i32> {
  ^bb0(%held: i32):
    %new = arith.muli %held, %x : i32
    memref.atomic_yield %new : i32
  }
  %now = memref.load %second[] : memref<i32>
  return %old, %older, %now : i32, i32, i32
}
func.func @scoped(%x: i32) -> i32 {
  %r = memref.alloca_scope -> i32 {
    %a = memref.alloca() : memref<i32>
    memref.store %x, %a[] : memref<i32>
    %y = memref.load %a[] : memref<i32>
    memref.alloca_scope.return %y : i32
  }
  return %r : i32
}
"""
ROWS, SIX = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]], [1, 2, 3, 4, 5, 6]
HALVES = [[1, 2, 3], [4, 5, 6]]


def test_agrees_with_the_runner():
    calls = [
        *(("column", ROWS, *x) for x in [(1, 2), (3, 1), (9, 0)]),
        ("dropped", ROWS),
        ("dense", ROWS, 0, 4),
        ("collapse", ROWS, 1, 4),
        ("expand", SIX, 3),
        *(("reshape", ROWS, shape) for shape in ([2, 6], [12, 1])),
        *(
            ("reinterpret", ROWS, *x)
            for x in [(0, 4, 1), (1, 1, 4), (3, 5, 2), (2, 1, 1), (9, -3, 0)]
        ),
        *(("gaps", HALVES, *x) for x in [(3, 10), (5, 2), (7, 6)]),
        ("bytes", SIX, 2),
        *(("move", SIX, to, 2) for to in (0, 2, 4)),
        *(("grow", SIX, *x) for x in [(9, 5), (2, 1)]),
        ("globals", 1),
        ("scoped", 7),
    ]
    outcomes = assert_agrees_with_runner(PROGRAM, calls, ["--expand-realloc"])
    assert [outcome.ub for outcome in outcomes] == [None] * len(calls)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("column", ROWS, 4, 1), "outside the shape"),
        (("column", ROWS, 0, 3), "outside the shape"),
        (("column", ROWS, 0, -1), "negative"),
        (("dense", ROWS, 1, 4), "offset 4"),
        (("dense", ROWS, 0, 3), "strides"),
        (("collapse", ROWS, 0, 3), "not contiguous"),
        (("collapse", ROWS, 0, 1), "not contiguous"),
        (("expand", SIX, 2), "cannot be split"),
        (("reshape", ROWS, [5, 2]), "cannot be reshaped"),
        (("reshape", ROWS, [-3, -4]), "negative"),
        (("reinterpret", ROWS, 7, 4, 1), "may reach outside"),
        (("gaps", HALVES, 3, 1), "may reach outside"),
        (("bytes", SIX, 3), "is outside"),
        (("move", SIX, 1, 2), "overlaps"),
        (("move", SIX, 3, 3), "differ"),
        (("grow", SIX, -1, 0), "negative"),
        (("grow", SIX, 2, 2), "outside the shape"),
        (("grow", SIX, POISON, 0), "poison is used as a size"),
    ],
)
def test_what_is_undefined_or_not_modelled(call, reason):
    assert reason in execute(PROGRAM, *call[1:], function=call[0]).ub


def with_buffer(body, source="memref.alloc()"):
    return f"""
    !m = memref<2xi32>
    memref.global constant @table : !m = dense<1>
    func.func private @local() -> !m {{
      %a = memref.alloca() : !m
      return %a : !m
    }}
    func.func @f(%x: i32, %i: index) {{
      %m = {source} : {"() -> " * source.startswith("call")}!m
      {body}
      return
    }}"""


FREE, STORE = "memref.dealloc %m : !m\n", "memref.store %x, %m[%i] : !m\n"
WHOLE = "%v = memref.subview %m[0] [2] [1] : !m to !m\n"
BASE = "%b:4 = memref.extract_strided_metadata %v : !m -> memref<i32>, index, index, index\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (with_buffer(STORE + FREE), None),
        (with_buffer(FREE + STORE), "after it was freed"),
        (with_buffer(FREE + FREE), "freed twice"),
        (with_buffer(WHOLE + "memref.dealloc %v : !m"), "through a subview"),
        (with_buffer(WHOLE + BASE + "memref.dealloc %b#0 : memref<i32>"), None),
        (with_buffer(WHOLE + BASE + "memref.dealloc %b#0 : memref<i32>\n" + STORE), "was freed"),
        (with_buffer(STORE, "memref.alloca()"), None),
        (with_buffer(FREE, "memref.alloca()"), "not this function's to free"),
        (with_buffer(STORE, "call @local()"), "after it was freed"),
        (with_buffer(STORE, "memref.get_global @table"), "read-only"),
    ],
    ids=range(10),
)
def test_lifetimes(text, reason):
    found = execute(text, 1, 0).ub
    assert found is None if reason is None else reason in found


def test_an_atomic_update_is_not_taken_for_a_race():
    loop = "scf.forall (%j) in (2) {{ memref.atomic_rmw {} %x, %m[%i] : (i32, !m) -> i32 }}"
    assert execute(with_buffer(loop.format("addi")), 1, 0).ub is None
    with pytest.raises(OutOfReach):
        execute(with_buffer(loop.format("assign")), 1, 0)


def test_an_access_that_is_not_aligned_as_it_says_is_ub():
    store = "memref.store %x, %m[%i] {{alignment = {}}} : !m"
    assert execute(with_buffer(store.format(4)), 1, 0).ub is None
    assert "not aligned" in execute(with_buffer(store.format(16)), 1, 1).ub


def test_each_atomic_kind_agrees_with_the_runner():
    kinds = dict.fromkeys(["addi", "andi", "assign", "ori", "xori"], "i8")
    kinds |= dict.fromkeys(["maxs", "maxu", "mins", "minu"], "i8")
    kinds |= dict.fromkeys(["addf", "maximumf", "minimumf", "maxnumf", "minnumf"], "f32")
    text = "".join(
        f"""func.func @{kind}(%m: memref<{type}>, %x: {type}) -> {type} {{
          %r = memref.atomic_rmw {kind} %x, %m[] : ({type}, memref<{type}>) -> {type}
          return %r : {type}
        }}"""
        for kind, type in kinds.items()
    )
    assert_agrees_with_runner(text, [(kind, *x) for kind in kinds for x in [(-3, 6), (5, 3)]])


@pytest.mark.parametrize(
    ("size", "between", "reason"),
    [(8, "", None), (7, "", "is outside"), (8, "memref.dealloc %m : !bytes", "was freed")],
)
def test_a_view_may_give_fresh_bytes_another_type(size, between, reason):
    text = f"""!bytes = memref<{size}xi8>
    func.func @f(%x: i32, %i: index) -> i32 {{
      %m = memref.alloc() : !bytes
      %v = memref.view %m[%i][] : !bytes to memref<2xi32>
      memref.store %x, %v[%i] : memref<2xi32>
      {between}
      %r = memref.load %v[%i] : memref<2xi32>
      return %r : i32
    }}"""
    outcome = execute(text, 1000, 0)
    assert outcome.results == [1000] if reason is None else reason in outcome.ub
    with pytest.raises(Unsupported):
        execute(text.replace("%v =", "memref.copy %m, %m : !bytes to !bytes\n%v ="), 1000, 0)

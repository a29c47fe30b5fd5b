"""Pointers and memory against mlir-runner."""

from support.needs import CASES
from support.runner import assert_agrees_with_runner, optimised

TO_LLVM_INSIDE = [
    "--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine",
    "--convert-vector-to-llvm", "--finalize-memref-to-llvm",
]  # fmt: skip
ROWS = [[1.5 * row + column for column in range(8)] for row in range(2)]
MASK = [-1, 0, 0, -1]
CALLS = {
    "transposed": ([[[1, 2], [3, 4], [5, 6]]],),
    "copy": (ROWS, [[0.0] * 8] * 2),
    "strided-copy": ([[4 * row + column for column in range(4)] for row in range(4)],),
    "vectors": (ROWS, ROWS[1], 1, 0, MASK),
    "gathers": ([5, 6, 7, 8], list(range(16)), 1, [2, 0], [-1, -1]),
    "packs": (list(range(8)), [0] * 8, 3, [9, 9, 9, 9], MASK),
    "atomics": ([3, -4], 1, 7),
    "frees": (-1, [1, 2, 3, 4], 9),
    "scratch": (ROWS,),
    "bytes": (2.5, 1),
}
BY_HAND = """
llvm.mlir.global private constant @text("abc") : !llvm.array<3 x i8>
func.func @puns(%v: i32, %b: i8, %n: i64) -> (i16, f32, i64, i8, i64, i32) {
  %four = llvm.mlir.constant(4 : i64) : i64
  %s = llvm.alloca %four x i32 {alignment = 8} : (i64) -> !llvm.ptr
  %all = llvm.mlir.constant(16 : i64) : i64
  "llvm.intr.memset"(%s, %b, %all) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %second = llvm.getelementptr inbounds %s[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %v, %second : i32, !llvm.ptr
  "llvm.intr.memmove"(%second, %s, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %high = llvm.getelementptr %s[5] : (!llvm.ptr) -> !llvm.ptr, i16
  %half = llvm.load %high : !llvm.ptr -> i16
  %float = llvm.load %second : !llvm.ptr -> f32
  %wide = llvm.load %s : !llvm.ptr -> i64
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %last = llvm.getelementptr %text[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i8>
  %letter = llvm.load %last : !llvm.ptr -> i8
  %null = llvm.mlir.zero : !llvm.ptr
  %field = llvm.getelementptr %null[2, 3, 1] : (!llvm.ptr) -> !llvm.ptr,
    !llvm.struct<(i8, vector<3xf32>, struct<packed (i8, i32)>, array<2 x f64>)>
  %offset = llvm.ptrtoint %field : !llvm.ptr to i64
  %table = llvm.alloca %four x !llvm.struct<(i32, ptr)> : (i64) -> !llvm.ptr
  %slot = llvm.getelementptr %table[1, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, ptr)>
  llvm.store %second, %slot : !llvm.ptr, !llvm.ptr
  llvm.store %v, %table : i32, !llvm.ptr
  %again = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %held = llvm.load %again : !llvm.ptr -> i32
  return %half, %float, %wide, %letter, %offset, %held : i16, f32, i64, i8, i64, i32
}
"""


def test_lowered_memrefs():
    text = "".join((CASES / f"lowerings/{name}.mlir").read_text() for name in CALLS)
    calls = [(name.replace("-", "_"), *arguments) for name, arguments in CALLS.items()]
    assert_agrees_with_runner(optimised(text, *TO_LLVM_INSIDE), calls)


def test_bytes_and_fields():
    assert_agrees_with_runner(BY_HAND, [("puns", 0x12345678, 0x3F, n) for n in (0, 4, 8)])

"""Sources whose views may leave the elements of an argument, as after expanding a subview."""

import pytest

from mlir_validator import validate
from support.runner import optimised

VIEW = "memref<4xi32, strided<[1], offset: ?>>"
TO_LLVM = "--convert-to-llvm", "--reconcile-unrealized-casts"


def shifted(body, argument="memref<8xi32>"):
    return f"""func.func @f(%a: {argument}, %at: index, %i: index) -> i32 {{
      %zero = arith.constant 0 : i32
      %view = memref.reinterpret_cast %a to offset: [%at], sizes: [4], strides: [1]
        : {argument} to {VIEW}
      {body}
      return %v : i32
    }}"""


LOAD = f"%v = memref.load %view[%i] : {VIEW}"


def unless(predicate, bound):
    return f"""%bound = arith.constant {bound} : index
      %is_outside = arith.cmpi {predicate}, %at, %bound : index
      {LOAD.replace("%v =", "%held =")}
      %v = arith.select %is_outside, %zero, %held : i32"""


@pytest.mark.parametrize("argument", ["memref<8xi32>", "memref<?x?xi32>"])
def test_a_view_at_any_offset_is_lowered(argument):
    source = shifted(LOAD, argument)
    assert validate(source, optimised(source, *TO_LLVM)).verdict == "proved"


@pytest.mark.parametrize(
    "wrong",
    [
        unless("sge", 8),
        unless("slt", -3),
        f"%c3 = arith.constant 3 : index\n%last = memref.load %view[%c3] : {VIEW}\n{LOAD}",
        f"{LOAD}\nmemref.store %zero, %view[%i] : {VIEW}",
    ],
    ids=["after", "before", "another load", "a store"],
)
def test_memory_around_an_argument_counts(wrong):
    for target in shifted(wrong), optimised(shifted(wrong), *TO_LLVM):
        assert validate(shifted(LOAD), target, method="prove").verdict == "unknown"


def test_rows_of_two_dynamic_arguments_are_lowered():
    table, row = "memref<?x?xi32>", "memref<?xi32, strided<[1], offset: ?>>"
    views = "".join(
        f"%row{x} = memref.subview %{x}[%r, 0] [1, %n] [1, 1] : {table} to {row}\n" for x in "ab"
    )
    rows = f"""func.func @f(%a: {table}, %b: {table}, %r: index, %n: index) {{
      {views}linalg.copy ins(%rowa : {row}) outs(%rowb : {row})
      return
    }}"""
    expanding = "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf"
    source = optimised(rows, "--convert-linalg-to-loops", *expanding)
    target = optimised(source, *TO_LLVM)
    assert validate(source, target, timeout=120).verdict == "proved"
    wrong = target.replace('icmp "slt"', 'icmp "sle"')
    assert wrong != target and validate(source, wrong).verdict == "counterexample"


def test_a_row_is_handed_out_in_a_loop():
    table, row = "memref<?x?xf32>", "memref<?xf32, strided<[1], offset: ?>>"
    rows = f"""func.func private @g({row})
    func.func @f(%a: {table}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = memref.dim %a, %c0 : {table}
      %m = memref.dim %a, %c1 : {table}
      scf.for %i = %c0 to %n step %c1 {{
        %row = memref.subview %a[%i, 0] [1, %m] [1, 1] : {table} to {row}
        func.call @g(%row) : ({row}) -> ()
      }}
      return
    }}"""
    passes = "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf", *TO_LLVM
    assert validate(rows, optimised(rows, *passes)).verdict == "proved"
    wrong = optimised(rows.replace("%a[%i, 0]", "%a[%c0, 0]"), *passes)
    assert validate(rows, wrong).verdict == "counterexample"

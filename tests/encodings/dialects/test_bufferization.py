import itertools

import pytest

from mlir_encodings.errors import Unsupported
from support.runner import assert_agrees_with_runner
from support.running import POISON, execute

PROGRAM = """
!t = tensor<?xi32>
!m = memref<?xi32>
func.func @through(%t: !t, %out: !m, %x: i32) -> !t {
  %i = arith.constant 0 : index
  %copy = bufferization.alloc_tensor() copy(%t) : !t
  %changed = tensor.insert %x into %copy[%i] : !t
  bufferization.materialize_in_destination %changed in writable %out : (!t, !m) -> ()
  %buffer = bufferization.to_buffer %t read_only : !t to !m
  %clone = bufferization.clone %buffer : !m to !m
  %r = bufferization.to_tensor %clone restrict : !m to !t
  return %r : !t
}
"""
OWNERSHIP = """
func.func @f(%first: i1, %second: i1, %keep: i1, %read: i1) -> i1 {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  %kept = scf.if %keep -> memref<i32> { scf.yield %a : memref<i32> }
    else { scf.yield %b : memref<i32> }
  %r = bufferization.dealloc (%a, %a : memref<i32>, memref<i32>) if (%first, %second)
    retain (%kept : memref<i32>)
  scf.if %read { %x = memref.load %a[] : memref<i32> }
  return %r : i1
}
"""


def test_agrees_with_the_runner():
    [outcome] = assert_agrees_with_runner(PROGRAM, [("through", [1, 2], [0, 0], 9)])
    assert (outcome.results, outcome.memory) == ([[1, 2]], {"%out": [9, 2]})


def test_a_destination_needs_the_shape_of_its_source():
    assert "differ" in execute(PROGRAM, [1, 2], [0, 0, 0], 9, function="through").ub


@pytest.mark.parametrize("flags", list(itertools.product([0, -1], repeat=3)))
def test_dealloc_frees_once_what_is_owned_and_not_retained(flags):
    first, second, keep = flags
    assert execute(OWNERSHIP, *flags, 0).results == [(first | second) & keep]
    assert (execute(OWNERSHIP, *flags, -1).ub is not None) == bool((first | second) & ~keep)


@pytest.mark.parametrize(("flag", "ub"), [("", False), ("read_only", True)])
def test_a_store_never_changes_a_tensor(flag, ub):
    text = f"""func.func @f(%t: tensor<i32>, %x: i32) -> tensor<i32> {{
      %m = bufferization.to_buffer %t {flag} : tensor<i32> to memref<i32>
      memref.store %x, %m[] : memref<i32>
      return %t : tensor<i32>
    }}"""
    assert execute(text, 1, 2).results == (None if ub else [1])


@pytest.mark.parametrize(
    ("flag", "use", "left"),
    [
        ("writable", "tensor.insert %x into %t[]", POISON),
        ("writable", "tensor.extract %t[]", 1),
        ("", "tensor.insert %x into %t[]", 1),
    ],
)
def test_a_program_gives_up_a_buffer_that_may_be_written_in_place(flag, use, left):
    text = f"""func.func @f(%m: memref<i32>, %x: i32) {{
      %t = bufferization.to_tensor %m restrict {flag} : memref<i32> to tensor<i32>
      %r = {use} : tensor<i32>
      return
    }}"""
    assert execute(text, 1, 2, as_source=True).memory == {"%m": left}
    assert execute(text, 1, 2).memory == {"%m": left}


def test_a_freed_tensor_must_not_be_used():
    text = """func.func @f(%t: tensor<i32>, %u: tensor<i32>) -> tensor<i32> {{
      bufferization.dealloc_tensor %t : tensor<i32>
      return {} : tensor<i32>
    }}"""
    assert execute(text.format("%u"), 1, 2).results == [2]
    with pytest.raises(Unsupported):
        execute(text.format("%t"), 1, 2)

"""Pairs that were once proved although they are wrong, each with a right twin."""

import pytest

from mlir_validator import validate

READS = """
func.func @f(%a: KIND<4xi32> MARK, %i: index) -> i32 {
  %r = READ %a[%i] : KIND<4xi32>
  AFTER
  return %r : i32
}"""
OVERWRITE = "memref.store %r, %a[%i] : memref<4xi32>"
READ_ONLY = "{bufferization.writable = false}"
LENDS = """
func.func @f(%m: memref<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %t = bufferization.to_tensor %m restrict MARK : memref<4xi32> to tensor<4xi32>
  %u = tensor.insert %x into %t[%i] : tensor<4xi32>
  return %u : tensor<4xi32>
}"""


def reads(kind, mark="", after=""):
    read = "tensor.extract" if kind == "tensor" else "memref.load"
    text = READS.replace("KIND", kind).replace("READ", read)
    return text.replace("MARK", mark).replace("AFTER", after)


@pytest.mark.parametrize(
    ("mark", "after", "verdict"),
    [
        ("", OVERWRITE, "proved"),
        ("", "memref.dealloc %a : memref<4xi32>", "counterexample"),
        (READ_ONLY, "", "proved"),
        (READ_ONLY, OVERWRITE, "counterexample"),
    ],
)
def test_what_a_target_may_do_to_a_bufferized_argument(mark, after, verdict):
    assert validate(reads("tensor", mark), reads("memref", mark, after)).verdict == verdict


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ("", "{llvm.noalias}", "counterexample"),
        ("{llvm.align = 4}", "{llvm.align = 64}", "counterexample"),
        ("{llvm.noalias}", "{llvm.noalias}", "proved"),
        ("{llvm.noalias}", "{test.marker}", "proved"),
    ],
)
def test_a_target_may_not_add_a_promise_about_an_argument(ours, theirs, verdict):
    assert validate(reads("memref", ours), reads("memref", theirs)).verdict == verdict


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ("", "writable", "counterexample"),
        ("writable", "writable", "proved"),
        ("writable", "", "proved"),
    ],
)
def test_a_target_may_not_lend_out_the_callers_buffer(ours, theirs, verdict):
    source, target = (LENDS.replace("MARK", mark) for mark in (ours, theirs))
    assert validate(source, target, method="prove" if ours else "auto").verdict == verdict


SHARES = """
func.func @f(%o: tensor<4xi32>) -> tensor<4xi32> {
  %r = scf.forall (%i) in (2) shared_outs(%s = %o) -> tensor<4xi32> {
    %j = affine.apply affine_map<(i) -> (PLACE)>(%i)
    READ
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %s[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}"""


@pytest.mark.parametrize(
    "read",
    [
        "%t = tensor.extract_slice FROM[%j] [1] [1] : tensor<4xi32> to tensor<1xi32>",
        "%x = tensor.extract FROM[%j] : tensor<4xi32>\n%t = tensor.splat %x : tensor<1xi32>",
    ],
)
@pytest.mark.parametrize(
    ("place", "verdict"), [("1 - i", "counterexample"), ("i", "proved"), ("i + 2", "proved")]
)
def test_a_thread_may_not_read_what_another_inserts(read, place, verdict):
    text = SHARES.replace("PLACE", place).replace("READ", read)
    assert validate(text.replace("FROM", "%o"), text.replace("FROM", "%s")).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "store", "verdict"),
    [("constant", "", "counterexample"), ("", "memref.store %x, %m[] : memref<i32>", "proved")],
)
def test_a_store_to_a_global_stays_although_the_target_made_it_constant(kind, store, verdict):
    text = """memref.global {} @g : memref<i32> = dense<1>
    func.func @f(%x: i32) {{
      %m = memref.get_global @g : memref<i32>
      {}
      return
    }}"""
    source = text.format("", "memref.store %x, %m[] : memref<i32>\n" * 2)
    assert validate(source, text.format(kind, store)).verdict == verdict


@pytest.mark.parametrize(("mark", "verdict"), [("llvm.noundef", "unsupported"), ("a.b", "proved")])
def test_nor_may_a_callee_gain_a_promise(mark, verdict):
    text = """func.func private @g(%x: i32 MARK) -> i32 { return %x : i32 }
    func.func @f(%x: i32) -> i32 {
      %r = func.call @g(%x) : (i32) -> i32
      return %r : i32
    }"""
    assert (
        validate(text.replace("MARK", ""), text.replace("MARK", f"{{{mark}}}")).verdict == verdict
    )


KEEPS_THE_LAST = """
  %r = linalg.generic {{
      indexing_maps = [affine_map<({loops}) -> (i)>, affine_map<({loops}) -> ({kept})>],
      iterator_types = [{kinds}]}} ins(%a : tensor<?xi32>) outs(%start : {type}) {{
  ^bb0(%x: i32, %held: i32):
    linalg.yield %x : i32
  }} -> {type}
"""


def test_each_row_of_a_target_may_take_its_own_order():
    """The source gives two equal elements in every order, and the target need not."""
    function = """func.func @f(%a: tensor<?xi32>, %first: i32) -> tensor<2xi32> {{
      %start = tensor.splat %first : {type}
      {body}
    }}"""
    once = KEEPS_THE_LAST.format(loops="i", kept="", kinds='"reduction"', type="tensor<i32>")
    once += """%last = tensor.extract %r[] : tensor<i32>
      %both = tensor.splat %last : tensor<2xi32>
      return %both : tensor<2xi32>"""
    kinds = '"parallel", "reduction"'
    twice = KEEPS_THE_LAST.format(loops="j, i", kept="j", kinds=kinds, type="tensor<2xi32>")
    source = function.format(type="tensor<i32>", body=once)
    target = function.format(type="tensor<2xi32>", body=f"{twice} return %r : tensor<2xi32>")
    assert validate(source, target, method="prove").verdict != "proved"


def test_a_float_contraction_does_not_keep_the_last_bit():
    """Its default lowering adds the accumulator last."""
    text = """func.func @f(%a: vector<3xf32>, %b: vector<3xf32>, %c: f32) -> f32 {{
      {}
      return %r : f32
    }}"""
    source = text.format("""%p = arith.mulf %a, %b : vector<3xf32>
      %r = vector.reduction <add>, %p, %c : vector<3xf32> into f32""")
    target = text.format("""%r = vector.contract {iterator_types = ["reduction"], indexing_maps = [
        affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
        %a, %b, %c : vector<3xf32>, vector<3xf32> into f32""")
    assert validate(source, target).verdict == "proved"
    assert validate(source, target, strict_float=True).verdict == "counterexample"
    assert validate(target, target, strict_float=True, method="prove").verdict == "proved"

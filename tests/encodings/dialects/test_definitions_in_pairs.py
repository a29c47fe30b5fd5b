"""Where an encoding once fell short of MLIR's definition: a right and a wrong twin for each."""

import subprocess

import pytest

from mlir_validator import validate
from support.needs import need_tool
from support.runner import run_natively
from support.snippets import function


def verdict(signature, source, target, **options):
    return validate(function(signature, source), function(signature, target), **options).verdict


def transformed(text, *passes):
    command = [need_tool("mlir-opt-22"), "--mlir-print-op-generic", *passes]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


COPIED = "t: T<4>; x: i32 -> i32"
READS = "%r = tensor.extract %t[%c0] : T<4>"
FILLED = "%m = memref.alloc() : M<4>\n"
FILLED += "bufferization.materialize_in_destination %t in writable %m : (T<4>, M<4>) -> ()\n"
STEPS = {
    "tensor": "%u = bufferization.to_tensor %m restrict : M<4> to T<4>",
    "lend": "%u = bufferization.to_tensor %m restrict writable : M<4> to T<4>",
    "clone": "%k = bufferization.clone %m : M<4> to M<4>",
    "buffer": "%k = bufferization.to_buffer %t : T<4> to M<4>",
    "slice": "%s = tensor.extract_slice %u[0] [2] [1] : T<4> to T<2>",
    "copy": "%u = bufferization.alloc_tensor() copy(%t) : T<4>",
    "view": "%v = memref.cast %m : M<4> to M<?>",
    "store-m": "memref.store %x, %m[%c0] : M<4>",
    "store-v": "memref.store %x, %v[%c0] : M<?>",
    "store-k": "memref.store %x, %k[%c0] : M<4>",
    "insert-u": "%w = tensor.insert %x into %u[%c0] : T<4>",
    "free-m": "memref.dealloc %m : M<4>",
    "free-u": "bufferization.dealloc_tensor %u : T<4>",
    "read-t": READS,
    "read-u": "%r = tensor.extract %u[%c0] : T<4>",
    "read-s": "%r = tensor.extract %s[%c0] : T<2>",
    "read-m": "%r = memref.load %m[%c0] : M<4>",
    "read-k": "%r = memref.load %k[%c0] : M<4>",
}


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("tensor read-u store-m", "tensor store-m read-u"),
        ("tensor read-u free-m", "tensor free-m read-u"),
        ("view tensor slice read-s store-v", "view tensor slice store-v read-s"),
        ("lend read-m insert-u", "lend insert-u read-m"),
        ("tensor insert-u read-m", "lend insert-u read-m"),
        ("buffer read-k", "buffer read-t store-k"),
        ("clone free-m read-k", "clone store-m read-k"),
        ("clone read-m store-k", "clone store-k read-m"),
        ("copy slice read-s free-u", "copy slice free-u read-s"),
    ],
)
def test_no_proof_rests_on_a_copy_that_may_be_an_alias(right, wrong):
    right, wrong = (FILLED + "\n".join(map(STEPS.get, each.split())) for each in (right, wrong))
    assert verdict(COPIED, READS, right) == "proved"
    assert verdict(COPIED, READS, wrong) in ("unknown", "unsupported")


def test_nor_does_a_counterexample():
    source = FILLED + "\n".join(STEPS[step] for step in ("clone", "store-m", "read-k"))
    aliased = FILLED + "\n".join(STEPS[step] for step in ("store-m", "read-m"))
    assert verdict(COPIED, source, aliased) == "unknown"


@pytest.mark.parametrize(("fresh", "expected"), [(True, "proved"), (False, "unknown")])
def test_a_later_trip_of_a_loop_may_change_a_tensors_buffer(fresh, expected):
    loop = f"""{"" if fresh else FILLED}
      %z = scf.for %i = %c0 to %c2 step %c1 iter_args(%held = %t) -> T<4> {{
        {FILLED if fresh else ""}
        memref.store %x, %m[%c1] : M<4>
        {STEPS["tensor"]}
        %first = arith.cmpi eq, %i, %c0 : index
        %next = arith.select %first, %u, %held : T<4>
        scf.yield %next : T<4>
      }}
      %r = tensor.extract %z[%c0] : T<4>"""
    assert verdict(COPIED, READS, loop) == expected


def row_op(kinds, yielded="%s", out="i", rows="3", columns="4"):
    signature = f"a: T<{rows}x{columns}>; b: T<{rows}>; o: T<6> -> T<6>"
    output = "%o : T<6>" if out != "i" else f"%b : T<{rows}>"
    body = f"""%g = linalg.generic {{iterator_types = ["parallel", "{kinds}"], indexing_maps = [
        affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> ({out})>]}}
        ins($a, $b) outs({output}) {{
      ^bb0(%x: i32, %y: i32, %held: i32):
        %s = arith.addi %x, %held : i32
        linalg.yield {yielded} : i32
      }} -> {output.split(" : ")[1]}""".replace("$a, $b", "%a, %b : @a, @b")
    size = rows if out == "i" else 6
    return function(
        signature,
        f"{body}\n%r = tensor.insert_slice %g into %o[0] [{size}] [1] : T<{size}> into @r",
    )


@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ({}, {}, "counterexample"),
        ({"columns": "?"}, {}, "counterexample"),
        ({"yielded": "%x"}, {}, "counterexample"),
        ({"columns": "1"}, {}, "proved"),
        ({"yielded": "%y"}, {}, "proved"),
        ({}, {"order": "sequential"}, "proved"),
        ({"out": "i * 2 + j", "columns": "2"}, {}, "proved"),
        ({"out": "i + j", "columns": "2"}, {}, "counterexample"),
    ],
)
def test_a_target_may_not_mark_a_loop_parallel_whose_iterations_race(shape, options, expected):
    source, target = row_op("reduction", **shape), row_op("parallel", **shape)
    if "out" in shape:
        source = source.replace('"parallel"', '"reduction"')
    assert validate(source, target, **options).verdict == expected


def test_a_source_with_such_a_loop_is_vacuous():
    source = row_op("parallel")
    report = validate(source, source.replace("addi %x, %held", "addi %held, %x"))
    assert report.verdict == "vacuous"


TRANSFER = function(
    "a: M<?x4>; b: M<?x4>; i: index; p: i32",
    """%v = vector.transfer_read %a[%i, %c0], %p : @a, V<2x4>
    vector.transfer_write %v, %b[%i, %c0] : V<2x4>, @b""",
)


def test_the_lanes_of_a_transfer_do_not_overflow_in_the_source():
    target = transformed(TRANSFER, "--convert-vector-to-scf=full-unroll")
    assert validate(TRANSFER, target).verdict == "proved"
    assert validate(TRANSFER, target.replace("s0 + 1", "s0 + 2")).verdict == "counterexample"


def test_a_sum_of_negative_zeros_may_have_either_sign():
    signature, plain = "v: V<1xf32> -> f32", "%r = vector.reduction <add>, $v into f32"
    [native] = run_natively(function(signature.replace("1x", "2x"), plain), [("f", [-0.0, -0.0])])
    assert str(native.results) == "[0.0]"

    def starting(zero):
        return f"%z = arith.constant {zero} : f32\n" + plain.replace("$v", "%v, %z : @v")

    assert verdict(signature, plain, starting("0.0"), strict_float=True) == "proved"
    assert verdict(signature, starting("-0.0"), plain, strict_float=True) == "counterexample"
    assert verdict(signature, plain, starting("1.0"), strict_float=True) == "counterexample"


PRINTS = function("v: V<2x2xi8>; b: i1", "vector.print $v\nvector.print $b")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", "proved"),
        ("punctuation<comma>", "punctuation<open>", "counterexample"),
        ('"arith.addi"', '"arith.subi"', "counterexample"),
        ('"arith.extui"', '"arith.extsi"', "counterexample"),
    ],
)
def test_a_print_is_the_text_that_it_is_lowered_to(old, new, expected):
    widened = function(
        "v: V<2x2xi8>; b: i1", "vector.print $v\n%w = arith.extui $b to i8\nvector.print %w : i8"
    )
    target = transformed(widened, "--convert-vector-to-scf")
    assert old in target
    assert validate(PRINTS, target.replace(old, new)).verdict == expected


OWNS = function(
    "a: M<4>; p: i1; q: i1; x: i32 -> i32",
    """%m = memref.alloc() : M<4>
    %n = memref.alloc() : M<4>
    linalg.fill ins($x) outs(%m : M<4>)
    linalg.fill ins($x) outs(%n : M<4>)
    %s = arith.select %p, %m, %a : M<4>
    %t = arith.select %q, %s, %n : M<4>
    %owned = bufferization.dealloc (FREED) if (FLAGS) retain (%t : M<4>)
    %r = memref.load %t[%c0] : M<4>""",
)


@pytest.mark.parametrize(("freed", "flags"), [("%m", "%p"), ("%m, %n", "%p, %q")])
def test_lowered_deallocations_compare_pointers(freed, flags):
    types = ", ".join("memref<4xi32>" for _ in freed.split())
    source = OWNS.replace("FREED", f"{freed} : {types}").replace("FLAGS", flags)
    target = transformed(source, "--bufferization-lower-deallocations")
    assert validate(source, target).verdict == "proved"
    equal, less = (target.replace("predicate = 1", f"predicate = {n}") for n in (0, 2))
    assert validate(source, equal).verdict == "counterexample"
    assert validate(source, less).verdict == "unsupported"


@pytest.mark.parametrize(
    "use",
    [
        "%r = arith.addi %p, %c0 : index",
        "%e = arith.cmpi eq, %p, %c1 : index\n%r = arith.index_cast %e : i1 to index",
        "memref.store %p, %a[] : @a\n%r = arith.constant 0 : index",
    ],
)
def test_a_pointer_has_no_value_of_its_own(use):
    takes = "%p = memref.extract_aligned_pointer_as_index $a -> index\n"
    assert (
        verdict("a: M<index> -> index", "%r = arith.constant 0 : index", takes + use)
        == "unsupported"
    )


COLUMNS = function(
    "a: M<4x4>; b: M<4x4>",
    """affine.for %i = 0 to 4 { affine.for %j = 1 to 3 {
      %x = affine.load %a[%i, %j] : @a
      affine.store %x, %b[%j, %i] : @b
    } }""",
)


@pytest.mark.parametrize("lowering", [(), ("--lower-affine",)])
def test_a_dma_that_is_awaited_at_once_is_a_copy(lowering):
    target = transformed(COLUMNS, "--affine-data-copy-generate=generate-dma", *lowering)
    assert validate(COLUMNS, target, may_alias=False).verdict == "proved"
    assert (
        validate(COLUMNS, target.replace("value = 8 :", "value = 6 :")).verdict == "counterexample"
    )
    unawaited = "\n".join(line for line in target.splitlines() if "dma_wait" not in line)
    assert validate(COLUMNS, unawaited).verdict == "counterexample"


@pytest.mark.parametrize(
    ("layout", "use", "expected"),
    [
        ("i floordiv 2, i mod 2", "", "proved"),
        ("i floordiv 2", "", "unknown"),
        ("i floordiv 2, i mod 2", "%v = memref.cast %m : !m to !m", "unsupported"),
    ],
)
def test_a_layout_that_keeps_elements_apart_does_not_show(layout, use, expected):
    body = f"""%m = memref.alloc() : !m
      memref.store %x, %m[%c0] : !m
      memref.store %y, %m[%c1] : !m
      {use}
      %r = memref.load %m[%c0] : !m""".replace("!m", f"M<4xi32, affine_map<(i) -> ({layout})>>")
    assert verdict("x: i32; y: i32 -> i32", "%r = arith.ori %x, %x : i32", body) == expected


PADS = """%q = tensor.pad %a low[%n] high[2] { ^bb0(%at: index): tensor.yield %x : i32 } : @a to @a
%r = tensor.extract %q[%i] : @a"""
COLLAPSES = """%m = memref.alloc(%n, %n) : M<?x?>
%q = memref.collapse_shape %m [[0, 1]] : M<?x?> into M<?>
memref.store %x, %q[%i] : M<?>
%r = memref.load %q[%i] : M<?>"""


@pytest.mark.parametrize(
    ("body", "lowering", "old", "new"),
    [
        (PADS, "--test-linalg-transform-patterns=test-decompose-pad-tensor", "addi", "subi"),
        (COLLAPSES, "--expand-strided-metadata", "s0 * s1", "s0 * s1 - 1"),
    ],
    ids=["pad", "collapse"],
)
def test_a_computed_size_does_not_overflow_in_the_source(body, lowering, old, new):
    source = function("a: T<?>; n: index; i: index; x: i32 -> i32", body)
    target = transformed(source, lowering)
    assert validate(source, target).verdict == "proved"
    assert old in target
    assert validate(source, target.replace(old, new)).verdict == "counterexample"


@pytest.mark.parametrize(
    ("type", "use"),
    [
        ("T<?>", "%r = tensor.dim %p, %c0 : T<?>"),
        ("M<2>", "memref.store %x, %p[%c0] : M<2>\n%r = arith.constant 0 : index"),
    ],
)
def test_shaped_poison_may_be_passed_around_but_not_used(type, use):
    signature, zero = f"a: {type}; x: i32 -> index", "%r = arith.constant 0 : index"
    poison = f"%p = ub.poison : {type}\n"
    assert (
        verdict(
            signature,
            zero,
            f"{poison}%q = scf.execute_region -> @a {{ scf.yield %p : @a }}\n{zero}",
        )
        == "proved"
    )
    assert verdict(signature, zero, poison + use) == "counterexample"

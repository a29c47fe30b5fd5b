"""Memrefs lowered by mlir-opt: whole, a pass at a time, and with faults put in."""

import re
from functools import cache

import pytest

from mlir_validator import validate
from mlir_validator.workflows.pipeline import validate_pipeline
from support.command_line import cli
from support.needs import CASES, need_tool
from support.runner import optimised

KERNELS = sorted(path.stem for path in (CASES / "lowerings").glob("*.mlir"))
TO_BRANCHES = [
    "--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine",
    "--convert-scf-to-cf",
]  # fmt: skip
TO_LLVM = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
BY_PASSES = [
    "--finalize-memref-to-llvm", "--convert-arith-to-llvm", "--convert-cf-to-llvm",
    "--convert-func-to-llvm", "--reconcile-unrealized-casts",
]  # fmt: skip


@cache
def with_branches(name):
    return optimised((CASES / f"lowerings/{name}.mlir").read_text(), *TO_BRANCHES)


@cache
def lowered(name):
    return optimised(with_branches(name), *TO_LLVM)


def checked(source, target, **options):
    return validate(source, target, **{"may_alias": False, "timeout": 60, **options})


@pytest.mark.parametrize("name", [each for each in KERNELS if each != "any-layout"])
def test_a_lowering_is_proved(name):
    report = checked(with_branches(name), lowered(name))
    assert report.verdict == "proved", report.reason


def test_a_negative_stride_breaks_the_flags_of_an_address():
    source, target = with_branches("any-layout"), lowered("any-layout")
    [function] = checked(source, target).functions
    assert function.counterexample.op in ("llvm.mul", "llvm.getelementptr")
    unflagged = re.sub(r"overflow<nsw, nuw>|inbounds\|nuw", "", target)
    assert checked(source, unflagged).verdict == "proved"


@pytest.mark.parametrize("name", ["count", "globals", "wrapped"])
def test_each_pass_is_proved_alone(name):
    tool, passes = need_tool("mlir-opt-22"), [*BY_PASSES, "--canonicalize"]
    report = validate_pipeline(with_branches(name), passes, tool=tool, jobs=1, may_alias=False)
    assert [each.verdict for each in report.passes] == ["proved"] * len(passes)


@pytest.mark.parametrize(
    ("name", "memrefs", "functions"),
    [
        ("view-out", "index-bitwidth=32", "index-bitwidth=32"),
        ("count", "index-bitwidth=32", "index-bitwidth=32"),
        ("printed", "index-bitwidth=32", "index-bitwidth=32"),
        ("count", "use-generic-functions", ""),
        ("frees", "use-aligned-alloc", "use-bare-ptr-memref-call-conv"),
    ],
)
def test_other_conventions(name, memrefs, functions):
    narrow = memrefs * ("index" in memrefs)
    options = [memrefs, narrow, narrow, functions, ""]
    passes = [flag + f"={x}" * bool(x) for flag, x in zip(BY_PASSES, options, strict=True)]
    report = checked(with_branches(name), optimised(with_branches(name), *passes))
    assert report.verdict == "proved", report.reason


FAULTS = [
    ("stencil", r"(getelementptr .*), i32", r"\1, i64"),
    ("count", r"(getelementptr %\d+\[%\w+\] .*), i16", r"\1, i8"),
    ("count", r"(llvm.store %\w+, %\d+)", r"\1 {alignment = 4 : i64}"),
    ("count", r"llvm.call @malloc\((%\d+)\)", r"llvm.alloca \1 x i8"),
    ("strided-copy", r"constant\(64 : index\)", "constant(16 : index)"),
    ("strided-copy", r"constant\(7 : index\)", "constant(6 : index)"),
    ("strided-copy", r"((%\d+) = llvm.inttoptr.*\n.*\n.*insertvalue )%\d+", r"\1\2"),
    ("view-out", r"constant\(8 : index\)", "constant(1 : index)"),
    ("copy", r'"llvm.intr.memcpy"\((%\d+), (%\d+)', r'"llvm.intr.memcpy"(\2, \1'),
    ("globals", r"\[3, 4\]", "[3, 5]"),
    ("globals", r"constant\(2 : index\)", "constant(1 : index)"),
    ("calls", r"(.*llvm.call @free.*\n)", r"\1\1"),
    ("frees", r'icmp "eq"', 'icmp "ne"'),
    ("vectors", r"(llvm.load %\d+) \{alignment = 4 : i64\}", r"\1"),
    ("atomics", r"atomicrmw max", "atomicrmw umax"),
    ("checked", r'icmp "sge"', 'icmp "sgt"'),
    ("wrapped", r"llvm.store %\d+, %arg0 :.*", ""),
    ("printed", r"constant\(3 : index\)", "constant(4 : index)"),
    ("printed", r"llvm.store .*array<2 x i64>.*", ""),
    ("rows", r"constant\(64 : index\)", "constant(65 : index)"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "pattern", "replacement"), FAULTS)
def test_a_fault_is_refuted(name, pattern, replacement):
    target, count = re.subn(pattern, replacement, lowered(name))
    assert count
    report = checked(with_branches(name), target)
    assert report.verdict == "counterexample", report.reason


def test_a_size_that_is_cut_to_32_bits_is_not_proved():
    cut = r"""%cut = llvm.trunc \2 : i64 to i32
      %size = llvm.zext %cut : i32 to i64
      \1(%size)"""
    target, count = re.subn(r"(%\d+ = llvm.call @malloc)\((%\d+)\)", cut, lowered("count"))
    assert count
    assert checked(with_branches("count"), target, method="prove").verdict == "unknown"


def test_a_narrow_address_needs_its_flags_or_room():
    source = """func.func @f(%a: memref<?x?xf32>, %i: index, %j: index) -> f32 {
      %v = memref.load %a[%i, %j] : memref<?x?xf32>
      return %v : f32
    }"""
    passes = [f"{flag}=index-bitwidth=32" for flag in BY_PASSES[:-1]]
    target = optimised(source, *passes, BY_PASSES[-1])
    assert checked(source, target).verdict == "proved"
    cut = r"""%cut = llvm.trunc \2 : i32 to i16
      \1%cut] : (!llvm.ptr, i16)"""
    wrong, count = re.subn(r"(%\d+ = llvm.getelementptr .*\[)(%\d+)\] : \(.*i32\)", cut, target)
    assert count and checked(source, wrong, method="prove").verdict == "unknown"


def test_a_lowering_that_lacks_its_wrapper_is_an_error():
    target = lowered("calls").replace("@_mlir_ciface_calls", "@other")
    assert (
        "no public function @_mlir_ciface_calls" in checked(with_branches("calls"), target).reason
    )


def test_lowered_arguments_may_overlap():
    source = """func.func @f(%a: memref<i32>, %b: memref<i32>, %v: i32) -> i32 {
      memref.store %v, %a[] : memref<i32>
      %r = memref.load %b[] : memref<i32>
      return %r : i32
    }"""
    first, store, load, *rest = source.splitlines()
    swapped = "\n".join([first, load, store, *rest])
    right, wrong = (optimised(text, *TO_LLVM) for text in (source, swapped))
    assert [validate(source, each).verdict for each in (right, wrong)] == [
        "proved",
        "counterexample",
    ]


@pytest.mark.parametrize("name", ["addi-nsw", "subi-nuw"])
def test_an_overflow_flag_is_followed_down(name):
    bufferize = "--one-shot-bufferize=bufferize-function-boundaries"
    arguments = ["pipeline", CASES / f"inputs/{name}.mlir", "--tool", need_tool("mlir-opt-22")]
    arguments += ["--overflow-flags", "copy", "--jobs", "1", "--json", "--"]
    report = cli(*arguments, bufferize, *TO_BRANCHES, *TO_LLVM[1:]).json
    verdicts = [each["verdict"] for each in report["passes"]]
    assert verdicts == ["proved", "counterexample", *["proved"] * 7]
    [whole] = report["spans"][0]["functions"]
    assert whole["counterexample"]["op"] == f"llvm.{name[:3]}"


def passed_out(element):
    type = f"memref<4x{element}>"
    return f"""func.func private @g({type})
    func.func @f() {{
      %a = memref.alloca() : {type}
      call @g(%a) : ({type}) -> ()
      return
    }}"""


def reading(element="f32", marks="", attributes=""):
    type = f"memref<4x{element}>"
    return f"""func.func @f(%a: {type} {marks}, %i: index) -> {element} {attributes} {{
      %r = memref.load %a[%i] : {type}
      return %r : {element}
    }}"""


SCRATCH = """func.func @f(%n: index, %i: index, %v: i32) {
  %a = memref.alloca(%n) : memref<?xi32>
  memref.store %v, %a[%i] : memref<?xi32>
  return
}"""
COPY = """func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  memref.copy %a, %b : memref<?xi32> to memref<?xi32>
  return
}"""
GLOBAL = 'memref.global "public" @g : memref<2xi32> = dense<1>\n' + reading()
WRAPPED = "attributes {llvm.emit_c_interface}"
PAIR = f"func.func @f(%a: i32, %b: i64) -> (i32, i64) {WRAPPED} {{ return %a, %b : i32, i64 }}"
NARROWED = r"%n = llvm.trunc \2 : i64 to i32\n%w = llvm.zext %n : i32 to i64\n\1%w"
CLOBBERED = r"%z = llvm.mlir.zero : i64\nllvm.store %z, %arg0 : i64, !llvm.ptr\n\1"
TAMPERED = {
    "the size of a slot": (SCRATCH, r"(.*llvm.alloca )(%\w+)", NARROWED),
    "the size of malloc": (SCRATCH.replace("alloca", "alloc"), r"(.*= .*@malloc.)(%\d+)", NARROWED),
    "the length of a copy": (COPY, r'(.*memcpy"\(%\d+, %\d+, )(%\d+)', NARROWED),
    "a slot of vectors": (passed_out("vector<4xf32>"), r"(alloca .*>) :", r"\1 {alignment = 4} :"),
    "a slot of complex numbers": (
        passed_out("complex<f32>"), r"(alloca .*>) :", r"\1 {alignment = 2} :",
    ),
    "rows of a vector": (reading("vector<2x4xf32>"), r"(load %\d+)", r"\1 {alignment = 32}"),
    "a global": (GLOBAL, r"\{addr_space", "{alignment = 1, addr_space"),
    "the caller's descriptor": (reading(attributes=WRAPPED), r"(.*llvm.call @f)", CLOBBERED),
    "the pointer to the results": (PAIR, r"(%arg0: !llvm.ptr)", r"\1 {llvm.align = 64}"),
    "the pointer to free": (
        reading(marks="{llvm.align = 64}"), r"(%arg0: !llvm.ptr)", r"\1 {llvm.align = 64}",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", TAMPERED)
def test_sizes_and_alignments_count(name):
    source, pattern, replacement = TAMPERED[name]
    right = optimised(source, *TO_LLVM)
    wrong, count = re.subn(pattern, replacement, right)
    assert count and checked(source, right).verdict == "proved"
    assert checked(source, wrong, timeout=1).verdict in ("counterexample", "unknown", "unsupported")


def test_a_tensor_is_read_through_the_aligned_pointer():
    source = reading().replace("memref.load", "tensor.extract").replace("memref", "tensor")
    right = optimised(reading(), *TO_LLVM)
    wrong = right.replace("insertvalue %arg1,", "insertvalue %arg0,")
    assert [checked(source, x).verdict for x in (right, wrong)] == ["proved", "counterexample"]


UPDATE = "memref.atomic_rmw {} %{}, %a[] : (i32, memref<i32>) -> i32\n"
SUM = "%old = memref.load %a[] : memref<i32>\n %new = arith.addi %old, %x : i32\n"
STORE = "memref.store %{}, %{}[] : memref<i32>\n"


@pytest.mark.parametrize(
    ("update", "verdict"),
    [
        (UPDATE.format("addi", "x"), "proved"),
        (SUM + STORE.format("new", "a"), "unknown"),
        (SUM + UPDATE.format("assign", "new"), "unknown"),
    ],
)
def test_an_update_stays_atomic_though_a_dead_store_goes(update, verdict):
    need_tool("mlir-opt-22")
    text = "func.func @f(%a: memref<i32>, %b: memref<i32>, %x: i32) {{ {} return }}"
    store = STORE.format("x", "b")
    source = text.format(UPDATE.format("addi", "x") + store * 2)
    assert checked(source, text.format(update + store)).verdict == verdict

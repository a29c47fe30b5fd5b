from dataclasses import replace

import pytest

from mlir_validator.workflows.triage.runner import confirm_with_runner
from support import kernels
from support.findings import finding_of, function, tiled_copy
from support.needs import need_tool
from support.runner import optimised


def pair(signature, right, wrong, *, before=(), prelude=""):
    """Two programs that differ in the op that makes their result."""
    ending = f"return %r : {signature.rpartition('-> ')[2]}"
    return [prelude + function(signature, *before, f"%r = {op}", ending) for op in (right, wrong)]


STRIDED = "memref<?xf32, strided<[2], offset: 1>>"
MASKED_READ = [
    "%c0 = arith.constant 0 : index",
    "%pad = ub.poison : i8",
    "%mask = vector.constant_mask [1] : vector<2xi1>",
    "%v = vector.mask %mask { vector.transfer_read %x[%c0], %pad : tensor<1xi8>, vector<2xi8> }"
    " : vector<2xi1> -> vector<2xi8>",
]
PAIRS = {
    "value": (tiled_copy(), tiled_copy(offset="%c0"), "result 0 at"),
    "slice": (tiled_copy(), tiled_copy(offset="%c4"), "reaches from [0, 4] to [1, 5] in [2, 4]"),
    "lanes": (
        *pair(
            "(%a: vector<2xi8>) -> vector<2xi8>",
            "arith.muli %a, %a : vector<2xi8>",
            "arith.muli %a, %a overflow<nuw> : vector<2xi8>",
        ),
        "breaks nuw",
    ),
    "nan": (
        *pair("(%a: f32) -> f32", "arith.negf %a : f32", "arith.negf %a fastmath<nnan> : f32"),
        "breaks nnan",
    ),
    "short form": (
        *pair(
            "(%x: tensor<1xi8>, %o: tensor<i8>) -> tensor<i8>",
            *(
                f"linalg.reduce {{ arith.addi {flags} }} ins(%x : tensor<1xi8>) "
                "outs(%o : tensor<i8>) dimensions = [0]"
                for flags in ("", "{overflowFlags = #arith.overflow<nsw>}")
            ),
        ),
        "breaks nsw",
    ),
    "division": (
        *pair("(%a: i8, %b: i8) -> i8", "arith.addi %a, %b : i8", "arith.divui %a, %b : i8"),
        "",
    ),
    "basis": (
        function("(%i: index, %n: index)", "return"),
        function(
            "(%i: index, %n: index)",
            "%zero = arith.constant 0 : index",
            "%r:2 = affine.delinearize_index %zero into (2, %n) : index, index",
            "return",
        ),
        "has a basis with the size",
    ),
    "masked lanes": (
        *pair(
            "(%x: tensor<1xi8>) -> vector<2xi8>",
            *(f"arith.{op} %v, %v : vector<2xi8>" for op in ("addi", "divui")),
            before=MASKED_READ,
        ),
        "by zero",
    ),
    "wide": (
        *pair("(%a: i128) -> i128", "arith.ori %a, %a : i128", "arith.addi %a, %a : i128"),
        "result 0 differs",
    ),
    "strided": (
        *pair(
            f"(%m: {STRIDED}) -> f32",
            f"memref.load %m[%c1] : {STRIDED}",
            f"memref.load %m[%c0] : {STRIDED}",
            before=[f"%c{n} = arith.constant {n} : index" for n in (0, 1)],
        ),
        "result 0 differs",
    ),
    "shape": (
        *pair(
            "(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8>",
            *(f"tensor.cast %{name} : tensor<?xi8> to tensor<?xi8>" for name in "xy"),
        ),
        "differs",
    ),
    "fresh memory": (
        *pair(
            "() -> i8",
            "arith.constant 0 : i8",
            "tensor.extract %fresh[] : tensor<i8>",
            before=["%fresh = tensor.empty() : tensor<i8>"],
        ),
        "result 0 differs",
    ),
    "global": (
        *pair(
            "() -> i8",
            "memref.load %g[] : memref<i8>",
            "arith.constant 7 : i8",
            before=["%g = memref.get_global @g : memref<i8>"],
            prelude="memref.global @g : memref<i8> = dense<7>\n",
        ),
        "result 0 differs",
    ),
}


@pytest.fixture(autouse=True)
def _runner():
    need_tool("mlir-runner-22")


@pytest.mark.parametrize("name", PAIRS)
def test_the_runner_convicts_a_wrong_target_and_not_a_right_one(name):
    source, target, expected = PAIRS[name]
    found = finding_of(source, target)
    confirmation = confirm_with_runner(found)
    assert confirmation.status == "confirmed", confirmation.why
    assert expected in confirmation.why
    assert confirm_with_runner(replace(found, target=found.source)).status == "not reproduced"


def test_a_source_that_the_parser_breaks_is_written_out():
    maps = "d + ((d floordiv s) * s - 1)", "d mod s"
    ops = (f"affine.apply affine_map<(d)[s] -> ({map})>(%x)[%n]" for map in maps)
    confirmation = confirm_with_runner(finding_of(*pair("(%x: index, %n: index) -> index", *ops)))
    assert confirmation.status == "confirmed"
    assert "written out in arith" in confirmation.reproducer.program


def test_a_race_is_not_confirmed_by_values_that_differ():
    signature, start = "(%m: memref<i8>)", "%one = arith.constant 1 : i8"
    loop = ["scf.forall (%i) in (2) {", "memref.store %one, %m[] : memref<i8>", "}"]
    found = finding_of(*(function(signature, start, *body, "return") for body in (loop[1:2], loop)))
    confirmation = confirm_with_runner(found)
    assert (found.failure, confirmation.status) == ("ub", "not reproduced")
    assert "race" in confirmation.why
    assert "WRONG" not in confirmation.output


@pytest.mark.parametrize("name", ["exit", "stop"])
def test_a_function_may_be_named_like_the_reproducers_own(name):
    source, target = (tiled_copy(offset=offset, name=name) for offset in ("%i", "%c4"))
    assert confirm_with_runner(finding_of(source, target)).status == "confirmed"


SCALED = """func.func @f(%m: memref<?xi8>, %x: i8) -> (memref<1xi8>, i8) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : memref<?xi8>
  %r = arith.addi %v, %x : i8
  %new = memref.alloc() : memref<1xi8>
  memref.store %r, %new[%c0] : memref<1xi8>
  return %new, %v : memref<1xi8>, i8
}"""


@pytest.mark.parametrize(
    ("op", "said"),
    [
        ("subi %v, %x", "result 0"),
        ("addi %v, %x overflow<nsw>", "llvm.add on line"),
        ("divui %v, %x", "by zero"),
    ],
)
def test_a_lowered_target_is_run(op, said):
    wrong = SCALED.replace("addi %v, %x", op)
    target = optimised(wrong, "--convert-to-llvm", "--reconcile-unrealized-casts")
    confirmation = confirm_with_runner(finding_of(SCALED, target))
    assert confirmation.status == "confirmed" and said in confirmation.why


def test_a_launch_is_not_run():
    store = "memref.store %i1, %m[] : memref<i32>"
    pair = (kernels.function("%m: memref<i32>", x) for x in (store, kernels.launch(store)))
    assert confirm_with_runner(finding_of(*pair)).why == "a launch needs a GPU"


def test_what_no_run_can_show_is_said():
    call = "func.call @outside() : () -> ()"
    source, target = (
        "func.func private @outside()\n" + function("()", *calls, "return")
        for calls in ([call], [])
    )
    confirmation = confirm_with_runner(finding_of(source, target))
    assert (confirmation.status, confirmation.reproducer) == ("cannot run", None)
    assert "calls" in confirmation.why


def test_without_mlir_the_reproducer_is_still_written(monkeypatch):
    found = finding_of(tiled_copy(), tiled_copy(offset="%c0"))
    monkeypatch.setenv("PATH", "")
    confirmation = confirm_with_runner(found)
    assert confirmation.status == "cannot run"
    assert "func.func @main()" in confirmation.reproducer.program


def test_a_witness_without_poison_is_preferred_since_only_that_can_be_run():
    def loop(bound, *body):
        return [f"scf.for %i{len(body)} = %c0 to {bound} step %c1 {{", *body, "}"]

    start = [f"%c{n} = arith.constant {n} : index" for n in (0, 1)]
    product = "%p = arith.muli %u, %v : index"
    split = "%r:2 = affine.delinearize_index %c0 into (%u, %v) : index, index"
    source, target = (
        function("(%u: index, %v: index)", *start, *body, "return")
        for body in (loop("%u", *loop("%v")), [product, *loop("%p", split)])
    )
    assert confirm_with_runner(finding_of(source, target)).status == "confirmed"


def test_a_fold_that_the_lowering_shares_is_kept_from_the_source():
    signature, ending = "(%z: complex<f32>) -> complex<f32>", "return {} : complex<f32>"
    body = ("%s = complex.add %z, %z : complex<f32>", "%r = complex.sub %s, %z : complex<f32>")
    source = function(signature, *body, ending.format("%r"))
    found = finding_of(source, function(signature, ending.format("%z")))
    assert confirm_with_runner(found).status == "confirmed"


def test_the_target_of_a_front_end_runs_against_what_the_specification_gives():
    type = "tensor<1xi8>"
    negation = f'"stablehlo.negate"(%x) : ({type}) -> {type}'
    found = finding_of(*pair(f"(%x: {type}) -> {type}", negation, f"math.absi %x : {type}"))
    confirmation = confirm_with_runner(found)
    [difference] = found.evidence.differences
    assert confirmation.status == "confirmed"
    assert not confirmation.reproducer.runs_source
    assert f"gives {difference.source}, the target gives {difference.target}" in confirmation.output


def test_a_conversion_out_of_range_is_shown():
    signature, start = "() -> i8", "%a = arith.constant -1.0 : f32"
    source, target = (
        function(signature, start, f"%r = arith.{name} %a : f32 to i8", "return %r : i8")
        for name in ("fptosi", "fptoui")
    )
    assert "does not fit i8" in confirm_with_runner(finding_of(source, target)).why


def test_scalable_vectors_run_at_the_vscale_of_the_witness():
    total = "vector.reduction <add>, %x : vector<[1]xi8> into i8"
    first = "vector.extract %x[0] : i8 from vector<[1]xi8>"
    confirmation = confirm_with_runner(
        finding_of(*pair("(%x: vector<[1]xi8>) -> i8", total, first))
    )
    assert confirmation.status == "confirmed"
    assert "where vscale is 2" in confirmation.reproducer.program

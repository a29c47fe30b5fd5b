from mlir_validator.syntax import Text, read_program
from mlir_validator.workflows.triage import sizes
from mlir_validator.workflows.triage.cuts import FunctionCuts
from mlir_validator.workflows.triage.layout import Layout, function_named, tidy
from support.findings import finding_of, function

SUM = function(
    "(%x: tensor<2x3xi8>, %o: tensor<2xi8>) -> tensor<2xi8>",
    "%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>,",
    '  affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}',
    "  ins(%x : tensor<2x3xi8>) outs(%o : tensor<2xi8>) {",
    "^bb0(%e: i8, %acc: i8):",
    "  %square = arith.muli %e, %e : i8",
    "  %next = arith.addi %acc, %square : i8",
    "  linalg.yield %next : i8",
    "} -> tensor<2xi8>",
    "return %r : tensor<2xi8>",
)


def taken_apart(content):
    layout = Layout(read_program(Text("in.mlir", content)))
    return layout, function_named(layout.module, "f")


def test_tidying_writes_aliases_out_and_drops_what_means_nothing():
    content = "!t = i8\n!v = vector<2x!t>\n\nmodule {\n  func.func private @f(!v) // why\n}\n"
    assert tidy(Text("in.mlir", content)).content == "func.func private @f(vector<2xi8>)\n"


def test_a_reduction_may_lose_its_term_but_never_its_combiner():
    cuts = [text for _, text in FunctionCuts(*taken_apart(SUM)) if "linalg.generic" in text]
    assert any("arith.muli" not in text for text in cuts)
    assert all("arith.addi" in text for text in cuts)


def test_a_dropped_loop_takes_its_axes_and_its_tile_size_along():
    rows = next(sizes.fewer_dimensions(*taken_apart(SUM)))
    _, smaller = taken_apart(rows.payload)
    assert str(smaller.attributes["function_type"]) == "(tensor<3xi8>, tensor<i8>) -> (tensor<i8>)"
    assert rows.steps("by tile_sizes = [0, 2]") == "by tile_sizes = [2]"


def test_narrowing_leaves_the_types_of_attributes_alone():
    attributes = "{strides = dense<1> : tensor<2xi64>, sizes = array<i64: 1>}"
    narrowest = next(sizes.one_by_one(f"{attributes} : tensor<?xi64>", ""))
    assert narrowest.payload == f"{attributes} : tensor<?xi8>"


def test_a_huge_output_is_not_listed():
    type = "memref<1099511627776xi8>"
    source, target = (
        function(
            f"(%m: {type}, %v: i8)",
            f"%i = arith.constant {at} : index",
            f"memref.store %v, %m[%i] : {type}",
            "return",
        )
        for at in (0, 1)
    )
    evidence = finding_of(source, target).evidence
    assert evidence.grid is None
    assert evidence.differences[0].index in {(0,), (1,)}

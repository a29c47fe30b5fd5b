import pytest

from mlir_validator.syntax import Text, read_program
from mlir_validator.syntax.printer import print_op
from mlir_validator.workflows.triage import sizes
from mlir_validator.workflows.triage.cuts import FunctionCuts
from mlir_validator.workflows.triage.styles import faithful_text
from mlir_validator.workflows.triage.trials import function_named
from support.findings import finding_of, function, tiled_copy
from support.needs import need_tool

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
    module = read_program(Text("in.mlir", content)).module
    return module, function_named(module, "f")


def after(edit, module):
    """Reading it again verifies it."""
    return print_op(taken_apart(print_op(edit.applied_to(module)))[0])


def reprinted(content):
    program = read_program(Text("in.mlir", content))
    return faithful_text(program, program.module, None)


@pytest.mark.parametrize("has_mlir", [True, False])
def test_printing_keeps_names_and_custom_form_and_drops_what_means_nothing(has_mlir, monkeypatch):
    if has_mlir:
        need_tool("mlir-opt-22")
    else:
        for finder in "find_mlir_opts", "front_ends":
            monkeypatch.setattr(f"mlir_validator.syntax.tools.{finder}", lambda: iter(()))
    body = "%twice = arith.addi %x, %x overflow<nsw> : !t // why", "return %twice : !t"
    lines = reprinted(f"!t = i8\n\nmodule {{\n{function('(%x: !t) -> !t', *body)}}}").splitlines()
    assert lines[:2] == [
        "func.func @f(%x: i8) -> i8 {",
        "  %twice = arith.addi %x, %x overflow<nsw> : i8",
    ]


def test_a_map_that_the_tool_would_change_is_printed_as_written():
    apply = "%r = affine.apply affine_map<(d)[s] -> (d + ((d floordiv s) * s - 1))>(%x)[%x]"
    content = function("(%x: index) -> index", apply, "return %r : index")
    maps = [
        op.attributes["map"]
        for text in (content, reprinted(content))
        for op in taken_apart(text)[0].walk()
        if op.name == "affine.apply"
    ]
    assert maps[0] == maps[1]


def test_a_reduction_may_lose_its_term_but_never_its_combiner():
    module, f = taken_apart(SUM)
    cuts = [after(edit, module) for _, edit in FunctionCuts(f)]
    cuts = [text for text in cuts if "linalg.generic" in text]
    assert any("arith.muli" not in text for text in cuts)
    assert all("arith.addi" in text for text in cuts)


def test_a_dropped_loop_takes_its_axes_and_its_tile_size_along():
    module, f = taken_apart(SUM)
    rows = next(sizes.fewer_dimensions(module, f))
    assert "function_type = (tensor<3xi8>, tensor<i8>) -> tensor<i8>" in after(rows.edit, module)
    assert rows.steps("by tile_sizes = [0, 2]") == "by tile_sizes = [2]"


def test_narrowing_leaves_the_types_of_attributes_alone():
    x, k = "tensor<1x1x1xi64>", "tensor<1xi64>"
    module, _ = taken_apart(
        function(
            f"(%x: {x}) -> {x}",
            f"%k = arith.constant dense<-1> : {k}",
            "%r = linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>}",
            f"  ins(%x, %k : {x}, {k}) outs(%x : {x}) -> {x}",
            f"return %r : {x}",
        )
    )
    narrowest = after(next(sizes.one_by_one(module, "")).edit, module)
    assert "dense<-1> : tensor<1xi8>" in narrowest
    assert "strides = dense<1> : tensor<1xi64>" in narrowest
    assert "xi64>" not in narrowest.replace("strides = dense<1> : tensor<1xi64>", "")


def test_a_size_changes_in_types_slices_and_bounds_but_not_where_it_counts_something():
    module, _ = taken_apart(tiled_copy())
    resizings = {each.key: each.edit for each in sizes.one_by_one(module, "")}
    smaller = after(resizings["size 2 to 1"], module)
    assert "static_sizes = array<i64: 1, 1>" in smaller
    assert "tensor<1x4xi8>" in smaller
    assert "value = 2 " not in smaller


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

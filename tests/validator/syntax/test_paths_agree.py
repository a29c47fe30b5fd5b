"""The IR must not depend on whether an mlir-opt is installed."""

import re
from pathlib import Path
from unittest import mock

import pytest

from mlir_validator.syntax import Program, Text, load_text, read_programs
from mlir_validator.syntax.dialects.linalg_bodies import BODIES
from mlir_validator.system.processes import run_process
from support.needs import CASES, need_tool
from support.reading import read_without_mlir, structure

FORMS = sorted(Path(__file__).with_name("forms").glob("*.mlir"))


def assert_paths_agree(texts, tool="mlir-opt-22"):
    # Were the tool to fail, the fallback would compare the built-in reader with itself.
    only_tool = mock.patch("mlir_validator.syntax.readers.normalisers", lambda one, _: iter([one]))
    no_fallback = mock.patch(
        "mlir_validator.syntax.custom.read_directly",
        side_effect=AssertionError(f"{tool} did not read the text"),
    )
    with only_tool, no_fallback:
        normalised = read_programs(texts, [need_tool(tool)])
    for text, first, second in zip(texts, normalised, read_without_mlir(*texts), strict=True):
        assert isinstance(first, Program), str(first)
        assert isinstance(second, Program), str(second)
        assert structure(first.module) == structure(second.module), text.name


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.stem)
def test_every_form(path):
    assert_paths_agree([load_text(path)])


def test_a_sample_of_the_reference_cases():
    paths = sorted(set(CASES.glob("*/*/*.mlir")) - set(CASES.glob("ktdp/*/*.mlir")))
    texts = map(load_text, paths[::3])
    assert_paths_agree([text for text in texts if "llvm.func" not in text.content])


def test_the_comparison_sees_a_dropped_flag():
    text = FORMS[0].with_name("scalars.mlir").read_text()
    first, second = read_without_mlir(text, text.replace(" exact", ""))
    assert structure(first.module) != structure(second.module)


def test_an_older_release_gives_the_same_ir():
    text = """
    func.func @f(%t: tensor<4x4xf32>, %x: f32, %n: index) {
      %0 = linalg.matmul ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>)
                         outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
      %1 = linalg.map { math.exp } ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>)
      %2 = bufferization.to_memref %t : memref<4x4xf32>
      %3 = affine.parallel (%i) = (0) to (4) reduce ("mulf") -> f32 { affine.yield %x : f32 }
      %4:2 = affine.delinearize_index %n into (%n, %n) : index, index
      return
    }"""
    assert_paths_agree([Text("old.mlir", text)], "mlir-opt-19")


def named_op(name, inputs, output):
    types = [f"memref<{element}>" for element in inputs]
    values = [f"%a{at}" for at in range(len(types))]
    parameters = "".join(f"{value}: {type}, " for value, type in zip(values, types, strict=True))
    ins = f"ins({', '.join(values)} : {', '.join(types)})"
    return (
        f"func.func @f({parameters}%o: memref<{output}>) {{\n"
        f"{name} {ins} outs(%o : memref<{output}>)\nreturn }}"
    )


def test_hidden_bodies_are_the_ones_that_mlir_builds(monkeypatch):
    """Ranks don't bear on a body, so both sides skip the checks of shapes."""
    monkeypatch.setattr("mlir_validator.syntax.custom.check", lambda module: None)
    texts = []
    for name in sorted(BODIES):
        if re.search("transpose|contract|elementwise|select", name):
            continue
        count = 4 if re.search("_q$|quantized", name) else 2
        if re.search("conv|pooling|mat|mmt|dot", name):
            pairs = [("i8", "i32"), ("i1", "i1"), ("f16", "f32"), ("i8", "f32"), ("f32", "i8")]
            skipped = {"i1"} if count == 4 else {"f32", "i1"} if "unsigned" in name else set()
            texts += [named_op(name, [a] * count, b) for a, b in pairs if b not in skipped]
        elif re.search("add|sub|mul|div|max|min|powf", name):
            types = ["i8"] if "unsigned" in name else ["f32"] if "pow" in name else ["i8", "f32"]
            texts += [named_op(name, [type, type], type) for type in types]
        else:
            texts.append(named_op(name, ["f32"], "f32"))
    flags = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"]
    argv = [need_tool("mlir-opt-22"), *flags, "--split-input-file", "--mlir-print-op-generic"]
    printed = run_process(argv, "\n// -----\n".join(texts), 60).stdout.split("// -----")
    assert len(printed) == len(texts)
    for text, ours, theirs in zip(
        texts, read_without_mlir(*texts), read_without_mlir(*printed), strict=True
    ):
        assert isinstance(ours, Program), str(ours)
        assert isinstance(theirs, Program), text
        rows = [[(row[0], *row[2:]) for row in structure(each.module)] for each in (ours, theirs)]
        assert rows[0] == rows[1], text

"""A long pair on tensors comes down to the ops that differ."""

import pytest

from mlir_validator.checking.options import Options
from mlir_validator.syntax import Text
from mlir_validator.workflows.triage.investigation import investigate_pair
from support.needs import need_tool
from support.snippets import function

LAYERS = 8


def model(wrong=(), is_fused=False):
    lines = ["%h0 = arith.negf $x"]
    for n in range(LAYERS):
        op = "addf" if n in wrong else "subf"
        lines.append(f"%p{n} = linalg.matmul ins(%h{n}, %w : @x, @x) outs($x) -> @x")
        lines += [] if is_fused else [f"%unused{n} = math.absf %p{n} : @x"]
        lines += [f"%t{n} = math.tanh %p{n} : @x", f"%h{n + 1} = arith.{op} %t{n}, %h{n} : @x"]
    body = "\n".join([*lines, f"%r = arith.mulf %h{LAYERS}, $x"])
    return function("x: T<32x32xf32>; w: T<32x32xf32> -> T<32x32xf32>", body)


@pytest.mark.parametrize("wrong", [[3], [0, 5]], ids=["one fault", "two"])
def test_it_keeps_the_first_wrong_op_alone(wrong):
    need_tool("mlir-opt-22")
    texts = Text("src.mlir", model()), Text("tgt.mlir", model(wrong, is_fused=True))
    finding = investigate_pair(*texts, Options(timeout=120), budget_seconds=300)
    ours, theirs = (
        [op.name for op in side.module.walk()][2:-1] for side in (finding.source, finding.target)
    )
    assert (ours, theirs) == (["arith.subf"], ["arith.addf"])
    assert f"%h{wrong[0] + 1} = " in finding.target.text.content
    assert "32" not in finding.source.text.content.replace("f32", "")

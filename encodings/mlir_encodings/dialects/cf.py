"""Branches between blocks, and assertions."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from mlir_encodings.control_flow import BRANCHES, Edge
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, terminators
from mlir_encodings.terms import TRUE, integer, wrap
from mlir_encodings.typing_rules import scalar_type
from mlir_encodings.values import Data, Scalar


@encodes("cf.assert", attributes={"msg"})
def assert_(m: Machine, op: Op, condition: Scalar) -> None:
    m.require(m.condition(condition), "the assertion fails: {}", op.attribute("msg", str, ""))


def br(m: Machine, op: Op, operands: Sequence[Data]) -> list[Edge]:
    return [Edge(TRUE, op.successors[0], operands)]


def cond_br(m: Machine, op: Op, operands: Sequence[Data]) -> list[Edge]:
    [condition], then, otherwise = op.segments(operands, 3)
    first, second = op.successors
    return [Edge(m.condition(condition), first, then), Edge(TRUE, second, otherwise)]


def switch(m: Machine, op: Op, operands: Sequence[Data]) -> list[Edge]:
    [flag], default, passed = op.segments(operands, 3)
    value, width = m.index(flag, "a branch condition"), scalar_type(op.operands[0].type).width
    spans = pairwise(accumulate(op.integers("case_operand_segments", ()), initial=0))
    cases = zip(op.integers("case_values", ()), op.successors[1:], spans, strict=True)
    edges = [
        Edge(value.eq(wrap(integer(case), width)), block, passed[start:end])
        for case, block, (start, end) in cases
    ]
    return [*edges, Edge(TRUE, op.successors[0], default)]


terminators("cf.br")
terminators("cf.cond_br", attributes={"branch_weights"})
terminators("cf.switch", attributes={"case_values", "case_operand_segments"})
BRANCHES.update({"cf.br": br, "cf.cond_br": cond_br, "cf.switch": switch})

"""Branches between blocks, and assertions."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Asserts
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import Branches, Edge
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import TRUE, integer, wrap
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import scalar_type


@encodes("cf.assert", attributes={"msg"}, traits={Asserts})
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


declare("cf.br", traits={Branches(br)})
declare("cf.cond_br", traits={Branches(cond_br)}, attributes={"branch_weights"})
declare("cf.switch", traits={Branches(switch)}, attributes={"case_values", "case_operand_segments"})

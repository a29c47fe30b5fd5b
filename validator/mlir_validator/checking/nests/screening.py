"""Telling from the text alone whether the rule for loop nests is worth loading."""

from mlir_encodings.ir import MemRefType, Op, Value
from mlir_encodings.ir.traits import Accesses, CallsOut, CountedLoop, Launches
from mlir_validator.checking.obligations.problem import Problem


def _touched(loop: Op, writes: bool) -> set[Value]:
    return {
        operand
        for op in loop.walk()
        if (access := op.trait(Accesses)) and (access.writes if writes else access.reads)
        for operand in op.operands
        if isinstance(operand.type, MemRefType)
    }


def may_be_nests(problem: Problem) -> bool:
    ops = [*problem.source.ops, *problem.target.ops]
    return any(op.has(CountedLoop) or op.has(Launches) for op in ops) and not any(
        op.has(CallsOut) for op in ops
    )


def reads_what_it_writes(problem: Problem) -> bool:
    """Whether some loop of the source loads from a buffer that it stores to."""
    loops = (op for op in problem.source.ops if op.has(CountedLoop))
    return may_be_nests(problem) and any(_touched(x, True) & _touched(x, False) for x in loops)

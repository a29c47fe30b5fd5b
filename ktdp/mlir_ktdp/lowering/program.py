"""What every stage asks of the program around a tile, and small edits to it."""

import operator
from collections.abc import Iterator
from typing import NoReturn, TypeVar

from xdsl.dialects import arith, func
from xdsl.dialects.builtin import IndexType, IntegerAttr, MemRefType
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import PassFailedException

from mlir_ktdp.dialects.direct import LoadOp, StoreOp
from mlir_ktdp.dialects.indirect import IndirectTileOp, LoweredTileOp
from mlir_ktdp.dialects.views import Size, ViewOp

OpT = TypeVar("OpT", bound=Operation)

_FOLDED = {"arith.addi": operator.add, "arith.subi": operator.sub, "arith.muli": operator.mul}
_EFFECTLESS_DIALECTS = {"arith", "ktdp", "ktdp_lowering", "math", "scf", "spyreop"}
_EFFECTLESS_WITHOUT_MEMREFS = {"affine", "linalg", "tensor"}


def refuse(reason: str) -> NoReturn:
    raise PassFailedException(reason)


def ops_of(kind: type[OpT], root: Operation) -> list[OpT]:
    return [op for op in root.walk() if isinstance(op, kind)]


def ancestors(op: Operation) -> Iterator[Operation]:
    while (parent := op.parent_op()) is not None:
        yield parent
        op = parent


def root_of(op: Operation) -> Operation:
    return [op, *ancestors(op)][-1]


def function_of(op: Operation) -> func.FuncOp:
    found = (each for each in ancestors(op) if isinstance(each, func.FuncOp))
    return next(found, None) or refuse(f"{op.name} is outside any function")


def definitions(name: str, root: Operation) -> list[func.FuncOp]:
    functions = ops_of(func.FuncOp, root)
    return [each for each in functions if each.sym_name.data == name and not each.is_declaration]


def calls_to(function: func.FuncOp) -> list[func.CallOp]:
    calls = ops_of(func.CallOp, root_of(function))
    return [call for call in calls if call.callee.root_reference == function.sym_name]


def view_of(value: SSAValue, role: str) -> ViewOp:
    if not isinstance(value.owner, ViewOp):
        refuse(f"{role} must come straight from a construct_memory_view")
    return value.owner


def constant_of(value: Size) -> int | None:
    return value if isinstance(value, int) else _fold(value, {})


def _fold(value: SSAValue, known: dict[SSAValue, int | None]) -> int | None:
    op = value.owner
    if isinstance(op, arith.ConstantOp) and isinstance(op.value, IntegerAttr):
        return op.value.value.data
    if value not in known:
        known[value] = None
        if isinstance(op, Operation) and op.name in _FOLDED:
            lhs, rhs = (_fold(operand, known) for operand in op.operands)
            if lhs is not None and rhs is not None:
                folded = _FOLDED[op.name](lhs, rhs)
                known[value] = folded if abs(folded) < 2**63 else None
    return known[value]


def passed_constants(value: SSAValue) -> list[int]:
    """The constant that `value` is, or for an argument, those that callers pass for it."""
    found, pending, seen = [], [value], {value}
    while pending:
        value = pending.pop()
        if (number := constant_of(value)) is not None:
            found.append(number)
        elif isinstance(value, BlockArgument):
            function = value.block.parent_op()
            calls = calls_to(function) if isinstance(function, func.FuncOp) else []
            passed = {each for call in calls for each in call.arguments[value.index :][:1]}
            pending.extend(passed - seen)
            seen |= passed
    return found


def index_constant(function: func.FuncOp, number: int) -> SSAValue:
    """A constant at the top of `function`, so that it dominates every use."""
    block = function.body.blocks[0]
    wanted = IntegerAttr(number, IndexType())
    op = next((c for c in block.ops if isinstance(c, arith.ConstantOp) and c.value == wanted), None)
    if op is None:
        op = arith.ConstantOp(wanted)
        op.result.name_hint = f"c{number}"
    else:
        block.detach_op(op)
    if block.first_op is None:
        block.add_op(op)
    else:
        block.insert_op_before(op, block.first_op)
    return op.result


def reads_memory(op: Operation) -> bool:
    return any(isinstance(each, LoadOp | IndirectTileOp | LoweredTileOp) for each in op.walk())


def may_write(op: Operation) -> bool:
    """Ops that we don't know may do anything."""
    return not all(map(_writes_nothing, op.walk()))


def _writes_nothing(op: Operation) -> bool:
    dialect = op.name.partition(".")[0]
    if dialect in _EFFECTLESS_WITHOUT_MEMREFS:
        return not any(isinstance(type, MemRefType) for type in op.operand_types)
    return dialect in _EFFECTLESS_DIALECTS and not isinstance(op, StoreOp)


def erase(op: Operation) -> None:
    """Erases `op`, and with it whatever only served to compute its operands."""
    owners = [operand.owner for operand in op.operands]
    Rewriter.erase_op(op)
    for owner in dict.fromkeys(owners):
        if isinstance(owner, Operation):
            erase_if_unused(owner)


def erase_if_unused(op: Operation) -> None:
    unused = all(result.first_use is None for result in op.results)
    if op.parent is not None and unused and not may_write(op):
        erase(op)

"""Loading and storing one element of a memref: a scalar, a vector, or another memref.

A memref of memrefs holds *handles*, which number the memrefs that a run has stored. They mean
nothing outside of that run, so such a memref must not leave its function.
"""

from dataclasses import replace

from mlir_encodings.ir import MemRefType, Op, Type, Value, VectorType
from mlir_encodings.ir.traits import Call, Forwards, FunctionLike, Returns, Terminator
from mlir_encodings.ir.types import TokenType
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.terms import FALSE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, single

HANDLE = TokenType(32, text="a memref")
_ON_HANDLES = (
    "affine.load", "affine.store", "memref.alloc", "memref.alloca", "memref.dealloc", "memref.dim",
    "memref.load", "memref.store",
)  # fmt: skip


def holds_memrefs(type: Type) -> bool:
    return with_handles(type) is not type


def with_handles(type: Type) -> Type:
    if isinstance(type, MemRefType) and isinstance(type.element, MemRefType):
        return replace(type, element=HANDLE)
    return type


def keeps_handles_inside(op: Op) -> bool:
    """Whether no memref of memrefs comes from outside through `op`, or goes there."""
    blocks = [block for region in op.regions for block in region]
    values = (*op.operands, *op.results, *(x for block in blocks for x in block.arguments))
    if op.name in _ON_HANDLES or not any(holds_memrefs(value.type) for value in values):
        return True
    is_boundary = any(map(op.has, (Call, FunctionLike, Returns)))
    return (op.has(Forwards) or op.has(Terminator)) and not is_boundary


def _lanes_at(m: Machine, memref: MemRef, index: Index) -> Window:
    m.require_in_bounds(index, memref.shape[: len(index)])
    return single(index).with_axes(memref.shape[len(index) :])


def _memref_for(m: Machine, handle: Scalar, result: Value) -> Data:
    if m.variables:
        raise OutOfReach("a loop loads a memref", m.op.location)
    found = [(n, memref) for n, (type, memref) in enumerate(m.memory.stored) if type == result.type]
    if handle.poison is FALSE and found:
        chosen: Data = found.pop()[1]
    else:
        [chosen] = m.apply(Op("ub.poison", (), (result,), location=m.op.location), [])
    for number, memref in found:
        chosen = choose(~handle.poison & handle.signed.eq(number), memref, chosen)
    return chosen


def load_cell(m: Machine, memref: MemRef, index: Index) -> Data:
    """The result of the running op."""
    [result] = m.op.results
    if isinstance(result.type, VectorType):
        return m.memory.read(memref, _lanes_at(m, memref, index))
    found = m.load(memref, index)
    return _memref_for(m, found, result) if isinstance(result.type, MemRefType) else found


def store_cell(m: Machine, memref: MemRef, index: Index, value: Data) -> None:
    """`value` is the first operand of the running op."""
    if isinstance(value, MemRef):
        if m.variables:
            raise OutOfReach("a loop stores a memref", m.op.location)
        m.memory.stored.append((m.op.operands[0].type, value))
        value = Scalar.constant(HANDLE, len(m.memory.stored) - 1)
    if isinstance(value, Tensor):
        m.memory.write(memref, value, _lanes_at(m, memref, index))
    elif isinstance(value, Scalar):
        m.store(memref, index, value)
    else:
        raise m.op.unsupported("of a value of a dialect's own type")

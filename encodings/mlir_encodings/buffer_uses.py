"""What a module's text may do to a buffer. In doubt, it does everything."""

from collections.abc import Iterable
from dataclasses import dataclass

from mlir_encodings.callees import callee_of
from mlir_encodings.ir import MemRefType, Op, SymbolRef, Value
from mlir_encodings.symbols import has_body, is_private, symbol_table
from mlir_encodings.uses import users

_VIEWS = (
    "arith.select", "memref.assume_alignment", "memref.cast", "memref.collapse_shape",
    "memref.distinct_objects", "memref.expand_shape", "memref.extract_strided_metadata",
    "memref.memory_space_cast", "memref.reinterpret_cast", "memref.subview", "memref.transpose",
    "memref.view", "vector.type_cast",
)  # fmt: skip
_IGNORE_CONTENTS = ("affine.prefetch", "memref.dim", "memref.prefetch", "memref.rank")
_READ = (
    "affine.load", "affine.vector_load", "memref.load", "vector.expandload", "vector.gather",
    "vector.load", "vector.maskedload", "vector.transfer_read",
)  # fmt: skip
_WRITE = (
    "affine.store", "affine.vector_store", "bufferization.materialize_in_destination",
    "memref.store", "vector.compressstore", "vector.maskedstore", "vector.scatter", "vector.store",
    "vector.transfer_write",
)  # fmt: skip
_UPDATE = (
    "affine.dma_start", "affine.dma_wait", "memref.atomic_rmw", "memref.dma_start",
    "memref.dma_wait", "memref.generic_atomic_rmw",
)  # fmt: skip


@dataclass
class Uses:
    reads: bool = False
    writes: bool = False
    escapes: bool = False
    """Whether it goes where this analysis cannot follow. It is then read and written too."""
    is_handed_out: bool = False
    """Whether it plainly goes to code outside."""


def uses_of(module: Op, roots: Iterable[tuple[Op, Value]]) -> Uses:
    """`roots` are memrefs, each with the function that it is a value of."""
    found, pending = Uses(), list(roots)
    seen = set(pending)
    while pending:
        function, value = pending.pop()
        for op in users(function, value):
            heirs = _heirs(module, function, op, value)
            if heirs is not None:
                pending += [heir for heir in heirs if heir not in seen]
                seen.update(heirs)
            elif (access := _access(op, value)) is None:
                is_out = found.is_handed_out or _hands_out(module, function, op, value)
                found = Uses(True, True, True, is_out)
            else:
                found.reads, found.writes = found.reads or access[0], found.writes or access[1]
    return found


def _hands_out(module: Op, function: Op, op: Op, value: Value) -> bool:
    table = symbol_table(module)
    public = (each for each in table.symbol_users() if not is_private(each))
    if not any(function in table.reachable(each) for each in public):
        return False
    is_result = op.name == "func.return" and not is_private(function)
    if op.name == "func.call":
        callee = table.resolve(op.attribute("callee", SymbolRef), function)
        unkept = callee_of(callee).unkept if callee else frozenset()
        return any(x is value and at not in unkept for at, x in enumerate(op.operands))
    return is_result or op.name.startswith("test.")


def _heirs(module: Op, function: Op, op: Op, value: Value) -> list[tuple[Op, Value]] | None:
    """The values that `op` makes views of the same buffer. None if it does something else."""
    if op.name in _VIEWS:
        return [(function, each) for each in op.results if isinstance(each.type, MemRefType)]
    if op.name == "func.call":
        callee = symbol_table(module).resolve(op.attribute("callee", SymbolRef), function)
        if callee is not None and has_body(callee):
            pairs = zip(op.operands, callee.regions[0][0].arguments, strict=False)
            return [(callee, parameter) for given, parameter in pairs if given is value]
    return None


def _access(op: Op, value: Value) -> tuple[bool, bool] | None:
    """Whether `op` reads `value`, and whether it writes it."""
    if op.name in (*_IGNORE_CONTENTS, *_READ, *_WRITE, *_UPDATE):
        stored = op.name.endswith(".store") and op.operands[0] is value
        return None if stored else (op.name in (*_READ, *_UPDATE), op.name in (*_WRITE, *_UPDATE))
    if op.name == "memref.copy":
        return op.operands[0] is value, op.operands[1] is value
    if op.name == "bufferization.to_tensor":
        return True, bool(op.attributes.get("writable"))
    if op.name.startswith("linalg.") and op.name != "linalg.yield":
        count = len(op.operands) // 2 if op.name == "linalg.reduce" else 1
        is_structured = bool(op.regions)
        count = (
            op.integers("operandSegmentSizes", [count])[-1] if is_structured else len(op.operands)
        )
        return op.name != "linalg.fill", value in op.operands[len(op.operands) - count :]
    return None

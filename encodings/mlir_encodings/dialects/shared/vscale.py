"""What a function states of vscale, and whether a program depends on it."""

import re
from collections.abc import Iterable

from mlir_encodings.assumptions import FEW_LANES, SIZE_LIMIT
from mlir_encodings.ir import DialectAttribute, Op, Scalable, VectorType
from mlir_encodings.ir.traits import CountsLanes, ReadsVscale
from mlir_encodings.ir.types import is_scalable
from mlir_encodings.machine import Machine
from mlir_encodings.terms import any_of

VSCALE_RANGE = "vscale_range"
_LONGEST_MINIMUM = 1 << 14
_LIMITS = re.compile(r"minRange\s*=\s*(\d{1,10})\b.*maxRange\s*=\s*(\d{1,10})\b")


def depends_on_vscale(op: Op) -> bool:
    arguments = (value for region in op.regions for block in region for value in block.arguments)
    has_lanes = any(is_scalable(value.type) for value in (*op.results, *arguments))
    has_lanes |= any(isinstance(x, VectorType) and x.is_scalable for x in op.attributes.values())
    return has_lanes or op.has(ReadsVscale) or VSCALE_RANGE in op.attributes


def require_stated_vscale(m: Machine, function: Op) -> None:
    """As in LLVM, a range also promises a power of two, and a maximum of 0 is none."""
    if (stated := function.attributes.get(VSCALE_RANGE)) is None:
        return
    if not (isinstance(stated, DialectAttribute) and (limits := _LIMITS.search(stated.body))):
        raise function.unsupported(f"with this form of '{VSCALE_RANGE}'")
    low, high, vscale = int(limits[1]), int(limits[2]) or SIZE_LIMIT, m.vscale
    powers = (1 << n for n in range(high.bit_length()) if low <= 1 << n)
    is_allowed = (vscale >= low) & (vscale <= high) & any_of(map(vscale.eq, powers))
    m.require(is_allowed, "the function does not allow a vscale of {}", vscale)


def longest_counted(ops: Iterable[Op]) -> int:
    """The greatest minimum length among the scalable vectors whose lanes `ops` count, or 0."""
    types = (x.type for op in ops if op.has(CountsLanes) for x in (*op.operands, *op.results))
    extents = (size for type in types if isinstance(type, VectorType) for size in type.shape)
    return max((size.minimum for size in extents if isinstance(size, Scalable)), default=0)


def assume_few_lanes(m: Machine, minimum: int) -> None:
    """No vector is so long that the assumption could leave out the vscale of a real machine."""
    if minimum:
        m.assume(m.vscale * min(minimum, _LONGEST_MINIMUM) < 1 << 31, FEW_LANES)

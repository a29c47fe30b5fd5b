"""The ops that only scalable vectors need."""

from mlir_encodings.dialects.vector.lanes import poison_unless
from mlir_encodings.ir import Op, Type
from mlir_encodings.ir.traits import Pure, ReadsVscale
from mlir_encodings.ir.types import is_scalable
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, Term
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import Window, sliced


@encodes("vector.vscale", traits={ReadsVscale})
def vscale(m: Machine, op: Op) -> Scalar:
    return Scalar.index(m.vscale)


def _part(m: Machine, op: Op, whole: Tensor, type: Type) -> tuple[Window, Term]:
    """Where a part of `type` lies, and whether it fits. If not, LLVM makes the result poison."""
    start = op.attribute("pos", int) * (m.vscale if is_scalable(type) else ONE)
    [length], [room] = m.shape_of(type), whole.shape
    overruns = (start < 0) | (start + length > room)
    reason = "{} lanes from lane {} on do not fit in {}"
    return sliced([start], [length], [ONE]), ~m.poisons(overruns, reason, length, start, room)


@encodes("vector.scalable.extract", attributes={"pos"}, traits={Pure})
def extract(m: Machine, op: Op, source: Tensor) -> Tensor:
    window, fits = _part(m, op, source, op.results[0].type)
    return poison_unless(fits, source.through(window))


@encodes("vector.scalable.insert", attributes={"pos"}, traits={Pure})
def insert(m: Machine, op: Op, value: Tensor, whole: Tensor) -> Tensor:
    window, fits = _part(m, op, whole, op.operands[0].type)
    return poison_unless(fits, m.overwrite(whole, window, value, lambda _: fits))

"""`linalg.generic`, and the ops that its body may use."""

from collections.abc import Sequence

from mlir_encodings.dialects.linalg.destinations import STRUCTURED
from mlir_encodings.dialects.linalg.races import require_no_races
from mlir_encodings.dialects.linalg.structured import Structured
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.ir.traits import Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data, Scalar

declare("linalg.yield", traits={Terminator})


@encodes(
    "linalg.generic",
    attributes={"indexing_maps", "iterator_types", "doc", "library_call"},
    traits=STRUCTURED,
)
def generic(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    inputs, outputs = op.segments(operands, 2)
    maps = op.array("indexing_maps", AffineMap)
    structured = Structured(m, inputs, outputs, maps, op.body())
    if m.semantics.any_order:
        require_no_races(m, op, maps, len(inputs), structured.extents)
    return structured.run()


@encodes("linalg.index", attributes={"dim"})
def index(m: Machine, op: Op) -> Scalar:
    return Scalar.index(m.points[-1][op.attribute("dim", int)])

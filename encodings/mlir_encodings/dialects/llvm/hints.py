"""The intrinsics that inform the optimiser or a debugger, and those that stop the program."""

from mlir_encodings.dialects.llvm.memory.addresses import assume_aligned
from mlir_encodings.dialects.shared.callees import Callee
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import CallsOut, Pure, Rearranges
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.pointers import Pointer

_MAY_NOT_RETURN = Callee("none", "none", "none")


@encodes("llvm.intr.assume", attributes={"op_bundle_sizes", "op_bundle_tags"}, traits={Pure})
def assume(m: Machine, op: Op, condition: Scalar, *bundled: Data) -> None:
    match bundled, op.attributes.get("op_bundle_tags", ()):
        case (Pointer() as pointer, Scalar() as alignment), ("align",):
            assume_aligned(m, pointer, m.index(alignment, "an alignment"))
        case _ if bundled or op.integers("op_bundle_sizes", ()):
            raise op.unsupported("with these operand bundles")
    m.require(m.condition(condition, "an assumption"), "the assumption does not hold")


@encodes("llvm.intr.expect.with.probability", attributes={"prob"}, traits={Rearranges})
@encodes("llvm.intr.expect", "llvm.intr.ssa.copy", traits={Rearranges})
def same(m: Machine, op: Op, value: Data, *expected: Data) -> Data:
    return value


@encodes("llvm.intr.dbg.label", attributes={"label"}, traits={Pure})
@encodes(
    "llvm.intr.dbg.declare",
    "llvm.intr.dbg.value",
    attributes={"varInfo", "locationExpr"},
    traits={Pure},
)
def debug_information(m: Machine, op: Op, *described: Data) -> None:
    return None


@encodes("llvm.intr.trap", traits={CallsOut})
@encodes("llvm.intr.ubsantrap", attributes={"failureKind"}, traits={CallsOut})
def trap(m: Machine, op: Op) -> None:
    """It is no UB. A proof covers a trap that returns too, and no counterexample rests on one."""
    perform(m, op, f"a trap {op.attributes.get('failureKind', '')}".strip(), (), _MAY_NOT_RETURN)
    m.doubt_if(~m.halted, "a trap never returns")

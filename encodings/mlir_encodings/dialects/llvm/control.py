"""Functions, calls and branches."""

from mlir_encodings.dialects import cf, func
from mlir_encodings.dialects.shared.support import LOWERED_AS_THEY_ARE
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Call, FunctionLike, Returns, Unreachable
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import Branches
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data

_HINTS = ("always_inline", "inline_hint", "no_inline")
_OF_THE_CODE = (
    "alignment", "frame_pointer", "function_entry_count", "optimize_none", "tune_cpu",
    "uwtable_kind",
)  # fmt: skip
"""They say how a function is compiled, and nothing of what it does."""

declare(
    "llvm.func", traits={FunctionLike}, attributes={*_HINTS, *_OF_THE_CODE, *LOWERED_AS_THEY_ARE}
)
declare("llvm.return", traits={Returns})
declare("llvm.unreachable", traits={Unreachable})
declare("llvm.br", traits={Branches(cf.br)})
declare("llvm.cond_br", traits={Branches(cf.cond_br)}, attributes={"branch_weights"})
declare(
    "llvm.switch",
    traits={Branches(cf.switch)},
    attributes={"branch_weights", "case_operand_segments", "case_values"},
)

_OF_A_CALL = (
    "arg_attrs", "branch_weights", "callee", "op_bundle_sizes", "res_attrs", "var_callee_type",
    *_HINTS, *LOWERED_AS_THEY_ARE,
)  # fmt: skip


@encodes("llvm.call", attributes=_OF_A_CALL, traits={Call})
def call(m: Machine, op: Op, *arguments: Data) -> list[Data]:
    if "callee" not in op.attributes:
        raise op.unsupported("through a pointer")
    if op.integers("op_bundle_sizes", ()):
        raise op.unsupported("with operand bundles")
    return func.call(m, op, *arguments)

"""Functions, calls and branches."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects import cf, func
from mlir_encodings.dialects.llvm.memory.runtime import meaning_of
from mlir_encodings.dialects.shared.support import LOWERED_AS_THEY_ARE
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import name_of, symbol_table
from mlir_encodings.ir.traits import Call, FunctionLike, Returns, Unreachable
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import Branches, Edge
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data

_HINTS = ("always_inline", "inline_hint", "no_inline")
_OF_THE_CODE = (
    "alignment", "frame_pointer", "function_entry_count", "optimize_none", "tune_cpu",
    "prefer_vector_width", "uwtable_kind", "vec_type_hint", "work_group_size_hint",
)  # fmt: skip
"""They say how a function is compiled, and nothing of what it does."""

declare(
    "llvm.func", traits={FunctionLike}, attributes={*_HINTS, *_OF_THE_CODE, *LOWERED_AS_THEY_ARE}
)
declare("llvm.return", traits={Returns})
declare("llvm.unreachable", traits={Unreachable})


def _annotated(edges: Callable[[Machine, Op, Sequence[Data]], list[Edge]]) -> Branches:
    """A loop's annotation only advises, unless it promises that the trips are independent."""

    def checked(m: Machine, op: Op, operands: Sequence[Data]) -> list[Edge]:
        if "parallelAccesses" in op.keyword("loop_annotation", ""):
            raise op.unsupported("with parallel accesses")
        return edges(m, op, operands)

    return Branches(checked)


declare("llvm.br", traits={_annotated(cf.br)}, attributes={"loop_annotation"})
declare(
    "llvm.cond_br",
    traits={_annotated(cf.cond_br)},
    attributes={"branch_weights", "loop_annotation"},
)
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
    callee = symbol_table(m.module).callee(op, m.calls[-1])
    if callee and (meaning := meaning_of(callee, m.semantics.source_module or m.module)):
        if op.attributes.keys() & {"arg_attrs", "res_attrs"}:
            raise op.unsupported(f"of @{name_of(callee)}, with attributes of its values,")
        return list(meaning(m, *arguments) or ())
    return func.call(m, op, *arguments)

"""Stand-ins for code whose meaning is not known, or need not be. Both programs run it alike."""

from mlir_encodings.dialects.shared.callees import Callee
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure, Uninterpreted
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data

_EFFECTFUL, _PURE = "uninterpreted.op", "uninterpreted.pure"
_STATELESS = Callee("none", "none", "none", will_return=True)


def stand_in(like: Op, label: str, is_pure: bool = False) -> Op:
    """An op with the operands, results and place of `like`. Two with one `label` are the same."""
    name = _PURE if is_pure else _EFFECTFUL
    return Op(name, like.operands, like.results, {"label": label}, location=like.location)


@encodes(_EFFECTFUL, attributes={"label", "symbols"}, traits={Uninterpreted})
def effectful(m: Machine, op: Op, *operands: Data) -> list[Data]:
    return perform(m, op, op.attribute("label", str), operands)


@encodes(_PURE, attributes={"label"}, traits={Uninterpreted, Pure})
def pure(m: Machine, op: Op, *operands: Data) -> list[Data]:
    return perform(m, op, op.attribute("label", str), operands, _STATELESS)

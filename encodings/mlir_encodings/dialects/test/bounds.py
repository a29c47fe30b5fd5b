"""The ops that feed MLIR's analysis of value bounds, and that ask it for one."""

from mlir_encodings.dialects.test.opaque import opaque
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Accesses, Call, CallsOut, Pure, Returns
from mlir_encodings.ir.uses import block_of, users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE, boolean, ite
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.data import AnyBound

_OF_A_QUESTION = ("dim", "type", "constant", "scalable", "vscale_min", "vscale_max")
_ANY_BOUND = "'test.reify_bound' may give any bound"


@encodes("test.value_with_bounds", attributes={"min", "max"}, traits={CallsOut})
def value_with_bounds(m: Machine, op: Op) -> Scalar:
    """An opaque op whose result is within the limits."""
    low, high = op.attribute("min", int), op.attribute("max", int)
    [given] = opaque(m, op)
    if not isinstance(given, Scalar):
        raise op.invalid("must give an index")
    holds = (given.signed >= low) & (given.signed <= high)
    is_possible = holds & ~given.poison if m.is_source else boolean(low <= high)
    m.require(is_possible, "a value is outside [{}, {}]", low, high)
    return Scalar.index(ite(holds, given.signed, low))


def _is_only_shown(m: Machine, op: Op) -> bool:
    """Whether its result goes straight to code outside, and once at most."""
    function, result = m.calls[-1], op.results[0]
    uses = [user for user in users(function, result) for x in user.operands if x is result]
    if len(uses) != 1 or block_of(function, uses[0]) is not block_of(function, op):
        return not uses
    if uses[0].has(Returns):
        return len(m.calls) == 1 and len(function.regions[0]) == 1
    return uses[0].has(CallsOut) and not (uses[0].has(Pure) or uses[0].has(Call))


@encodes("test.reify_bound", attributes=_OF_A_QUESTION, traits={Accesses()})
def reify_bound(m: Machine, op: Op, value: Data) -> Scalar:
    """An index or a size (`EQ`), any number up to it (`LB`), or any number above it (`UB`)."""
    if isinstance(value, Tensor | MemRef):
        if not 0 <= (axis := op.attribute("dim", int)) < value.rank:
            raise op.invalid("names an axis that its operand lacks")
        value = Scalar.index(value.shape[axis], value.poison)
    if not isinstance(value, Scalar):
        raise op.invalid("needs an index or a shaped value")
    if m.is_source and "scalable" in op.attributes:
        low, high = op.attribute("vscale_min", int), op.attribute("vscale_max", int)
        m.require((m.vscale >= low) & (m.vscale <= high), "vscale is outside [{}, {}]", low, high)
    if (kind := op.attribute("type", str, "EQ")) == "EQ":
        return value
    if kind not in ("LB", "UB"):
        raise op.invalid(f"asks for the unknown kind of bound '{kind}'")
    is_upper = kind == "UB"
    is_open = is_upper and "scalable" not in op.attributes  # A scalable upper bound is closed.
    bound = Scalar.index(value.signed + int(is_open), value.poison)
    m.require(value.poison | (bound.signed >= value.signed), "no index is above {}", value.signed)
    if m.is_source and _is_only_shown(m, op):
        return AnyBound(bound, is_upper)
    m.open_if(TRUE, _ANY_BOUND)
    return bound


@encodes("test.compare", attributes={"cmp", "lhs_map", "rhs_map", "compose"}, traits={Accesses()})
def compare(m: Machine, op: Op, *operands: Data) -> None:
    """A question that the analysis answers with a remark. Nothing comes of running it."""

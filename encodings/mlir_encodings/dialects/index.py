"""The `index` dialect, whose ops mean what their `arith` counterparts do on 64 bits."""

from collections.abc import Sequence

from mlir_encodings.dialects.arith.comparisons import INTEGER_PREDICATES, compare_integers
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import result_type

_ALIKE = (
    "add", "sub", "mul", "divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu",
    "maxs", "maxu", "mins", "minu", "shl", "shrs", "shru", "and", "or", "xor",
)  # fmt: skip
_COUNTERPARTS = {f"index.{name}": f"arith.{name}i" for name in _ALIKE} | {
    "index.casts": "arith.index_cast",
    "index.castu": "arith.index_castui",
}


@encodes(*_COUNTERPARTS, traits={Pure})
def as_in_arith(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    counterpart = Op(_COUNTERPARTS[op.name], op.operands, op.results, location=op.location)
    return m.apply(counterpart, operands)


@encodes_elementwise("index.cmp", attributes={"pred"})
def cmp(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    predicate = op.keyword("pred")
    if predicate not in INTEGER_PREDICATES:
        raise op.invalid(f"has no predicate '{predicate}'")
    return compare_integers(predicate, a, b)


@encodes("index.constant", "index.bool.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Scalar:
    return Scalar.wrapping(result_type(op), int(op.attribute("value", int)))


@encodes("index.sizeof", traits={Constant})
def sizeof(m: Machine, op: Op) -> Scalar:
    return Scalar.index(m.index_type.width)

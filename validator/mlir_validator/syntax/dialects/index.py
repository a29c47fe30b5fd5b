"""The index dialect."""

from mlir_encodings.ir import DialectAttribute, Op
from mlir_validator.syntax.dialects.arith import INTEGER_PREDICATES
from mlir_validator.syntax.dialects.templates import CAST, declare

_COMPARISON = f"pred={INTEGER_PREDICATES} ( %a , %b ) {{}}"

declare(
    "index.add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu "
    "shl shrs shru and or xor",
    "%a , %b {}",
    "a:index b:index -> index",
)
declare("index.casts castu", *CAST)
declare("index.sizeof", "{}", "-> index")
declare("index.constant", "{} value=integer", "-> index")


def _as_boolean(op: Op) -> None:
    op.attributes["value"] = bool(op.attributes["value"])


def _as_enum(op: Op) -> None:
    predicate = INTEGER_PREDICATES.split("|")[op.attribute("pred", int)]
    op.attributes["pred"] = DialectAttribute("index.cmp_predicate", predicate)


declare("index.bool.constant", "{} value=false|true", "-> i1", finish=_as_boolean)
declare("index.cmp", _COMPARISON, "a:index b:index -> i1", finish=_as_enum)

"""The llvm dialect. But for the one op that C front ends leave in affine code, tools read it."""

from mlir_encodings.ir import Attribute, DialectAttribute, Op
from mlir_validator.syntax.dialects.registry import upgrader
from mlir_validator.syntax.dialects.templates import declare

declare("llvm.mlir.undef", "{} : T", "-> T")

_DEFAULTS: dict[str, Attribute] = {
    "CConv": DialectAttribute("llvm.cconv", "ccc"),
    "TailCallKind": DialectAttribute("llvm.tailcallkind", "none"),
    "fastmathFlags": DialectAttribute("llvm.fastmath", "none"),
    "overflowFlags": DialectAttribute("llvm.overflow", "none"),
    "unnamed_addr": 0,
    "visibility_": 0,
}
_EXTERNAL = DialectAttribute("llvm.linkage", "external")
_OVERFLOW = ("none", "nsw", "nuw", "nsw, nuw")


@upgrader("llvm.*")
def without_defaults(op: Op) -> None:
    """So an op says no more than the one that it was lowered from."""
    attributes = op.attributes
    if isinstance(bits := attributes.get("overflowFlags"), int):
        if not 0 <= bits < len(_OVERFLOW):
            raise op.unsupported(f"with the overflow flags {bits}")
        attributes["overflowFlags"] = DialectAttribute("llvm.overflow", _OVERFLOW[bits])
    for name in attributes.keys() & _DEFAULTS.keys():
        if attributes[name] == _DEFAULTS[name]:
            del attributes[name]
    if op.name == "llvm.func" and attributes.get("linkage") == _EXTERNAL:
        del attributes["linkage"]

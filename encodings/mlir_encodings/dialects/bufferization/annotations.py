"""What One-Shot Bufferize's analysis writes on ops, for tests to read. No pass acts on it."""

import re

from mlir_encodings.ir import Attribute, Dictionary, Op
from mlir_encodings.ir.symbols import is_definition

_ANNOTATION = re.compile(
    r"__(inplace_operands_attr|(opresult|bbarg)_alias_set_attr|equivalent_func_args)__|C_\d+\[.*\]"
)
_ACCESS = "bufferization.access"


def erasures(op: Op) -> dict[str, Attribute | None]:
    """The attributes of `op` that change when the annotations go. None for one that goes."""
    found: dict[str, Attribute | None] = dict.fromkeys(filter(_ANNOTATION.fullmatch, op.attributes))
    if "arg_attrs" in op.attributes and is_definition(op):
        old = op.array("arg_attrs", Dictionary)
        new = tuple(Dictionary(tuple(x for x in each.entries if x[0] != _ACCESS)) for each in old)
        if new != old:
            found["arg_attrs"] = new if any(each.entries for each in new) else None
    return found

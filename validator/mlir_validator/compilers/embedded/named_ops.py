"""The indexing maps of the named linalg ops that xDSL has no structured op for."""

from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr, DenseIntElementsAttr
from xdsl.ir import Operation
from xdsl.ir.affine import AffineMap
from xdsl.utils.hints import isa

from mlir_encodings import ir
from mlir_encodings.dialects.linalg.named_maps import (
    CONTRACTIONS,
    SLIDING,
    contraction_maps,
    sliding_maps,
)
from mlir_validator.syntax.xdsl_bridge.mended import xdsl_map


def named_maps(name: str, op: Operation) -> tuple[AffineMap, ...] | None:
    """One map for each operand of `op`, or None if they are not known."""
    if not name.startswith("linalg."):
        return None
    attributes = op.attributes | op.properties
    if isa(given := attributes.get("indexing_maps"), ArrayAttr[AffineMapAttr]):
        return tuple(each.data for each in given)
    if (short := name.removeprefix("linalg.")) in CONTRACTIONS:
        return tuple(map(xdsl_map, contraction_maps(short)))
    if short not in SLIDING:
        return None
    steps: dict[str, ir.Attribute] = {
        key: tuple(values.get_values())
        for key in ("strides", "dilations")
        if isa(values := attributes.get(key), DenseIntElementsAttr)
    }
    return tuple(map(xdsl_map, sliding_maps(ir.Op(name, attributes=steps))))

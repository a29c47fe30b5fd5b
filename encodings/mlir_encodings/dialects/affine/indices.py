"""Ops that compute indices."""

from mlir_encodings.affine_maps import apply_map
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import any_of, maximum, minimum
from mlir_encodings.values import Scalar


@encodes("affine.apply", "affine.min", "affine.max", attributes={"map"})
def apply(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    values = apply_map(m, op.attribute("map", AffineMap), [each.signed for each in operands])
    pick = maximum if op.name == "affine.max" else minimum
    return Scalar.index(pick(*values), any_of(each.poison for each in operands))

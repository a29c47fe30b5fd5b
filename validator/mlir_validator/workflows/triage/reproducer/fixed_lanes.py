"""A program with scalable vectors, as a machine with one `vscale` runs it."""

from dataclasses import replace

from mlir_encodings.dialects.shared.vscale import VSCALE_RANGE
from mlir_encodings.ir import Attribute, Elements, Op, VectorType
from mlir_encodings.ir.rewriting import Edit, mapped, with_attributes
from mlir_encodings.ir.traits import ReadsVscale
from mlir_encodings.ir.types import Scalable
from mlir_validator.workflows.triage.reproducer.constants import constant


def at_vscale(module: Op, vscale: int) -> Op:
    def fixed(attribute: Attribute) -> Attribute:
        if isinstance(attribute, Elements):
            return replace(attribute, type=mapped(attribute.type, fixed))
        if isinstance(attribute, VectorType):
            shape = (n.minimum * vscale if isinstance(n, Scalable) else n for n in attribute.shape)
            return replace(attribute, shape=tuple(shape))
        return attribute

    def rewritten(op: Op) -> Op:
        if op.has(ReadsVscale):
            return constant(op.results[0], vscale)
        attributes = {name: mapped(each, fixed) for name, each in op.attributes.items()}
        if op.name == "vector.constant_mask" and isinstance(type := op.results[0].type, VectorType):
            attributes["mask_dim_sizes"] = tuple(
                size * vscale if isinstance(lanes, Scalable) else size
                for size, lanes in zip(op.integers("mask_dim_sizes"), type.shape, strict=True)
            )
        return with_attributes(op, {**attributes, VSCALE_RANGE: None})

    ops = {op: [rewritten(op)] for op in module.walk()}
    return Edit(ops, types=lambda type: mapped(type, fixed)).applied_to(module)

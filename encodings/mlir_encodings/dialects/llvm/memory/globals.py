"""Globals that hold numbers, or arrays of them. Each is the `memref.global` that lowers to it."""

from functools import lru_cache

from mlir_encodings.dialects.llvm.memory.data_layout import alignment_of
from mlir_encodings.dialects.llvm.memory.descriptors import pointer_to
from mlir_encodings.dialects.shared.global_buffers import global_memref
from mlir_encodings.ir import (
    INDEX,
    ArrayType,
    Attribute,
    DialectAttribute,
    Elements,
    FloatBits,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    SymbolRef,
    TensorType,
)
from mlir_encodings.ir.attributes import UNIT
from mlir_encodings.ir.symbols import is_private, symbol_table
from mlir_encodings.ir.traits import GetsGlobal, Global
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values.pointers import Pointer

_BYTE = IntegerType(8)
_RESTATED = ("addr_space", "global_type", "linkage", "sym_visibility", "value")
_KEPT = ("alignment", "constant", "sym_name")
_OF_NO_EFFECT = ("dso_local",)
_MADE_BY: dict[str, Attribute] = {
    "llvm.mlir.undef": UNIT,
    "llvm.mlir.zero": DialectAttribute("llvm.zero"),
}


def _given(op: Op) -> Attribute | None:
    """Its initial value, from its attribute or its region."""
    ops = [inner for region in op.regions for block in region for inner in block.ops]
    if not ops:
        return op.attributes.get("value")
    is_plain = len(ops) == 2 and ops[1].operands == ops[0].results
    return _MADE_BY.get(ops[0].name, ops[0].attributes.get("value", ())) if is_plain else ()


def _initial(value: Attribute, type: TensorType) -> Attribute | None:
    match value:
        case _ if value is UNIT and type.element != IntegerType(1):
            return UNIT
        case DialectAttribute("llvm.zero"):
            return Elements(type, (0,))
        case Elements() if value.type.shape == type.shape:
            is_index = (value.type.element, type.element) == (INDEX, IntegerType(INDEX.width))
            return value if is_index or value.type.element == type.element else None
        case FloatBits() if not type.shape and value.type == type.element:
            return Elements(type, (value.bits,))
        case int() if not type.shape and isinstance(type.element, IntegerType):
            own = getattr(value, "type", None)
            if own in (INDEX, type.element) or (own is None and type.element.width == 64):
                return Elements(
                    TensorType((), own or type.element), (value % (1 << type.element.width),)
                )
        case str() if value.isascii() and type == TensorType((len(value),), _BYTE):
            return Elements(type, tuple(value.encode()))
    return None


@lru_cache(maxsize=1024)
def as_memref(op: Op) -> Op | None:
    """None if it has a type, a value or a linkage that no such global has."""
    element, shape = op.attributes.get("global_type"), list[int]()
    while isinstance(element, ArrayType):
        shape.append(element.count)
        element = element.element
    linkage = op.keyword("linkage", "external")
    is_known = op.attributes.keys() - op.discardable <= {*_RESTATED, *_KEPT, *_OF_NO_EFFECT}
    if not (is_known and isinstance(element, ScalarType)):
        return None
    # A memref is aligned to its element, whatever it asks for.
    if 0 < op.attribute("alignment", int, 0) < alignment_of(element):
        return None
    attributes = {name: x for name, x in op.attributes.items() if name in _KEPT}
    attributes["sym_visibility"] = "private" if is_private(op) else "public"
    if (given := _given(op)) is not None:
        if (initial := _initial(given, TensorType(tuple(shape), element))) is None:
            return None
        attributes["initial_value"] = initial
        element = initial.type.element if isinstance(initial, Elements) else element
    attributes["type"] = MemRefType(
        tuple(shape), element, space=op.attributes.get("addr_space") or None
    )
    restated = Op("memref.global", attributes=attributes, location=op.location)
    return restated if linkage in ("external", "internal", "private") else None


declare("llvm.mlir.global", traits={Global(as_memref)}, attributes=None)


@encodes("llvm.mlir.addressof", attributes={"global_name"}, traits={GetsGlobal})
def addressof(m: Machine, op: Op) -> Pointer:
    reference = op.attribute("global_name", SymbolRef)
    declaration = symbol_table(m.module).resolve(reference, m.calls[-1])
    if declaration is None or not declaration.has(Global):
        raise op.unsupported("of anything but a global")
    return pointer_to(m, global_memref(m, declaration))

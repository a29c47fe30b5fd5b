"""Refusing, before anything runs, what has no encoding. Nothing unknown is ever skipped."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import (
    INDEX,
    AffineMap,
    AggregateType,
    Attribute,
    DialectAttribute,
    Dictionary,
    FunctionType,
    MemRefType,
    Op,
    OpaqueType,
    PointerType,
    ScalarType,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.ir.attributes import nested
from mlir_encodings.ir.symbols import is_declaration, is_definition, members, name_of
from mlir_encodings.ir.traits import (
    Call,
    CallsOut,
    Forwards,
    FunctionLike,
    Global,
    Module,
    Terminator,
)
from mlir_encodings.ir.types import is_scalable
from mlir_encodings.machine.semantics import INDEX_WIDTH
from mlir_encodings.registry import encoding_of, has_meaning, is_declared_type
from mlir_encodings.values.aggregates import leaf_count
from mlir_encodings.values.pointers import holds_pointers
from mlir_encodings.values.typing_rules import with_lanes_as_axes

_ON_MEMREFS_OF_VECTORS = (
    "builtin.unrealized_conversion_cast",
    "affine.dma_start", "affine.dma_wait", "affine.load", "affine.prefetch", "affine.store",
    "memref.alloc", "memref.alloca", "memref.cast", "memref.copy", "memref.dealloc", "memref.dim",
    "memref.dma_start", "memref.dma_wait", "memref.load", "memref.memory_space_cast",
    "memref.prefetch", "memref.rank", "memref.store", "memref.subview", "vector.load",
    "vector.store", "vector.transfer_read", "vector.transfer_write", "vector.type_cast",
)  # fmt: skip
_ON_MEMREFS_OF_SCALABLE_VECTORS = (
    "memref.alloc", "memref.alloca", "memref.dealloc", "memref.load", "memref.store",
    "vector.type_cast",
)  # fmt: skip
_ON_POINTERS = (
    "builtin.", "llvm.addrspacecast", "llvm.alloca", "llvm.atomicrmw", "llvm.cmpxchg",
    "llvm.extractvalue", "llvm.getelementptr", "llvm.icmp", "llvm.insertvalue", "llvm.intr.assume",
    "llvm.intr.masked.", "llvm.intr.mem", "llvm.intr.prefetch", "llvm.intr.stack", "llvm.inttoptr",
    "llvm.load", "llvm.mlir.", "llvm.ptrtoint", "llvm.store", "raw.", "llvm.intr.dbg.",
    "llvm.bitcast",
)  # fmt: skip
_ON_VECTORS_OF_POINTERS = (
    "llvm.getelementptr",
    "llvm.intr.masked.gather",
    "llvm.intr.masked.scatter",
)
_PASS_VALUES_ON = (CallsOut, Forwards, FunctionLike, Terminator)
_MOST_LEAVES = 4096

_BIG_ENDIAN = re.compile(r'''(^|-)E(-|$)|"big"''')
_INDEX_WIDTH = re.compile(r"\bindex\s*[,=]\s*(\d+)")
_ACCESS = re.compile(r"=\s*(\w+)")
_STREAMING = ("arm_locally_streaming", "arm_streaming")
WRITTEN_AS = "raw.name"
"""The name of the op that one on tokens stands for."""
WRITABLE = "bufferization.writable"
_HARMLESS = ("gpu.kernel", "grid", "linkage", "llvm.emit_c_interface", "llvm.linkage")
HOW_IT_IS_CALLED = (
    "arm_in_za", "arm_inout_za", "arm_out_za", "arm_preserves_za", "arm_streaming",
    "arm_streaming_compatible", "convergent", "func.varargs", "garbageCollector", "gpu.kernel",
    "instrument_function_entry", "instrument_function_exit", "intel_reqd_sub_group_size",
    "reqd_work_group_size",
)  # fmt: skip
"""They say nothing of what a body computes, and both programs must agree on them."""
LOWERED_AS_THEY_ARE = (
    "CConv", "TailCallKind", "approx_func_fp_math", "comdat", "denormal_fp_math",
    "denormal_fp_math_f32", "dso_local", "fastmathFlags", "fp_contract", "grid", "linkage",
    "memory_effects", "no_infs_fp_math", "no_nans_fp_math", "no_signed_zeros_fp_math", "no_unwind",
    "passthrough", "personality", "section", "target_cpu", "target_features", "unnamed_addr",
    "unsafe_fp_math", "visibility_", "vscale_range", "will_return", "reciprocal_estimates",
    "access_groups", "alias_scopes", "noalias_scopes", "tbaa", *HOW_IT_IS_CALLED,
)  # fmt: skip
_OF_LLVM_INSTRUCTIONS = ("fastmathFlags", "isDisjoint", "isExact", "nonNeg", "overflowFlags")
"""Lowering copies an op's other attributes, so these take effect though the op defines none."""


def _is_label(encoding: Attribute | None) -> bool:
    """Whether a tensor's encoding is no dialect's, and so says nothing of its elements."""
    parts = (each for each in nested([encoding or 0]) if isinstance(each, DialectAttribute))
    return all(each.name.startswith("test.") for each in parts)


def unsupported_part(type: Type) -> str | None:
    type = with_lanes_as_axes(type)
    if isinstance(type.element if isinstance(type, VectorType) else type, PointerType):
        return None
    if isinstance(type, OpaqueType):
        return None if is_declared_type(type.text) else type.text
    if isinstance(type, AggregateType):
        if leaf_count(type) > _MOST_LEAVES:
            return f"values with more than {_MOST_LEAVES} fields"
        return next(filter(None, map(unsupported_part, dict.fromkeys(type.fields))), None)
    if isinstance(type, FunctionType):
        return "function values"
    if isinstance(type, TensorType) and not (type.encoding is None or _is_label(type.encoding)):
        return "tensor encodings"
    if isinstance(type, MemRefType) and not isinstance(
        type.layout, StridedLayout | AffineMap | None
    ):
        return "memref layouts"
    if isinstance(type, ShapedType) and not isinstance(type.element, ScalarType):
        return f"elements of type {type.element}"
    return None


def check_supported(ops: Iterable[Op]) -> None:
    """Raise `Unsupported` for the first op, attribute or type of `ops` that is not modelled."""
    for op in ops:
        if fault := unsupported_op(op) or unsupported_type(op):
            raise fault


def unsupported_type(op: Op) -> Unsupported | None:
    arguments = [value for region in op.regions for block in region for value in block.arguments]
    for value in (*op.results, *arguments, *op.operands):
        if isinstance(value.type, ScalarType):
            continue
        part = unsupported_part(value.type)
        if with_lanes_as_axes(value.type) is not value.type:
            is_known = op.name in _ON_MEMREFS_OF_VECTORS or any(map(op.has, _PASS_VALUES_ON))
            if is_scalable(value.type):  # Only an allocation tells how many lanes it has.
                is_known = op.name in _ON_MEMREFS_OF_SCALABLE_VECTORS
            part = part if is_known else "memrefs of vectors"
        if isinstance(value.type, VectorType) and holds_pointers(value.type):
            part = None if op.name in _ON_VECTORS_OF_POINTERS else "vectors of pointers"
        elif part is None and holds_pointers(value.type) and not op.name.startswith(_ON_POINTERS):
            part = None if any(map(op.has, (Forwards, FunctionLike, Terminator))) else op.name
        if part is not None:
            message = f"the type {value.type} of {value.name} is not supported"
            return Unsupported(message, op.location, part)
    return None


@lru_cache(maxsize=4)
def check_machine(module: Op, width: int = INDEX.width) -> None:
    """The encodings are for a little-endian machine, whose `index` has the width that they use."""
    width = module.attribute(INDEX_WIDTH, int, width)
    for name in ("dlti.dl_spec", "llvm.data_layout"):
        value = module.attributes.get(name)
        layout = value.body if isinstance(value, DialectAttribute) else str(value)
        if _BIG_ENDIAN.search(layout) or set(_INDEX_WIDTH.findall(layout)) - {str(width)}:
            raise module.unsupported(f"with a big-endian '{name}', or a narrower index,")
    for inner in members(module):
        if inner.has(Module):
            check_machine(inner, width)


def check_one_vscale(ops: Iterable[Op]) -> None:
    """Arm's streaming mode has a vscale of its own, so all functions must be in the same mode."""
    modes = {
        any(map(op.attributes.__contains__, _STREAMING)): op for op in ops if is_definition(op)
    }
    if len(modes) > 1:
        raise modes[True].unsupported("in streaming mode, beside a function with another vscale,")


def signature_attributes(function: Op, key: str) -> dict[tuple[int, str], Attribute]:
    """The attributes in a function's `arg_attrs` or `res_attrs`, by position and name."""
    groups = enumerate(function.array(key, Dictionary, ()))
    return {(at, name): value for at, group in groups for name, value in group.entries}


def means_something(name: str) -> bool:
    """Whether lowering to LLVM hands this attribute of a function, a call or a global on."""
    return name.startswith("llvm.") or name in LOWERED_AS_THEY_ARE


def _before_lowering(entry: tuple[str, Attribute]) -> tuple[str, Attribute]:
    """Lowering spells `llvm.readnone` out."""
    name, value = entry
    is_none = isinstance(value, DialectAttribute) and set(_ACCESS.findall(value.body)) == {"none"}
    return ("llvm.readnone", True) if name == "memory_effects" and is_none else entry


def _promises(ops: Iterable[Op]) -> Iterator[tuple[tuple[object, ...], Op, str]]:
    for op in ops:
        call = op.trait(Call)
        if not (call or op.has(FunctionLike) or op.has(Global)):
            continue
        owner = op.attributes.get(call.callee if call else "sym_name")
        is_math = is_declaration(op) and is_libm(
            name_of(op), op.attribute("function_type", FunctionType)
        )
        for name, value in map(_before_lowering, op.attributes.items()):
            if name not in _HARMLESS and not (is_math and name == "llvm.readnone"):
                yield (owner, name, value), op, name
        for key in ("arg_attrs", "res_attrs"):
            for (at, name), value in signature_attributes(op, key).items():
                yield (owner, key, at, name, value), op, name


@lru_cache(maxsize=4)
def _granted(module: Op) -> set[tuple[object, ...]]:
    return {promise for promise, _, name in _promises(module.walk()) if means_something(name)}


def check_promises(source: Op, target: Iterable[Op]) -> None:
    """A call, and what it names, may not gain a promise that the source does not make."""
    for promise, op, name in _promises(target):
        if means_something(name) and promise not in _granted(source):
            raise op.unsupported(f"with the attribute '{name}', which the source lacks,")


def unsupported_op(op: Op) -> Unsupported | None:
    encoding = encoding_of(op.name)
    if encoding is None or not has_meaning(op):
        name = op.attribute(WRITTEN_AS, str, op.name)
        place = " on pointers that have no model" * (name != op.name)
        return Unsupported(f"the op '{name}'{place} is not supported", op.location, op.name)
    for name in op.attributes if encoding.attributes is not None else ():
        # MLIR requires a dialect prefix on nothing, but an op's own attributes never have one.
        is_own = name not in op.discardable and "." not in name
        if name not in (encoding.attributes or ()) and (is_own or name in _OF_LLVM_INSTRUCTIONS):
            return op.unsupported(f"with the attribute '{name}'")
    return None

"""The memref dialect."""

from functools import partial

from mlir_encodings.ir import MemRefType, TensorType
from mlir_validator.syntax.dialects.regions import implicit
from mlir_validator.syntax.dialects.registry import form, kinds_attribute, verifier
from mlir_validator.syntax.dialects.shaped import (
    SLICE,
    SLICED,
    check_indices,
    check_slice,
    declare_shared,
)
from mlir_validator.syntax.dialects.templates import CAST, YIELD, declare
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_SCOPE_END = "memref.alloca_scope.return"

declare_shared("memref")
declare("memref.load", "%a [ %i* ] {} : T", "a:T i:index -> T.element")
declare("memref.subview", f"%a {SLICE} {{}} : T to U", f"a:T {SLICED} -> U", segments=True)
declare("memref.alloc alloca", "( %n* ) ?( [ %s* ] )? {} : T", "n:index s:index -> T", True)
declare("memref.alloca_scope", "ARROW REGION {}", "-> A", finish=implicit(_SCOPE_END))
declare(_SCOPE_END, *YIELD)
declare("memref.transpose", "%a permutation=map {} : T to U", "a:T -> U")
declare("memref.assume_alignment", "%a , alignment=integer {} : T", "a:T -> T")
declare("memref.copy", "%a , %b {} : T to U", "a:T b:U")
declare("memref.dealloc", "%a {} : T", "a:T")
declare("memref.extract_strided_metadata", "%a : T -> U* {}", "a:T -> U")
declare("memref.extract_aligned_pointer_as_index", "%a : T -> U {}", "a:T -> U")
declare("memref.get_global", "name=symbol : T {}", "-> T")
declare("memref.memory_space_cast", *CAST)
declare("memref.realloc", "%a ?( ( %n ) )? {} : T to U", "a:T n:index -> U")
declare("memref.store", "%a , %m [ %i* ] {} : T", "a:T.element m:T i:index")
declare("memref.view", "%a [ %o ] [ %n* ] {} : T to U", "a:T o:index n:index -> U")
declare(
    "memref.reinterpret_cast",
    "%a to offset : [%o/static_offsets] , sizes : [%n/static_sizes] , "
    "strides : [%s/static_strides] {} : T to U",
    f"a:T {SLICED} -> U",
    segments=True,
)
verifier("memref.load")(partial(check_indices, 0))
verifier("memref.store")(partial(check_indices, 1))
verifier("memref.subview")(check_slice)
kinds_attribute["memref.atomic_rmw"] = "kind"


def program_with_kind(kind: str) -> str:
    """A program in whose generic form a tool shows its number for a kind of reduction."""
    type = "f32" if kind.endswith("f") else "i32"
    update = f"memref.atomic_rmw {kind} %x, %m[] : ({type}, memref<{type}>) -> {type}"
    return f"func.func @f(%x: {type}, %m: memref<{type}>) {{\n{update}\nreturn\n}}"


@form("memref.global")
def _global(syntax: OpSyntax, op: Draft) -> None:
    if syntax.sees('"'):
        op.attributes["sym_visibility"] = syntax.string()
    if syntax.keyword("constant"):
        op.attributes["constant"] = True
    op.attributes["sym_name"] = syntax.symbol()
    type = op.attributes["type"] = syntax.colon_type()
    if not isinstance(type, MemRefType) or None in type.shape:
        raise syntax.invalid("a global needs a memref type with a static shape")
    if syntax.accept("="):
        kind = syntax.keyword("dense", "sparse", "dense_resource")
        if kind:
            inside = syntax.position
            syntax.bracketed_text()
            tensor = TensorType(type.shape, type.element)
            op.attributes["initial_value"] = syntax.elements(kind, inside, tensor)
        else:
            syntax.expect("uninitialized")
            op.attributes["initial_value"] = True
    syntax.attributes(op)

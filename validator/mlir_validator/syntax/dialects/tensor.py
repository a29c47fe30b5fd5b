"""The tensor dialect."""

from functools import partial

from mlir_encodings.ir import INDEX, Op, TensorType
from mlir_validator.syntax.dialects.registry import verifier
from mlir_validator.syntax.dialects.rules import check_same, check_yields, element_of, types_of
from mlir_validator.syntax.dialects.shaped import (
    SLICE,
    SLICED,
    check_indices,
    check_slice,
    declare_packing,
    declare_shared,
)
from mlir_validator.syntax.dialects.templates import CAST, declare

declare_shared("tensor")
declare_packing("tensor")
declare("tensor.extract", "%a [ %i* ] {} : T", "a:T i:index -> T.element")
declare("tensor.extract_slice", f"%a {SLICE} {{}} : T to U", f"a:T {SLICED} -> U", segments=True)
for name, result in ("tensor.insert_slice", "U"), ("tensor.parallel_insert_slice", ""):
    text = f"%a into %d {SLICE} {{}} : T into U"
    declare(name, text, f"a:T d:U {SLICED} -> {result}", segments=True)

declare("tensor.bitcast", *CAST)
declare("tensor.concat", "dim ( dim=integer ) %a* {} : FUNCTION", "a")
declare("tensor.empty", "( %s* ) {} : T", "s:index -> T")
declare("tensor.from_elements", "%a* {} : T", "a:T.element -> T")
declare("tensor.generate", "%s* REGION {} : T", "s:index -> T")
declare("tensor.insert", "%a into %d [ %i* ] {} : T", "a:T.element d:T i:index -> T")
declare("tensor.splat", "%a ?( [ %s* ] )? {} : T", "a:T.element s:index -> T")
declare("tensor.yield", "%a {} : T", "a:T")
declare(
    "tensor.pad",
    "%a ?( nofold nofold=unit )? low [%l/static_low] high [%h/static_high] REGION {} : T to U",
    "a:T l:index h:index -> U",
    segments=True,
)
declare(
    "tensor.gather",
    "%a [ %i ] gather_dims ( gather_dims=integers ) ?( unique unique=unit )? {} : FUNCTION",
    "a i",
)
declare(
    "tensor.scatter",
    "%a into %d [ %i ] scatter_dims ( scatter_dims=integers ) ?( unique unique=unit )? "
    "{} : FUNCTION",
    "a d i",
)
verifier("tensor.extract")(partial(check_indices, 0))
verifier("tensor.insert")(partial(check_indices, 1))
verifier("tensor.extract_slice")(check_slice)
verifier("tensor.insert_slice parallel_insert_slice")(partial(check_slice, inserts=True))


@verifier("tensor.pad generate")
def _generated(op: Op) -> None:
    check_yields(op, [element_of(type) for type in types_of(op.results)])


@verifier("tensor.empty")
def _empty(op: Op) -> None:
    for type in types_of(op.results):
        if isinstance(type, TensorType):
            check_same(op, "has the sizes", types_of(op.operands), [INDEX] * type.shape.count(None))

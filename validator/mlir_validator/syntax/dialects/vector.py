"""The vector dialect."""

import math

from mlir_encodings.ir import (
    I1,
    AffineMap,
    DialectAttribute,
    Dim,
    Op,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.ir.types import least_shape
from mlir_validator.syntax.dialects.arith import NO_FAST_MATH
from mlir_validator.syntax.dialects.regions import iterator_dictionary, with_entry_block
from mlir_validator.syntax.dialects.registry import defaults, form, upgrader
from mlir_validator.syntax.dialects.templates import YIELD, declare, shaped
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_KIND = "kind=<vector.kind>"
_POSITION = "[%p/static_position]"

declare("vector.broadcast shape_cast bitcast type_cast", "%a {} : T to U", "a:T -> U")
declare("vector.extract_strided_slice", "%a {} : T to U", "a:T -> U")
declare("vector.insert_strided_slice", "%a , %d {} : T into U", "a:T d:U -> U")
declare("vector.extract", f"%a {_POSITION} {{}} : U from T", "a:T p:index -> U")
declare("vector.insert", f"%a , %d {_POSITION} {{}} : T into U", "a:T d:U p:index -> U")
declare("vector.fma", "%a , %b , %c {} : T", "a:T b:T c:T -> T")
declare("vector.from_elements splat", "%a* {} : T", "a:T.element -> T")
declare("vector.interleave", "%a , %b {} : T -> U", "a:T b:T -> U")
declare("vector.deinterleave", "%a {} : T -> U", "a:T -> U U")
declare("vector.transpose", "%a , permutation=integers {} : T to U", "a:T -> U")
declare("vector.vscale", "{}", "-> index")
declare("vector.scalable.insert", "%a , %d [ pos=integer ] {} : T into U", "a:T d:U -> U")
declare("vector.scalable.extract", "%a [ pos=integer ] {} : U from T", "a:T -> U")
declare("vector.step", "{} : T", "-> T")
declare("vector.constant_mask", "mask_dim_sizes=integers {} : T", "-> T")
declare("vector.create_mask", "%n* {} : T", "n:index -> T")
declare("vector.scan", f"{_KIND} , %a , %b {{}} : T , U", "a:T b:U -> T U")
declare("vector.load", "%m [ %i* ] {} : T , U", "m:T i:index -> U")
declare("vector.store", "%a , %m [ %i* ] {} : T , U", "a:U m:T i:index")
declare(
    "vector.reduction",
    f"{_KIND} , %a ?( , %b )? ?( fastmath fastmath=<arith.fastmath> )? {{}} : T into U",
    "a:T b:U -> U",
)
declare(
    "vector.multi_reduction",
    f"{_KIND} , %a , %b {{}} reduction_dims=integers : T to U",
    "a:T b:U -> U",
)
declare(
    "vector.maskedload expandload",
    "%m [ %i* ] , %k , %a {} : T , K , A into U",
    "m:T i:index k:K a:A -> U",
)
declare(
    "vector.maskedstore compressstore", "%m [ %i* ] , %k , %a {} : T , K , A", "m:T i:index k:K a:A"
)
for name, result in ("gather", "into U"), ("scatter", "?( -> U )?"):
    declare(
        f"vector.{name}",
        f"%m [ %i* ] [ %j ] , %k , %a {{}} : T , J , K , A {result}",
        "m:T i:index j:J k:K a:A -> U",
    )
declare("vector.yield", *YIELD)
defaults("vector.reduction", fastmath=NO_FAST_MATH)
defaults("vector.contract outerproduct", kind=DialectAttribute("vector.kind", "add"))


@upgrader("vector.transfer_read transfer_write")
def _out_of_bounds(op: Op) -> None:
    rank = len(op.attribute("permutation_map", AffineMap).results)
    op.attributes.setdefault("in_bounds", (False,) * rank)


def _vector(syntax: OpSyntax, type: Type) -> VectorType:
    if not isinstance(type, VectorType):
        raise syntax.invalid(f"expected a vector, not {type}")
    return type


@form("vector.to_elements")
def _to_elements(syntax: OpSyntax, op: Draft) -> None:
    use = syntax.use()
    syntax.attributes(op)
    type = _vector(syntax, syntax.colon_type())
    count = math.prod(size or 0 for size in least_shape(type))
    if count > len(syntax.text) + 2**16:
        raise syntax.unsupported(f"'vector.to_elements' of {type}")
    op.add([use], type)
    op.results = [type.element] * count


@form("vector.shuffle")
def _shuffle(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    mask = op.attributes["mask"] = syntax.integers()
    syntax.attributes(op)
    types = syntax.colon_types()
    op.groups.append(syntax.pair(uses, types))
    first = _vector(syntax, types[0])
    op.results = [VectorType((len(mask), *first.shape[1:]), first.element)]


@form("vector.contract")
def _contract(syntax: OpSyntax, op: Draft) -> None:
    iterator_dictionary(syntax, op, "vector.iterator_type")
    uses = syntax.uses()
    syntax.attributes(op)
    types = syntax.colon_types()
    syntax.expect("into")
    op.results = [syntax.type()]
    op.groups.append(syntax.pair(uses, [*types, *op.results]))


@form("vector.outerproduct")
def _outer_product(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    syntax.attributes(op)
    left = _vector(syntax, syntax.colon_type())
    syntax.expect(",")
    right = syntax.type()
    columns = right.shape if isinstance(right, VectorType) else ()
    op.results = [VectorType(left.shape + columns, left.element)]
    op.groups.append(syntax.pair(uses, [left, right, *op.results][: max(len(uses), 2)]))


@form("vector.transfer_read")
def _transfer_read(syntax: OpSyntax, op: Draft) -> None:
    base, indices = syntax.use(), syntax.listed("[]", syntax.use)
    syntax.expect(",")
    padding = syntax.use()
    mask = [syntax.use()] if syntax.accept(",") else []
    syntax.attributes(op)
    source = shaped(syntax, syntax.colon_type())
    syntax.expect(",")
    vector = _vector(syntax, syntax.type())
    op.add([base], source)
    op.add(indices)
    op.add([padding], source.element)
    op.add(mask, _complete_transfer(syntax, op, source, vector))
    op.record_segments()
    op.results = [vector]


@form("vector.transfer_write")
def _transfer_write(syntax: OpSyntax, op: Draft) -> None:
    uses, indices = syntax.uses(), syntax.listed("[]", syntax.use)
    mask = [syntax.use()] if syntax.accept(",") else []
    syntax.attributes(op)
    vector = _vector(syntax, syntax.colon_type())
    syntax.expect(",")
    target = shaped(syntax, syntax.type())
    op.groups = [[operand] for operand in syntax.pair(uses, [vector, target])]
    op.add(indices)
    op.add(mask, _complete_transfer(syntax, op, target, vector))
    op.record_segments()
    op.results = [target] if isinstance(target, TensorType) else []


def _complete_transfer(syntax: OpSyntax, op: Draft, base: ShapedType, vector: VectorType) -> Type:
    """Fills in the attributes that may be left out, and returns the type that a mask has."""
    rank = len(base.shape)
    moved = len(vector.shape) - len(getattr(base.element, "shape", ()))
    if "permutation_map" not in op.attributes:
        if rank == 0 and vector.shape == (1,):
            op.attributes["permutation_map"] = AffineMap(0, 0, (0,))
        elif 0 <= moved <= rank:
            op.attributes["permutation_map"] = AffineMap.projection(rank, range(rank - moved, rank))
    permutation = op.attributes.get("permutation_map")
    if not isinstance(permutation, AffineMap) or len(permutation.results) != moved:
        raise syntax.invalid("expected a permutation_map with a result for each vector dimension")
    op.attributes.setdefault("in_bounds", (False,) * moved)
    pairs = zip(permutation.results, vector.shape, strict=False)
    sizes = sorted((result.position, size) for result, size in pairs if isinstance(result, Dim))
    return VectorType(tuple(size for _, size in sizes) or (1,), I1)


@form("vector.mask")
def _mask(syntax: OpSyntax, op: Draft) -> None:
    uses = syntax.uses()
    op.regions.append(syntax.region())
    syntax.attributes(op)
    mask = syntax.colon_type()
    op.results = syntax.arrow_types()
    op.groups.append(syntax.pair(uses, [mask, *op.results[:1]][: max(len(uses), 1)]))
    op.finish = _yield_masked


def _yield_masked(op: Op) -> None:
    with_entry_block(op)
    ops = op.body().ops
    if not ops or ops[-1].name != "vector.yield":
        operands = ops[0].results if len(ops) == 1 else ()
        ops.append(Op("vector.yield", operands, location=op.location))

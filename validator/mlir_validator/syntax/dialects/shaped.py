"""The tensor, memref and bufferization dialects."""

from mlir_encodings.ir import MemRefType, TensorType
from mlir_validator.syntax.dialects.registry import form, implicit, shaped
from mlir_validator.syntax.dialects.templates import declare, template
from mlir_validator.syntax.grammar.affine import map_or_set
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_SLICE = "[%o/static_offsets] [%n/static_sizes] [%s/static_strides]"
_SLICED = "o:index n:index s:index"
_CAST = "%a {} : T to U", "a:T -> U"
_ACCESS = "?( restrict restrict=unit )? ?( writable writable=unit )?"

for dialect in "tensor", "memref":
    declare(f"{dialect}.cast", *_CAST)
    declare(f"{dialect}.dim", "{} %a , %i : T", "a:T i:index -> index")
    declare(f"{dialect}.rank", "%a {} : T", "a:T -> index")
    declare(f"{dialect}.reshape", "%a ( %s ) {} : FUNCTION", "a s")
    declare(f"{dialect}.collapse_shape", "%a reassociation=any {} : T into U", "a:T -> U")
    declare(
        f"{dialect}.expand_shape",
        "%a reassociation=any output_shape [%s/static_output_shape] {} : T into U",
        "a:T s:index -> U",
    )
for name in "tensor.extract", "memref.load":
    declare(name, "%a [ %i* ] {} : T", "a:T i:index -> T.element")
for name in "tensor.extract_slice", "memref.subview":
    declare(name, f"%a {_SLICE} {{}} : T to U", f"a:T {_SLICED} -> U", segments=True)
for name, result in ("tensor.insert_slice", "U"), ("tensor.parallel_insert_slice", ""):
    text = f"%a into %d {_SLICE} {{}} : T into U"
    declare(name, text, f"a:T d:U {_SLICED} -> {result}", segments=True)

declare("tensor.bitcast", *_CAST)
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

declare("memref.alloc alloca", "( %n* ) ?( [ %s* ] )? {} : T", "n:index s:index -> T", True)
declare("memref.alloca_scope.return", "{} ?( %a* : T* )?", "a:T*")
declare("memref.assume_alignment", "%a , alignment=integer {} : T", "a:T -> T")
declare("memref.copy", "%a , %b {} : T to U", "a:T b:U")
declare("memref.dealloc", "%a {} : T", "a:T")
declare("memref.extract_strided_metadata", "%a : T -> U* {}", "a:T -> U")
declare("memref.extract_aligned_pointer_as_index", "%a : T -> U {}", "a:T -> U")
declare("memref.get_global", "name=symbol : T {}", "-> T")
declare("memref.memory_space_cast", *_CAST)
declare("memref.realloc", "%a ?( ( %n ) )? {} : T to U", "a:T n:index -> U")
declare("memref.store", "%a , %m [ %i* ] {} : T", "a:T.element m:T i:index")
declare("memref.view", "%a [ %o ] [ %n* ] {} : T to U", "a:T o:index n:index -> U")
declare(
    "memref.reinterpret_cast",
    "%a to offset : [%o/static_offsets] , sizes : [%n/static_sizes] , "
    "strides : [%s/static_strides] {} : T to U",
    f"a:T {_SLICED} -> U",
    segments=True,
)

declare("bufferization.clone", *_CAST)
declare("bufferization.dealloc_tensor", "%a {} : T", "a:T")
declare("bufferization.materialize_in_destination", f"%a in {_ACCESS} %d {{}} : FUNCTION", "a d")
declare(
    "bufferization.alloc_tensor",
    "( %n* ) ?( copy ( %c ) )? ?( size_hint = %h )? {} : T",
    "n:index c:T h:index -> T",
    segments=True,
)

_buffer_access = template(f"{_ACCESS} ?( read_only read_only=unit )? {{}}", "")


@form("bufferization.to_tensor to_buffer to_memref")
def _convert(syntax: OpSyntax, op: Draft) -> None:
    """Older releases write only the memref's type."""
    use = syntax.use()
    _buffer_access(syntax, op)
    source = syntax.colon_type()
    if syntax.keyword("to"):
        result = syntax.type()
    else:
        buffer = shaped(syntax, source)
        source, result = buffer, TensorType(buffer.shape, buffer.element)
        if op.name != "bufferization.to_tensor":
            source, result = result, source
    op.add([use], source)
    op.results = [result]


@form("memref.transpose")
def _transpose(syntax: OpSyntax, op: Draft) -> None:
    use = syntax.use()
    op.attributes["permutation"] = map_or_set(syntax)
    syntax.attributes(op)
    op.add([use], syntax.colon_type())
    syntax.expect("to")
    op.results = [syntax.type()]


@form("memref.alloca_scope")
def _alloca_scope(syntax: OpSyntax, op: Draft) -> None:
    op.results = syntax.arrow_types()
    op.regions.append(syntax.region())
    syntax.attributes(op)
    op.finish = implicit("memref.alloca_scope.return")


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

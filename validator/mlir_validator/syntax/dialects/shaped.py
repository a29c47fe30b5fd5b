"""What the dialects of tensors and memrefs have in common."""

from mlir_encodings.ir import DYNAMIC, INDEX, Op, ShapedType
from mlir_validator.syntax.dialects.rules import check_same, types_of
from mlir_validator.syntax.dialects.templates import CAST, declare

SLICE = "[%o/static_offsets] [%n/static_sizes] [%s/static_strides]"
SLICED = "o:index n:index s:index"
_TILES = (
    "?( outer_dims_perm = outer_dims_perm=integers )? inner_dims_pos = inner_dims_pos=integers "
    "inner_tiles = [%t/static_inner_tiles] into %d {} : T -> U"
)


def declare_shared(dialect: str) -> None:
    declare(f"{dialect}.cast", *CAST)
    declare(f"{dialect}.dim", "{} %a , %i : T", "a:T i:index -> index")
    declare(f"{dialect}.rank", "%a {} : T", "a:T -> index")
    declare(f"{dialect}.reshape", "%a ( %s ) {} : FUNCTION", "a s")
    declare(f"{dialect}.collapse_shape", "%a reassociation=any {} : T into U", "a:T -> U")
    declare(
        f"{dialect}.expand_shape",
        "%a reassociation=any output_shape [%s/static_output_shape] {} : T into U",
        "a:T s:index -> U",
    )


def declare_packing(dialect: str) -> None:
    """These ops have moved from one dialect to another."""
    text = f"%a ?( padding_value ( %p : P ) )? {_TILES}"
    declare(f"{dialect}.pack", text, "a:T d:U p:P t:index -> U", segments=True)
    declare(f"{dialect}.unpack", f"%a {_TILES}", "a:T d:U t:index -> U")


def check_indices(position: int, op: Op) -> None:
    """The operands after the one at `position` are indices into it."""
    base, *indices = types_of(op.operands[position:]) or [INDEX]
    if isinstance(base, ShapedType):
        check_same(op, "has the indices", indices, [INDEX] * len(base.shape))


def check_slice(op: Op, inserts: bool = False) -> None:
    sides = types_of(op.operands[:2] if inserts else op.results + op.operands[:1])
    if len(sides) != 2 or not isinstance(part := sides[0], ShapedType):
        return
    whole = sides[1]
    lists = [op.integers(f"static_{name}") for name in ("offsets", "sizes", "strides")]
    if not isinstance(whole, ShapedType) or any(len(each) != len(whole.shape) for each in lists):
        raise op.invalid(f"needs an offset, a size and a stride for each dimension of {whole}")
    sizes = [None if size == DYNAMIC else size for size in lists[1]]
    kept = [[size for size in shape if size != 1] for shape in (sizes, part.shape)]
    if kept[0] != kept[1] or len(part.shape) > len(sizes) or part.element != whole.element:
        raise op.invalid(f"has sizes that do not fit {part}")
    for offset, size, stride, extent in zip(*lists, whole.shape, strict=True):
        if extent is None or offset == DYNAMIC:
            continue
        last = offset if DYNAMIC in (size, stride) else offset + (size - 1) * stride
        if max(offset, last) >= extent:
            raise op.invalid(f"has a slice that runs out of the bounds of {whole}")

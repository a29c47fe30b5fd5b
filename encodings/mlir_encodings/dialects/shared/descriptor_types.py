"""The structs that memrefs are lowered to."""

from mlir_encodings.ir import ArrayType, IntegerType, PointerType, StructType, Type

ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)
POINTER = PointerType("!llvm.ptr")
MOST_AXES = 32
"""Of a descriptor whose rank is read from the program."""


def descriptor_type(pointer: Type, index: Type, rank: int) -> StructType:
    return StructType((pointer, pointer, index, *[ArrayType(rank, index)] * (2 if rank else 0)))


def rank_of(type: Type) -> int | None:
    """Of the memrefs that `type` can describe."""
    match type:
        case StructType((PointerType() as pointer, _, IntegerType() as index, *arrays)):
            rank = getattr(arrays[0], "count", 0) if arrays else 0
            return rank if type == descriptor_type(pointer, index, rank) else None
    return None

"""The ops that carry a result from one calling convention to another."""

from mlir_encodings.errors import Location
from mlir_encodings.ir import MemRefType, Op, Value


def viewed_as(view: Value, memref: Value, location: Location) -> Op:
    return Op("memref.cast", (memref,), (view,), location=location)


def copied_into(memref: Value, contents: Value, location: Location) -> Op:
    is_memref = isinstance(contents.type, MemRefType)
    name = "memref.copy" if is_memref else "bufferization.materialize_in_destination"
    return Op(name, (contents, memref), location=location)


def allocated(memref: Value, location: Location) -> Op:
    """For a static shape."""
    return Op("memref.alloc", (), (memref,), {"operandSegmentSizes": (0, 0)}, location=location)


def is_plain_allocation(op: Op) -> bool:
    """Whether any buffer of its result's type will do in its place."""
    return op.name == "memref.alloc" and not op.operands and "alignment" not in op.attributes

"""The ops that carry a wide integer to the pair of halves that emulates it, and back."""

from mlir_encodings.errors import Location
from mlir_encodings.ir import IntegerType, Op, Scalable, Type, Value, VectorType


def _parts(type: Type) -> tuple[tuple[int | Scalable, ...], Type]:
    return (type.shape, type.element) if isinstance(type, VectorType) else ((), type)


def halved(type: Type) -> VectorType | None:
    """`vector<2xi32>` for `i64`, and `vector<3x2xi32>` for `vector<3xi64>`."""
    shape, element = _parts(type)
    if not isinstance(element, IntegerType) or element.prefix != "i" or element.width % 2:
        return None
    return VectorType((*shape, 2), IntegerType(element.width // 2))


def _column(whole: Value) -> Value:
    shape, element = _parts(whole.type)
    return Value(whole.name, VectorType((*shape, 1), element))


def split(halves: Value, whole: Value, location: Location) -> list[Op]:
    column = _column(whole)
    name = "vector.shape_cast" if isinstance(whole.type, VectorType) else "vector.broadcast"
    return [
        Op(name, (whole,), (column,), location=location),
        Op("vector.bitcast", (column,), (halves,), location=location),
    ]


def joined(whole: Value, halves: Value, location: Location) -> list[Op]:
    column = _column(whole)
    last = Op("vector.shape_cast", (column,), (whole,), location=location)
    if not isinstance(whole.type, VectorType):
        last = Op(
            "vector.extract", (column,), (whole,), {"static_position": (0,)}, location=location
        )
    return [Op("vector.bitcast", (halves,), (column,), location=location), last]

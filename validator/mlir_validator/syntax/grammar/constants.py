"""The bit patterns of scalar, dense, sparse and resource constants."""

import math
import re
import struct
from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlir_encodings.ir import (
    F64,
    Attribute,
    ComplexType,
    DialectAttribute,
    Elements,
    FloatType,
    IntegerType,
    OpaqueType,
    ScalarType,
    ShapedType,
)
from mlir_encodings.ir.packed import FORMATS, Blob, Packed
from mlir_encodings.ir.types import SmallFloatType, least_shape
from mlir_encodings.terms import ieee
from mlir_validator.syntax import limits, weights
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.grammar.scanner import Scanner
from mlir_validator.system.memory import check_memory

NUMBER = re.compile(
    r"(?:-\s*+)?(?:0x[0-9a-fA-F]++|[0-9]++(?:\.[0-9]*+(?:[eE][+-]?[0-9]++)?)?)|true\b|false\b"
)
_ROW = re.compile(r"\[[^\[\]]*+\]")
_PAIR = re.compile(r"\(([^(),]*+),([^(),]*+)\)")
_COMMA_BETWEEN_PAIRS = re.compile(r",(?![^(),]*+\))")
_RESOURCE_USE = re.compile(rf"{STRING}|dense_resource\s*+<([^<>]*+)>")
_FEWEST_PACKED = 1 << 14
_ELEMENTS_WORTH_A_LOOK = 1 << 16
_BYTES_PER_ELEMENT = 40


def float_bits(value: float, type: FloatType) -> int:
    """`value` rounded to nearest, ties to even. MLIR too goes through a double first."""
    if isinstance(type, SmallFloatType):
        return ieee.to_bits(type, ieee.round_to(type, value))
    if type == F64:
        return int.from_bytes(struct.pack("<d", value), "little")
    fraction_bits, bias = type.precision - 1, (1 << type.exponent_bits - 1) - 1
    infinity = (2 * bias + 1) << fraction_bits
    sign = int(math.copysign(1, value) < 0) << type.width - 1
    if value == 0 or math.isinf(value):
        return sign | (infinity if value else 0)
    exponent = max(math.frexp(value)[1] - 1, 1 - bias)
    significand = round(math.ldexp(abs(value), fraction_bits - exponent))
    # The hidden bit carries into the exponent, which also handles subnormals and rounding up.
    return sign | min(((exponent + bias - 1) << fraction_bits) + significand, infinity)


def scalar_bits(scanner: Scanner, literal: str, type: ScalarType) -> int:
    if isinstance(type, ComplexType):
        if not (pair := _PAIR.fullmatch(literal)):
            raise scanner.invalid(f"expected a pair of numbers for {type}, not '{literal[:40]}'")
        real, imaginary = (scalar_bits(scanner, x.strip(), type.part) for x in pair.groups())
        return imaginary << type.part.width | real
    if not NUMBER.fullmatch(literal):
        raise scanner.invalid(f"expected a number, not '{literal[:40]}'")
    negative = literal[0] == "-"
    digits = literal.lstrip("- \t\r\n")
    if isinstance(type, FloatType):
        if "." in digits:
            return float_bits(-float(digits) if negative else float(digits), type)
        if negative or not digits.startswith("0x"):
            raise scanner.invalid(f"expected a floating-point literal for {type}")
        value, fits = scanner.to_integer(digits), 1 << type.width
    elif digits in ("true", "false"):
        if type.width != 1:
            raise scanner.invalid(f"'{digits}' is not a value of {type}")
        return int(digits == "true")
    elif "." in digits:
        raise scanner.invalid(f"expected an integer literal for {type}")
    else:
        value, fits = scanner.to_integer(digits), _magnitude_limit(type, negative)
    if value >= fits:
        raise scanner.invalid(f"the constant {literal[:40]} is out of range for {type}")
    return (-value if negative else value) % (1 << type.width)


def _magnitude_limit(type: IntegerType, negative: bool) -> int:
    if negative:
        return 0 if type.prefix == "ui" else 1 - type.minimum
    return type.maximum + 1 if type.prefix in ("si", "index") else 1 << type.width


def printed_integer(bits: int, type: IntegerType) -> int:
    if type == IntegerType(1):
        return bool(bits)
    return bits if type.prefix == "ui" or bits <= type.maximum else bits - (1 << type.width)


class Literal(NamedTuple):
    """The elements of a constant before its type is known. `shape` is None for a bare scalar."""

    shape: tuple[int, ...] | None
    items: Sequence[str] = ()
    hex: str | None = None


def literal(scanner: Scanner) -> Literal:
    if scanner.sees('"'):
        return Literal(None, hex=scanner.string())
    if not scanner.sees("["):
        return Literal(None, [scanner.require(_PAIR if scanner.sees("(") else NUMBER, "a number")])
    items: list[str] = []
    shape = _nested(scanner, items)
    _check_count(scanner, len(items))
    return Literal(shape, items)


def _nested(scanner: Scanner, items: list[str]) -> tuple[int, ...]:
    if row := scanner.match(_ROW):
        body = row[0][1:-1]
        _check_count(scanner, body.count(",") + 1)
        pieces = _COMMA_BETWEEN_PAIRS.split(body) if "(" in body else body.split(",")
        entries = [entry.strip() for entry in pieces] if body.strip() else []
        items += entries
        return (len(entries),)
    shapes = scanner.listed("[]", lambda: _nested(scanner, items))
    if len(set(shapes)) != 1:
        raise scanner.invalid("the rows of this constant differ in shape")
    return (len(shapes), *shapes[0])


def _check_count(scanner: Scanner, count: int) -> None:
    if count > limits.CONSTANT_ELEMENTS:
        raise scanner.unsupported(limits.TOO_MANY_ELEMENTS)
    if count > _ELEMENTS_WORTH_A_LOOK:
        check_memory(count * _BYTES_PER_ELEMENT)


def _layout(scanner: Scanner, type: ShapedType) -> tuple[tuple[int, ...], ScalarType]:
    shape = tuple(size for size in least_shape(type) if size is not None)
    if len(shape) != len(type.shape):
        raise scanner.invalid("a constant needs a static shape")
    assert isinstance(type.element, ScalarType)
    return shape, type.element


def _values(
    scanner: Scanner, found: Literal, shape: tuple[int, ...], element: ScalarType
) -> Sequence[int]:
    """One value for each element, or a single one for a splat."""
    count = math.prod(shape)
    if found.hex is not None:
        if not found.hex.startswith("0x"):
            raise scanner.invalid("expected a string of hex digits that starts with 0x")
        return _unpack(scanner, _from_hex(scanner, found.hex[2:]), count, element, packs_bits=True)
    if found.shape not in (None, shape) or (not found.items and count):
        raise scanner.invalid("the shape of this constant does not match its type")
    bits = {item: scalar_bits(scanner, item, element) for item in set(found.items)}
    return tuple(map(bits.__getitem__, found.items))


def _from_hex(scanner: Scanner, digits: str) -> Blob:
    try:
        return Blob.of(bytes.fromhex(digits))
    except ValueError:
        raise scanner.invalid("expected a string of hex digits") from None


def _unpack(
    scanner: Scanner, blob: Blob, count: int, element: ScalarType, packs_bits: bool
) -> Sequence[int]:
    data = blob.data
    size, mask = (element.width + 7) // 8, (1 << element.width) - 1
    if element.width == 1 and packs_bits:
        if data in (b"\0", b"\xff"):
            return (data[0] & 1,)
        if len(data) == (count + 7) // 8:
            _check_count(scanner, count)
            return tuple(data[at >> 3] >> (at & 7) & 1 for at in range(count))
    if len(data) not in (size, size * count):
        raise scanner.invalid("the size of this constant's data does not match its type")
    if element.width == 8 * size and size in FORMATS:
        return Packed(blob, size)
    _check_count(scanner, len(data) // size)
    starts = range(0, len(data), size)
    return tuple(int.from_bytes(data[at : at + size], "little") & mask for at in starts)


def _elements(type: ShapedType, values: Sequence[int]) -> Elements:
    """One constant has one form, however it is spelled."""
    if 0 in type.shape:
        return Elements(type, ())
    if all(map(values[0].__eq__, values)):
        return Elements(type, (values[0],))
    size, spare = divmod(getattr(type.element, "width", 0), 8)
    if len(values) < _FEWEST_PACKED or spare or size not in FORMATS:
        return Elements(type, tuple(values))
    if not isinstance(values, Packed):
        values = Packed(Blob.of(array(FORMATS[size], values).tobytes()), size)
    return Elements(type, values)


def dense(scanner: Scanner, found: Literal, type: ShapedType) -> Elements:
    return _elements(type, _values(scanner, found, *_layout(scanner, type)))


def _blob(scanner: Scanner, name: str, digits: str | None) -> Blob | None:
    if digits is None:
        return (
            Blob.named(name.removeprefix(weights.NAME)) if name.startswith(weights.NAME) else None
        )
    digits = digits[weights.ALIGNMENT_DIGITS :]
    return Blob.named(digits) or _from_hex(scanner, digits)


def with_resources(scanner: Scanner, text: str, resources: Mapping[str, str]) -> str:
    """For a `text` that is compared as it stands: the names of resources say nothing."""

    def contents(found: re.Match[str]) -> str:
        name = (found[1] or "").strip().strip('"')
        blob = _blob(scanner, name, resources.get(name)) if name else None
        return f'dense<"0x{blob.data.hex().upper()}">' if blob else found[0]

    return _RESOURCE_USE.sub(contents, text) if "dense_resource" in text else text


def resource(
    scanner: Scanner, name: str, digits: str | None, type: ShapedType | OpaqueType
) -> Attribute:
    """`digits` are its entry in the file's resources. Or it stands for a long `dense` constant."""
    if (data := _blob(scanner, name, digits)) is None:
        return DialectAttribute("dense_resource", name)
    is_dense = digits is None
    if isinstance(type, OpaqueType) or not isinstance(type.element, ScalarType):
        return DialectAttribute("dense", f'"0x{data.data.hex().upper()}" : {type}')
    shape, element = _layout(scanner, type)
    values = _unpack(scanner, data, math.prod(shape), element, packs_bits=is_dense)
    if len(values) != math.prod(shape) and not is_dense:
        raise scanner.invalid("the size of this resource does not match its type")
    return _elements(type, values)


def sparse(scanner: Scanner, indices: Literal, entries: Literal, type: ShapedType) -> Elements:
    shape, element = _layout(scanner, type)
    rank = len(shape)
    count = indices.shape[0] if indices.shape else len(indices.items)
    coordinates = [scalar_bits(scanner, item, IntegerType(64)) for item in indices.items]
    if indices.shape is None and count:
        count = entries.shape[0] if entries.shape else 1
        coordinates *= rank * count
    if indices.hex is not None or len(coordinates) != count * rank:
        raise scanner.invalid("the indices of this sparse constant do not match its type")
    values = _values(scanner, entries, (count,), element)
    exceptions: dict[int, int] = {}
    for row in range(count):
        flat = 0
        for index, size in zip(coordinates[row * rank : (row + 1) * rank], shape, strict=True):
            if index >= size:
                raise scanner.invalid("an index of this sparse constant is out of bounds")
            flat = flat * size + index
        value = values[row if len(values) > 1 else 0]
        if exceptions.setdefault(flat, value) != value:
            raise scanner.unsupported("a sparse constant that gives one element two values")
    return Elements(type, (0,), tuple(sorted(exceptions.items())))

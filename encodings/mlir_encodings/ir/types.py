"""MLIR's builtin types, and LLVM's."""

from __future__ import annotations

from dataclasses import field
from typing import TYPE_CHECKING, Literal

from mlir_encodings.errors import Unsupported
from mlir_encodings.lazy_dataclasses import dataclass

if TYPE_CHECKING:
    from mlir_encodings.ir.attributes import Attribute

LLVM_PREFIX = "!llvm."


@dataclass(frozen=True, slots=True)
class IntegerType:
    """`i32`, `si32`, `ui32`, or `index`, which is 64 bits wide."""

    width: int
    prefix: Literal["i", "si", "ui", "index"] = "i"

    @property
    def minimum(self) -> int:
        """The least value when read as signed."""
        return -(1 << self.width - 1)

    @property
    def maximum(self) -> int:
        """The greatest value when read as signed."""
        return (1 << self.width - 1) - 1

    def __str__(self) -> str:
        return "index" if self.prefix == "index" else f"{self.prefix}{self.width}"


@dataclass(frozen=True, slots=True)
class TokenType(IntegerType):
    """Stands for a type without a model, whose values are only passed on."""

    text: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class FloatType:
    """An IEEE 754 binary format. `precision` counts the hidden bit."""

    name: str
    exponent_bits: int
    precision: int

    @property
    def width(self) -> int:
        return self.exponent_bits + self.precision

    @property
    def has_infinity(self) -> bool:
        return True

    @property
    def has_nan(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class SmallFloatType(FloatType):
    """A float of 8 bits or fewer. It may lack infinities, NaN, `-0.0`, or even a sign and zero."""

    @property
    def width(self) -> int:
        return int(self.name[1])

    @property
    def has_infinity(self) -> bool:
        return "FN" not in self.name

    @property
    def has_nan(self) -> bool:
        return self.width == 8


@dataclass(frozen=True, slots=True)
class QuantizedType(IntegerType):
    """`!quant.uniform<...>`. A value is its stored integer, and only casts look at the rest."""

    text: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class ComplexType(IntegerType):
    """`complex<f32>`. A value is held as its bits, with the real part in the low half."""

    part: FloatType = field(kw_only=True)

    @staticmethod
    def of(part: FloatType) -> ComplexType:
        return ComplexType(2 * part.width, part=part)

    def __str__(self) -> str:
        return f"complex<{self.part}>"


def holds_floats(type: Type) -> bool:
    return isinstance(type, FloatType | ComplexType)


@dataclass(frozen=True, slots=True)
class OpaqueType:
    """Any type without a class here, as MLIR prints it: `!d.t<4>`, `tensor<*xf32>`, `f80`."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class UnrankedType(OpaqueType):
    """`tensor<*xf32>` or `memref<*xf32>`. It has a model once its rank is chosen."""

    is_memref: bool
    element: Type
    space: Attribute | None = None


@dataclass(frozen=True, slots=True)
class PointerType(OpaqueType):
    """`!llvm.ptr`, in any address space."""


Shape = tuple[int | None, ...]
"""Static extents, with None for `?`."""


@dataclass(frozen=True, slots=True)
class Scalable:
    """The extent `[4]`, which is 4 times vscale. It is no number, so nothing takes it for one."""

    minimum: int

    def __str__(self) -> str:
        return f"[{self.minimum}]"


def _shaped(shape: tuple[int | Scalable | None, ...], element: Type) -> str:
    return "".join(f"{'?' if size is None else size}x" for size in shape) + str(element)


@dataclass(frozen=True, slots=True)
class TensorType:
    shape: Shape
    element: Type
    encoding: Attribute | None = None

    def __str__(self) -> str:
        encoding = "" if self.encoding is None else f", {self.encoding}"
        return f"tensor<{_shaped(self.shape, self.element)}{encoding}>"


@dataclass(frozen=True, slots=True)
class VectorType:
    shape: tuple[int | Scalable, ...]
    element: Type

    @property
    def is_scalable(self) -> bool:
        return any(isinstance(size, Scalable) for size in self.shape)

    def __str__(self) -> str:
        return f"vector<{_shaped(self.shape, self.element)}>"


@dataclass(frozen=True, slots=True)
class StridedLayout:
    strides: Shape
    offset: int | None = 0

    def __str__(self) -> str:
        strides = ", ".join("?" if stride is None else str(stride) for stride in self.strides)
        offset = f", offset: {'?' if self.offset is None else self.offset}"
        return f"strided<[{strides}]{'' if self.offset == 0 else offset}>"


def _string_literal(text: str) -> str:
    escaped = (f"\\{ord(char):02X}" if char in '"\\' or char < " " else char for char in text)
    return f'"{"".join(escaped)}"'


@dataclass(frozen=True, slots=True)
class MemRefType:
    """`layout` is None for the identity, else a `StridedLayout` or an `AffineMap`."""

    shape: Shape
    element: Type
    layout: Attribute | None = None
    space: Attribute | None = None

    def __str__(self) -> str:
        space = _string_literal(self.space) if isinstance(self.space, str) else self.space
        extras = "".join(f", {extra}" for extra in (self.layout, space) if extra is not None)
        return f"memref<{_shaped(self.shape, self.element)}{extras}>"


@dataclass(frozen=True, slots=True)
class FunctionType:
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]
    # Baselines hold digests of the `repr` of types, so a new field stays out of it.
    is_variadic: bool = field(default=False, kw_only=True, repr=False)
    is_llvm: bool = field(default=False, compare=False, kw_only=True, repr=False)
    """Whether it is written `!llvm.func`."""

    def __str__(self) -> str:
        if self.is_llvm:
            inputs = ", ".join([*map(_in_llvm, self.inputs), *["..."] * self.is_variadic])
            return f"{LLVM_PREFIX}func<{''.join(map(_in_llvm, self.results)) or 'void'} ({inputs})>"
        return f"({', '.join(map(str, self.inputs))}) -> ({', '.join(map(str, self.results))})"


def _in_llvm(type: Type) -> str:
    return str(type).removeprefix(LLVM_PREFIX)


@dataclass(frozen=True, slots=True)
class StructType:
    """`!llvm.struct<(i8, f32)>`. One without a body is read as `OpaqueType`."""

    fields: tuple[Type, ...]
    is_packed: bool = False
    name: str | None = None

    def __str__(self) -> str:
        name = "" if self.name is None else f"{_string_literal(self.name)}, "
        fields = ", ".join(map(_in_llvm, self.fields))
        return f"{LLVM_PREFIX}struct<{name}{'packed ' * self.is_packed}({fields})>"


@dataclass(frozen=True, slots=True)
class ArrayType:
    """`!llvm.array<4 x f32>`."""

    count: int
    element: Type

    @property
    def fields(self) -> tuple[Type, ...]:
        return (self.element,) * self.count

    def __str__(self) -> str:
        return f"{LLVM_PREFIX}array<{self.count} x {_in_llvm(self.element)}>"


ScalarType = IntegerType | FloatType
ShapedType = TensorType | VectorType | MemRefType
AggregateType = StructType | ArrayType
Type = ScalarType | ShapedType | AggregateType | FunctionType | OpaqueType


def is_scalable(type: Type) -> bool:
    """Whether it is a scalable vector, or a container of those."""
    if isinstance(type, VectorType):
        return type.is_scalable
    if isinstance(type, StructType):
        return any(map(is_scalable, type.fields))
    return isinstance(type, TensorType | MemRefType | ArrayType) and is_scalable(type.element)


def fixed_shape(type: ShapedType) -> Shape:
    """For code that has no meaning to give to a scalable extent."""
    shape = tuple(size for size in type.shape if not isinstance(size, Scalable))
    if len(shape) != len(type.shape):
        raise Unsupported(f"the type {type} is not supported here", what="scalable vectors")
    return shape


def least_shape(type: ShapedType) -> Shape:
    """Its shape where vscale is 1, which is what the elements of a constant are listed for."""
    return tuple(size.minimum if isinstance(size, Scalable) else size for size in type.shape)


I1 = IntegerType(1)
INDEX = IntegerType(64, "index")
F16 = FloatType("f16", 5, 11)
BF16 = FloatType("bf16", 8, 8)
F32 = FloatType("f32", 8, 24)
F64 = FloatType("f64", 11, 53)
_SMALL = (
    "f8E5M2", "f8E4M3", "f8E3M4", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ",
    "f8E8M0FNU", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN",
)  # fmt: skip
FLOAT_TYPES = {float_type.name: float_type for float_type in (F16, BF16, F32, F64)}
FLOAT_TYPES |= {name: SmallFloatType(name, int(name[3]), int(name[5]) + 1) for name in _SMALL}
SCALE = FLOAT_TYPES["f8E8M0FNU"]
"""It holds only powers of two, and NaN."""

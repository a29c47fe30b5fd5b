"""A small, parser-independent form of MLIR, which the encodings interpret."""

from mlir_encodings.ir.affine import (
    AffineBinary,
    AffineConstraint,
    AffineExpr,
    AffineMap,
    AffineSet,
    Dim,
    Symbol,
)
from mlir_encodings.ir.attributes import (
    DYNAMIC,
    Attribute,
    DialectAttribute,
    Dictionary,
    Elements,
    FloatBits,
    SymbolRef,
)
from mlir_encodings.ir.operations import Block, Op, Region, Value
from mlir_encodings.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    FLOAT_TYPES,
    I1,
    INDEX,
    AggregateType,
    ArrayType,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    OpaqueType,
    PointerType,
    Scalable,
    ScalarType,
    ShapedType,
    StridedLayout,
    StructType,
    TensorType,
    Type,
    VectorType,
)

__all__ = [
    "BF16", "DYNAMIC", "F16", "F32", "F64", "FLOAT_TYPES", "I1", "INDEX", "AffineBinary",
    "AffineConstraint", "AffineExpr", "AffineMap", "AffineSet", "AggregateType", "ArrayType",
    "Attribute", "Block", "ComplexType", "DialectAttribute", "Dictionary", "Dim", "Elements",
    "FloatBits", "FloatType", "FunctionType", "IntegerType", "MemRefType", "Op", "OpaqueType",
    "PointerType", "Region", "Scalable", "ScalarType", "ShapedType", "StridedLayout", "StructType",
    "Symbol", "SymbolRef", "TensorType", "Type", "Value", "VectorType",
]  # fmt: skip

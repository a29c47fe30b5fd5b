"""How values are passed to a lowered function, and the ops that carry them there and back."""

from collections.abc import Iterator, Sequence

from mlir_encodings.dialects.llvm.conversion import lowered_type, memref_forms
from mlir_encodings.dialects.shared.descriptor_types import POINTER
from mlir_encodings.errors import Location
from mlir_encodings.ir import (
    AggregateType,
    Attribute,
    IntegerType,
    MemRefType,
    Op,
    StructType,
    Type,
    Value,
)
from mlir_encodings.ir.types import UnrankedType
from mlir_encodings.values.aggregates import leaf_types


def argument_forms(type: Type, index: IntegerType) -> Iterator[tuple[Type, ...]]:
    """The lists of arguments that may stand for one of `type`: one, or the leaves of a struct."""
    for form in result_forms(type, index):
        is_spread = isinstance(type, MemRefType | UnrankedType)
        yield tuple(leaf for _, leaf in leaf_types(form)) if is_spread else (form,)


def result_forms(type: Type, index: IntegerType) -> Iterator[Type]:
    forms = list(memref_forms(type, index)) if isinstance(type, MemRefType) else []
    yield from forms or [lowered_type(type, index)]


class Builder:
    """Collects the ops that carry values from one signature to another."""

    def __init__(self, location: Location, index: IntegerType) -> None:
        self._location, self._index = location, index
        self.ops: list[Op] = []

    def _add(self, name: str, result: Value, *operands: Value, **attributes: Attribute) -> Value:
        self.ops.append(Op(name, operands, (result,), attributes, location=self._location))
        return result

    def cast(self, value: Value, type: Type) -> Value:
        if value.type == type:
            return value
        return self._add("builtin.unrealized_conversion_cast", Value(value.name, type), value)

    def _field(self, whole: Value, position: tuple[int, ...], type: Type) -> Value:
        part = Value(field_name(whole.name, position), type)
        return self._add("llvm.extractvalue", part, whole, position=position)

    def _filled(self, name: str, type: Type, parts: dict[tuple[int, ...], Value]) -> Value:
        whole = self._add("llvm.mlir.poison", Value(name, type))
        for position, part in parts.items():
            whole = self._add("llvm.insertvalue", Value(name, type), whole, part, position=position)
        return whole

    def leaves(self, whole: Value) -> list[Value]:
        if not isinstance(whole.type, AggregateType):
            return [whole]
        return [self._field(whole, position, type) for position, type in leaf_types(whole.type)]

    def assembled(self, name: str, type: Type, leaves: Sequence[Value]) -> Value:
        if not isinstance(type, AggregateType):
            return leaves[0]
        positions = (position for position, _ in leaf_types(type))
        return self._filled(name, type, dict(zip(positions, leaves, strict=True)))

    def as_arguments(self, value: Value, form: Sequence[Type]) -> list[Value]:
        """`form` is one of its `argument_forms`."""
        if len(form) == 1:
            return [self.cast(value, form[0])]
        return self.leaves(self.cast(value, lowered_type(value.type, self._index)))

    def from_arguments(self, parts: Sequence[Value], type: Type) -> Value:
        if len(parts) == 1:
            return self.cast(parts[0], type)
        whole = self.assembled(parts[0].name, lowered_type(type, self._index), parts)
        return self.cast(whole, type)

    def slot(self, type: Type) -> Value:
        """A pointer to room for a `type` on the stack."""
        one = self._add("llvm.mlir.constant", Value("%one", IntegerType(64)), value=1)
        return self._add("llvm.alloca", Value("%slot", POINTER), one, elem_type=type)

    def store(self, value: Value, pointer: Value) -> Value:
        self.ops.append(Op("llvm.store", (value, pointer), location=self._location))
        return pointer

    def lent(self, value: Value) -> Value:
        """A pointer to `value`, which is only to be read."""
        pointer = self.store(value, self.slot(value.type))
        self.ops.append(Op("raw.lend", (pointer,), location=self._location))
        return pointer

    def load(self, pointer: Value, type: Type) -> Value:
        return self._add("llvm.load", Value(pointer.name, type), pointer)

    def packed(self, values: Sequence[Value], type: Type) -> Value:
        """Several results are returned as the fields of one struct."""
        if len(values) == 1:
            return self.cast(values[0], type)
        assert isinstance(type, StructType)
        fields = enumerate(map(self.cast, values, type.fields))
        return self._filled(values[0].name, type, {(at,): value for at, value in fields})

    def unpacked(self, whole: Value, types: Sequence[Type]) -> list[Value]:
        if len(types) == 1:
            return [self.cast(whole, types[0])]
        assert isinstance(whole.type, StructType)
        fields = [self._field(whole, (at,), type) for at, type in enumerate(whole.type.fields)]
        return list(map(self.cast, fields, types))


def field_name(name: str, position: Sequence[int]) -> str:
    return ".".join([name, *map(str, position)])

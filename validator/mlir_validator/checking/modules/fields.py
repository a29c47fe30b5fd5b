"""Passing each scalar and vector of a struct or an array by itself, as the engines need."""

from collections.abc import Sequence
from itertools import islice

from mlir_encodings.dialects.llvm.conventions import Builder, field_name
from mlir_encodings.errors import Location
from mlir_encodings.ir import INDEX, FunctionType, Op, Type, Value
from mlir_encodings.values.aggregates import leaf_types
from mlir_validator.checking.modules.adapting import Adapter, Carried


def _leaves(types: Sequence[Type]) -> list[tuple[int, Type]]:
    return [(at, leaf) for at, type in enumerate(types) for _, leaf in leaf_types(type)]


def _carried(
    values: Sequence[Value], types: Sequence[Type], place: Location, inward: bool
) -> Carried:
    build, rest = Builder(place, INDEX), iter(values)
    if not inward:
        return build.ops, [leaf for value in values for leaf in build.leaves(value)]
    groups = [(type, list(islice(rest, len(_leaves([type]))))) for type in types]
    return build.ops, [build.assembled("%whole", type, leaves) for type, leaves in groups]


class ByFields(Adapter):
    def __init__(self, function: Op) -> None:
        inner = function.attribute("function_type", FunctionType)
        self._sides = _leaves(inner.inputs), _leaves(inner.results)
        inputs, results = (tuple(type for _, type in side) for side in self._sides)
        super().__init__(function, FunctionType(inputs, results, is_variadic=inner.is_variadic))

    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        return [[at] for at, _ in self._sides[0]], [[at] for at, _ in self._sides[1]]

    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        return [
            Value(field_name(x.name, at), type) for x in inner for at, type in leaf_types(x.type)
        ]

    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        return _carried(values, self.inner_type.inputs, place, inward)

    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        return _carried(values, self.inner_type.results, place, inward)

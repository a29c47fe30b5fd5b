"""The wrappers for C, which pass each descriptor and each struct of results by a pointer."""

from __future__ import annotations

from collections.abc import Sequence

from mlir_encodings.dialects.llvm.conventions import Builder
from mlir_encodings.dialects.llvm.conversion import lowered_type
from mlir_encodings.dialects.shared.descriptor_types import POINTER
from mlir_encodings.errors import Location
from mlir_encodings.ir import FunctionType, IntegerType, MemRefType, Op, StructType, Type, Value
from mlir_validator.checking.modules.adapting import Adapter, Carried


def _returned(outer: FunctionType, index: IntegerType) -> Type | None:
    fields = tuple(lowered_type(type, index) for type in outer.results)
    return StructType(fields) if len(fields) > 1 else next(iter(fields), None)


class CInterface(Adapter):
    def __init__(self, function: Op, type: FunctionType, index: IntegerType) -> None:
        super().__init__(function, type)
        self._index, self._returned = index, _returned(type, index)
        self._skipped = int(isinstance(self._returned, StructType))
        self._slot: Sequence[Value] = ()
        """The pointer to the results, from the arguments that were carried last."""

    @staticmethod
    def of(function: Op, outer: FunctionType, index: IntegerType) -> CInterface | None:
        """None unless the function has the type of a wrapper of an `outer`."""
        inputs = [
            POINTER if isinstance(x, MemRefType) else lowered_type(x, index) for x in outer.inputs
        ]
        returned = _returned(outer, index)
        if isinstance(returned, StructType):
            inputs, returned = [POINTER, *inputs], None
        wanted = FunctionType(tuple(inputs), () if returned is None else (returned,))
        is_like = function.attributes.get("function_type") == wanted
        return CInterface(function, outer, index) if is_like else None

    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        inputs = range(self._skipped, len(self.inner_type.inputs))
        return [[at] for at in inputs], [[0] * (not self._skipped) for _ in self.type.results]

    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        pairs = zip(inner[self._skipped :], self.type.inputs, strict=True)
        return [Value(value.name, type) for value, type in pairs]

    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        build = Builder(place, self._index)

        def lowered(value: Value) -> Value:
            whole = build.cast(value, lowered_type(value.type, self._index))
            is_memref = isinstance(value.type, MemRefType)
            return build.lent(whole) if is_memref else whole

        def raised(value: Value, type: Type) -> Value:
            if isinstance(type, MemRefType):
                value = build.load(value, lowered_type(type, self._index))
            return build.cast(value, type)

        if inward:
            self._slot = [build.slot(x) for x in [self._returned] if isinstance(x, StructType)]
            return build.ops, [*self._slot, *map(lowered, values)]
        self._slot = values[: self._skipped]
        return build.ops, list(map(raised, values[self._skipped :], self.type.inputs))

    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        build = Builder(place, self._index)
        if self._returned is None:
            return [], []
        if not inward:
            whole = build.load(self._slot[0], self._returned) if self._slot else values[0]
            return build.ops, build.unpacked(whole, self.type.results)
        whole = build.packed(values, self._returned)
        if self._slot:
            build.store(whole, self._slot[0])
        return build.ops, [] if self._slot else [whole]

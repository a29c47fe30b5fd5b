"""Arguments as views of whole allocations, for a source that may reach the memory around them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mlir_encodings.dialects import raw
from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.errors import Location
from mlir_encodings.ir import FunctionType, MemRefType, Op, ScalarType, Value
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.traits import Reinterprets, View
from mlir_encodings.ir.uses import users
from mlir_validator.checking.modules.adapting import Adapter, Carried, with_outer_signature
from mlir_validator.checking.modules.readings import Reading


class _ByAllocations(Adapter):
    def __init__(self, function: Op, positions: Collection[int]) -> None:
        inner = function.attribute("function_type", FunctionType)
        self._groups = [
            raw.parts_of_view(type) if at in positions and isinstance(type, MemRefType) else [type]
            for at, type in enumerate(inner.inputs)
        ]
        self._positions = positions
        super().__init__(
            function, replace(inner, inputs=tuple(x for xs in self._groups for x in xs))
        )

    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        groups = enumerate(self._groups)
        inputs: list[Sequence[int]] = [[at] * (not n) for at, x in groups for n in range(len(x))]
        return inputs, [[at] for at in range(len(self.type.results))]

    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        return [
            Value(f"{value.name}.part{n}" if n else value.name, type)
            for value, group in zip(inner, self._groups, strict=True)
            for n, type in enumerate(group)
        ]

    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        ops, given, supply = [], [], iter(values)
        for at, group in enumerate(self._groups):
            parts = [next(supply) for _ in group]
            given.append(parts[0])
            if at in self._positions:
                given[-1] = Value(parts[0].name, self.inner_type.inputs[at])
                ops.append(raw.viewing(given[-1], parts, place))
        return ops, given

    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        return [], list(values)


def _is_reinterpreted(function: Op, memref: Value) -> bool:
    return any(
        op.has(Reinterprets) or (op.has(View) and _is_reinterpreted(function, op.results[0]))
        for op in users(function, memref)
    )


def by_allocations(reading: Reading) -> Reading | None:
    """It has all inputs of `reading` and more, so only a proof of it counts.

    Addresses in it are not linear, so that proof follows both programs trip by trip.
    """
    source, target = reading.source, reading.target
    marked = {
        at
        for side in (source, target)
        for at, name in signature_attributes(side.op, "arg_attrs")
        if name != "llvm.noalias"
    }
    positions = [
        at
        for at, value in enumerate(source.op.regions[0][0].arguments)
        if isinstance(type := value.type, MemRefType)
        and isinstance(type.element, ScalarType)
        and (type.layout is None or strides_of(type))
        and at not in marked
        and _is_reinterpreted(source.op, value)
    ]
    if not positions or source.type.inputs != target.type.inputs:
        return None
    ours, theirs = (
        with_outer_signature(x, _ByAllocations(x.op, positions)) for x in (source, target)
    )
    return replace(reading, source=ours, target=theirs)

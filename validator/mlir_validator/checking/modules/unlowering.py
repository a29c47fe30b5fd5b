"""Seeing a function in LLVM's calling convention as the function that it was lowered from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from mlir_encodings.dialects.llvm.conventions import Builder, argument_forms, result_forms
from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.dialects.shared.value_attributes import OF_A_POINTER
from mlir_encodings.errors import Location
from mlir_encodings.ir import FunctionType, IntegerType, Op, StructType, Type, Value
from mlir_encodings.ir.rewriting import with_attributes
from mlir_validator.checking.modules.adapting import Adapter, Carried


def _counts(outer: Sequence[Type], inner: Sequence[Type], index: IntegerType) -> list[int] | None:
    """How many of the `inner` arguments stand for each outer one. The first form that fits does."""
    counts, at = [], 0
    for type in outer:
        forms = (x for x in argument_forms(type, index) if tuple(inner[at : at + len(x)]) == x)
        if (form := next(forms, None)) is None:
            return None
        counts.append(len(form))
        at += len(form)
    return counts if at == len(inner) else None


def result_fields(outer: FunctionType, inner: FunctionType) -> Sequence[Type]:
    """The inner results, which are packed if there are several."""
    match inner.results:
        case [StructType(fields, is_packed=False, name=None)] if len(outer.results) > 1:
            return fields
    return inner.results


class Unlowering(Adapter):
    def __init__(
        self, function: Op, type: FunctionType, index: IntegerType, counts: list[int]
    ) -> None:
        super().__init__(function, type)
        self._index = index
        self._spans = [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]

    @staticmethod
    def of(function: Op, outer: FunctionType, index: IntegerType) -> Unlowering | None:
        """None unless lowering makes the function's type of `outer`."""
        inner = function.attribute("function_type", FunctionType)
        counts, fields = _counts(outer.inputs, inner.inputs, index), result_fields(outer, inner)
        if counts is None or len(fields) != len(outer.results):
            return None
        if any(b not in result_forms(a, index) for a, b in zip(outer.results, fields, strict=True)):
            return None
        return Unlowering(function, outer, index, counts)

    @property
    def outer(self) -> Op:
        """Lowering also respells two attributes."""
        own = self.function.attributes
        return with_attributes(
            super().outer,
            {
                "linkage": None,
                "llvm.linkage": own.get("linkage"),
                "func.varargs": self.inner_type.is_variadic or own.get("func.varargs"),
            },
        )

    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        return [range(x.start, x.stop) for x in self._spans], [[0] for _ in self.type.results]

    def is_of_a_part(self, op: Op, key: str, at: int, name: str) -> bool:
        """A memref's attributes are those of its second pointer, the aligned one."""
        firsts = (span.start for span in self._spans if span.stop - span.start > 1)
        if key != "arg_attrs" or at not in firsts:
            return False
        return name in OF_A_POINTER or (at + 1, name) not in signature_attributes(op, key)

    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        pairs = zip(self._spans, self.type.inputs, strict=True)
        return [Value(inner[span.start].name, type) for span, type in pairs]

    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        build, forms = Builder(place, self._index), [self.inner_type.inputs[x] for x in self._spans]
        if inward:
            pairs = zip(values, forms, strict=True)
            return build.ops, [x for value, form in pairs for x in build.as_arguments(value, form)]
        groups = [values[span] for span in self._spans]
        extra = values[len(self.inner_type.inputs) :]
        return build.ops, [*map(build.from_arguments, groups, self.type.inputs), *extra]

    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        build = Builder(place, self._index)
        if not values:
            return [], []
        if inward:
            return build.ops, [build.packed(values, self.inner_type.results[0])]
        return build.ops, build.unpacked(values[0], self.type.results)

"""One question: does this target function refine that source function?"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import FunctionType, MemRefType, Op, TensorType, Type
from mlir_encodings.machine import Rules
from mlir_encodings.symbols import name_of, symbol_table


@dataclass(frozen=True)
class Function:
    module: Op
    op: Op

    @property
    def type(self) -> FunctionType:
        return self.op.attribute("function_type", FunctionType)

    @cached_property
    def ops(self) -> list[Op]:
        """Every op that a call may run."""
        functions = symbol_table(self.module).reachable(self.op)
        return [op for function in functions for op in function.walk()]


@dataclass(frozen=True)
class Parameter:
    name: str
    """The source's name for it, which also names its contents in `Inputs`."""
    source_type: Type
    target_type: Type


def _compatible(first: Type, second: Type) -> bool:
    kinds = {type(first), type(second)}
    if isinstance(first, TensorType | MemRefType) and isinstance(second, TensorType | MemRefType):
        same_contents = (first.shape, first.element) == (second.shape, second.element)
        return first == second or (same_contents and len(kinds) == 2)
    return first == second


@dataclass(frozen=True)
class Problem:
    source: Function
    target: Function
    rules: Rules

    def __post_init__(self) -> None:
        source, target = self.source.type, self.target.type
        for first, second in ((source.inputs, target.inputs), (source.results, target.results)):
            if len(first) != len(second) or not all(map(_compatible, first, second)):
                raise InvalidInput(
                    f"the signatures of @{name_of(self.source.op)} differ: the source's "
                    f"({self.source.op.location}) is {source}, and the target's is {target}",
                    self.target.op.location,
                )

    @cached_property
    def parameters(self) -> list[Parameter]:
        names = [argument.name for argument in self.source.op.regions[0][0].arguments]
        if len(names) != len(self.source.type.inputs):
            raise self.source.op.invalid("has arguments that do not fit its type")
        if len(set(names)) != len(names):
            names = [f"%arg{position}" for position in range(len(names))]
        return list(map(Parameter, names, self.source.type.inputs, self.target.type.inputs))

    def function(self, is_source: bool) -> Function:
        return self.source if is_source else self.target

"""The calls that code outside makes to the module, which are all that can change a hidden global.

A replay makes those calls for real, so that no counterexample rests on a state that the module
cannot get into, or on a difference that it never shows.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Literal

from mlir_encodings.dialects.func import run_function
from mlir_encodings.dialects.shared.global_buffers import global_names, global_uses, state_globals
from mlir_encodings.dialects.shared.layouts import laid_out
from mlir_encodings.ir import FunctionType, MemRefType, Op, ShapedType, Type
from mlir_encodings.ir.symbols import definitions, is_definition, is_private
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import ONE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type, with_lanes_as_axes
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.traces import as_tensor

Time = Literal["before", "during", "after"]
_MOST_FUNCTIONS, _MOST_VALUES, _MOST_REPEATS = 4, 3, 3


@dataclass(frozen=True)
class Call:
    """A call of a public function that code outside makes around the one being checked."""

    when: Time
    """During the function, it is made by each call without a body."""
    function: str
    fill: int
    """The value of every element of every argument."""


def _public_functions(module: Op) -> dict[str, Op]:
    found = definitions(module)
    return {"::".join(path): op for path, op in found if is_definition(op) and not is_private(op)}


def _argument(m: Machine, type: Type, fill: int) -> Data:
    scalar = Scalar.constant(scalar_type(type := with_lanes_as_axes(type)), fill)
    if not isinstance(type, ShapedType):
        return scalar
    contents = Tensor.splat([ONE if size is None else size for size in m.extents(type)], scalar)
    return (
        laid_out(m, m.memory.allocate(contents), type) if isinstance(type, MemRefType) else contents
    )


class Caller:
    """Makes `calls` on one machine."""

    def __init__(self, m: Machine, problem: Problem, calls: tuple[Call, ...]) -> None:
        self._m, self._calls, self._is_calling = m, calls, False
        self._declared = _public_functions(problem.source.module) if calls else {}
        if calls:
            m.outside.call_back = lambda: self("during")

    def __call__(self, when: str) -> None:
        if not self._is_calling:
            self._is_calling = True
            for call in (call for call in self._calls if call.when == when):
                self._make(call)
            self._is_calling = False

    def _make(self, call: Call) -> None:
        m, function = self._m, _public_functions(self._m.module).get(call.function)
        if function is None or call.function not in self._declared:
            raise OutOfReach(f"there is no public function @{call.function} to call")
        inputs = function.attribute("function_type", FunctionType).inputs
        arguments = [_argument(m, type, call.fill) for type in inputs]
        results = run_function(m, function, arguments)
        name = f"the call of @{call.function} {call.when} it"
        declared = self._declared[call.function].attribute("function_type", FunctionType).inputs
        seen = [(f"result {at} of {name}", result) for at, result in enumerate(results)]
        seen += [
            (f"argument {at} after {name}", given)
            for at, (given, type) in enumerate(zip(arguments, declared, strict=False))
            if isinstance(given, MemRef) and isinstance(type, MemRefType)
        ]
        m.outside.observations += [(what, as_tensor(m, value)) for what, value in seen]


def hidden_state(problem: Problem) -> set[str]:
    """The hidden globals of either program that this function names, and that carry state."""
    return {
        name
        for module in (problem.source.module, problem.target.module)
        if problem.semantics.globals
        for op, name in global_names(module).items()
        if name in problem.semantics.globals and not global_uses(module)[op].escapes
        if name in state_globals(module)
    }


def callers_to_try(
    problem: Problem, inputs: Inputs, has_effects: bool
) -> Iterator[tuple[Call, ...]]:
    """Short histories, with arguments like what `inputs` would have the globals hold."""
    if not (hidden := hidden_state(problem)):
        return
    module, theirs = problem.source.module, _public_functions(problem.target.module)
    functions = [
        name
        for name, op in _public_functions(module).items()
        if name in theirs and not hidden.isdisjoint(Function(module, op).globals)
    ][:_MOST_FUNCTIONS]
    wanted = [c for n, c in inputs.contents.items() if n.split(" ")[0] in hidden]
    cells = (cell for contents in wanted for cell in contents.entries.values())
    whole = [int(cell) for cell in cells if isinstance(cell, int | float) and abs(cell) < 2**64]
    fills = list(dict.fromkeys([1, *whole[:_MOST_VALUES], 0]))
    times: list[Time] = ["during", "before"] if has_effects else ["before"]
    for function, fill in product(functions, fills):
        yield (Call("after", function, fill),)
        for when, count in product(times, range(1, _MOST_REPEATS + 1)):
            yield (Call(when, function, fill),) * count
    for first, second, fill in product(functions, functions, fills[:2]):
        yield Call("before", first, fill), Call("after", second, fill)
        yield Call("after", first, fill), Call("after", second, fill)

"""Inputs on which a source is defined, and the input that a counterexample names."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from soundness.calling import Arrays, dtype_of
from soundness.records import SIZE, Extent, without_details

from mlir_encodings.ir import FunctionType, Op, Type, Value
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.verdicts.report import Counterexample
from support.running import POISON, execute

MOST_ELEMENTS = 20_000
_SIZES = [(2, 3), (1, 2), (3, 5), (9, 4), (0, 2), (1, 4), (4, 6)]
_TRIES = 40
_ODD_FLOATS = [0.0, -0.0, -0.0, 1.0, -1.5, 0.1, 1e30, math.inf, -math.inf, math.nan]


@dataclass(frozen=True)
class Input:
    arguments: Arrays
    tame: bool
    """Its numbers are small and whole, so no order of a sum rounds or overflows."""
    extent: Extent


def _array(
    type: Type, shape: list[int], style: str, is_last: bool, chance: random.Random
) -> np.ndarray:
    dtype, width = dtype_of(type), scalar_type(type).width

    def number() -> float:
        if width == 1:
            return chance.randrange(2)
        if style == "roomy":  # The last argument is often an accumulator, to be subtracted from.
            return chance.randint(60, 70) if is_last and shape else chance.randint(0, 2)
        if style in ("positive", "whole") or str(type) == "index":
            return chance.randint(1, 3) if style == "positive" else chance.randint(-4, 9)
        if dtype.kind == "f":
            return chance.choice(_ODD_FLOATS) if style == "odd" else chance.uniform(-2, 2)
        limits = np.iinfo(dtype)
        edge = chance.choice([0, 1, -1, limits.min, limits.max])
        return edge if style == "odd" else chance.randint(limits.min, limits.max)

    with np.errstate(over="ignore"):
        return np.array([number() for _ in range(math.prod(shape))], dtype).reshape(shape)


def _undefined(module: Op, function: str, arguments: Arrays) -> str | None:
    outcome = execute(module, *arguments, function=function, as_source=True)
    if outcome.ub is not None:
        return outcome.ub
    return "the result has poison" if POISON in str([outcome.results, outcome.memory]) else None


def _extent(parameters: Sequence[Value], values: Sequence[tuple[Sequence[int], object]]) -> Extent:
    """`values` has each argument's shape and, if it is a scalar, its value."""
    extent = {SIZE: 0}
    for parameter, (shape, value) in zip(parameters, values, strict=True):
        declared = getattr(parameter.type, "shape", ())
        dynamic = [n for size, n in zip(declared, shape, strict=False) if size is None]
        extent[SIZE] = max([extent[SIZE], *dynamic])
        if isinstance(value, int) and not shape:
            extent[parameter.name] = abs(value)
    return extent


def extent_of(counterexample: Counterexample, function: Op) -> Extent:
    values = [(each.shape, each.values and each.values[0]) for each in counterexample.arguments]
    return _extent(function.regions[0][0].arguments, values)


def sample_inputs(module: Op, function: Op) -> tuple[list[Input], dict[str, Arrays]]:
    """Inputs on which the function is defined, and one for each reason that others were not.

    The runner sees no poison, so our interpreter has a say in which are defined.
    """
    name, parameters = name_of(function), function.regions[0][0].arguments
    chance, defined, rejected = random.Random(name), [], {}
    shapes = [getattr(parameter.type, "shape", ()) for parameter in parameters]
    is_dynamic = any(None in shape for shape in shapes)
    # Scalars are few and choose branches, so one input of each style would miss too much.
    is_varied = is_dynamic or () in shapes
    styles = ["positive", "whole", "any", "odd"] + ["whole", "any", "whole"] * is_varied
    for style, sizes in zip(styles, _SIZES, strict=False):
        for attempt in range(_TRIES if is_dynamic else 5):
            chosen = [[n or chance.choice(sizes) for n in shape] for shape in shapes]
            if attempt >= _TRIES - 2:
                chosen = [[n or sizes[0] for n in shape] for shape in shapes]
            used = {3: "positive", 4: "roomy"}.get(attempt % 5, style)
            arguments = [
                _array(parameter.type, shape, used, parameter is parameters[-1], chance)
                for parameter, shape in zip(parameters, chosen, strict=True)
            ]
            if reason := _undefined(module, name, arguments):
                rejected.setdefault(without_details(reason), arguments)
                continue
            values = [(a.shape, None if a.shape else a.item()) for a in arguments]
            defined.append(
                Input(arguments, used not in ("any", "odd"), _extent(parameters, values))
            )
            break
    return defined, rejected


def input_of(counterexample: Counterexample, signature: FunctionType) -> Arrays | None:
    """None if it is too large to run. Any value will do for poison."""
    arrays = []
    for argument, type in zip(counterexample.arguments, signature.inputs, strict=True):
        if math.prod(argument.shape) > MOST_ELEMENTS:
            return None
        cells = np.full(argument.shape, argument.fill, dtype=object)
        if argument.values is not None:
            cells = np.array(argument.values, dtype=object).reshape(argument.shape)
        for exception in argument.exceptions or ():
            cells[tuple(exception["index"])] = exception["value"]
        cells[cells == POISON] = 0
        array = cells.astype(dtype_of(type))
        arrays.append(np.asarray(array & 1) if scalar_type(type).width == 1 else array)
    return arrays

"""Inputs on which a source is defined, and the input that a counterexample names."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlir_encodings.ir import FunctionType, Op, Type
from mlir_encodings.typing_rules import scalar_type
from mlir_validator.report import Counterexample
from soundness.calling import Arrays, dtype_of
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
    largest: int
    """The largest of its dynamic sizes and scalar integers."""


def _array(type: Type, shape: list[int], style: str, chance: random.Random) -> np.ndarray:
    dtype, width = dtype_of(type), scalar_type(type).width

    def number() -> float:
        if width == 1:
            return chance.randrange(2)
        if style in ("positive", "whole") or str(type) == "index":
            return chance.randint(1, 3) if style == "positive" else chance.randint(-4, 9)
        if dtype.kind == "f":
            return chance.choice(_ODD_FLOATS) if style == "odd" else chance.uniform(-2, 2)
        limits = np.iinfo(dtype)
        edge = chance.choice([0, 1, -1, limits.min, limits.max])
        return edge if style == "odd" else chance.randint(limits.min, limits.max)

    with np.errstate(over="ignore"):
        return np.array([number() for _ in range(math.prod(shape))], dtype).reshape(shape)


def defined_inputs(module: Op, function: str, signature: FunctionType) -> Iterator[Input]:
    """The runner sees no poison, so our interpreter has a say in which inputs are defined."""
    chance = random.Random(function)
    shapes = [getattr(type, "shape", ()) for type in signature.inputs]
    is_dynamic = any(None in shape for shape in shapes)
    styles = ["positive", "whole", "any", "odd"] + ["whole", "any", "whole"] * is_dynamic
    for style, sizes in zip(styles, _SIZES, strict=False):
        for attempt in range(_TRIES if is_dynamic else 4):
            chosen = [[n or chance.choice(sizes) for n in shape] for shape in shapes]
            if attempt == _TRIES - 2:
                chosen = [[n or sizes[0] for n in shape] for shape in shapes]
            pairs = list(zip(signature.inputs, chosen, strict=True))
            used = "positive" if attempt % 4 == 3 else style
            arguments = [_array(type, shape, used, chance) for type, shape in pairs]
            outcome = execute(module, *arguments, function=function, as_source=True)
            if outcome.ub is None and POISON not in str([outcome.results, outcome.memory]):
                knobs = [abs(int(a)) for a in arguments if not a.shape and a.dtype.kind == "i"]
                for shape, array in zip(shapes, arguments, strict=True):
                    knobs += [n for size, n in zip(shape, array.shape, strict=True) if size is None]
                yield Input(arguments, used in ("positive", "whole"), max(knobs, default=0))
                break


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

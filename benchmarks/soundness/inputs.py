"""Inputs on which a source is defined, and the input that a counterexample names."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import cycle, permutations

import numpy as np
from soundness.calling import Arrays, Overlap, dtype_of
from soundness.on_cpu import VSCALE
from soundness.records import SIZE, Extent

from mlir_encodings.ir import FunctionType, MemRefType, Op, Type, Value
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.ir.traits import Launches, ParallelLoop, StructuredOp
from mlir_encodings.machine import OutOfReach
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.syntax import Program
from mlir_validator.syntax.printer import print_op
from mlir_validator.verdicts.report import Counterexample
from support.running import POISON, execute

MOST_ELEMENTS = 1_200
_SIZES = [(2, 3), (1, 2), (3, 5), (4, 7), (0, 2), (1, 4), (4, 6)]
_STYLES = ("whole", "positive", "any", "odd", "whole", "mixed", "mixed")
_TRIES = 5
_WORK = 20_000
_FEW_ELEMENTS = 40
_ODD_FLOATS = [0.0, -0.0, -0.0, 1.0, -1.5, 2.5, 0.1, 1e30, 1e-40, math.inf, -math.inf, math.nan]
_UNORDERED = (ParallelLoop, StructuredOp, Launches)
_PROMISES_APART = re.compile("noalias|distinct_objects|copy|dma_|dealloc|alignment|to_tensor")


@dataclass(frozen=True)
class Input:
    arguments: Arrays
    tame: bool
    """Its numbers are small and whole, so no order of a sum rounds or overflows."""
    extent: Extent
    overlap: Overlap | None = None


def _array(
    type: Type, shape: list[int], style: str, is_last: bool, chance: random.Random
) -> np.ndarray:
    dtype, width = dtype_of(type), scalar_type(type).width

    def number(style: str) -> float:
        style = chance.choice(("whole", "whole", "any", "odd")) if style == "mixed" else style
        if width == 1:
            return chance.randrange(2)
        if style == "roomy":  # The last argument is often an accumulator, to be subtracted from.
            return chance.randint(60, 70) if is_last and shape else chance.randint(0, 2)
        if style in ("positive", "whole") or str(type) == "index":
            return chance.randint(1, 3) if style == "positive" else chance.randint(-4, 9)
        if dtype.kind != "i":
            return chance.choice(_ODD_FLOATS) if style == "odd" else chance.uniform(-2, 2)
        limits = np.iinfo(dtype)
        edge = chance.choice([0, 1, -1, limits.min, limits.max, width - 1, limits.max // 2 + 1])
        return edge if style == "odd" else chance.randint(limits.min, limits.max)

    is_complex = dtype.kind == "c"
    numbers = [number(style) for _ in range(math.prod(shape) * (1 + is_complex))]
    with np.errstate(over="ignore"):
        return np.array(numbers, np.float32 if is_complex else dtype).view(dtype).reshape(shape)


@lru_cache(maxsize=1)
def _may_tie(module: Op) -> bool:
    return bool(re.search(r"m..num|reduce\.fm|\.sort|parallel_insert_slice", print_op(module)))


def is_defined(module: Op, function: str, arguments: Arrays) -> bool:
    """The runner sees no poison and not all UB, so our interpreter has its say."""
    cells = [each.view(np.int64) if each.dtype.kind == "c" else each for each in arguments]
    run = partial(
        execute, module, *cells, function=function, as_source=True, vscale=VSCALE, work=_WORK
    )
    try:
        outcome = run()
        # Either of two zeros or insertions may win, and the runner shows only one of the outcomes.
        if _may_tie(module) and repr(run(other_ties=True)) != repr(outcome):
            return False
    except OutOfReach:
        return False
    return outcome.ub is None and POISON not in str([outcome.results, outcome.memory])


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


def sample_inputs(module: Op, function: Op, chance: random.Random) -> list[Input]:
    """Inputs on which the function is defined. Small arguments get more of them."""
    parameters, defined = function.regions[0][0].arguments, []
    shapes = [getattr(parameter.type, "shape", ()) for parameter in parameters]
    is_small = sum(math.prod(n or 4 for n in shape) for shape in shapes) <= _FEW_ELEMENTS
    is_varied = any(None in shape or not shape for shape in shapes)
    plans = list(zip(_STYLES, _SIZES, strict=True))
    for style, sizes in (plans * (1 + is_small))[: 4 + 3 * is_varied + 4 * is_small]:
        for attempt in range(_TRIES if len(defined) < 3 else 2):
            # Sizes that must be equal are so most often if all are.
            some = sizes if attempt % 2 == 0 else [chance.choice(sizes)]
            used = {2: "whole", 3: "positive", 4: "roomy"}.get(attempt, style)
            arguments = [
                _array(
                    x.type,
                    [n or chance.choice(some) for n in shape],
                    used,
                    x is parameters[-1],
                    chance,
                )
                for x, shape in zip(parameters, shapes, strict=True)
            ]
            if is_defined(module, name_of(function), arguments):
                extent = _extent(
                    parameters, [(a.shape, None if a.shape else a.item()) for a in arguments]
                )
                defined.append(Input(arguments, used in ("positive", "whole", "roomy"), extent))
                break
        if not defined and style == "positive":
            break
    return defined


def overlapping(program: Program, function: Op, inputs: Sequence[Input]) -> list[Input]:
    """Some of `inputs` again, with one memref on another, if that cannot be UB in the source."""
    is_unordered = any(op.has(kind) for op in program.module.walk() for kind in _UNORDERED)
    if is_unordered or _PROMISES_APART.search(program.text.content):
        return []
    types = [argument.type for argument in function.regions[0][0].arguments]
    buffers = [at for at, type in enumerate(types) if isinstance(type, MemRefType)]
    pairs = [x for x in permutations(buffers, 2) if types[x[0]].element == types[x[1]].element]
    overlaps = [(*pair, shift) for shift in (1, 0) for pair in pairs if shift or pair[0] < pair[1]]
    tame = cycle([each for each in inputs if each.tame])
    return [replace(each, overlap=x) for each, x in zip(tame, overlaps[:9], strict=False)]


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
        if dtype_of(type).kind == "c":
            return None
        with np.errstate(over="ignore"):
            array = (cells if dtype_of(type).kind == "f" else _signed(cells, type)).astype(
                dtype_of(type)
            )
        arrays.append(np.asarray(array & 1) if scalar_type(type).width == 1 else array)
    return arrays


def _signed(cells: np.ndarray, type: Type) -> np.ndarray:
    half = 1 << 8 * dtype_of(type).itemsize - 1
    return np.array((cells + half) % (2 * half) - half, dtype=object)

"""A witness's inputs: as the arguments of a report, and as the start of a story."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mlir_encodings.dialects.memref.promises import DISTINCT_OBJECTS
from mlir_encodings.dialects.shared.effects import NEVER_RETURNS
from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.ir import MemRefType, Op, ScalarType
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Position, Special
from mlir_encodings.terms.choices import CHOICE
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.checking.obligations.arguments import argument_shape, size_name
from mlir_validator.checking.obligations.problem import Parameter, Problem
from mlir_validator.checking.overlap.pool import Overlap, address_name, joined, pool_name
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.explaining.witness_data import cell_to_json, sizes_in
from mlir_validator.explaining.wording import (
    as_users_read,
    detail_text,
    input_element_name,
    is_answer,
    listed,
    nested,
    number_text,
    op_text,
)
from mlir_validator.verdicts.report import Argument, Number

_MOST_VALUES = 4096
_ALWAYS_SHOWN, _MOST_SHOWN = 8, 24


def _number(type: ScalarType, cell: Cell) -> Number:
    return cell_to_json(cell if isinstance(cell, Special) else as_users_read(type, cell))


def _positions(shape: Sequence[int]) -> Iterator[Position]:
    return iter(()) if 0 in shape else itertools.product(*map(range, shape))


def _strides(inputs: Inputs, parameter: Parameter, shape: Sequence[int]) -> list[int]:
    type, dense = parameter.source_type, [math.prod(shape[at + 1 :]) for at in range(len(shape))]
    if not isinstance(type, MemRefType) or (layout := strides_of(type)) is None:
        return dense
    return [
        inputs.sizes.get(f"{parameter.name}.stride{at}", dense[at]) if stride is None else stride
        for at, stride in enumerate(layout.strides)
    ]


def _overlap(problem: Problem, name: str) -> Overlap | None:
    overlap = problem.storage
    return overlap if isinstance(overlap, Overlap) and name in overlap.names else None


def _pooled_contents(
    inputs: Inputs, parameter: Parameter, shape: Sequence[int], cell: ScalarType
) -> Contents:
    """The part of the shared memory that an argument looks at."""
    pool, type = (
        inputs.contents.get(pool_name(cell)) or Contents(),
        declared_type(parameter.source_type),
    )
    start, count = (
        inputs.sizes.get(address_name(parameter.name), 0),
        bytes_of(type) // bytes_of(cell),
    )
    strides = _strides(inputs, parameter, shape)

    def element(cells: Sequence[Cell]) -> Cell:
        numbers = [each for each in cells if not isinstance(each, Special)]
        if cell == type or len(numbers) < len(cells):
            return cells[0] if cell == type else Special.POISON
        value: Cell = literal_value(joined([Scalar.constant(cell, n) for n in numbers], type).value)
        return value

    def at(position: Position) -> Cell:
        first = (start + sum(a * b for a, b in zip(position, strides, strict=True))) * count
        return element([pool.at((first + n,)) for n in range(count)])

    def position_of(place: Position) -> Position:
        rest, parts = sum(place) // count - start, [0] * len(shape)
        for axis in sorted(range(len(shape)), key=lambda axis: -strides[axis]):
            if shape[axis] > 1 and strides[axis]:
                parts[axis], rest = divmod(rest, strides[axis])
        return tuple(parts)

    few = math.prod(shape) <= _MOST_VALUES
    positions = _positions(shape) if few else map(position_of, pool.entries)
    return Contents(
        element([pool.fill] * count), {position: at(position) for position in positions}
    )


def overlap_lines(problem: Problem, without: str | None) -> list[str]:
    """What a story starts with if it needs buffers to overlap."""
    if not isinstance(overlap := problem.storage, Overlap):
        return []
    lines = [f"This counterexample needs {listed(sorted(overlap.names))} to overlap."]
    lines += [f"Without overlap the verdict is: {without}."] * bool(without)
    if any(is_answer(name) for name in overlap.names):
        return [
            *lines,
            "If a call's result overlaps nothing, mark it llvm.noalias in its declaration.",
        ]
    return [
        *lines,
        "To promise that there is none, pass --no-may-alias, mark the arguments llvm.noalias,",
        f"or use {DISTINCT_OBJECTS}.",
    ]


def _argument(problem: Problem, inputs: Inputs, parameter: Parameter) -> Argument:
    name, type = parameter.name, parameter.source_type
    shape, element = tuple(n.low for n in argument_shape(inputs, name, type)), declared_type(type)
    contents = inputs.contents.get(name) or Contents()
    if overlap := _overlap(problem, name):
        contents = _pooled_contents(inputs, parameter, shape, overlap.cell)
    if math.prod(shape) <= _MOST_VALUES:
        values = tuple(_number(element, contents.at(position)) for position in _positions(shape))
        return Argument(name=name, type=str(type), shape=shape, values=values)
    fill = _number(element, contents.fill)
    exceptions = tuple(
        {"index": list(position), "value": value}
        for position, cell in sorted(contents.entries.items())
        if len(position) == len(shape)
        if all(0 <= at < size for at, size in zip(position, shape, strict=True))
        if repr(value := _number(element, cell)) != repr(fill)
    )
    return Argument(name=name, type=str(type), shape=shape, fill=fill, exceptions=exceptions)


def arguments_of(problem: Problem, inputs: Inputs) -> tuple[Argument, ...]:
    return tuple(_argument(problem, inputs, parameter) for parameter in problem.parameters)


def _sparse_text(fill: str, exceptions: Sequence[tuple[Sequence[int], str]]) -> str:
    others = [f"{detail_text(tuple(at))} = {text}" for at, text in exceptions if text != fill]
    return f"all {fill}" + (f", except {listed(others)}" if others else "")


def array_text(texts: Sequence[str], shape: Sequence[int]) -> str:
    """Row-major elements: in full if they are few, and else by their commonest value."""
    if len(texts) <= _ALWAYS_SHOWN:
        return nested(texts, shape)
    fill, count = Counter(texts).most_common(1)[0]
    if len(texts) <= _MOST_SHOWN and 4 * count < 3 * len(texts):
        return nested(texts, shape)
    if 2 * count < len(texts):
        return f"[{listed(texts, most=_MOST_SHOWN)}] in row-major order"
    return _sparse_text(fill, list(zip(_positions(shape), texts, strict=True)))


def _argument_line(argument: Argument, type: ScalarType) -> str:
    if argument.values is not None:
        text = array_text([number_text(value, type) for value in argument.values], argument.shape)
    else:
        others = [(e["index"], number_text(e["value"], type)) for e in argument.exceptions or ()]
        text = _sparse_text(
            number_text(0 if argument.fill is None else argument.fill, type), others
        )
    dynamic = not {"?", "["}.isdisjoint(argument.type.partition(",")[0])
    shape = f" of shape {'x'.join(map(str, argument.shape))}" * dynamic
    return f"{argument.name}: {argument.type}{shape} = {text}"


def _contents_text(contents: Contents) -> str:
    def text(cell: Cell) -> str:
        return str(cell_to_json(cell))

    if not contents.entries.keys() - {()}:
        return text(contents.at(())) if contents.entries else f"all {text(contents.fill)}"
    entries = sorted(contents.entries.items())
    return _sparse_text(text(contents.fill), [(at, text(cell)) for at, cell in entries])


def _answer_lines(name: str, contents: Contents) -> Iterator[str]:
    """What each run of a call or an opaque op gave."""
    for run in sorted({position[:1] for position in contents.entries}):
        own = {at[1:]: cell for at, cell in contents.entries.items() if at[:1] == run}
        yield f"{input_element_name(name, run)} = {_contents_text(Contents(contents.fill, own))}"
    if contents.fill != 0:
        yield f"{name}, at any other time = all {cell_to_json(contents.fill)}"


def _other_line(name: str, contents: Contents, sites: Mapping[str, Op]) -> str:
    if name.endswith(" was written before"):
        return f"{name}: {'yes' if contents.at(()) else 'no'}"
    if name.startswith(f"{CHOICE} ") and name in sites:
        runs = [str(at[0] + 1) for at, cell in sorted(contents.entries.items()) if cell]
        when = "each time" if contents.fill else f"on run {listed(runs)}"
        what = name.split(" ", 3)[3]
        return f"the target's {op_text(sites[name])} makes the unusual choice of {what}, {when}"
    if is_answer(name) and contents.entries:
        return "\n  ".join(_answer_lines(name, contents))
    if not name.startswith(UNSPECIFIED):
        return f"{name} = {_contents_text(contents)}"
    site = op_text(sites[name]) if name in sites else "allocation"
    # The first index counts the runs of the allocation, and is not worth showing if it is 0.
    if not any(position[:1] != (0,) for position in contents.entries):
        contents = Contents(contents.fill, {at[1:]: cell for at, cell in contents.entries.items()})
    side = "source" if name.startswith(f"{UNSPECIFIED} source") else "target"
    return f"unspecified contents of the {side}'s {site} = {_contents_text(contents)}"


def input_lines(
    problem: Problem, inputs: Inputs, arguments: Sequence[Argument], sites: Mapping[str, Op]
) -> list[str]:
    """`sites` has the op behind each array of unspecified contents."""
    lines, told, hidden = [], set(), hidden_state(problem)
    for parameter, argument in zip(problem.parameters, arguments, strict=True):
        type, name = declared_type(parameter.source_type), parameter.name
        lines.append(_argument_line(argument, type))
        told |= {name, *(size_name(name, axis) for axis in range(len(argument.shape)))}
        if overlap := _overlap(problem, name):
            address = inputs.sizes.get(address_name(name), 0)
            lines[-1] += f", at address {address} of the memory that arguments share"
            are_all_arguments = overlap.names <= {each.name for each in problem.parameters}
            told |= {address_name(name), *[pool_name(overlap.cell)] * are_all_arguments}
    lines += [
        f"effect {size - 1} never returns" if name == NEVER_RETURNS else f"{name} = {size}"
        for name, size in sizes_in(problem, inputs).items()
        if name not in told and "!" not in name and (size or name != NEVER_RETURNS)
    ]
    others = [
        _other_line(name, contents, sites)
        for name, contents in sorted(inputs.contents.items())
        if name not in told
        and (name in sites or not name.startswith(f"{CHOICE} "))
        and not name.startswith(f"{CHOICE} source")
        and name.split(" ")[0] not in hidden
        and any(cell != 0 for cell in (contents.fill, *contents.entries.values()))
    ]
    return [*lines, *others] or ["no arguments"]

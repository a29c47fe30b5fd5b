"""Calling a lowered function on arrays: how its arguments are laid out, and its results read.

A bufferized or lowered function takes the same words as the one on tensors does once it is lowered,
so one caller serves a source, its target and all the mutants.
"""

import io
import itertools
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from mlir_encodings.ir import (
    ComplexType,
    FloatType,
    FunctionType,
    MemRefType,
    StridedLayout,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.values.typing_rules import scalar_type

Arrays = Sequence[np.ndarray]
Buffer = TensorType | MemRefType
Overlap = tuple[int, int, int]
"""Two arguments, and by how many elements the second starts after the first."""
_MARGIN = 64
_MOST_BYTES = 1 << 26
_ELEMENTS = {"i1", "i8", "i16", "i32", "i64", "index", "f16", "f32", "f64", "complex<f32>"}
_ELEMENTS |= {"ui8", "ui16", "ui32", "ui64"}


@dataclass(frozen=True)
class Interface:
    """What code outside sees of a function."""

    function: str
    signature: FunctionType
    globals: tuple[tuple[str, MemRefType], ...] = ()
    """The public ones."""
    callees: tuple[tuple[str, FunctionType], ...] = ()
    """The functions without a body."""


def can_pass(type: Type) -> bool:
    element = getattr(type, "element", type)
    if isinstance(type, VectorType) and (
        len(type.shape) != 1 or type.is_scalable or str(element) == "i1"
    ):
        return False
    is_plain = isinstance(getattr(type, "layout", None), StridedLayout | None)
    return is_plain and str(element) in _ELEMENTS and not getattr(type, "space", None)


def dtype_of(type: Type) -> np.dtype:
    element = scalar_type(type)
    kind = (
        "c" if isinstance(element, ComplexType) else "f" if isinstance(element, FloatType) else "i"
    )
    return np.dtype(f"{kind}{max(element.width // 8, 1)}")


def _lowered(type: Type) -> str:
    if isinstance(type, ComplexType):
        return f"!llvm.struct<({type.part}, {type.part})>"
    if isinstance(type, Buffer):
        arrays = f", array<{len(type.shape)} x i64>" * 2 * bool(type.shape)
        return f"!llvm.struct<(ptr, ptr, i64{arrays})>"
    return str(type).replace("index", "i64").replace("ui", "i")


def _words(type: Type) -> list[str]:
    if isinstance(type, Buffer):
        return ["!llvm.ptr"] * 2 + ["i64"] * (1 + 2 * len(type.shape))
    return [_lowered(type)]


def byte_count(type: Type) -> int:
    return math.prod(getattr(type, "shape", ())) * dtype_of(type).itemsize


def _room(type: Type) -> int:
    """The bytes that each of its words takes in an input."""
    return 8 if isinstance(type, Buffer) else -(-byte_count(type) // 8) * 8


def _returned(results: Sequence[Type]) -> str:
    parts = list(map(_lowered, results))
    return f"!llvm.struct<({', '.join(parts)})>" if len(parts) > 1 else "".join(parts) or "()"


class Code:
    """The body of a function in the LLVM dialect."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers = itertools.count()

    def let(self, expression: str) -> str:
        self.lines.append(f"{(name := f'%v{next(self._numbers)}')} = {expression}")
        return name

    def constant(self, number: int) -> str:
        return self.let(f"llvm.mlir.constant({number} : i64) : i64")

    def address(self, base: str, offset: str, element: str = "i8") -> str:
        types = f"(!llvm.ptr, i64) -> !llvm.ptr, {element}"
        return self.let(f"llvm.getelementptr {base}[{offset}] : {types}")

    def symbol(self, name: str) -> str:
        return self.let(f"llvm.mlir.addressof @{name} : !llvm.ptr")

    def write(self, start: str, size: str) -> None:
        out = self.let("llvm.mlir.constant(1 : i32) : i32")
        self.let(f"llvm.call @write({out}, {start}, {size}) : (i32, !llvm.ptr, i64) -> i64")

    def write_value(self, value: str, type: str, size: int) -> None:
        slot = self.let(f"llvm.alloca {self.constant(1)} x {type} : (i64) -> !llvm.ptr")
        self.lines.append(f"llvm.store {value}, {slot} : {type}, !llvm.ptr")
        self.write(slot, self.constant(size))

    def function(self, header: str) -> str:
        return "\n".join([f"llvm.func {header} {{", *self.lines, "}"])


def _write_buffer(code: Code, value: str, type: Buffer) -> None:
    """Its descriptor, where in the input it starts if it is there, and all that it spans."""
    let, constant = code.let, code.constant

    def part(at: str) -> str:
        return let(f"llvm.extractvalue {value}[{at}] : {_lowered(type)}")

    span = one = constant(1)
    for axis in range(len(type.shape)):
        last = let(f"llvm.sub {part(f'3, {axis}')}, {one} : i64")
        reach = let(f"llvm.mul {last}, {part(f'4, {axis}')} : i64")
        span = let(f"llvm.add {span}, {reach} : i64")
    span = let(f"llvm.intr.smax({span}, {constant(0)}) : (i64, i64) -> i64")
    length = let(f"llvm.mul {span}, {constant(dtype_of(type).itemsize)} : i64")
    length = let(f"llvm.intr.umin({length}, {constant(_MOST_BYTES)}) : (i64, i64) -> i64")
    start = code.address(part("1"), part("2"), _lowered(type.element))
    ours, theirs = (let(f"llvm.ptrtoint {each} : !llvm.ptr to i64") for each in (start, "%input"))
    place = let(f"llvm.sub {ours}, {theirs} : i64")
    code.write_value(value, _lowered(type), 8 * len(_words(type)))
    code.write_value(let(f"llvm.intr.umin({place}, %size) : (i64, i64) -> i64"), "i64", 8)
    code.write_value(length, "i64", 8)
    code.write(start, length)


def invoker(name: str, signature: FunctionType) -> str:
    """Calls a function on a packed input. It writes out the results, the input and the history."""
    code, arguments, words, at = Code(), [], [], 0
    for type in signature.inputs:
        for word in _words(type):
            place, loaded = (
                code.address("%input", code.constant(at)),
                word.replace("!llvm.ptr", "i64"),
            )
            value = code.let(f"llvm.load {place} {{alignment = 8}} : !llvm.ptr -> {loaded}")
            arguments.append(code.address("%input", value) if word == "!llvm.ptr" else value)
            words.append(word)
            at += _room(type)
    whole = _returned(signature.results)
    call = f"llvm.call %function({', '.join(arguments)}) : !llvm.ptr, ({', '.join(words)})"
    code.lines.append("llvm.call @fill_stack() : () -> ()")
    code.lines.append(f"{'%all = ' * bool(signature.results)}{call} -> {whole}")
    for at, type in enumerate(signature.results):
        is_one_of_many = len(signature.results) > 1
        value = code.let(f"llvm.extractvalue %all[{at}] : {whole}") if is_one_of_many else "%all"
        if isinstance(type, Buffer):
            _write_buffer(code, value, type)
        else:
            code.write_value(value, _lowered(type), byte_count(type))
    code.write("%input", "%size")
    code.write(code.symbol("history"), code.constant(8))
    code.lines.append("llvm.return")
    return code.function(f"@{name}(%function: !llvm.ptr, %input: !llvm.ptr, %size: i64)")


def can_stand_in(signature: FunctionType) -> bool:
    def is_number(type: Type) -> bool:
        return str(type) in _ELEMENTS and not isinstance(type, ComplexType)

    def is_never_empty(type: Type) -> bool:
        return isinstance(type, MemRefType) and can_pass(type) and all(type.shape)

    types = [type.element if is_never_empty(type) else type for type in signature.inputs]
    return len(signature.results) < 2 and all(map(is_number, (*types, *signature.results)))


def stand_in(name: str, symbol: str, signature: FunctionType) -> str:
    """A body for a declaration. It notes its numbers, and the first element of each buffer, which
    it then overwrites. What it gives depends on all that was noted before.
    """
    code, parameters = Code(), []
    let = code.let

    def note(word: str) -> str:
        return let(f"llvm.call @note({word}) : (i64) -> i64")

    def word_of(value: str, type: str) -> str:
        if type.startswith("f"):
            is_nan = let(f'llvm.fcmp "uno" {value}, {value} : {type}')
            other = let(f"llvm.mlir.constant(0.25 : {type}) : {type}")
            value = let(f"llvm.select {is_nan}, {other}, {value} : i1, {type}")
            value, type = let(f"llvm.bitcast {value} : {type} to i{type[1:]}"), f"i{type[1:]}"
        return value if type == "i64" else let(f"llvm.zext {value} : {type} to i64")

    def number_of(word: str, type: str) -> str:
        cast = "sitofp" if type.startswith("f") else "trunc"
        return word if type == "i64" else let(f"llvm.{cast} {word} : i64 to {type}")

    answer = note(code.constant(zlib.crc32(name.encode())))
    for at, type in enumerate(signature.inputs):
        parameters += [f"%a{at}_{number}: {word}" for number, word in enumerate(_words(type))]
        if isinstance(type, MemRefType):
            element = _lowered(type.element)
            first = code.address(f"%a{at}_1", f"%a{at}_2", element)
            answer = note(word_of(let(f"llvm.load {first} : !llvm.ptr -> {element}"), element))
            code.lines.append(
                f"llvm.store {number_of(answer, element)}, {first} : {element}, !llvm.ptr"
            )
        else:
            answer = note(word_of(f"%a{at}_0", _lowered(type)))
    results = [f"{number_of(answer, _lowered(x))} : {_lowered(x)}" for x in signature.results]
    code.lines.append(f"llvm.return {''.join(results)}")
    arrow = f" -> {_returned(signature.results)}" * bool(results)
    return code.function(f"@{symbol}({', '.join(parameters)}){arrow}")


class Packed:
    """An input as bytes: a word for each lowered argument, and then the buffers."""

    def __init__(
        self, interface: Interface, arguments: Arrays, overlap: Overlap | None = None
    ) -> None:
        self._interface, self._views, types = interface, [], interface.signature.inputs
        first, second, shift = overlap or (None, None, 0)
        layouts = {
            at: _layout(x, arguments[at].shape)
            for at, x in enumerate(types)
            if isinstance(x, Buffer)
        }
        starts, end = {}, sum(len(_words(type)) * _room(type) for type in types)
        for at, (offset, _, span) in layouts.items():
            if at != second:
                reach = shift + layouts[second][0] + layouts[second][2] if at == first else 0
                starts[at] = end + 2 * _MARGIN - end % _MARGIN
                end = starts[at] + max(offset + span, reach) * arguments[at].itemsize
        if overlap:
            starts[second] = starts[first] + shift * arguments[second].itemsize
        data, words = bytearray(b"\x55" * (end + 2 * _MARGIN - end % _MARGIN)), b""
        self._is_foreign = np.ones(len(data), bool)
        """The bytes that belong to no argument."""
        for at, (type, array) in enumerate(zip(types, arguments, strict=True)):
            if at not in layouts:
                words += array.tobytes().ljust(_room(type), b"\0")
                continue
            offset, strides, _ = layouts[at]
            words += np.array(
                [starts[at]] * 2 + [offset, *array.shape, *strides], np.int64
            ).tobytes()
            start, steps = (
                starts[at] + offset * array.itemsize,
                [n * array.itemsize for n in strides],
            )
            np.ndarray(array.shape, array.dtype, data, start, steps)[...] = array
            as_strided(self._is_foreign[start:], (*array.shape, array.itemsize), (*steps, 1))[
                ...
            ] = False
            if isinstance(type, MemRefType):
                self._views.append((array.shape, array.dtype, start, steps))
        self.data = words + data[len(words) :]

    def outputs(self, stream: io.BytesIO, size: int) -> list[np.ndarray]:
        """All that the caller sees. Raises `ValueError` if the run ended early."""
        found = [
            x for type in self._interface.signature.results for x in _result(stream, type, size)
        ]
        after = _read(stream, size + 8)
        found += [np.ndarray(*view[:2], after, *view[2:]) for view in self._views]
        found.append(np.frombuffer(after, np.uint8, len(self.data))[self._is_foreign])
        found.append(np.frombuffer(after, np.int64, 1, size))
        return found + [_value(stream, type) for _, type in self._interface.globals]


def _layout(type: Buffer, shape: tuple[int, ...]) -> tuple[int, list[int], int]:
    """The offset, strides and span. Strides that the type leaves open are the tightest."""
    layout = getattr(type, "layout", None)
    strides = list(layout.strides) if layout else [None] * len(shape)
    span = 1 + sum((step or 0) * max(n - 1, 0) for step, n in zip(strides, shape, strict=True))
    for axis in reversed(range(len(shape))):
        if strides[axis] is None:
            strides[axis], span = span, span * max(shape[axis], 1)
    return (layout.offset or 0) if layout else 0, strides, span


def _read(stream: io.BytesIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise ValueError("the output is cut short")
    return data


def _numbers(array: np.ndarray, type: Type) -> np.ndarray:
    """An `i1` is the lowest bit of its byte."""
    return array & 1 if scalar_type(type).width == 1 else array


def _value(stream: io.BytesIO, type: Type) -> np.ndarray:
    return _numbers(np.frombuffer(_read(stream, byte_count(type)), dtype_of(type)), type)


def _result(stream: io.BytesIO, type: Type, size: int) -> list[np.ndarray]:
    if not isinstance(type, Buffer):
        return [_value(stream, type)]
    rank, dtype = len(type.shape), dtype_of(type)
    *words, place, length = np.frombuffer(_read(stream, 8 * (5 + 2 * rank)), np.int64).tolist()
    data, shape = _read(stream, length), words[3 : 3 + rank]
    if 0 in shape:
        return [np.zeros(shape, dtype), np.array(size)]
    if not data or math.prod(shape) > _MOST_BYTES:
        raise ValueError("no buffer has this descriptor")
    array = np.ndarray(shape, dtype, data, 0, [n * dtype.itemsize for n in words[3 + rank :]])
    return [_numbers(array, type), np.array(place if isinstance(type, MemRefType) else size)]

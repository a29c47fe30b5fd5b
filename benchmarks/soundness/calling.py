"""Calling a lowered function on arrays: how its arguments are laid out, and its results read.

A bufferized function takes the same words as the one on tensors does once it is lowered, so one
caller serves a source, its target and all the mutants.
"""

import io
import itertools
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided

from mlir_encodings.ir import FloatType, FunctionType, MemRefType, ShapedType, Type
from mlir_encodings.values.typing_rules import scalar_type

Arrays = Sequence[np.ndarray]
_MARGIN = 256


def dtype_of(type: Type) -> np.dtype:
    element = scalar_type(type)
    return np.dtype(f"{'f' if isinstance(element, FloatType) else 'i'}{max(element.width // 8, 1)}")


def _words(type: Type) -> list[str]:
    if isinstance(type, ShapedType):
        return ["!llvm.ptr"] * 2 + ["i64"] * (1 + 2 * len(type.shape))
    return [str(type).replace("index", "i64")]


def _returned(type: Type) -> str:
    if not isinstance(type, ShapedType):
        return _words(type)[0]
    return (
        f"!llvm.struct<(ptr, ptr, i64{f', array<{len(type.shape)} x i64>' * 2 * bool(type.shape)})>"
    )


def invoker(signature: FunctionType) -> str:
    """Calls a function on a packed input. It writes out the results, and then the input."""
    lines, numbers = [], itertools.count()

    def let(expression: str) -> str:
        lines.append(f"{(name := f'%v{next(numbers)}')} = {expression}")
        return name

    def constant(number: int) -> str:
        return let(f"llvm.mlir.constant({number} : i64) : i64")

    def address(base: str, offset: str, element: str = "i8") -> str:
        return let(
            f"llvm.getelementptr {base}[{offset}] : (!llvm.ptr, i64) -> !llvm.ptr, {element}"
        )

    def write(start: str, size: str) -> None:
        let(f"llvm.call @write({out}, {start}, {size}) : (i32, !llvm.ptr, i64) -> i64")

    def write_word(value: str, type: str = "i64") -> None:
        lines.append(f"llvm.store {value}, {slot} : {type}, !llvm.ptr")
        write(slot, constant(8))

    def write_buffer(value: str, type: ShapedType) -> None:
        def part(at: str) -> str:
            return let(f"llvm.extractvalue {value}[{at}] : {_returned(type)}")

        span = constant(1)
        for axis in range(len(type.shape)):
            size, stride = part(f"3, {axis}"), part(f"4, {axis}")
            write_word(size)
            write_word(stride)
            last = let(f"llvm.sub {size}, {constant(1)} : i64")
            span = let(f"llvm.add {span}, {let(f'llvm.mul {last}, {stride} : i64')} : i64")
        span = let(f"llvm.intr.smax({span}, {constant(0)}) : (i64, i64) -> i64")
        length = let(f"llvm.mul {span}, {constant(dtype_of(type).itemsize)} : i64")
        write_word(length)
        write(address(part("1"), part("2"), _words(type.element)[0]), length)

    out, slot = (
        let("llvm.mlir.constant(1 : i32) : i32"),
        let(f"llvm.alloca {constant(1)} x i64 : (i64) -> !llvm.ptr"),
    )
    words, arguments = [word for type in signature.inputs for word in _words(type)], []
    for at, word in enumerate(words):
        place = address("%input", constant(8 * at))
        value = let(f"llvm.load {place} : !llvm.ptr -> {word.replace('!llvm.ptr', 'i64')}")
        arguments.append(address("%input", value) if word == "!llvm.ptr" else value)
    parts = [_returned(type) for type in signature.results]
    whole = f"!llvm.struct<({', '.join(parts)})>" if len(parts) > 1 else "".join(parts) or "()"
    call = (
        f"llvm.call %function({', '.join(arguments)}) : !llvm.ptr, ({', '.join(words)}) -> {whole}"
    )
    returned = let(call) if parts else lines.append(call)
    for at, type in enumerate(signature.results):
        value = let(f"llvm.extractvalue {returned}[{at}] : {whole}") if parts[1:] else returned
        write_buffer(value, type) if isinstance(type, ShapedType) else write_word(value, parts[at])
    write("%input", "%size")
    header = "llvm.func @invoke(%function: !llvm.ptr, %input: !llvm.ptr, %size: i64) {"
    return "\n".join([header, *lines, "llvm.return", "}"])


class Packed:
    """An input as bytes: a word for each lowered argument, and then the buffers."""

    def __init__(self, signature: FunctionType, arguments: Arrays) -> None:
        self._signature, self._views = signature, []
        words, body = b"", b""
        start = 8 * sum(len(_words(type)) for type in signature.inputs)
        for type, array in zip(signature.inputs, arguments, strict=True):
            if not isinstance(type, ShapedType):
                words += array.tobytes().ljust(8, b"\0")
                continue
            offset, strides, span = _layout(type, array.shape)
            flat = np.zeros(offset + span, array.dtype)
            steps = [stride * array.itemsize for stride in strides]
            as_strided(flat[offset:], array.shape, steps)[...] = array
            body += b"\x55" * (_MARGIN - (start + len(body)) % 64)
            at = start + len(body)
            body += flat.tobytes()
            words += np.array([at, at, offset, *array.shape, *strides], np.int64).tobytes()
            if isinstance(type, MemRefType):
                self._views.append((array.shape, array.dtype, at + offset * array.itemsize, steps))
        self.data = words + body + b"\x55" * (_MARGIN - (start + len(body)) % 64)

    def outputs(self, stream: io.BytesIO, size: int) -> list[np.ndarray]:
        """The results and the memref arguments. Raises `ValueError` if the run ended early."""
        found = [_result(stream, type) for type in self._signature.results]
        if len(after := stream.read(size)) < size:
            raise ValueError("the output is cut short")
        return found + [np.ndarray(*view[:2], after, *view[2:]) for view in self._views]


def _layout(type: ShapedType, shape: tuple[int, ...]) -> tuple[int, list[int], int]:
    """The offset, strides and span. Strides that the type leaves open are the tightest."""
    layout = getattr(type, "layout", None)
    strides = list(layout.strides) if layout else [None] * len(shape)
    span = 1 + sum((step or 0) * max(n - 1, 0) for step, n in zip(strides, shape, strict=True))
    for axis in reversed(range(len(shape))):
        if strides[axis] is None:
            strides[axis], span = span, span * max(shape[axis], 1)
    return (layout.offset or 0) if layout else 0, strides, span


def _result(stream: io.BytesIO, type: Type) -> np.ndarray:
    dtype = dtype_of(type)
    if not isinstance(type, ShapedType):
        return np.frombuffer(stream.read(8), dtype, 1).reshape(())
    count = 2 * len(type.shape) + 1
    *pairs, length = np.frombuffer(stream.read(8 * count), np.int64, count).tolist()
    data, shape = stream.read(length), pairs[::2]
    if 0 in shape:
        return np.zeros(shape, dtype)
    if len(data) < length or not data:
        raise ValueError("the output is cut short")
    return np.ndarray(shape, dtype, data, 0, [stride * dtype.itemsize for stride in pairs[1::2]])

"""Running functions natively under mlir-runner, as an independent account of what ops mean.

A call is a tuple `(function name, *arguments)`, with arguments as `execute` takes them. All calls
run in one process, so what one stores in a global is there for the next.
"""

import itertools
import math
import re
import subprocess

import numpy as np

from mlir_encodings.ir import (
    INDEX,
    Elements,
    MemRefType,
    ShapedType,
    TensorType,
    VectorType,
)
from mlir_encodings.ir.symbols import definitions
from mlir_encodings.terms import elements
from mlir_validator.syntax import Text, read_program
from mlir_validator.syntax.printer import attribute_text
from mlir_validator.workflows.triage.reproducer.constants import bits_of, splat
from mlir_validator.workflows.triage.reproducer.lowering import IEEE_ONLY, library_of, lowering
from support.needs import need_tool
from support.running import POISON, Outcome, execute


def _number(value):
    return 0 if isinstance(value, str) else value


def _cells(type, argument):
    """The argument as an array. An empty list stands for any shape with no elements."""
    cells = np.array(argument, dtype=object)
    if cells.ndim < len(type.shape):
        return cells.reshape(cells.shape + tuple(n or 0 for n in type.shape[cells.ndim :]))
    return cells


class _Main:
    """Writes a function that makes the calls and prints all that they give, 64 bits to a line."""

    def __init__(self):
        self.lines, self.numbers = [], itertools.count()

    def name(self):
        return f"%v{next(self.numbers)}"

    def let(self, expression):
        name = self.name()
        self.lines.append(f"{name} = {expression}")
        return name

    def each(self, sizes, body, point=()):
        if not sizes:
            return body(", ".join(point))
        position = self.name()
        self.lines.append(f"scf.for {position} = %zero to {sizes[0]} step %one {{")
        self.each(sizes[1:], body, (*point, position))
        self.lines.append("}")

    def argument(self, type, argument):
        if not isinstance(type, ShapedType):
            return self.let(f"arith.constant {attribute_text(splat(type, _number(argument)))}")
        cells = _cells(type, argument)
        static = type if isinstance(type, VectorType) else TensorType(cells.shape, type.element)
        dense = Elements(static, tuple(bits_of(type, _number(cell)) for cell in cells.flat))
        value = self.let(f"arith.constant {attribute_text(dense)}")
        if isinstance(type, MemRefType):
            return self.buffer(type, value, static)
        return value if static == type else self.let(f"tensor.cast {value} : {static} to {type}")

    def buffer(self, type, contents, static):
        """A memref that holds `contents`. Strides that its type leaves open are the tightest."""
        shape = static.shape
        strides = list(type.layout.strides if type.layout else [None] * len(shape))
        offset = (type.layout.offset or 0) if type.layout else 0
        span = 1 + sum((step or 0) * max(n - 1, 0) for step, n in zip(strides, shape, strict=True))
        for axis in reversed(range(len(shape))):
            if strides[axis] is None:
                strides[axis], span = span, span * max(shape[axis], 1)
        flat = MemRefType((offset + span,), type.element, None, type.space)
        layout = f"strided<{strides}, offset: {offset}>" if type.layout else None
        exact = MemRefType(shape, type.element, layout, type.space)
        view = self.let(
            f"memref.reinterpret_cast {self.let(f'memref.alloc() : {flat}')} to offset: [{offset}],"
            f" sizes: {list(shape)}, strides: {strides} : {flat} to {exact}"
            if type.layout
            else f"memref.alloc() : {exact}"
        )

        def store(at):
            element = self.let(f"tensor.extract {contents}[{at}] : {static}")
            self.lines.append(f"memref.store {element}, {view}[{at}] : {exact}")

        self.each([self.let(f"arith.constant {size} : index") for size in shape], store)
        return self.let(f"memref.cast {view} : {exact} to {type}")

    def show(self, value, type):
        if isinstance(type, VectorType):
            for at in np.ndindex(*type.shape):
                lane = self.let(f"vector.extract {value}{list(at)} : {type.element} from {type}")
                self.show(lane, type.element)
        elif isinstance(type, ShapedType):
            kind, read = (
                ("tensor", "extract") if isinstance(type, TensorType) else ("memref", "load")
            )
            axes = [self.let(f"arith.constant {axis} : index") for axis in range(len(type.shape))]
            sizes = [self.let(f"{kind}.dim {value}, {axis} : {type}") for axis in axes]
            for size in sizes:
                self.show(size, INDEX)
            load = f"{kind}.{read} {value}"
            self.each(sizes, lambda at: self.show(self.let(f"{load}[{at}] : {type}"), type.element))
        else:
            self.show_scalar(value, type)

    def show_scalar(self, value, type):
        bits, wide = f"i{type.width}", f"i{(type.width // 64 + 2) * 64}"
        if str(type) != bits:
            cast = "index_cast" if type == INDEX else "bitcast"
            value = self.let(f"arith.{cast} {value} : {type} to {bits}")
        value = self.let(f"arith.extui {value} : {bits} to {wide}")
        for low in range(0, type.width, 64):
            part = self.let(
                f"arith.shrui {value}, {self.let(f'arith.constant {low} : {wide}')} : {wide}"
            )
            self.lines.append(
                f"vector.print {self.let(f'arith.trunci {part} : {wide} to i64')} : i64"
            )

    def call(self, name, signature, arguments):
        pairs = zip(signature.inputs, arguments, strict=True)
        values = [self.argument(type, argument) for type, argument in pairs]
        results = [self.name() for _ in signature.results]
        assigned = f"{', '.join(results)} = " if results else ""
        self.lines.append(f"{assigned}func.call @{name}({', '.join(values)}) : {signature}")
        for value, type in zip(results, signature.results, strict=True):
            self.show(value, type)
        for value, type in zip(values, signature.inputs, strict=True):
            if isinstance(type, MemRefType):
                self.show(value, type)

    def added_to(self, text):
        start = "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index"
        main = "\n".join(["func.func @run_all_calls() {", start, *self.lines, "return", "}\n"])
        end = text.rindex("}") if re.search(r"^\s*module\b", text, re.MULTILINE) else len(text)
        return f"{text[:end]}\n{main}{text[end:]}"


def _read(words, type):
    """The value that `_Main.show` printed."""
    if not isinstance(type, ShapedType):
        bits = sum(next(words) % 2**64 << low for low in range(0, type.width, 64))
        return elements.decode(type, bits)
    shape = type.shape if isinstance(type, VectorType) else [next(words) for _ in type.shape]
    flat = [_read(words, type.element) for _ in range(math.prod(shape))]
    return np.array(flat, dtype=object).reshape(shape).tolist()


def _output(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, f"{command[0]} gave {done.returncode}:\n{done.stderr[:3000]}"
    return done.stdout


def optimised(text, *passes):
    return _output([need_tool("mlir-opt-22"), *passes], text)


def run_natively(text, calls, first_passes=()):
    """An `Outcome` for each call. `first_passes` are mlir-opt flags that run before the usual."""
    optimiser, runner = need_tool("mlir-opt-22"), need_tool("mlir-runner-22")
    functions = dict(definitions(read_program(Text("test.mlir", text)).module))
    main = _Main()
    for name, *arguments in calls:
        main.call(name, functions[name,].attributes["function_type"], arguments)
    lowered = _output([optimiser, *first_passes, *lowering()], main.added_to(text))
    library = library_of(runner)
    options = ["-e", "run_all_calls", "--entry-point-result=void", f"--shared-libs={library}"]
    options += ["-O0", "-enable-matrix"] * ("llvm.intr.matrix" in lowered)
    words = map(int, _output([runner, *options, *IEEE_ONLY], lowered).split())
    outcomes = []
    for name, *_ in calls:
        function = functions[name,]
        results = [_read(words, type) for type in function.attributes["function_type"].results]
        buffers = [x for x in function.regions[0][0].arguments if isinstance(x.type, MemRefType)]
        outcomes.append(Outcome(results, {x.name: _read(words, x.type) for x in buffers}, None))
    return outcomes


def differences(ours, native, tolerance=0.0, at=()):
    """(position, ours, native) wherever the bits differ and ours is not poison."""
    if isinstance(ours, list) and isinstance(native, list) and len(ours) == len(native):
        pairs = enumerate(zip(ours, native, strict=True))
        return [found for n, pair in pairs for found in differences(*pair, tolerance, (*at, n))]
    if isinstance(ours, float) and isinstance(native, float):
        close = tolerance and math.isclose(ours, native, rel_tol=tolerance)
        return [] if close or ours.hex() == native.hex() else [(at, ours, native)]
    return [] if ours in (POISON, native) else [(at, ours, native)]


def assert_agrees_with_runner(text, calls, first_passes=(), tolerance=0.0, lowered=None, vscale=1):
    """Results and memref arguments agree with `execute`, whose outcomes are returned.

    Calls with UB and poison elements are left out, but each function needs one call without UB.
    `lowered` is run in the place of `text`, if it is given.
    """
    outcomes = [
        execute(text, *arguments, function=name, vscale=vscale) for name, *arguments in calls
    ]
    kept = [(call, ours) for call, ours in zip(calls, outcomes, strict=True) if ours.ub is None]
    untested = {call[0] for call in calls} - {call[0] for call, _ in kept}
    assert not untested, f"every call of {sorted(untested)} has UB: {[x.ub for x in outcomes]}"
    natives = run_natively(lowered or text, [call for call, _ in kept], first_passes)
    faults = []
    for (call, ours), native in zip(kept, natives, strict=True):
        found = differences(ours.results, native.results, tolerance, ("results",))
        for name, contents in native.memory.items():
            found += differences(ours.memory[name], contents, tolerance, (name,))
        if found:
            faults.append(f"{str(call)[:300]}: (where, ours, native) = {found[:4]}")
    assert not faults, "\n".join(faults[:20])
    return outcomes

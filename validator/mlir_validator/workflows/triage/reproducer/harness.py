"""The `main` that builds the witness, calls both programs, and compares what they give."""

import itertools
import math
from collections.abc import Sequence

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import (
    ComplexType,
    Elements,
    FloatType,
    IntegerType,
    MemRefType,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    Value,
    VectorType,
)
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.symbols import definitions
from mlir_encodings.ir.traits import Global
from mlir_encodings.machine.inputs import Cell, Contents, Position, Special
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.syntax.printer import attribute_text
from mlir_validator.workflows.triage.evidence import Difference, Evidence
from mlir_validator.workflows.triage.reproducer.code import WRONG, Code
from mlir_validator.workflows.triage.reproducer.constants import bits_of
from mlir_validator.workflows.triage.reproducer.sides import Side

TARGET_STARTS = "running the target"
_MOST_LISTED, _MOST_ALLOCATED = 64, 1 << 27


def _number(cell: Cell) -> int | float:
    if isinstance(cell, Special):
        raise Unsupported("the witness has a poison argument, which no machine value stands for")
    return cell


def _parsed(text: str) -> int | float:
    if text in ("false", "true"):
        return int(text == "true")
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        raise Unsupported(f"the source cannot run, and gives no one number but {text}") from None


class Harness:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._inputs, self._code = evidence, evidence.inputs, Code()

    def main(
        self, source: Side, target: Side, compared: Sequence[tuple[str, Position]] | None
    ) -> str:
        """Compares those elements: the shapes if there are none, and nothing for `None`."""
        self._code.say("running the source")
        ours = self._call(source)
        self._code.say(TARGET_STARTS)
        # So that a crash of the target loses nothing that was printed.
        null = self._code.let("llvm.mlir.zero : !llvm.ptr", IntegerType(64))
        self._code.let(f"llvm.call @fflush({null.name}) : (!llvm.ptr) -> i32", IntegerType(32))
        theirs = self._call(target)
        if compared is None:
            return self._code.function("@main", (), ())
        for name in [] if compared else [name for name in ours if name in theirs]:
            for axis in range(len(getattr(ours[name].type, "shape", ()))):
                sizes = (self._code.size(side[name], axis) for side in (ours, theirs))
                self._compare(f"size {axis} of {name}", *sizes)
        for name, index in compared:
            if name not in ours or name not in theirs:
                raise Unsupported(f"the difference is in {name}, which main cannot see")
            pair = (self._element(side[name], index) for side in (ours, theirs))
            self._compare(f"{name} at {list(index)}" if index else name, *pair)
        return self._code.function("@main", (), ())

    def main_of_target(self, target: Side, compared: Sequence[Difference]) -> str:
        """For a source that cannot run: compares the target with the values that it should give."""
        self._code.say(TARGET_STARTS)
        seen = self._call(target)
        for each in compared:
            if each.output not in seen:
                raise Unsupported(f"the difference is in {each.output}, which main cannot see")
            found = self._element(seen[each.output], each.index)
            what = f"{each.output} at {list(each.index)}" if each.index else each.output
            self._compare(what, self._code.constant(_parsed(each.source), found.type), found)
        return self._code.function("@main", (), ())

    def _call(self, side: Side) -> dict[str, Value]:
        """All that the caller sees afterwards, by the validator's names."""
        code, seen = self._code, {}
        for path, op in definitions(side.module):
            if op.has(Global) and not op.attributes.get("constant"):
                name, type = f"@{'::'.join(path)}", op.attribute("type", MemRefType)
                seen[name] = code.let(f"memref.get_global {side.symbol(op)} : {type}", type)
                written = self._inputs.contents.get(f"{name} was written before", Contents())
                if written.at(()) or op.attributes.get("initial_value") in (None, True):
                    self._write(seen[name], tuple(n or 0 for n in type.shape), name)
        named = zip(self._evidence.shapes.items(), side.type.inputs, strict=True)
        arguments = {name: self._argument(name, shape, type) for (name, shape), type in named}
        results = [code.fresh(type) for type in side.type.results]
        assigned = f"{', '.join(value.name for value in results)} = " if results else ""
        passed = ", ".join(value.name for value in arguments.values())
        code.add(f"{assigned}func.call {side.callee}({passed}) : {side.type}")
        seen |= {name: v for name, v in arguments.items() if isinstance(v.type, MemRefType)}
        return seen | {f"result {position}": value for position, value in enumerate(results)}

    def _argument(self, name: str, shape: Position, type: Type) -> Value:
        code, contents = self._code, self._inputs.contents.get(name, Contents())
        if not isinstance(type, ShapedType):
            return code.constant(_number(contents.at(())), type)
        if math.prod(shape) > _MOST_ALLOCATED:
            raise Unsupported(f"the witness needs {math.prod(shape):,} elements in {name}")
        if isinstance(type, MemRefType):
            value = self._write(self._buffer(name, shape, type), shape, name)
        else:
            static = type if isinstance(type, VectorType) else TensorType(shape, type.element)
            if 0 < math.prod(shape) <= _MOST_LISTED or isinstance(type, VectorType):
                cells = map(contents.at, itertools.product(*map(range, shape)))
                dense = Elements(static, tuple(bits_of(type, _number(cell)) for cell in cells))
                value = code.let(f"arith.constant {attribute_text(dense)}", static)
            else:
                value = self._write(code.let(f"tensor.empty() : {static}", static), shape, name)
        cast = "memref.cast" if isinstance(type, MemRefType) else "tensor.cast"
        return value if value.type == type else code.cast(cast, value, type)

    def _buffer(self, name: str, shape: Position, type: MemRefType) -> Value:
        if (layout := strides_of(type)) is None:
            exact = MemRefType(shape, type.element, None, type.space)
            return self._code.let(f"memref.alloc() : {exact}", exact)
        sizes = self._inputs.sizes
        offset = sizes.get(f"{name}.offset", 0) if layout.offset is None else layout.offset
        strides = [stride or 0 for stride in layout.strides]
        span = 1 + sum(abs(step) * max(n - 1, 0) for step, n in zip(strides, shape, strict=True))
        for axis in reversed(range(len(shape))):
            if layout.strides[axis] is None:
                strides[axis] = sizes.get(f"{name}.stride{axis}", span)
                span += strides[axis] * max(shape[axis] - 1, 0)
        flat = MemRefType((offset + span,), type.element, None, type.space)
        view = MemRefType(shape, type.element, StridedLayout(tuple(strides), offset), type.space)
        return self._code.let(
            f"memref.reinterpret_cast {self._code.let(f'memref.alloc() : {flat}', flat).name} to "
            f"offset: [{offset}], sizes: {list(shape)}, strides: {strides} : {flat} to {view}",
            view,
        )

    def _index(self, position: Sequence[int]) -> str:
        return ", ".join(self._code.constant(part).name for part in position)

    def _write(self, whole: Value, shape: Position, name: str) -> Value:
        code, type, contents = self._code, whole.type, self._inputs.contents.get(name, Contents())
        whole = code.fill(whole, _number(contents.fill))
        for position, cell in sorted(contents.entries.items()):
            if all(at < size for at, size in zip(position, shape, strict=False)):
                value = code.constant(_number(cell), declared_type(type)).name
                is_tensor = isinstance(type, TensorType)
                op = f"tensor.insert {value} into" if is_tensor else f"memref.store {value},"
                whole = code.update(f"{op} {whole.name}[{self._index(position)}] : {type}", whole)
        return whole

    def _element(self, whole: Value, index: Position) -> Value:
        type = whole.type
        if not isinstance(type, ShapedType):
            return whole
        if isinstance(type, VectorType):
            read = f"vector.extract {whole.name}{list(index)} : {type.element} from {type}"
        else:
            op = "tensor.extract" if isinstance(type, TensorType) else "memref.load"
            read = f"{op} {whole.name}[{self._index(index)}] : {type}"
        return self._code.let(read, type.element)

    def _compare(self, what: str, ours: Value, theirs: Value) -> None:
        code = self._code
        if isinstance(type := ours.type, ComplexType):
            for op, name in (("complex.re", "real"), ("complex.im", "imaginary")):
                parts = (code.let(f"{op} {x.name} : {type}", type.part) for x in (ours, theirs))
                self._compare(f"the {name} part of {what}", *parts)
            return
        if isinstance(ours.type, FloatType):
            bits = (
                code.cast("arith.bitcast", v, IntegerType(ours.type.width)) for v in (ours, theirs)
            )
            differs = code.compare("ne", next(bits), next(bits))
            numbers = [code.compare("ord", value, value, "cmpf") for value in (ours, theirs)]
            differs = code.arith("andi", differs, code.either(numbers))
        else:
            differs = code.compare("ne", ours, theirs)
        code.say(f"{what}: the source gives ", ours, ", the target gives ", theirs)
        with code.region(f"scf.if {differs.name}"):
            code.say(f"{WRONG}{what} differs")

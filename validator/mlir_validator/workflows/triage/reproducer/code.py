"""Writing the body of an MLIR function."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir_encodings.ir import (
    I1,
    INDEX,
    AffineExpr,
    ComplexType,
    Dim,
    IntegerType,
    Symbol,
    TensorType,
    Type,
    Value,
    VectorType,
)
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.terms import complexes
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.syntax.printer import attribute_text, quoted
from mlir_validator.workflows.triage.reproducer.constants import splat

WRONG, SOURCE_FAULT = "WRONG: ", "SOURCE FAULT: "
"""How lines of the output start that convict the target, and that excuse it."""
_I64 = IntegerType(64)
_AFFINE = {"+": "addi", "-": "subi", "*": "muli", "floordiv": "floordivsi", "ceildiv": "ceildivsi"}


class Code:
    def __init__(self, stem: str = "v") -> None:
        self.lines: list[str] = []
        self._stem, self._count = stem, 0
        self._constants: list[dict[str, Value]] = [{}]
        """Of each open region."""

    def add(self, line: str) -> None:
        self.lines.append("  " * len(self._constants) + line)

    def fresh(self, type: Type) -> Value:
        self._count += 1
        return Value(f"%{self._stem}{self._count}", type)

    def let(self, op: str, type: Type) -> Value:
        value = self.fresh(type)
        self.add(f"{value.name} = {op}")
        return value

    def constant(self, number: int | float, type: Type = INDEX) -> Value:
        if isinstance(type, ComplexType):
            parts = (splat(type.part, x) for x in complexes.from_bits(type.part, int(number)))
            op = f"complex.constant {attribute_text(tuple(parts))} : {type}"
        else:
            op = f"arith.constant {attribute_text(splat(type, number))}"
        known = next((scope[op] for scope in self._constants if op in scope), None)
        return known or self._constants[-1].setdefault(op, self.let(op, type))

    def arith(self, name: str, a: Value, b: Value) -> Value:
        return self.let(f"arith.{name} {a.name}, {b.name} : {a.type}", a.type)

    def cast(self, name: str, value: Value, type: Type) -> Value:
        return self.let(f"{name} {value.name} : {value.type} to {type}", type)

    def compare(self, predicate: str, a: Value, b: Value | int, kind: str = "cmpi") -> Value:
        """Whether it holds, and of vectors, whether it holds in some lane."""
        b = self.constant(b, a.type) if isinstance(b, int) else b
        lanes = self.let(f"arith.{kind} {predicate}, {a.name}, {b.name} : {a.type}", like(a, I1))
        if not isinstance(lanes.type, VectorType):
            return lanes
        count = math.prod(size or 0 for size in fixed_shape(lanes.type))
        flat = self.cast("vector.shape_cast", lanes, VectorType((count,), I1))
        return self.let(f"vector.reduction <or>, {flat.name} : {flat.type} into i1", I1)

    def either(self, conditions: Sequence[Value]) -> Value:
        found = conditions[0] if conditions else self.constant(0, I1)
        for condition in conditions[1:]:
            found = self.arith("ori", found, condition)
        return found

    def update(self, op: str, whole: Value) -> Value:
        """What an op leaves that writes to a tensor or to a memref."""
        if isinstance(whole.type, TensorType):
            return self.let(op, whole.type)
        self.add(op)
        return whole

    def fill(self, whole: Value, number: int | float) -> Value:
        value, type = self.constant(number, declared_type(whole.type)), whole.type
        op = f"linalg.fill ins({value.name} : {value.type}) outs({whole.name} : {type})"
        return self.update(op + f" -> {type}" * isinstance(type, TensorType), whole)

    def size(self, shaped: Value, axis: int) -> Value:
        static = getattr(shaped.type, "shape", ())[axis]
        if static is not None:
            return self.constant(static)
        dialect = "tensor" if isinstance(shaped.type, TensorType) else "memref"
        position = self.constant(axis).name
        return self.let(f"{dialect}.dim {shaped.name}, {position} : {shaped.type}", INDEX)

    def affine(
        self, expression: AffineExpr, dims: Sequence[Value], symbols: Sequence[Value]
    ) -> Value:
        """The expression in `arith`, as it was written."""
        if isinstance(expression, int):
            return self.constant(expression)
        if isinstance(expression, Dim | Symbol):
            return (dims if isinstance(expression, Dim) else symbols)[expression.position]
        a, b = (self.affine(side, dims, symbols) for side in (expression.left, expression.right))
        if expression.operator == "mod":
            return self.arith("subi", a, self.arith("muli", self.arith("floordivsi", a, b), b))
        return self.arith(_AFFINE[expression.operator], a, b)

    @contextmanager
    def region(self, header: str) -> Iterator[None]:
        self.add(f"{header} {{")
        self._constants.append({})
        yield
        self._constants.pop()
        self.add("}")

    def say(self, *parts: str | Value) -> None:
        """Prints a line."""
        texts: list[str | Value] = []
        for part in (*parts, "\n"):
            if isinstance(part, str) and texts and isinstance(last := texts[-1], str):
                texts[-1] = last + part
            else:
                texts.append(part)
        for part in texts:
            if isinstance(part, str):
                self.add(f"vector.print str {quoted(part)}")
            else:
                if isinstance(part.type, IntegerType) and part.type.width > _I64.width:
                    self.add(f"vector.print str {quoted('(low 64 bits) ')}")
                    part = self.cast("arith.trunci", part, _I64)
                # An index would be printed as unsigned.
                part = self.cast("arith.index_cast", part, _I64) if part.type == INDEX else part
                self.add(f"vector.print {part.name} : {part.type} punctuation <no_punctuation>")

    def function(self, name: str, arguments: Sequence[Value], results: Sequence[Value]) -> str:
        signature = ", ".join(f"{value.name}: {value.type}" for value in arguments)
        names, types = (
            ", ".join(str(getattr(x, key)) for x in results) for key in ("name", "type")
        )
        header = f"func.func {name}({signature}){types and f' -> ({types})'} {{"
        return "\n".join([header, *self.lines, f"  return{types and f' {names} : {types}'}", "}"])


def like(value: Value, element: Type) -> Type:
    """The type of the same shape as `value`, with other elements."""
    return VectorType(value.type.shape, element) if isinstance(value.type, VectorType) else element


def listed(values: Sequence[Value]) -> list[str | Value]:
    """`[a, b]`, for `Code.say`."""
    parts: list[str | Value] = [part for value in values for part in (", ", value)]
    return ["[", *parts[1:], "]"]

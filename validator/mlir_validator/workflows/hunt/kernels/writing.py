"""Writing one function as MLIR text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

ANCHOR = "anchor"
"""The attribute that marks the op to transform, where a kernel has several of its name."""


@dataclass(frozen=True, kw_only=True)
class Kernel:
    """A program, and what a transform must know to suit it."""

    text: str
    op: str = "func.func"
    """The name of the op to transform."""
    anchored: bool = False
    extents: tuple[int, ...] = ()
    reductions: tuple[int, ...] = ()
    """The positions in `extents` that are reduced."""
    elements: tuple[str, ...] = ()
    """The element type of each of the op's operands."""
    results: int = 1
    neutral: str | None = None
    """The number that the inputs may be padded with, if there is one."""
    producer: str | None = None


@dataclass(frozen=True)
class Value:
    name: str
    type: str

    def __str__(self) -> str:
        return self.name


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def typed(values: Sequence[Value]) -> str:
    return f"{listed(values)} : {listed(value.type for value in values)}"


def shaped(kind: str, shape: Iterable[int | str], element: str) -> str:
    return f"{kind}<{'x'.join([*map(str, shape), element])}>"


def affine_map(rank: int, results: Iterable[str]) -> str:
    return f"affine_map<({listed(f'd{dim}' for dim in range(rank))}) -> ({listed(results)})>"


def is_float(type: str) -> bool:
    return type.startswith("f")


def width(type: str) -> int:
    return 64 if type == "index" else int(type[1:])


class Writer:
    def __init__(self) -> None:
        self._arguments: list[Value] = []
        self._constants: dict[tuple[str, str], Value] = {}
        self._lines: list[str] = []
        self._depth = 1
        self._names = 0

    def fresh(self, type: str, stem: str = "v") -> Value:
        self._names += 1
        return Value(f"%{stem}{self._names}", type)

    def argument(self, type: str) -> Value:
        self._arguments.append(Value(f"%arg{len(self._arguments)}", type))
        return self._arguments[-1]

    def constant(self, number: int | str, type: str = "index") -> Value:
        literal = f"{number}.0" if is_float(type) and isinstance(number, int) else str(number)
        if (literal, type) not in self._constants:
            self._constants[literal, type] = self.fresh(type, "c")
        return self._constants[literal, type]

    def line(self, text: str) -> None:
        self._lines.append("  " * self._depth + text)

    def op(self, text: str, type: str) -> Value:
        result = self.fresh(type)
        self.line(f"{result} = {text}")
        return result

    def arith(self, name: str, *operands: Value, flags: str = "") -> Value:
        type = operands[-1].type
        return self.op(f"arith.{name} {listed(operands)}{flags} : {type}", type)

    def cast(self, name: str, value: Value, type: str) -> Value:
        return self.op(f"arith.{name} {value} : {value.type} to {type}", type)

    def converted(self, value: Value, type: str) -> Value:
        """An integer or index as a signed number of another type."""
        if value.type == type:
            return value
        if is_float(type):
            return self.cast("sitofp", self.converted(value, "i32"), type)
        if "index" in (value.type, type):
            return self.cast("index_cast", value, type)
        return self.cast("extsi" if width(type) > width(value.type) else "trunci", value, type)

    @contextmanager
    def region(self, head: str, results: Sequence[Value] = (), tail: str = "") -> Iterator[None]:
        self.line(f"{listed(results)} = {head} {{" if results else f"{head} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.line(f"}} {tail}".rstrip())

    def function(self, results: Sequence[Value] = ()) -> str:
        arguments = listed(f"{value}: {value.type}" for value in self._arguments)
        returns = f" -> ({listed(value.type for value in results)})" if results else ""
        constants = [
            f"  {value} = arith.constant {literal} : {type}"
            for (literal, type), value in self._constants.items()
        ]
        end = f"  func.return {typed(results)}" if results else "  func.return"
        head = f"func.func @kernel({arguments}){returns} {{"
        return "\n".join([head, *constants, *self._lines, end, "}", ""])

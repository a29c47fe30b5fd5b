"""Writing a few new ops."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir_encodings.errors import Location
from mlir_encodings.ir import INDEX, Attribute, Block, Op, Type, Value, VectorType
from mlir_validator.syntax.grammar.attributes import AttributeSyntax


def attribute(text: str) -> Attribute:
    return AttributeSyntax(text, lambda _: Location()).attribute()


class Builder:
    """An op is named for `arith` and then, if that differs, for `llvm`: "addi add"."""

    def __init__(self, is_llvm: bool = False) -> None:
        self.ops: list[Op] = []
        self._is_llvm = is_llvm

    def op(self, names: str, operands: Sequence[Value], type: Type, **attributes) -> Value:
        name = names.split()[-self._is_llvm]
        name = name if "." in name else f"{'llvm' if self._is_llvm else 'arith'}.{name}"
        self.ops.append(Op(name, tuple(operands), (Value("%new", type),), attributes))
        return self.ops[-1].results[0]

    def constant(self, number: float, type: Type = INDEX) -> Value:
        literal = f"dense<{number}>" if isinstance(type, VectorType) else number
        return self.op(
            "constant llvm.mlir.constant", [], type, value=attribute(f"{literal} : {type}")
        )

    def binary(self, names: str, left: Value, right: Value | float) -> Value:
        right = right if isinstance(right, Value) else self.constant(right, left.type)
        return self.op(names, [left, right], left.type)

    @contextmanager
    def loop(self, count: Value) -> Iterator[Value]:
        bounds, outer = (self.constant(0), count, self.constant(1)), self.ops
        self.ops = []
        yield (trip := Value("%trip", INDEX))
        body = Block((trip,), [*self.ops, Op("scf.yield")])
        self.ops = [*outer, Op("scf.for", bounds, regions=((body,),))]

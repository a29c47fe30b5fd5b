"""Running one op on each row of boundary values, by its encoding and under mlir-runner."""

import itertools
import math

from mlir_encodings.ir import FloatType
from mlir_encodings.terms import ieee
from support.expressions import plain_wrap
from support.runner import assert_agrees_with_runner


def boundaries(type):
    if isinstance(type, FloatType):
        sizes = [0.0, ieee.smallest(type), 0.5, 1.0, 2.5, 10 / 3, ieee.largest(type), math.inf]
        return [math.nan, *(ieee.round_to(type, x) * sign for x in sizes for sign in (1, -1))]
    values = [0, 1, -1, 2, -3, 7, type.width - 1, type.width, type.minimum, type.maximum]
    return sorted({plain_wrap(value, type.width) for value in [*values, type.minimum + 1]})


class Sweep:
    """Functions that apply one op to each row of operands."""

    def __init__(self):
        self.functions, self.calls = [], []

    def add(self, line, types, result_types, keep=lambda *_: True, values=None):
        """`line` is the op in custom syntax, over the operands %a, %b and %c.

        Any lines before its last define values for it.
        """
        rows = [x for x in itertools.product(*(values or map(boundaries, types))) if keep(*x)]
        if not rows:
            return
        name, n, operands = f"f{len(self.calls)}", len(rows), list(zip("abc", types, strict=False))
        outputs = [(k, f"memref<{n}x{type}>") for k, type in enumerate(result_types)]
        parameters = [f"%{x}s: tensor<{n}x{type}>" for x, type in operands]
        parameters += [f"%out{k}: {type}" for k, type in outputs]
        body = [f"%{x} = tensor.extract %{x}s[%i] : tensor<{n}x{type}>" for x, type in operands]
        *before, last = line.splitlines()
        body += [*before, f"%r:{len(outputs)} = {last}"]
        body += [f"memref.store %r#{k}, %out{k}[%i] : {type}" for k, type in outputs]
        self.functions += [f"func.func @{name}({', '.join(parameters)}) {{"]
        self.functions += [f"affine.for %i = 0 to {n} {{", *body, "}", "return", "}"]
        columns = map(list, zip(*rows, strict=True))
        self.calls.append((name, *columns, *([0] * n for _ in outputs)))

    def uniform(self, name, type, arity, keep=lambda *_: True, values=None):
        operands = ", ".join(["%a", "%b", "%c"][:arity])
        self.add(f"{name} {operands} : {type}", [type] * arity, [type], keep, values)

    def cast(self, name, source, target, values=None):
        self.add(f"{name} %a : {source} to {target}", [source], [target], values=values)

    def check(self, **options):
        assert_agrees_with_runner("\n".join(self.functions), self.calls, **options)


def divisible(type):
    return lambda a, b: b != 0 and (a, b) != (type.minimum, -1)

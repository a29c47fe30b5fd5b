"""Short chains of TOSA ops on a small image, in the forms of MLIR 22."""

import math
from collections.abc import Callable, Sequence

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    Kernel,
    Value,
    Writer,
    is_float,
    listed,
    shaped,
    width,
)

_AXES = range(4)
_FLOAT_EDGES = ("-0.0", "0x7F800000", "0xFF800000", "3.40282347e+38")


def _array(numbers: Sequence[int], type: str = "i64") -> str:
    return f"array<{type}: {listed(numbers)}>"


class _Chain:
    """Each op is a method, which takes `value` and puts its own result there."""

    def __init__(self, choices: Choices, element: str) -> None:
        self.choices, self.writer, self.place = choices, Writer(), "input"
        self.shape, self.element = [1, choices.number("height", 2, 3), 2, 2], element
        self.value = self.operand("constant input", self.shape)

    def twist(self, trait: str, chance: float = 0.4) -> bool:
        return self.choices.twist(trait, chance, self.place)

    def number(self, name: str, low: int, high: int) -> int:
        return self.choices.number(f"{name} at {self.place}", low, high)

    def pick(self, name: str, options: Sequence[str]) -> str:
        return self.choices.pick(f"{name} at {self.place}", options)

    def literal(self, name: str, element: str) -> str:
        if not self.twist("extreme constant", 0.25):
            return f"{self.number(name, -1, 2)}{'.0' * is_float(element)}"
        if is_float(element):
            return self.pick(name, _FLOAT_EDGES)
        limit = 1 << width(element) - 1
        return self.pick(name, (str(-limit), str(limit - 1)))

    def constant(self, literal: str | int, element: str, shape: Sequence[int] = (1,)) -> Value:
        type = shaped("tensor", shape, element)
        literal = f"{literal}.0" if is_float(element) and isinstance(literal, int) else literal
        return self.writer.op(
            f'"tosa.const"() {{values = dense<{literal}> : {type}}} : () -> {type}', type
        )

    def sizes(self, sizes: Sequence[int]) -> Value:
        type, values = (
            f"!tosa.shape<{len(sizes)}>",
            f"dense<{list(sizes)}> : tensor<{len(sizes)}xindex>",
        )
        return self.writer.op(f'"tosa.const_shape"() {{values = {values}}} : () -> {type}', type)

    def operand(self, trait: str, shape: Sequence[int]) -> Value:
        if self.twist(trait, 0.3):
            return self.constant(self.literal(trait, self.element), self.element, shape)
        return self.writer.argument(shaped("tensor", shape, self.element))

    def zero_point(self, name: str) -> Value:
        is_shifted = self.element == "i8" and self.twist("zero point")
        return self.constant(self.number(name, -128, 127) * is_shifted, self.element)

    def nan_mode(self) -> list[str]:
        ignores = is_float(self.element) and self.twist("ignored NaNs", 0.3)
        return ["nan_mode = #tosa.nan_mode<IGNORE>"] * ignores

    def apply(
        self, name: str, others: Sequence[Value] = (), *attributes: str, element: str = ""
    ) -> None:
        self.element, operands = element or self.element, [self.value, *others]
        type = shaped("tensor", self.shape, self.element)
        signature = f"({listed(x.type for x in operands)}) -> {type}"
        text = f'"tosa.{name}"({listed(operands)}) {{{listed(attributes)}}} : {signature}'
        self.value = self.writer.op(text, type)

    def binary(self, name: str) -> None:
        repeats = self.twist("broadcast", 0.3)
        other = self.operand(
            "constant operand", [1, 1, 2, 1] if repeats and self.shape[2] == 2 else self.shape
        )
        shifts = name == "mul" and self.element == "i32" and self.twist("shift")
        shift = [self.constant(self.number("shift", 1, 3) * shifts, "i8")] if name == "mul" else []
        self.apply(name, [other, *shift], *(self.nan_mode() if name.endswith("imum") else ()))

    def clamp(self, name: str) -> None:
        low = self.number("low", -3, 2)
        bounds = zip(("min", "max"), (low, low + self.number("span", 0, 3)), strict=True)
        suffix = ".0" * is_float(self.element)
        ends = [f"{end}_val = {bound}{suffix} : {self.element}" for end, bound in bounds]
        self.apply(name, (), *ends, *self.nan_mode())

    def negate(self, name: str) -> None:
        self.apply(name, [self.zero_point("before"), self.zero_point("after")])

    def cast(self, name: str) -> None:
        self.apply(name, element=self.pick("type", ("i8", "i32", "f32")))

    def reduce(self, name: str) -> None:
        self.shape[axis := self.number("axis", 0, 3)] = 1
        self.apply(name, (), f"axis = {axis} : i32", *(self.nan_mode() if "_m" in name else ()))

    def transpose(self, name: str) -> None:
        order = self.choices.reordered(f"order at {self.place}", _AXES)
        self.shape = [self.shape[axis] for axis in order]
        self.apply(name, (), f"perms = {_array(order, 'i32')}")

    def reshape(self, name: str) -> None:
        self.shape = [1, math.prod(self.shape[:3]), 1, self.shape[3]]
        self.apply(name, [self.sizes(self.shape)])

    def reverse(self, name: str) -> None:
        self.apply(name, (), f"axis = {self.number('axis', 0, 3)} : i32")

    def concat(self, name: str) -> None:
        other, axis = self.operand("constant operand", self.shape), self.number("axis", 1, 2)
        self.shape[axis] *= 2
        self.apply(name, [other], f"axis = {axis} : i32")

    def slice(self, name: str) -> None:
        starts = [self.number(f"start {axis}", 0, self.shape[axis] - 1) for axis in _AXES]
        ends = [self.number(f"end {at}", starts[at] + 1, self.shape[at]) for at in _AXES]
        self.shape = [end - start for start, end in zip(starts, ends, strict=True)]
        self.apply(name, [self.sizes(starts), self.sizes(self.shape)])

    def pad(self, name: str) -> None:
        amounts = [0, 0, *(self.number(f"padding {n}", 0, 1) for n in range(4)), 0, 0]
        self.shape = [self.shape[at] + sum(amounts[2 * at : 2 * at + 2]) for at in _AXES]
        filler = self.literal("filler", self.element) if self.twist("padding value") else 0
        self.apply(name, [self.sizes(amounts), self.constant(filler, self.element)])

    def _window(self) -> tuple[list[int], list[str]]:
        """The kernel, and the attributes that place it."""
        kernel = [self.number(f"kernel {at}", 1, min(2, self.shape[at])) for at in (1, 2)]
        pads = self.twist("padded window")
        pad = [self.number(f"pad {n}", 0, kernel[n // 2] - 1) * pads for n in range(4)]
        rooms = [self.shape[n + 1] + sum(pad[2 * n : 2 * n + 2]) - kernel[n] for n in (0, 1)]
        strides = [2 if self.twist("stride", 0.3) and room % 2 == 0 else 1 for room in rooms]
        self.shape[1:3] = (room // stride + 1 for room, stride in zip(rooms, strides, strict=True))
        return kernel, [f"pad = {_array(pad)}", f"stride = {_array(strides)}"]

    def pool(self, name: str) -> None:
        kernel, attributes = self._window()
        attributes.append(f"kernel = {_array(kernel)}")
        if name == "max_pool2d":
            return self.apply(name, (), *attributes, *self.nan_mode())
        zeros = [self.zero_point("before"), self.zero_point("after")]
        return self.apply(name, zeros, *attributes, f"acc_type = {_WIDE[self.element]}")

    def convolution(self, name: str) -> None:
        (kernel, attributes), channels, wide = self._window(), self.shape[3], _WIDE[self.element]
        weights = [2, *kernel, channels] if name == "conv2d" else [*kernel, channels, 1]
        self.shape[3] = 2 if name == "conv2d" else channels
        bias = self.writer.argument(shaped("tensor", self.shape[3:], wide))
        others = [self.operand("constant operand", weights), bias]
        others += [self.zero_point("input"), self.zero_point("weights")]
        attributes += [f"dilation = {_array([1, 1])}", f"acc_type = {wide}"]
        self.apply(name, others, *attributes, element=wide)


_WIDE = {"i8": "i32", "f32": "f32"}
_OF_ANY: dict[str, Callable[[_Chain, str], None]] = {
    **dict.fromkeys(("reduce_max", "reduce_min"), _Chain.reduce),
    "cast": _Chain.cast, "concat": _Chain.concat, "negate": _Chain.negate, "pad": _Chain.pad,
    "reshape": _Chain.reshape, "reverse": _Chain.reverse, "slice": _Chain.slice,
    "transpose": _Chain.transpose,
}  # fmt: skip
_OF_WIDE: dict[str, Callable[[_Chain, str], None]] = {
    **dict.fromkeys(("add", "sub", "mul", "maximum", "minimum"), _Chain.binary),
    "reduce_sum": _Chain.reduce,
}
_OF_NARROW: dict[str, Callable[[_Chain, str], None]] = {
    **dict.fromkeys(("conv2d", "depthwise_conv2d"), _Chain.convolution),
    **dict.fromkeys(("avg_pool2d", "max_pool2d"), _Chain.pool),
    "clamp": _Chain.clamp,
}
_OPS = {
    "i8": _OF_ANY | _OF_NARROW,
    "i32": _OF_ANY | _OF_WIDE,
    "f32": _OF_ANY | _OF_NARROW | _OF_WIDE,
}


def chain(choices: Choices) -> Kernel:
    integers = choices.pick("integers", ("i8", "i32"))
    made, name = _Chain(choices, "f32" if choices.twist("floats", 0.5) else integers), ""
    for place in ("first", "second", "third"):
        made.place, ops = place, _OPS[made.element]
        # Most folds look for an op that follows one of its own kind.
        if name not in ops or choices.number(f"change at {place}", 0, 2):
            name = choices.pick(f"op at {place}", sorted(ops))
        if choices.twist(f"tosa.{name}", 0.5 if place == "third" else 0.95, place):
            ops[name](made, name)
    return Kernel(text=made.writer.function([made.value]))

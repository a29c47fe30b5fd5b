"""Short chains of StableHLO ops on a small matrix, in generic form."""

from collections.abc import Callable, Sequence

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    Kernel,
    Value,
    Writer,
    is_float,
    listed,
    shaped,
)

_EDGES = {"f32": ("-0.0", "0x7F800000", "0x7FC00000"), "i8": ("-128", "127"), "ui8": ("255", "128")}
_ARITHMETIC = ("add", "subtract", "multiply", "divide", "remainder", "maximum", "minimum", "power")
_BITWISE = ("and", "or", "xor", "shift_left", "shift_right_logical", "shift_right_arithmetic")


def _array(numbers: Sequence[int]) -> str:
    return f"array<i64: {listed(numbers)}>"


class _Chain:
    """Each op is a method, which takes `value` and puts its own result there."""

    def __init__(self, choices: Choices, element: str) -> None:
        self.choices, self.writer, self.place = choices, Writer(), "input"
        self.shape, self.element = [choices.number("rows", 2, 3), 3], element
        self.value = self.writer.argument(shaped("tensor", self.shape, element))

    def twist(self, trait: str, chance: float = 0.4) -> bool:
        return self.choices.twist(trait, chance, self.place)

    def pick(self, name: str, options: Sequence[str]) -> str:
        return self.choices.pick(f"{name} at {self.place}", options)

    def op(self, name: str, operands: Sequence[Value], type: str, rest: str = "") -> Value:
        signature = f"({listed(each.type for each in operands)}) -> {type}"
        return self.writer.op(f'"stablehlo.{name}"({listed(operands)}) {rest} : {signature}', type)

    def take(
        self, name: str, others: Sequence[Value], shape: Sequence[int], rest: str = ""
    ) -> None:
        self.shape = list(shape)
        self.value = self.op(
            name, [self.value, *others], shaped("tensor", shape, self.element), rest
        )

    def constant(self, literal: str, shape: Sequence[int], element: str) -> Value:
        type = shaped("tensor", shape, element)
        return self.op("constant", [], type, f"{{value = dense<{literal}> : {type}}}")

    def operand(self, shape: Sequence[int]) -> Value:
        if not self.twist("constant operand"):
            return self.writer.argument(shaped("tensor", shape, self.element))
        plain = [f"{n}{'.0' * is_float(self.element)}" for n in range(3)]
        literals = _EDGES[self.element] if self.twist("extreme constant") else plain
        return self.constant(self.pick("constant", literals), shape, self.element)

    def body(self) -> str:
        name, type = self.pick("combiner", ("add", "maximum", "minimum")), f"tensor<{self.element}>"
        a, b, c = (self.writer.fresh(type) for _ in range(3))
        step = f'{c} = "stablehlo.{name}"({a}, {b}) : ({type}, {type}) -> {type}'
        end = f'"stablehlo.return"({c}) : ({type}) -> ()'
        return f"({{ ^bb0({a}: {type}, {b}: {type}): {step} {end} }})"

    def binary(self) -> None:
        name = self.pick("op", _ARITHMETIC + _BITWISE * (not is_float(self.element)))
        is_square = self.twist("one operand twice", 0.2)
        self.take(name, [self.value if is_square else self.operand(self.shape)], self.shape)

    def select(self) -> None:
        other, direction = self.operand(self.shape), self.pick("test", ("EQ", "NE", "LT", "GE"))
        rest = f"{{comparison_direction = #stablehlo<comparison_direction {direction}>}}"
        test = self.op("compare", [self.value, other], shaped("tensor", self.shape, "i1"), rest)
        self.value = self.op("select", [test, self.value, other], self.value.type)

    def convert(self) -> None:
        self.element = self.pick("type", [each for each in _EDGES if each != self.element])
        self.take("convert", [], self.shape)

    def transpose(self) -> None:
        self.take("transpose", [], self.shape[::-1], f"{{permutation = {_array([1, 0])}}}")

    def pad(self) -> None:
        low, inner = (
            -1 if self.twist("negative padding") else 1,
            int(self.twist("interior padding")),
        )
        rest = (
            f"{{edge_padding_low = {_array([0, low])}, edge_padding_high = {_array([0, 1])}, "
            f"interior_padding = {_array([0, inner])}}}"
        )
        rows, columns = self.shape
        self.take(
            "pad", [self.operand([])], [rows, low + (columns - 1) * inner + columns + 1], rest
        )

    def slice(self) -> None:
        type = "ui8" if self.twist("unsigned index") else "i32"
        start, sizes = self.writer.argument(f"tensor<{type}>"), [max(n - 1, 1) for n in self.shape]
        self.take("dynamic_slice", [start, start], sizes, f"{{slice_sizes = {_array(sizes)}}}")

    def gather(self) -> None:
        starts, columns = self.writer.argument("tensor<2x1xi32>"), self.shape[1]
        numbers = "offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0]"
        rest = f"dimension_numbers = #stablehlo.gather<{numbers}, index_vector_dim = 1>"
        rest = f"{{{rest}, slice_sizes = {_array([1, columns])}}}"
        self.take("gather", [starts], [2, columns], rest)

    def dot(self) -> None:
        axis = int(not self.twist("transposed operand"))
        numbers = f"lhs_contracting_dimensions = [{axis}], rhs_contracting_dimensions = [0]"
        rest = f"{{dot_dimension_numbers = #stablehlo.dot<{numbers}>}}"
        self.take(
            "dot_general", [self.operand([self.shape[axis], 2])], [self.shape[1 - axis], 2], rest
        )

    def window(self) -> None:
        rows, columns = self.shape
        low = columns - 1 if self.twist("cumulative window") else int(self.twist("padded window"))
        size = columns if low == columns - 1 else min(2, columns)
        padding = f"padding = dense<[[0, 0], [{low}, 0]]> : tensor<2x2xi64>"
        rest = f"{self.body()} {{window_dimensions = {_array([1, size])}, {padding}}}"
        self.take("reduce_window", [self.operand([])], [rows, low + columns - size + 1], rest)


_STEPS: tuple[Callable[[_Chain], None], ...] = (
    _Chain.binary, _Chain.binary, _Chain.binary, _Chain.select, _Chain.convert, _Chain.transpose,
    _Chain.pad, _Chain.slice, _Chain.gather, _Chain.dot, _Chain.window,
)  # fmt: skip


def hlo_chain(choices: Choices) -> Kernel:
    """The op's name is a trait, so that each op's faults are a cause of their own."""
    element = choices.one_twist("input", ("unsigned elements", "float elements"), 0.6)
    types = {None: "i8", "unsigned elements": "ui8", "float elements": "f32"}
    chain = _Chain(choices, types[element])
    for place in ("first op", "second op", "third op"):
        step, chain.place = choices.pick(place, _STEPS), place
        if choices.twist(f"{step.__name__} op", 0.9, place):
            step(chain)
    return Kernel(text=chain.writer.function([chain.value]))

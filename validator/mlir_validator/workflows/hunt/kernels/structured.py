"""A `linalg.generic` with odd maps, bodies and neighbours."""

from collections.abc import Sequence

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.generic import Operand, write_generic
from mlir_validator.workflows.hunt.kernels.writing import (
    Kernel,
    Value,
    Writer,
    is_float,
    listed,
    shaped,
    width,
)

ODD_SUBSCRIPTS = ("division in a map", "reversed map", "offset in a map", "strided map", "window")
_INTEGER_COMBINERS = ("muli", "maxsi", "minsi", "maxui", "minui", "andi", "ori", "xori")
_FLOAT_COMBINERS = ("mulf", "maximumf", "minimumf")
_FLAGS = (" overflow<nsw>", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>")

Subscript = tuple[str, int]
"""An index expression, and the size of the dimension that it stays within."""


def elementwise(choices: Choices) -> Kernel:
    return _Structured(choices, reduces=False).kernel()


def reduction(choices: Choices) -> Kernel:
    return _Structured(choices, reduces=True).kernel()


def structured(choices: Choices) -> Kernel:
    return _Structured(choices, choices.twist("reduction", 0.4)).kernel()


def chain(choices: Choices) -> Kernel:
    """An op, and a producer that could be fused into it."""
    return _Structured(choices, choices.twist("reduction", 0.5), has_producer=True).kernel()


def _neutral(combiner: str, element: str) -> str:
    half = 1 << (width(element) - 1)
    integers = {"muli": 1, "maxsi": -half, "minsi": half - 1, "minui": -1, "andi": -1}
    floats = {"addf": "-0.0", "mulf": "1.0", "maximumf": "0xFF800000", "minimumf": "0x7F800000"}
    return floats.get(combiner) or str(integers.get(combiner, 0))


class _Structured:
    def __init__(self, choices: Choices, reduces: bool, has_producer: bool = False) -> None:
        self.choices, self.writer, self.has_producer = choices, Writer(), has_producer
        self.rank = 1 + choices.twist("several loops", 0.6)
        self.extents = [choices.pick(f"extent {dim}", (4, 5, 6, 6, 8)) for dim in range(self.rank)]
        if self.rank > 1:
            self.extents[0] = 1 if choices.twist("unit extent", 0.2) else min(self.extents[0], 4)
        self.reductions: tuple[int, ...] = (self.rank - 1,) if reduces else ()
        if reduces and self.rank > 1 and choices.twist("outer reduction", 0.25):
            self.reductions = choices.pick("reduced", ((0,), (0, 1)))
        floats = choices.twist("floats", 0.1)
        self.element = "f32" if floats else choices.pick("width", ("i8", "i8", "i32"))
        self.kind = "memref" if not has_producer and choices.twist("buffers", 0.05) else "tensor"
        self.dynamic = choices.twist("dynamic shapes", 0.1)
        self.add = "addf" if floats else "addi"
        self.combiner = self.add
        if reduces and choices.twist("combiner other than a sum", 0.35):
            others = _FLOAT_COMBINERS if floats else _INTEGER_COMBINERS
            self.combiner = choices.pick("combiner", others)
        self.reads_only_input = True

    def kernel(self) -> Kernel:
        choices, everything = self.choices, range(self.rank)
        maps = [self._input_map("input", self.extents)]
        kept = [dim for dim in everything if dim not in self.reductions]
        written = self._output_map(kept)
        bare = {text for text, _ in (*maps[0], *written)}
        # A loop takes its extent from an operand that it indexes directly.
        if unsized := [dim for dim in everything if f"d{dim}" not in bare]:
            maps.append(self._bare(unsized))
        elif choices.twist("second input", 0.2):
            maps.append(self._bare(everything))
        inputs = [self._operand(subscripts) for subscripts in maps]
        outputs = [self._operand(written)]
        if choices.twist("several results", 0.15):
            outputs.append(self._operand(written))
        producer = None
        if self.has_producer and choices.twist("filled init", 0.4):
            outputs[0], producer = self._filled(outputs[0]), "linalg.fill"
        elif self.has_producer:
            inputs[0], producer = self._produced(inputs[0], maps[0]), "linalg.generic"
        anchored = producer == "linalg.generic"
        results = write_generic(
            self.writer, inputs, outputs, self._body,
            rank=self.rank, reductions=self.reductions, anchored=anchored,
        )  # fmt: skip
        paddable = self.reads_only_input and len(inputs) == 1 and len(outputs) == 1
        return Kernel(
            text=self.writer.function(results),
            op="linalg.generic",
            anchored=anchored,
            extents=tuple(self.extents),
            reductions=self.reductions,
            elements=(self.element,) * (len(inputs) + len(outputs)),
            results=len(outputs),
            neutral=_neutral(self.combiner, self.element) if paddable else None,
            producer=producer,
        )

    def _bare(self, dims: Sequence[int]) -> list[Subscript]:
        return [(f"d{dim}", self.extents[dim]) for dim in dims]

    def _input_map(self, place: str, extents: Sequence[int]) -> list[Subscript]:
        choices, last = self.choices, len(extents) - 1
        subscripts = [(f"d{dim}", extent) for dim, extent in enumerate(extents)]
        if odd := choices.one_twist(place, ODD_SUBSCRIPTS, 0.45):
            dim, k = choices.number(f"odd {place}", 0, last), choices.number(f"{place} by", 2, 3)
            name, top = f"d{dim}", extents[dim] - 1
            divisions = [
                (f"{name} floordiv {k}", top // k + 1),
                (f"{name} ceildiv {k}", -(-top // k) + 1),
                (f"{name} mod {k}", k),
            ]
            subscripts[dim] = {
                "division in a map": choices.pick(f"{place} division", divisions),
                "reversed map": (f"{top} - {name}", top + 1),
                "offset in a map": (f"{name} + {k}", top + k + 1),
                "strided map": (f"{name} * {k}", top * k + 1),
                "window": (f"d0 + d{last}", extents[0] + extents[last] - 1),
            }[odd]
        shape = choices.one_twist(f"{place} shape", ("transpose", "broadcast", "diagonal"), 0.3)
        if shape == "transpose":
            return subscripts[::-1]
        if shape == "broadcast":
            return subscripts[1:]
        return [*subscripts, subscripts[-1]] if shape else subscripts

    def _output_map(self, dims: Sequence[int]) -> list[Subscript]:
        subscripts = self._bare(dims)
        if len(dims) > 1 and self.choices.twist("transposed result", 0.15):
            subscripts.reverse()
        if dims and self.choices.twist("partly written result", 0.12):
            name, size = subscripts[0]
            gaps = [[(f"{name} + 1", size + 1)], [(f"{name} * 2", 2 * size)], [subscripts[0]] * 2]
            subscripts[:1] = self.choices.pick("gaps", gaps)
        return subscripts

    def _operand(self, subscripts: Sequence[Subscript]) -> Operand:
        shape = ["?" if self.dynamic else str(size) for _, size in subscripts]
        value = self.writer.argument(shaped(self.kind, shape, self.element))
        return Operand(value, self.element, [text for text, _ in subscripts])

    def _filled(self, output: Operand) -> Operand:
        value, type = self.writer.argument(self.element), output.value.type
        text = f"linalg.fill ins({value} : {value.type}) outs({output.value} : {type}) -> {type}"
        return Operand(self.writer.op(text, type), self.element, output.subscripts)

    def _produced(self, consumed: Operand, subscripts: Sequence[Subscript]) -> Operand:
        extents = [size for _, size in subscripts]
        source = self._operand(self._input_map("producer", extents) if extents else [])
        own = Operand(consumed.value, self.element, [f"d{dim}" for dim in range(len(extents))])

        def body(elements: list[Value], carried: list[Value]) -> list[Value]:
            value = elements[0]
            if extents and self.choices.twist("linalg.index", 0.3, "producer"):
                value = self._plus_index(value, self._index(0))
            if self.choices.twist("init is read", 0.2, "producer"):
                value = self.writer.arith(self.add, value, carried[0])
            return [value]

        [result] = write_generic(self.writer, [source], [own], body, rank=len(extents))
        return Operand(result, self.element, consumed.subscripts)

    def _index(self, dim: int) -> Value:
        return self.writer.op(f"linalg.index {dim} : index", "index")

    def _plus_index(self, value: Value, index: Value) -> Value:
        return self.writer.arith(self.add, value, self.writer.converted(index, self.element))

    def _gathered(self) -> Value:
        writer, index, size = self.writer, self._index(self.rank - 1), self.extents[-1]
        if self.choices.twist("computed subscript", 0.7):
            name, left = self.choices.pick(
                "subscript", (("addi", None), ("addi", 2), ("muli", 2), ("subi", size))
            )
            index = writer.arith(name, index if left is None else writer.constant(left), index)
        rows = [self._index(0)] if self.choices.twist("gather from a matrix", 0.3) else []
        shape = [self.extents[0]] * len(rows) + [2 * size]
        table = writer.argument(shaped("tensor", shape, self.element))
        subscripts = listed([*rows, index])
        return writer.op(f"tensor.extract {table}[{subscripts}] : {table.type}", self.element)

    def _body(self, elements: list[Value], carried: list[Value]) -> list[Value]:
        choices, writer, value = self.choices, self.writer, elements[0]
        for other in elements[1:]:
            value = writer.arith(self.add, value, other)
        if choices.twist("linalg.index", 0.3):
            dim = choices.pick("indexed", (0, self.rank - 1, self.rank - 1))
            value = self._plus_index(value, self._index(dim))
        gathers = self.kind == "tensor" and choices.twist("tensor.extract", 0.15)
        # A gather reads the index too, so that a fault in the index is not listed twice.
        if gathers and choices.twist("linalg.index", 1, "gather"):
            value = writer.arith(self.add, value, self._gathered())
        if not is_float(self.element) and choices.twist("division in the body", 0.1):
            value = writer.arith("divui", writer.constant(100, self.element), value)
        self.reads_only_input = value == elements[0]
        if not self.reductions:
            if choices.twist("init is read", 0.25):
                value = writer.arith(self.add, value, carried[0])
            return [value, elements[0]][: len(carried)]
        flagged = self.combiner in ("addi", "muli") and choices.twist("overflow flags", 0.45)
        flags = choices.pick("flags", _FLAGS) if flagged else ""
        second = "maximumf" if is_float(self.element) else "maxsi"
        return [
            writer.arith(self.combiner, carried[0], value, flags=flags),
            *(writer.arith(second, other, elements[0]) for other in carried[1:]),
        ]

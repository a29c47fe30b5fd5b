"""Chains of `vector` ops, which move lanes about, mask them and combine them."""

from collections.abc import Sequence
from math import prod

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.chains import Chain
from mlir_validator.workflows.hunt.kernels.writing import (
    Kernel,
    Value,
    affine_map,
    listed,
    shaped,
)

_ELEMENT = "i8"
_SHAPES = ((4,), (1,), (2, 2), (2, 3), (1, 4), (3, 1), (1, 1), (2, 1, 2), (1, 2, 3), (1, 1, 2))
_KINDS = ("mul", "minsi", "maxui", "and", "xor")
_MOST_LANES = 12


def _type(shape: Sequence[int], element: str = _ELEMENT) -> str:
    return shaped("vector", shape, element)


class _Lanes(Chain):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.shape = list(self.pick("shape", _SHAPES))
        self.value = self.operand(self.shape)

    def operand(self, shape: Sequence[int]) -> Value:
        writer, type = self.writer, _type(shape)
        if self.twist("splat", 0.15):
            return writer.op(f"vector.broadcast {writer.argument('i8')} : i8 to {type}", type)
        if self.twist("constant lanes", 0.15):
            digits = bytes(range(1, prod(shape) + 1)).hex()
            return writer.constant(f'dense<"0x{digits}">', type)
        return writer.argument(type)

    def mask(self, shape: Sequence[int]) -> Value:
        writer, type = self.writer, _type(shape, "i1")
        sizes = [self.pick(f"mask {d}", range(1, n + 1)) for d, n in enumerate(shape)]
        if not self.twist("create_mask", 0.6):
            return writer.op(f"vector.constant_mask {sizes} : {type}", type)
        bounds = [writer.constant(size) for size in sizes]
        if self.twist("variable mask", 0.6):
            bounds[self.pick("variable", range(len(shape)))] = writer.argument("index")
        return writer.op(f"vector.create_mask {listed(bounds)} : {type}", type)

    def become(self, text: str, shape: Sequence[int]) -> None:
        """`text` lacks the result's type. A scalar is put in a vector of one lane."""
        type = _type(shape) if shape else _ELEMENT
        self.take(text.replace("RESULT", type), type)
        self.shape = list(shape) or [1]
        if not shape:
            self.take(f"vector.broadcast {self.value} : {type} to {_type([1])}", _type([1]))

    def perhaps_masked(self, text: str, lanes: Sequence[int], shape: Sequence[int]) -> None:
        if self.twist("vector.mask", 0.3):
            mask = self.mask(lanes)
            text = f"vector.mask {mask} {{ {text} }} : {mask.type} -> RESULT"
        self.become(text, shape)

    def kind(self) -> str:
        return self.pick("kind", _KINDS) if self.twist("combiner other than a sum", 0.5) else "add"

    def accumulator(self, shape: Sequence[int]) -> Value:
        return self.writer.argument(_type(shape) if shape else _ELEMENT)

    def transpose(self) -> None:
        order = self.choices.reordered(self.place, range(len(self.shape)))
        text = f"vector.transpose {self.value}, {order} : {self.value.type} to RESULT"
        self.become(text, [self.shape[dim] for dim in order])

    def shape_cast(self) -> None:
        count = prod(self.shape)
        rows = self.pick("rows", [n for n in range(1, count + 1) if count % n == 0])
        shapes = ([count], [rows, count // rows], [rows, 1, count // rows], [1, *self.shape[-2:]])
        shape = self.pick("shape", [each for each in shapes if prod(each) == count])
        self.become(f"vector.shape_cast {self.value} : {self.value.type} to RESULT", shape)

    def broadcast(self) -> None:
        if prod(self.shape) <= _MOST_LANES // 2:
            shape = [2 if n == 1 and self.twist("stretch", 0.5) else n for n in self.shape]
            shape = [self.pick("new", (1, 2))] * (len(shape) < 3) + shape
            self.become(f"vector.broadcast {self.value} : {self.value.type} to RESULT", shape)

    def position(self) -> tuple[str, list[int]]:
        depth = self.pick("depth", range(1, len(self.shape) + 1))
        at: list[object] = [self.pick(f"at {d}", range(self.shape[d])) for d in range(depth)]
        if depth == len(self.shape) and self.twist("variable position", 0.2):
            at[-1] = self.writer.argument("index")
        return f"[{listed(at)}]", self.shape[depth:]

    def extract(self) -> None:
        at, shape = self.position()
        self.become(f"vector.extract {self.value}{at} : RESULT from {self.value.type}", shape)

    def insert(self) -> None:
        at, shape = self.position()
        part = self.accumulator(shape)
        self.take(f"vector.insert {part}, {self.value}{at} : {part.type} into {self.value.type}")

    def window(self) -> tuple[list[int], list[int]]:
        sizes = [self.pick(f"size {d}", range(1, n + 1)) for d, n in enumerate(self.shape)]
        spare = [n - size for n, size in zip(self.shape, sizes, strict=True)]
        return [self.pick(f"offset {d}", range(n + 1)) for d, n in enumerate(spare)], sizes

    def extract_strided_slice(self) -> None:
        offsets, sizes = self.window()
        given = self.pick("given", range(1, len(sizes) + 1))
        where = f"offsets = {offsets[:given]}, sizes = {sizes[:given]}, strides = {[1] * given}"
        text = f"vector.extract_strided_slice {self.value} {{{where}}} : {self.value.type}"
        self.become(f"{text} to RESULT", sizes[:given] + self.shape[given:])

    def insert_strided_slice(self) -> None:
        offsets, sizes = self.window()
        sizes = sizes[self.pick("dropped", range(len(sizes))) :]
        part, where = self.operand(sizes), f"offsets = {offsets}, strides = {[1] * len(sizes)}"
        types = f"{part.type} into {self.value.type}"
        self.take(f"vector.insert_strided_slice {part}, {self.value} {{{where}}} : {types}")

    def shuffle(self) -> None:
        other, count = self.operand(self.shape), self.pick("count", (1, 2, self.shape[0]))
        picks = [self.pick(f"lane {n}", range(2 * self.shape[0])) for n in range(count)]
        text = f"vector.shuffle {self.value}, {other} {picks} : {other.type}, {other.type}"
        self.become(text, [count, *self.shape[1:]])

    def interleave(self) -> None:
        if prod(self.shape) <= _MOST_LANES // 2:
            other = self.operand(self.shape)
            text = f"vector.interleave {self.value}, {other} : {other.type} -> RESULT"
            self.become(text, [*self.shape[:-1], 2 * self.shape[-1]])

    def arithmetic(self) -> None:
        name = self.pick("op", ("addi", "subi", "muli", "divui"))
        self.value = self.writer.arith(name, self.value, self.operand(self.shape))

    def select(self) -> None:
        mask, other = self.mask(self.shape), self.operand(self.shape)
        self.take(f"arith.select {mask}, {self.value}, {other} : {mask.type}, {other.type}")

    def multi_reduction(self) -> None:
        dims = [dim for dim in range(len(self.shape)) if self.pick(f"reduce {dim}", (0, 1, 1))]
        shape = [n for dim, n in enumerate(self.shape) if dim not in dims]
        operands = f"<{self.kind()}>, {self.value}, {self.accumulator(shape)} {dims}"
        text = f"vector.multi_reduction {operands} : {self.value.type} to RESULT"
        self.perhaps_masked(text, self.shape, shape)

    def scan(self) -> None:
        dim, writer = self.pick("dim", range(len(self.shape))), self.writer
        start = writer.argument(_type(self.shape[:dim] + self.shape[dim + 1 :]))
        how = f"inclusive = {self.pick('inclusive', ('true', 'false'))}, reduction_dim = {dim}"
        text = f"vector.scan <{self.kind()}>, {self.value}, {start} {{{how}}}"
        self.value = writer.fresh(self.value.type)
        results = f"{self.value}, {writer.fresh(start.type)}"
        writer.line(f"{results} = {text} : {self.value.type}, {start.type}")

    def contract(self) -> None:
        """The last dimension is summed against a vector, or against a matrix."""
        rank, columns = len(self.shape), [2] * self.twist("matrix", 0.5)
        rows, inner = [f"d{dim}" for dim in range(rank - 1)], f"d{rank - 1}"
        extra = [f"d{rank}"] * len(columns)
        results = ([*rows, inner], [inner, *extra], [*rows, *extra])
        maps = listed(affine_map(rank + len(columns), each) for each in results)
        kinds = listed(['"parallel"'] * len(rows) + ['"reduction"'] + ['"parallel"'] * len(extra))
        how = f"indexing_maps = [{maps}], iterator_types = [{kinds}]"
        other, shape = self.operand([self.shape[-1], *columns]), self.shape[:-1] + columns
        text = (
            f"vector.contract {{{how}, kind = #vector.kind<{self.kind()}>}} {self.value}, {other}, "
            f"{self.accumulator(shape)} : {self.value.type}, {other.type} into RESULT"
        )
        self.perhaps_masked(text, self.shape + columns, shape)


def lanes(choices: Choices) -> Kernel:
    chain = _Lanes(choices)
    links = (
        chain.transpose, chain.shape_cast, chain.broadcast, chain.extract, chain.insert,
        chain.extract_strided_slice, chain.insert_strided_slice, chain.shuffle, chain.interleave,
        chain.arithmetic, chain.select, chain.multi_reduction, chain.scan, chain.contract,
    )  # fmt: skip
    chain.grow({link.__name__: link for link in links})
    return chain.kernel()


def combined_lanes(choices: Choices) -> Kernel:
    chain = _Lanes(choices)
    links = (chain.multi_reduction, chain.contract, chain.transpose, chain.broadcast)
    chain.grow({link.__name__: link for link in links}, 2)
    return chain.kernel()


def scalable_lanes(choices: Choices) -> Kernel:
    """A row of a buffer goes through a scalable vector, and back."""
    chain = Chain(choices)
    writer, count = chain.writer, chain.pick("lanes", (1, 2, 4))
    size = "?" if chain.twist("dynamic shape") else chain.pick("size", (count, 8))
    rows = [1] * chain.twist("unit row", 0.4)
    buffer = writer.argument(shaped("memref", [*rows, size], _ELEMENT))
    type, masks = (shaped("vector", [*rows, f"[{count}]"], each) for each in (_ELEMENT, "i1"))
    where = f"{buffer}[{listed([writer.constant(0)] * (len(rows) + 1))}]"

    def mask() -> Value:
        bound = writer.constant(chain.pick("bound", (1, count, 8)))
        if chain.twist("bound in vscale"):
            bound = writer.arith("muli", writer.op("vector.vscale", "index"), bound)
        bounds = listed([*map(writer.constant, rows), bound])
        return writer.op(f"vector.create_mask {bounds} : {masks}", masks)

    def select() -> None:
        zero = writer.constant("dense<0>", type)
        chain.take(f"arith.select {mask()}, {chain.value}, {zero} : {masks}, {type}")

    def insert() -> None:
        at = [0] * len(rows) + [count - 1]
        chain.take(f"vector.insert {writer.argument('i8')}, {chain.value}{at} : i8 into {type}")

    def extract() -> None:
        at = [0] * len(rows) + [count - 1]
        lane = writer.op(f"vector.extract {chain.value}{at} : i8 from {type}", _ELEMENT)
        chain.take(f"vector.broadcast {lane} : i8 to {type}")

    def masked() -> str:
        return f", {mask()}" if chain.twist("mask") else ""

    padding = writer.constant(5, _ELEMENT)
    chain.take(f"vector.transfer_read {where}, {padding}{masked()} : {buffer.type}, {type}", type)
    chain.grow({link.__name__: link for link in (select, insert, extract)}, 2)
    writer.line(f"vector.transfer_write {chain.value}, {where}{masked()} : {type}, {buffer.type}")
    return Kernel(text=writer.function())

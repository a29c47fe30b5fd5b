"""Chains of ops that only move a tensor's elements: pads, packs, slices and reshapes."""

from collections.abc import Callable, Sequence
from math import prod

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Value, Writer, listed, shaped

_ELEMENT = "i8"


class _Chain:
    """A matrix, and the ops that have been applied to it."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.writer = choices, Writer()
        self.shape = [choices.number("rows", 2, 4), choices.number("columns", 3, 6)]
        if choices.twist("unit extent", 0.2):
            self.shape[0] = 1
        self.value = self._argument(self.shape)

    def _argument(self, shape: Sequence[int]) -> Value:
        return self.writer.argument(shaped("tensor", shape, _ELEMENT))

    def _becomes(self, text: str, shape: Sequence[int], tail: str = "") -> None:
        type = shaped("tensor", shape, _ELEMENT)
        self.value, self.shape = self.writer.op(f"{text} {type}{tail}", type), list(shape)

    def _padding(self, place: str) -> Value:
        return self.writer.constant(self.choices.number(f"{place} padding", 0, 1), _ELEMENT)

    def pad(self, place: str) -> None:
        choices, writer = self.choices, self.writer
        high = [choices.number(f"{place} high {dim}", dim, 2) for dim in range(2)]
        low = choices.pick(f"{place} low", ([0, 1], [1, 0], [1, 2]))
        low = low if choices.twist("low padding", 0.5, place) else [0, 0]
        shape = [sum(parts) for parts in zip(low, self.shape, high, strict=True)]
        result = writer.fresh(shaped("tensor", shape, _ELEMENT))
        head, tail = f"tensor.pad {self.value} low{low} high{high}", f"to {result.type}"
        row, column = writer.fresh("index"), writer.fresh("index")
        with writer.region(head, [result], f": {self.value.type} {tail}"):
            writer.line(f"^bb0({row}: index, {column}: index):")
            varies = choices.twist("padding that varies", 0.15, place)
            padding = writer.converted(column, _ELEMENT) if varies else self._padding(place)
            writer.line(f"tensor.yield {padding} : {_ELEMENT}")
        self.value, self.shape = result, shape

    def _slice(self, place: str) -> tuple[int, int]:
        """The offset and stride of a slice's columns."""
        choices = self.choices
        return choices.twist("offset", 0.5, place) + 0, choices.twist("strides", 0.4, place) + 1

    def extract_slice(self, place: str) -> None:
        offset, stride = self._slice(place)
        offset = min(offset, self.shape[1] - 1)
        most = (self.shape[1] - offset - 1) // stride + 1
        shape = [self.shape[0], max(1, most - self.choices.number(f"{place} less", 0, 1))]
        where = f"[0, {offset}] {shape} [1, {stride}]"
        self._becomes(f"tensor.extract_slice {self.value}{where} : {self.value.type} to", shape)

    def insert_slice(self, place: str) -> None:
        offset, stride = self._slice(place)
        shape = [self.shape[0], offset + self.shape[1] * stride]
        where = f"{self._argument(shape)}[0, {offset}] {self.shape} [1, {stride}]"
        text = f"tensor.insert_slice {self.value} into {where} : {self.value.type} into"
        self._becomes(text, shape)

    def transpose(self, place: str) -> None:
        shape = self.shape[::-1]
        text = f"linalg.transpose ins({self.value} : {self.value.type})"
        self._becomes(f"{text} outs({self._argument(shape)} :", shape, ") permutation = [1, 0]")

    def reshape(self, place: str) -> None:
        shape = self.shape[::-1]
        text = f"tensor.collapse_shape {self.value} [[0, 1]] : {self.value.type} into"
        self._becomes(text, [prod(shape)])
        text = f"tensor.expand_shape {self.value} [[0, 1]] output_shape {shape}"
        self._becomes(f"{text} : {self.value.type} into", shape)

    def concat(self, place: str) -> None:
        other = self._argument([self.shape[0], 2])
        operands = f"{self.value}, {other} : ({self.value.type}, {other.type}) ->"
        self._becomes(f"tensor.concat dim(1) {operands}", [self.shape[0], self.shape[1] + 2])

    def _blocks(self, place: str) -> tuple[str, list[int], bool]:
        """How to pack the matrix, the packed shape, and whether that needs padding."""
        choices = self.choices
        dims = choices.pick(f"{place} dims", ([1], [0], [0, 1], [1, 0]))
        tiles = {dim: choices.number(f"{place} tile {dim}", 2, 3) for dim in dims}
        outer = [-(-size // tiles.get(dim, 1)) for dim, size in enumerate(self.shape)]
        how = f"inner_dims_pos = {dims} inner_tiles = [{listed(tiles.values())}]"
        if choices.twist("permuted blocks", 0.35, place):
            how, outer = f"outer_dims_perm = [1, 0] {how}", outer[::-1]
        return how, [*outer, *tiles.values()], any(self.shape[d] % t for d, t in tiles.items())

    def pack(self, place: str) -> None:
        how, shape, pads = self._blocks(place)
        padding = f" padding_value({self._padding(place)} : {_ELEMENT})" if pads else ""
        text = f"linalg.pack {self.value}{padding} {how} into {self._argument(shape)}"
        self._becomes(f"{text} : {self.value.type} ->", shape)

    def unpack(self, place: str) -> None:
        """Fills the matrix from a packed argument."""
        how, shape, _ = self._blocks(place)
        source = self._argument(shape)
        text = f"linalg.unpack {source} {how} into {self.value} : {source.type} ->"
        self._becomes(text, self.shape)


_LINKS: dict[str, Callable[[_Chain, str], None]] = {
    "tensor.pad": _Chain.pad,
    "tensor.extract_slice": _Chain.extract_slice,
    "tensor.insert_slice": _Chain.insert_slice,
    "linalg.transpose": _Chain.transpose,
    "tensor.expand_shape": _Chain.reshape,
    "tensor.concat": _Chain.concat,
}


def relayout(choices: Choices) -> Kernel:
    chain = _Chain(choices)
    if choices.twist("linalg.unpack", 0.3):
        chain.unpack("blocks")
    for place in ("first", "second", "third"):
        if name := choices.one_twist(place, list(_LINKS), 0.7):
            _LINKS[name](chain, place)
    if choices.twist("linalg.pack", 0.35):
        chain.pack("blocks")
    return Kernel(text=chain.writer.function([chain.value]))


def _alone(choices: Choices, op: str, link: Callable[[_Chain, str], None]) -> Kernel:
    chain = _Chain(choices)
    link(chain, "only")
    return Kernel(text=chain.writer.function([chain.value]), op=op, extents=(*chain.shape[:2],))


def pad(choices: Choices) -> Kernel:
    return _alone(choices, "tensor.pad", _Chain.pad)


def pack(choices: Choices) -> Kernel:
    return _alone(choices, "linalg.pack", _Chain.pack)


def unpack(choices: Choices) -> Kernel:
    return _alone(choices, "linalg.unpack", _Chain.unpack)

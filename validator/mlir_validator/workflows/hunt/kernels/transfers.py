"""Vectors read from a tensor and written back, with masks, padding and permutations."""

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    Kernel,
    Value,
    Writer,
    affine_map,
    listed,
    shaped,
)

_ELEMENT = "i8"


class _Transfers:
    def __init__(self, choices: Choices) -> None:
        self.choices, self.writer = choices, Writer()
        self.rank = 1 + choices.twist("matrix", 0.5)
        self.lanes = [choices.number("lanes", 2, 3)] * self.rank
        if self.rank > 1 and choices.twist("unit extent", 0.3):
            self.lanes[0] = 1
        self.size = self.lanes[-1] + 2 * choices.twist("part of the tensor", 0.5)
        self.tensor = shaped("tensor", [self.size] * self.rank, _ELEMENT)
        self.vector = shaped("vector", self.lanes, _ELEMENT)

    def _access(self, place: str) -> tuple[str, str]:
        """The subscripts of a transfer, and its mask and attributes."""
        choices, writer = self.choices, self.writer
        offset = int(choices.twist("offset", 0.3, place))
        subscripts = listed(writer.constant(n) for n in [0] * (self.rank - 1) + [offset])
        inside = offset + self.lanes[-1] <= self.size
        attributes = f"in_bounds = [{listed([str(inside).lower()] * self.rank)}]"
        lanes, mask = self.lanes, ""
        if self.rank > 1 and choices.twist("transpose", 0.25, place):
            attributes += f", permutation_map = {affine_map(2, ['d1', 'd0'])}"
            lanes = lanes[::-1]
        if choices.twist("mask", 0.35, place):
            type, bounds = shaped("vector", lanes, "i1"), [*lanes[:-1], max(1, lanes[-1] - 1)]
            mask = f", {writer.op(f'vector.constant_mask {bounds} : {type}', type)}"
        return f"[{subscripts}]", f"{mask} {{{attributes}}}"

    def read(self, place: str, source: Value) -> Value:
        (where, how), padding = self._access(place), self.writer.constant(5, _ELEMENT)
        text = f"vector.transfer_read {source}{where}, {padding}{how}"
        return self.writer.op(f"{text} : {self.tensor}, {self.vector}", self.vector)

    def write(self, place: str, value: Value, destination: Value) -> Value:
        where, how = self._access(place)
        text = f"vector.transfer_write {value}, {destination}{where}{how}"
        return self.writer.op(f"{text} : {self.vector}, {self.tensor}", self.tensor)


def transfers(choices: Choices) -> Kernel:
    maker = _Transfers(choices)
    writer = maker.writer
    source = writer.argument(maker.tensor)
    value = maker.read("read", source)
    if choices.twist("arithmetic", 0.3):
        value = writer.arith("addi", value, value)
    in_place = choices.twist("update in place", 0.5)
    result = maker.write("write", value, source if in_place else writer.argument(maker.tensor))
    if choices.twist("second write", 0.3):
        result = maker.write("second write", writer.argument(maker.vector), result)
    if choices.twist("read after write", 0.35):
        result = maker.read("second read", result)
    elif choices.twist("tensor.insert_slice", 0.3):
        whole = writer.argument(shaped("tensor", [maker.size + 1] * maker.rank, _ELEMENT))
        where = " ".join(str([number] * maker.rank) for number in (1, maker.size, 1))
        text = f"tensor.insert_slice {result} into {whole}{where} : {result.type} into {whole.type}"
        result = writer.op(text, whole.type)
    return Kernel(text=writer.function([result]))

"""Chains of views of one buffer, which end in an access."""

from math import prod

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.chains import Chain
from mlir_validator.workflows.hunt.kernels.writing import Kernel, affine_map, listed, shaped

_SHAPES = ((8,), (4, 4), (3, 4), (1, 6), (4, 1), (2, 1, 4), (1, 3, 2))


class _Views(Chain):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.shape = list(self.pick("shape", _SHAPES))
        spread = 2 if self.twist("strided argument", 0.2) else 1
        self.strides = [spread * prod(self.shape[d + 1 :]) for d in range(len(self.shape))]
        self.offset = 3 * self.twist("argument with an offset", 0.25)
        self.has_layout = spread > 1 or self.offset > 0
        self.value = self.writer.argument(self.type())

    def type(self) -> str:
        layout = f", strided<{self.strides}, offset: {self.offset}>"
        return shaped("memref", self.shape, "i8" + layout * self.has_layout)

    def view(self, text: str, word: str) -> None:
        self.take(f"{text} : {self.value.type} {word} {self.type()}", self.type())

    def subview(self) -> None:
        offsets, steps = [], []
        for dim, extent in enumerate(self.shape):
            step = 2 if extent > 2 and self.twist("step", 0.3) else 1
            size = self.pick(f"size {dim}", range(1, (extent - 1) // step + 2))
            offsets.append(self.pick(f"offset {dim}", range(extent - (size - 1) * step)))
            steps.append(step)
            self.offset += offsets[-1] * self.strides[dim]
            self.shape[dim], self.strides[dim] = size, self.strides[dim] * step
        text = f"memref.subview {self.value}{offsets} {self.shape} {steps}"
        self.has_layout = True
        # MLIR tells by the strides which dimension was dropped.
        units = [
            dim
            for dim, size in enumerate(self.shape)
            if size == 1 and self.strides.count(self.strides[dim]) == 1
        ]
        if units and len(self.shape) > 1 and self.twist("dropped dimension", 0.6):
            dim = self.pick("dropped", units)
            del self.shape[dim], self.strides[dim]
        self.view(text, "to")

    def transpose(self) -> None:
        self.has_layout = True
        order = self.choices.reordered(self.place, range(len(self.shape)))
        self.shape, self.strides = ([row[d] for d in order] for row in (self.shape, self.strides))
        map = affine_map(len(order), (f"d{dim}" for dim in order))
        text = f"memref.transpose {self.value} {map.removeprefix('affine_map<')[:-1]}"
        self.view(text, "to")

    def collapse_shape(self) -> None:
        shape, strides = self.shape, self.strides
        if len(shape) > 1 and strides[-2] == shape[-1] * strides[-1] and shape[-1] > 1:
            groups = self.groups(len(shape))
            self.shape, self.strides = [*shape[:-2], prod(shape[-2:])], strides[:-2] + strides[-1:]
            self.view(f"memref.collapse_shape {self.value} {groups}", "into")

    def expand_shape(self) -> None:
        last, stride = self.shape[-1], self.strides[-1]
        inner = self.pick("inner", [n for n in range(1, last + 1) if last % n == 0])
        self.shape[-1:], self.strides[-1:] = [last // inner, inner], [stride * inner, stride]
        groups = self.groups(len(self.shape))
        self.view(f"memref.expand_shape {self.value} {groups} output_shape {self.shape}", "into")

    @staticmethod
    def groups(rank: int) -> list[list[int]]:
        return [*([dim] for dim in range(rank - 2)), [rank - 2, rank - 1]]

    def access(self) -> Kernel:
        writer, view = self.writer, self.value
        at = [writer.constant(self.pick(f"at {d}", range(n))) for d, n in enumerate(self.shape)]
        if self.twist("variable index", 0.5):
            at[-1] = writer.argument("index")
        where, stores = f"{view}[{listed(at)}]", self.twist("store", 0.5)
        if self.twist("transfer", 0.6):
            rank = min(len(at), 1 + self.twist("matrix", 0.5))
            type = shaped("vector", [self.pick(f"lanes {d}", (1, 2)) for d in range(rank)], "i8")
            if stores:
                value = writer.argument(type)
                writer.line(f"vector.transfer_write {value}, {where} : {type}, {view.type}")
            else:
                padding = writer.constant(5, "i8")
                self.take(f"vector.transfer_read {where}, {padding} : {view.type}, {type}", type)
        elif stores:
            writer.line(f"memref.store {writer.argument('i8')}, {where} : {view.type}")
        else:
            self.take(f"memref.load {where} : {view.type}", "i8")
        return Kernel(text=writer.function()) if stores else self.kernel()


def views(choices: Choices) -> Kernel:
    chain = _Views(choices)
    links = (chain.subview, chain.transpose, chain.collapse_shape, chain.expand_shape)
    chain.grow({link.__name__: link for link in links}, 2)
    return chain.access()

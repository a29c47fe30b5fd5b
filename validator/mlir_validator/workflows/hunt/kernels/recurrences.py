"""Numerical kernels that read what they have just written: sweeps, eliminations and scans."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    ANCHOR,
    Kernel,
    Value,
    Writer,
    listed,
    shaped,
)

_ELEMENT = "f32"
_NEIGHBOURS = {
    "read of the row before": (-1, 0),
    "read of the next row": (1, 0),
    "read along a diagonal": (-1, 1),
}


def recurrence(choices: Choices) -> Kernel:
    nest = _Nest(choices)
    choices.pick("algorithm", (nest.sweeps, nest.elimination, nest.scan))()
    return Kernel(text=nest.writer.function(), op="affine.for")


def sweeps(choices: Choices) -> Kernel:
    """A perfect nest of three loops."""
    nest = _Nest(choices)
    nest.sweeps(in_place=True)
    return Kernel(text=nest.writer.function(), op="affine.for")


def streams(choices: Choices) -> Kernel:
    """Sibling `scf.for` loops, of which the second may use what the first wrote."""
    writer, size = Writer(), choices.number("size", 6, 9)
    type, lanes = shaped("memref", [2 * size + 4], _ELEMENT), shaped("vector", [2], _ELEMENT)
    buffers = [writer.argument(type), writer.argument(type)]
    bounds = f"{writer.constant(0)} to {writer.constant(2 * size)} step {writer.constant(2)}"
    for place in ("first", "second"):
        counter = writer.fresh("index", "i")
        with writer.region(
            f"scf.for {counter} = {bounds}", tail=f"{{{ANCHOR}}}" * (place == "first")
        ):
            ahead = counter
            if choices.twist("neighbouring element", 0.4, place):
                ahead = writer.arith("addi", counter, writer.constant(2))
            padding = writer.constant(0, _ELEMENT)
            read = f"vector.transfer_read {buffers[0]}[{counter}], {padding} : {type}, {lanes}"
            value = writer.op(read, lanes)
            in_place = place == "first" and choices.twist("update in place", 0.3)
            into = buffers[0 if in_place else 1]
            new = writer.arith("mulf", value, value)
            writer.line(f"vector.transfer_write {new}, {into}[{ahead}] : {lanes}, {type}")
        buffers.reverse()
    return Kernel(text=writer.function(), op="scf.for", anchored=True)


class _Nest:
    def __init__(self, choices: Choices) -> None:
        self.choices, self.writer = choices, Writer()
        size = choices.pick("size", (8, 11, 1024))
        is_dynamic = choices.twist("dynamic shape", 0.4)
        self.type = shaped("memref", ["?" if is_dynamic else size] * 2, _ELEMENT)
        self.grid = self.writer.argument(self.type)
        self.last = str(size - 1)
        if is_dynamic:
            dim = f"memref.dim {self.grid}, {self.writer.constant(0)} : {self.type}"
            self.last = f"affine_map<()[n] -> (n - 1)>()[{self.writer.op(dim, 'index')}]"

    @contextmanager
    def _loop(self, start: object = 1, stop: object = None) -> Iterator[Value]:
        counter = self.writer.fresh("index", "i")
        with self.writer.region(f"affine.for {counter} = {start} to {stop or self.last}"):
            yield counter

    def _load(self, buffer: Value, index: Sequence[object]) -> Value:
        return self.writer.op(f"affine.load {buffer}[{listed(index)}] : {buffer.type}", _ELEMENT)

    def _store(self, value: Value, buffer: Value, index: Sequence[object]) -> None:
        self.writer.line(f"affine.store {value}, {buffer}[{listed(index)}] : {buffer.type}")

    def sweeps(self, in_place: bool = False) -> None:
        choices, writer = self.choices, self.writer
        in_place = in_place or choices.twist("update in place", 0.5)
        other = self.grid if in_place else writer.argument(self.type)
        with self._loop(0, choices.number("steps", 2, 3)):
            with self._loop() as i, self._loop() as j:
                total = self._load(self.grid, (i, j))
                for trait, (down, right) in _NEIGHBOURS.items():
                    if choices.twist(trait, 0.5):
                        near = self._load(self.grid, (f"{i} + {down}", f"{j} + {right}"))
                        total = writer.arith("subf", total, near)
                self._store(writer.arith("addf", total, total), other, (i, j))
            if not in_place:
                with self._loop() as i, self._loop() as j:
                    self._store(self._load(other, (i, j)), self.grid, (i, j))

    def elimination(self) -> None:
        writer, is_triangular = self.writer, self.choices.twist("triangular bounds", 0.7)
        with self._loop(0) as k:
            start = f"affine_map<(k) -> (k + 1)>({k})" if is_triangular else 0
            with self._loop(start) as i, self._loop(start) as j:
                factors = self._load(self.grid, (i, k)), self._load(self.grid, (k, j))
                part = writer.arith("mulf", *factors)
                self._store(
                    writer.arith("subf", self._load(self.grid, (i, j)), part), self.grid, (i, j)
                )

    def scan(self) -> None:
        choices, writer = self.choices, self.writer
        terms = self.grid
        if choices.twist("sibling loops", 0.6):
            is_private = "?" not in self.type and choices.twist("private buffer", 0.5)
            made = f"memref.alloc() : {self.type}"
            terms = writer.op(made, self.type) if is_private else writer.argument(self.type)
            with self._loop() as i, self._loop() as j:
                value = self._load(self.grid, (i, j))
                self._store(writer.arith("mulf", value, value), terms, (i, j))
        with self._loop() as i, self._loop() as j:
            before = (f"{i} - 1", j) if choices.twist("scan of columns", 0.5) else (i, f"{j} - 1")
            total = writer.arith("addf", self._load(self.grid, before), self._load(terms, (i, j)))
            self._store(total, self.grid, (i, j))

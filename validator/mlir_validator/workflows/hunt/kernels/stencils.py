"""Loop nests that read and write buffers, with dependences inside and between them."""

from collections.abc import Sequence
from contextlib import ExitStack

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    ANCHOR,
    Kernel,
    Value,
    Writer,
    listed,
    shaped,
)

_ELEMENT = "i8"
_MARGIN = 2
"""Subscripts are shifted by this much, so that a loop may start below zero."""


def affine_nests(choices: Choices) -> Kernel:
    return _Nests(choices, "affine.for").kernel(1 + choices.twist("sibling loops", 0.3))


def affine_siblings(choices: Choices) -> Kernel:
    return _Nests(choices, "affine.for").kernel(2)


def scf_nests(choices: Choices) -> Kernel:
    return _Nests(choices, "scf.for").kernel(1)


def parallel_nests(choices: Choices) -> Kernel:
    return _Nests(choices, "scf.parallel").kernel(1 + choices.twist("sibling loops", 0.7))


class _Nests:
    def __init__(self, choices: Choices, op: str) -> None:
        self.choices, self.op, self.writer = choices, op, Writer()
        self.affine = op == "affine.for"
        self.rank = 1 + choices.twist("nested loops", 0.5)
        self.step = 2 if choices.twist("step", 0.3) else 1
        self.start = 0
        if choices.twist("start other than 0", 0.4):
            self.start = -1 if choices.twist("negative start", 0.5) else 1
        self.stop = self.start + choices.number("length", 3, 5)
        if choices.twist("empty range", 0.1):
            self.stop = self.start - choices.number("gap", 0, 2)
        self.shift = _MARGIN if self.start < 0 else 0
        self.type = shaped("memref", [9] * self.rank, _ELEMENT)

    def kernel(self, count: int) -> Kernel:
        choices, writer = self.choices, self.writer
        source, middle = writer.argument(self.type), writer.argument(self.type)
        # Iterations of a parallel loop may not depend on each other.
        in_place = self.op != "scf.parallel" and choices.twist("update in place", 0.5)
        anchored = self.op == "scf.for" and self.rank > 1
        self._nest("first", middle if in_place else source, middle, anchored)
        if count > 1:
            reuses = choices.twist("input is overwritten later", 0.4)
            self._nest("second", middle, source if reuses else writer.argument(self.type), False)
        return Kernel(text=writer.function(), op=self.op, anchored=anchored)

    def _nest(self, place: str, source: Value, destination: Value, anchored: bool) -> None:
        choices, writer = self.choices, self.writer
        counters = [writer.fresh("index", "i") for _ in range(self.rank)]
        with ExitStack() as loops:
            for depth, head in enumerate(self._heads(counters)):
                tail = f"{{{ANCHOR}}}" * (anchored and not depth)
                loops.enter_context(writer.region(head, tail=tail))
            reads, writes = [0] * self.rank, [0] * self.rank
            if choices.twist("neighbouring element", 0.6, place):
                reads[-1], writes[0] = choices.pick(f"{place} distance", ((1, 0), (0, 1), (1, 1)))
            read, written = self._subscripts(counters, reads), self._subscripts(counters, writes)
            if self.rank > 1 and choices.twist("transposed access", 0.2, place):
                read.reverse()
            if self.op != "scf.parallel" and choices.twist("invariant access", 0.25, place):
                read[-1] = written[-1] = "1" if self.affine else writer.constant(1).name
            value = self._load(place, source, read)
            self._store(place, writer.arith("addi", value, value), destination, written)
            if self.op != "scf.parallel" and choices.twist("second store", 0.25, place):
                again = self._subscripts(counters, writes)
                self._store(f"{place} again", writer.constant(1, _ELEMENT), destination, again)

    def _heads(self, counters: Sequence[Value]) -> list[str]:
        numbers = (self.start, self.stop, self.step)
        start, stop, step = numbers if self.affine else map(self.writer.constant, numbers)
        if self.op != "scf.parallel":
            return [f"{self.op} {counter} = {start} to {stop} step {step}" for counter in counters]
        starts, stops, steps = (listed([each] * self.rank) for each in (start, stop, step))
        return [f"scf.parallel ({listed(counters)}) = ({starts}) to ({stops}) step ({steps})"]

    def _subscripts(self, counters: Sequence[Value], offsets: Sequence[int]) -> list[str]:
        def shifted(counter: Value, by: int) -> str:
            if not by:
                return counter.name
            if self.affine:
                return f"{counter} + {by}"
            return self.writer.arith("addi", counter, self.writer.constant(by)).name

        return [shifted(c, by + self.shift) for c, by in zip(counters, offsets, strict=True)]

    def _load(self, place: str, buffer: Value, subscripts: Sequence[str]) -> Value:
        writer, where = self.writer, f"{buffer}[{listed(subscripts)}] : {buffer.type}"
        if not self.choices.twist("vector access", 0.2, f"{place} load"):
            return writer.op(f"{'affine' if self.affine else 'memref'}.load {where}", _ELEMENT)
        op, type = "affine.vector_load" if self.affine else "vector.load", f"vector<2x{_ELEMENT}>"
        lanes = writer.op(f"{op} {where}, {type}", type)
        return writer.op(f"vector.extract {lanes}[1] : {_ELEMENT} from {type}", _ELEMENT)

    def _store(self, place: str, value: Value, buffer: Value, subscripts: Sequence[str]) -> None:
        writer, where = self.writer, f"{buffer}[{listed(subscripts)}] : {buffer.type}"
        if self.affine and self.choices.twist("vector access", 0.2, f"{place} store"):
            type = shaped("vector", [self.choices.number(f"{place} lanes", 1, 2)], _ELEMENT)
            lanes = writer.op(f"vector.broadcast {value} : {_ELEMENT} to {type}", type)
            writer.line(f"affine.vector_store {lanes}, {where}, {type}")
        else:
            writer.line(f"{'affine' if self.affine else 'memref'}.store {value}, {where}")

"""Loops that carry values, over ranges that are empty, negative, narrow or unsigned."""

from dataclasses import dataclass

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import (
    ANCHOR,
    Kernel,
    Value,
    Writer,
    listed,
    typed,
)

_CARRIED = "i32"
_MAY_BE_EMPTY = "range that may be empty"


@dataclass(frozen=True)
class Range:
    start: int
    stop: int
    step: int


def loop_range(choices: Choices, place: str, narrow: bool = False) -> Range:
    step = choices.number(f"{place} step", 2, 3) if choices.twist("step", 0.55, place) else 1
    length, start = choices.number(f"{place} length", 3, 7), 0
    if choices.twist("start other than 0", 0.5, place):
        start = choices.number(f"{place} start", 1, 5)
        if narrow and choices.twist("bound near the type's limit", 0.5, place):
            start = 127 - step - length
        elif choices.twist("negative start", 0.5, place):
            start = -start
    if choices.twist(_MAY_BE_EMPTY, 0.3, place):
        length = -choices.pick(f"{place} gap", (0, 1, 3, 4, 5))
    return Range(start, min(start + length, 127), step)


def counted(choices: Choices) -> Kernel:
    return _Loops(choices, "scf.for").kernel(1 + choices.twist("nested loops", 0.25))


def nested(choices: Choices) -> Kernel:
    return _Loops(choices, "scf.for").kernel(2)


def affine_counted(choices: Choices) -> Kernel:
    return _Loops(choices, "affine.for").kernel(1 + choices.twist("nested loops", 0.6))


def while_loop(choices: Choices) -> Kernel:
    """A counted loop in disguise."""
    writer, span = Writer(), loop_range(choices, "loop")
    start, stop, step, predicate = span.start, span.stop, span.step, "slt"
    if choices.twist("counting down", 0.25):
        start, stop, step, predicate = stop, start, -step, "sgt"
    if choices.twist("inclusive bound", 0.2):
        predicate = predicate[:2] + "e"
    results, before, after = ([writer.fresh("index"), writer.fresh(_CARRIED)] for _ in range(3))
    inits = f"{before[0]} = {writer.constant(start)}, {before[1]} = {writer.argument(_CARRIED)}"
    signature = f"(index, {_CARRIED})"
    with writer.region(f"scf.while ({inits}) : {signature} -> {signature}", results):
        test = f"arith.cmpi {predicate}, {before[0]}, {writer.constant(stop)} : index"
        writer.line(f"scf.condition({writer.op(test, 'i1')}) {typed(before)}")
    with writer.region("do"):
        writer.line(f"^bb0({listed(f'{each}: {each.type}' for each in after)}):")
        total = _mixed(writer, after[1], after[0])
        following = writer.arith("addi", after[0], writer.constant(step))
        writer.line(f"scf.yield {typed([following, total])}")
    counter_is_used = choices.twist("counter used after the loop", 0.6)
    return Kernel(text=writer.function(results if counter_is_used else results[1:]))


def _mixed(writer: Writer, carried: Value, value: Value) -> Value:
    """A value that tells which iterations ran, and in which order."""
    scaled = writer.arith("muli", carried, writer.constant(3, _CARRIED))
    return writer.arith("addi", scaled, writer.converted(value, _CARRIED))


class _Loops:
    def __init__(self, choices: Choices, op: str) -> None:
        self.choices, self.op, self.writer = choices, op, Writer()
        narrow = op == "scf.for" and choices.twist("narrow induction variable", 0.3)
        self.type = "i8" if narrow else "index"
        self.unsigned = narrow and choices.twist("unsigned loop", 0.4)

    def kernel(self, depth: int) -> Kernel:
        inits = [self.writer.argument(_CARRIED)]
        if self.choices.twist("several carried values", 0.25):
            inits.append(self.writer.argument(_CARRIED))
        results = self._loop(depth, inits, [], anchored=depth > 1)
        return Kernel(text=self.writer.function(results), op=self.op, anchored=depth > 1)

    def _bounds(self, place: str, counter: Value) -> str:
        writer, span = self.writer, loop_range(self.choices, place, self.type == "i8")
        start, stop = span.start, span.stop
        if self.unsigned and start < 0 <= stop:
            start, stop = 125, -125  # An unsigned range that crosses the sign bit.
        runtime = self.choices.twist(_MAY_BE_EMPTY, 0.1, f"{place} at run time")
        if self.op == "affine.for":
            end = writer.argument("index") if runtime else stop
            return f"{counter} = {start} to {end} step {span.step}"
        end = writer.argument(self.type) if runtime else writer.constant(stop, self.type)
        first, step = (writer.constant(number, self.type) for number in (start, span.step))
        return f"{'unsigned ' * self.unsigned}{counter} = {first} to {end} step {step}"

    def _loop(
        self, depth: int, inits: list[Value], outer: list[Value], anchored: bool = False
    ) -> list[Value]:
        writer, counter = self.writer, self.writer.fresh(self.type, "i")
        carried, results = ([writer.fresh(_CARRIED) for _ in inits] for _ in range(2))
        pairs = listed(f"{each} = {init}" for each, init in zip(carried, inits, strict=True))
        head = (
            f"{self.op} {self._bounds(f'loop {depth}', counter)} iter_args({pairs}) "
            f"-> ({listed(init.type for init in inits)})" + " : i8" * (self.type == "i8")
        )
        with writer.region(head, results, f"{{{ANCHOR}}}" * anchored):
            if depth > 1:
                yielded = self._loop(depth - 1, carried, [counter, carried[0]])
            else:
                yielded = self._body(counter, carried, outer)
            if len(yielded) > 1 and self.choices.twist("swapped yields", 0.4, f"loop {depth}"):
                yielded.reverse()
            writer.line(f"{self.op.partition('.')[0]}.yield {typed(yielded)}")
        return results

    def _body(self, value: Value, carried: list[Value], outer: list[Value]) -> list[Value]:
        choices, writer = self.choices, self.writer
        if choices.twist("scaled counter", 0.5):
            factor = -2 if choices.twist("factor that is not positive", 0.4) else 2
            value = writer.arith("muli", value, writer.constant(factor, self.type))
        if choices.twist("shifted counter", 0.35):
            shift = choices.pick("shift", (-3, 2, 5))
            value = writer.arith("addi", value, writer.constant(shift, self.type))
        total = _mixed(writer, carried[0], value)
        if outer and choices.twist("outer counter is read", 0.5):
            total = _mixed(writer, total, outer[0])
        if outer and choices.twist("outer carried value is read", 0.3):
            total = _mixed(writer, total, outer[1])
        if choices.twist("invariant division", 0.25):
            name = choices.pick("division", ("divsi", "divui", "remsi", "remui", "floordivsi"))
            quotient = writer.arith(name, writer.constant(7, _CARRIED), writer.argument(_CARRIED))
            total = writer.arith("addi", total, quotient)
        return [total, *(writer.arith("xori", other, carried[0]) for other in carried[1:])]

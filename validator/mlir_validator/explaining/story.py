"""A counterexample as a story: the inputs, what the source gives, and where the target fails."""

import itertools
import math
from collections.abc import Iterator, Sequence

from mlir_encodings.ir.traits import Poison
from mlir_encodings.machine import Machine
from mlir_encodings.machine.inputs import InputElement
from mlir_encodings.origins import Moved
from mlir_encodings.terms import TRUE, integer
from mlir_encodings.values import Scalar, Tensor
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import is_never_written
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.replay.judging import Failure, Ran, WrongElement
from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.explaining import tracing
from mlir_validator.explaining.inputs import array_text, input_lines
from mlir_validator.explaining.narrator import Narrator, keeps_its_bits
from mlir_validator.explaining.wording import (
    counted,
    detail_text,
    either,
    element_name,
    filled,
    listed,
    op_text,
    scalar_text,
    term_text,
)
from mlir_validator.syntax import Text
from mlir_validator.verdicts.report import Argument

_MOST_RESULT_ELEMENTS = 64


class Story:
    def __init__(
        self,
        problem: Problem,
        replayed: Replayed,
        arguments: Sequence[Argument],
        texts: tuple[Text, Text] | None,
    ) -> None:
        self._problem, self._replayed, self._failure = problem, replayed, replayed.failure
        runs = filter(None, (replayed.source, replayed.target))
        sites = {name: op for run in runs for name, op in run.machine.choices.sites.items()}
        ours, theirs = (text.outline.split("\n") for text in texts) if texts else ([], [])
        self._source, self._target = Narrator(ours, sites), Narrator(theirs, sites)
        sections = {
            "Inputs": [
                *input_lines(problem, replayed.witness.inputs, arguments, sites),
                *_calls(replayed),
            ],
            f"Source: {problem.source.op.location.file}": list(self._about_source()),
            f"Target: {problem.target.op.location.file}": list(self._about_target()),
        }
        parts = ["\n  ".join([title, *lines]) for title, lines in sections.items()]
        self.text = "\n".join([*parts, *self._conclusion()])
        self.blamed = self._target.blamed

    def _about_source(self) -> Iterator[str]:
        run = self._replayed.source
        if self._failure.elements:
            wrong = self._failure.elements[0]
            if wrong.rival is not None:
                yield f"One choice decides both {_name(wrong)} and {_name(wrong.rival)}."
                return
            yield f"{_name(wrong)} = {allowed_text(wrong)}"
            yield from self._origin(self._source, wrong, wrong.source, wrong.target, run)
            return
        yield "It has no undefined behaviour on this input."
        for position, result in enumerate((run and run.results) or ()):
            yield f"result {position} {_result_text(result)}"
        if run and self._failure.kind == "memory":
            yield from _effects(run.machine)

    def _about_target(self) -> Iterator[str]:
        failure, run = self._failure, self._replayed.target
        if failure.violation is not None:
            yield "It has undefined behaviour."
            for cause in (x for x in failure.violation.details if isinstance(x, Scalar)):
                yield from self._target.poison(cause, ()) if cause.poison is TRUE else ()
            yield from self._target.place(failure.violation.op, failure.iterations)
            yield f"  {filled(failure.violation.reason, failure.violation.details)}"
        elif failure.elements:
            wrong = failure.elements[0]
            yield f"{_name(wrong)} = {scalar_text(wrong.target)}"
            yield from self._origin(self._target, wrong, wrong.target, wrong.source, run)
        else:
            yield f"{failure.message[:1].upper()}{failure.message[1:]}."
            if run and failure.kind == "memory":
                yield from _effects(run.machine)

    def _origin(
        self,
        narrator: Narrator,
        wrong: WrongElement,
        scalar: Scalar,
        rival: Scalar,
        run: Trace[Machine] | None,
    ) -> Iterator[str]:
        """Where one side's `scalar` came from. `rival` is what the other side has there."""
        if run is None:
            return
        origin = scalar.origin
        if is_never_written(scalar):
            yield f"It is never written: still {narrator.input_name(origin)}."
        elif isinstance(origin, InputElement) and _is_in_place(origin, wrong, rival):
            yield f"It is never written: still the input {narrator.input_name(origin)}."
            if move := _same_write(rival, run.machine.moves):
                yield "The value that the other program puts there goes elsewhere:"
                yield from narrator.move(move)
        elif scalar.poison is TRUE:
            makers = [op for op in self._problem.target.ops if op.has(Poison)]
            yield from narrator.poison(scalar, makers)
        else:
            yield from narrator.value(scalar)

    def _conclusion(self) -> Iterator[str]:
        elements = self._failure.elements
        if elements and (rival := elements[0].rival) is not None:
            yield (
                f"But {_name(rival)} = {scalar_text(rival.target)}, "
                "and no choice of the source gives both."
            )
        elif len(elements) > 1:
            others = listed((_name(wrong) for wrong in elements[1:]), most=6)
            yield f"{counted(len(elements), 'element')} differ: this one, and {others}."
        elif elements and elements[0].index and self._failure.ran is Ran.WHOLE:
            yield "No other element differs."
        yield from self._orders()
        yield from self._dependence()
        if self._failure.ran is Ran.ON_ARRAYS:
            yield from _on_arrays(self._failure)
        elif self._failure.ran is Ran.AS_REALS:
            yield "These are the values as real numbers, and rounding does not explain the gap."
        elif self._failure.ran is Ran.ONE_ELEMENT:
            what = f"all that {_name(elements[0])} depends on" if elements else "the failing op"
            yield (
                "The programs are too large to run whole, so there is no trace.\n"
                f"The replay ran just {what}."
            )
        elif elements and all(map(_only_poison_differs, elements)):
            yield (
                f"The bits agree ({term_text(elements[0].target.value, elements[0].target.type)}) "
                "and only poison differs, so no execution test would see this."
            )

    def _dependence(self) -> Iterator[str]:
        if (found := self._failure.dependence) is None:
            return
        cell = element_name(found.buffer, tuple(map(integer, found.index)))
        yield f"The target breaks a dependence on {cell}. In the source:"
        for turn, (instance, verb) in (("First", found.first), ("Then", found.second)):
            yield f"  {turn} the statement that ends in this store {verb} it:"
            yield from (f"    {x}" for x in self._source.place(instance.op, instance.iterations))
        yield "In the target, these two come in the opposite order."

    def _orders(self) -> Iterator[str]:
        orders = self._replayed.witness.orders
        if orders.policy == "other zero":
            yield "The target takes the zero of the other sign where nsz, or a tie, allows either."
        unusual = [order for order in orders.chosen.values() if list(order) != sorted(order)]
        if not unusual:
            return
        if all(list(order) == sorted(order, reverse=True) for order in unusual):
            how = "in reverse"
        else:
            how = f"in the order {listed(map(str, unusual[0]))} (as numbered in row-major order)"
        yield f"The target's op may visit its points in any order, and here visits them {how}."


def _on_arrays(failure: Failure) -> Iterator[str]:
    if failure.count > 1:
        yield f"{counted(failure.count, 'element')} differ."
    if any(len(wrong.allowed) > 1 for wrong in failure.elements):
        yield "The source's range holds for every way to group and round its sums."
    yield "The programs ran on whole arrays, so there is no trace."


def _calls(replayed: Replayed) -> Iterator[str]:
    times = {"before": "Before it", "during": "In each call without a body", "after": "After it"}
    for call in replayed.witness.calls:
        yield f"{times[call.when]}, @{call.function} is called, with {call.fill} for each argument."


def allowed_text(wrong: WrongElement) -> str:
    """What the source may have there."""
    texts = [term_text(value, wrong.source.type) for value in wrong.allowed]
    return " to ".join(texts) if wrong.is_range else either(texts) or "any value but poison"


def _name(wrong: WrongElement) -> str:
    name = wrong.output.name
    return element_name(f"{name} at " if wrong.index and name[0] not in "%@" else name, wrong.index)


def _only_poison_differs(wrong: WrongElement) -> bool:
    return wrong.target.value in wrong.allowed and keeps_its_bits(wrong.target)


def _is_in_place(origin: InputElement, wrong: WrongElement, rival: Scalar) -> bool:
    """Whether an input's element was left where it was, rather than copied there."""
    if origin.index != wrong.index:
        return False
    if wrong.output.is_memory:
        return origin.name == wrong.output.name
    return bool(wrong.index) and not isinstance(rival.origin, InputElement)


def _same_write(written: Scalar, moves: Sequence[Moved]) -> Moved | None:
    """The move among `moves` that writes the input element which `written` carries."""
    carried = tracing.unmoved(written).origin
    if not isinstance(written.origin, Moved) or not isinstance(carried, InputElement):
        return None
    writes = (move for move in moves if move.writes)
    return next((move for move in writes if tracing.unmoved(move.value).origin == carried), None)


def _result_text(result: Tensor) -> str:
    shape = [size.low for size in result.shape]
    known = all(size.is_literal for size in result.shape)
    if not known or not 0 < math.prod(shape) <= _MOST_RESULT_ELEMENTS:
        return f"has the shape {detail_text(result.shape)}"
    points = itertools.product(*(map(integer, range(size)) for size in shape))
    scalars = map(result.at, points)
    texts = ["unspecified" if is_never_written(each) else scalar_text(each) for each in scalars]
    return f"= {array_text(texts, shape)}"


def _effects(machine: Machine) -> Iterator[str]:
    if ops := [op_text(effect.op) for effect in machine.outside.effects if effect.guard is TRUE]:
        yield f"Its effects, in order: {listed(ops, most=8)}."

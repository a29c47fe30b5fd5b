"""Reading a `while` loop, or a cycle of blocks, as the counted loop that it often is.

A trial run guesses the counter, its bound and its step. The real run then has to show that the
guess is right, so the trial can be as rough as it likes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import IntegerType, Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import CertainUB, Machine, OutOfReach, Range
from mlir_encodings.machine.iteration import LoopStep, LoopTest
from mlir_encodings.terms import FALSE, TRUE, Term, elements, fits, fresh_variable, wrap
from mlir_encodings.terms.rewriting import Substitution, replace_terms, transform
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index
from mlir_validator.checking.symbolic.bounds import split_off

_NOT_COUNTED = "a loop does not count as it seemed to"
_MOST_TRIALS = 8


def unknown_like(value: Data) -> Data:
    if isinstance(value, Scalar) and isinstance(value.type, IntegerType):
        return Scalar(value.type, fresh_variable("trial", value.type.minimum, value.type.maximum))
    if isinstance(value, Scalar):
        return Scalar.of(elements.state(value.type))
    return Tensor(value.shape, value.element_type, value.at) if isinstance(value, Tensor) else value


@dataclass(frozen=True)
class _Guess:
    """What a trial run suggests of a loop."""

    varying: list[int]
    """The positions of the carried values that change."""
    counter: tuple[int, Range] | None


class Counting:
    """Runs `while` loops as counted ones, where a trial finds their counter."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        self.on_trial = False
        """While this holds, loops are not summarised, and give unknown values."""
        self.uncounted: Counter[Op] = Counter()
        """How often each loop has turned out to have no counter."""

    def _guess(self, carried: Sequence[Data], test: LoopTest, body: LoopStep) -> _Guess | None:
        before = [unknown_like(value) for value in carried]
        outer = self.on_trial
        try:
            with self._m.trial():
                self.on_trial = True
                condition, values = test(before)
                with self._m.under(condition):
                    after = body(values)
        except (CertainUB, OutOfReach):
            return None
        finally:
            self.on_trial = outer
        varying = [at for at, old in enumerate(before) if after[at] is not old]
        integers = {
            at: (trial, actual)
            for at, (trial, actual) in enumerate(zip(before, carried, strict=True))
            if isinstance(trial, Scalar) and isinstance(actual, Scalar)
            if trial.value.kind == "variable"
        }
        steady = Substitution(
            {t.value: a.value for at, (t, a) in integers.items() if at not in varying}
        )
        unknown = {trial.value for trial, _ in integers.values()}
        for at in filter(integers.__contains__, varying):
            (trial, actual), new = integers[at], after[at]
            limit = _upper_limit(_unwrapped(steady(condition), trial.value), trial.value)
            if limit is not None and isinstance(new, Scalar):
                [going_on] = replace_terms([new.value], {condition: TRUE, ~condition: FALSE})
                step = wrap(steady(going_on) - trial.value, trial.width)
                if unknown.isdisjoint(limit.free | step.free):
                    return _Guess(varying, (at, Range(actual.value, limit, step)))
        return _Guess(varying, None)

    def run(self, carried: Sequence[Data], test: LoopTest, body: LoopStep) -> list[Data] | None:
        # A cycle of blocks asks again at each trip, and each trial costs more than the last.
        if self.uncounted[self._m.op] >= _MOST_TRIALS and not self.on_trial:
            return None
        op, guess = self._m.op, self._guess(carried, test, body)
        if guess is not None and self.on_trial:
            blurred = [
                unknown_like(v) if at in guess.varying else v for at, v in enumerate(carried)
            ]
            return list(test(blurred)[1])
        if guess is None or guess.counter is None:
            self.uncounted[op] += not self.on_trial
            return None
        (position, span), counter = guess.counter, carried[guess.counter[0]]
        assert isinstance(counter, Scalar)
        others = [at for at in guess.varying if at != position]

        def state(count: Term, values: Sequence[Data]) -> list[Data]:
            known = dict(zip(others, values, strict=True))
            known[position] = Scalar.wrapping(counter.type, count, counter.poison)
            return [known.get(at, value) for at, value in enumerate(carried)]

        def trip(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            before = state(point[0], values)
            condition, passed = test(before)
            self._m.approximate_unless(condition, _NOT_COUNTED)
            after = body(passed)
            new, self._m.op = after[position], op
            if any(
                after[at] is not old for at, old in enumerate(before) if at not in guess.varying
            ):
                raise OutOfReach(_NOT_COUNTED, op.location)
            assert isinstance(new, Scalar)
            self._m.approximate_unless(
                new.value.eq(point[0] + span.step), "a loop's counter may overflow"
            )
            self._m.approximate_unless(new.poison.eq(counter.poison), _NOT_COUNTED)
            return [after[at] for at in others]

        self._m.approximate_unless(span.step > 0, _NOT_COUNTED)
        finals = self._m.loop([span], [carried[at] for at in others], trip)
        last = span.start + trip_count(span) * span.step
        # Each trip has required that its step does not wrap.
        has_run = self._m.path & ~self._m.halted
        self._m.learn(has_run.implies(fits(last, counter.width)))
        condition, passed = test(state(last, finals))
        self._m.approximate_unless(~condition, _NOT_COUNTED)
        return list(passed)


def _unwrapped(condition: Term, counter: Term) -> Term:
    """`condition`, if a counter that is stepped before its test does not wrap."""

    def bare(term: Term) -> Term:
        is_stepped = term.kind == "wrap" and term.data[1] and counter in term.free
        return term.args[0] if is_stepped else term

    return transform([condition], bare)[0]


def _upper_limit(condition: Term, counter: Term) -> Term | None:
    """`limit`, if `condition` is `counter < limit`."""
    parts = split_off(condition.args[0], counter) if condition.kind == "le" else None
    return 1 - parts[1] if parts and parts[0].constant == 1 else None

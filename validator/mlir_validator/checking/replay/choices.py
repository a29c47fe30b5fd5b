"""How a replay treats freedom. The source keeps all its choices open; the target makes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mlir_encodings.ir import I1, FloatType, Value
from mlir_encodings.ir.traits import Operator
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.machine.choices import TIE, Choices
from mlir_encodings.terms import (
    TRUE,
    Term,
    elements,
    floats,
    fresh_variable,
    ite,
)
from mlir_encodings.terms.elements import poison_of, type_of, value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.freedom.visits import Visits
from mlir_validator.checking.replay import outcomes

_ZERO = "sign of a zero"
Spend = Callable[[int], None]


class GivenChoices(Choices):
    """The inputs make the target's choices, as they would an argument's elements."""

    def __init__(self, m: Machine, other_zero: bool) -> None:
        """With `other_zero`, each zero whose sign is open has the unusual one."""
        super().__init__(m)
        self._other_zero = other_zero
        self.made: dict[str, list[Index]] = {}
        """The runs of each op that had a choice."""
        self._factors: dict[Value, tuple[Term, ...]] = {}
        """The last result of each product that may be fused, and its factors."""

    def new_choice(self, site: str, instance: Index) -> Term:
        self.made.setdefault(site, []).append(instance)
        if self._other_zero and site.endswith((TIE, _ZERO)):
            return TRUE
        return self._m.inputs.element(site, I1, instance).truth

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        """It may fuse a product into a sum, and flip the sign of a zero."""
        if exact.kind != "float":
            return exact
        if "contract" in flags and len(operands) == 2:
            exact = self._contracted(exact, *operands)
        is_open_zero = "nsz" in flags and literal_value(exact) == 0
        return floats.fneg(exact) if is_open_zero and self.choose(_ZERO) is TRUE else exact

    def _contracted(self, exact: Term, first: Term, second: Term) -> Term:
        if self._m.op.trait(Operator) == Operator("*"):
            self._factors[self._m.op.results[0]] = exact, first, second
        elif self._m.op.trait(Operator) == Operator("+"):
            for value, given, addend in zip(
                self._m.op.operands, (first, second), (second, first), strict=True
            ):
                factors = self._factors.get(value, ())
                if factors[:1] == (given,) and self.choose("fusing") is TRUE:
                    return floats.fma(factors[1], factors[2], addend)
        return exact

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        return other if other is not usual and self.choose(kind) is TRUE else usual


class EveryChoice(Choices):
    """A result that depends on a choice is a term over a variable that makes the choice.

    A result that could be too many things is a bare state, which stands for anything at all.
    """

    def new_choice(self, site: str, instance: Index) -> Term:
        return fresh_variable("choice", 0, 1).eq(1)

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        return Scalar.of(elements.state(usual.type, "anything"))

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        if floats.is_nan(exact) is TRUE and any(
            floats.is_nan(part) is TRUE for part in operands if part.sort == exact.sort
        ):
            return exact
        numbers = [part for part in (exact, *operands) if isinstance(part.sort, FloatType)]
        rounds = flags - {"nsz"} and not all(map(outcomes.is_small_whole, numbers))
        zeros = [part for part in numbers if part.kind != "float" or literal_value(part) == 0]
        format = floats.format_of(exact)
        # A reciprocal may round where the quotient does not.
        if rounds or (self._m.op.trait(Operator) == Operator("/") and flags & {"arcp", "reassoc"}):
            return value_of(elements.state(format, "anything"))
        if zeros and flags & {"nsz", "reassoc", "contract"}:
            # The sign of a zero shows in a zero result, and in a division by it.
            open_sign = floats.fequal(exact, floats.floating(format, 0)) | floats.is_infinite(exact)
            return ite(open_sign & fresh_variable("sign", 0, 1).eq(0), floats.fneg(exact), exact)
        return exact


@dataclass(frozen=True, eq=False)
class Reduced:
    """The origin of the result of a source's reduction."""

    visits: Visits
    results: int
    """How many different results its orders have."""


def in_every_order(visits: Visits, strict_float: bool, spend: Spend) -> Sequence[Scalar]:
    """A source's reduction, as terms over a variable that picks among its results."""
    results = _possible(visits, strict_float, spend)
    if results is None:
        held = [elements.state(type_of(state), "anything") for state in visits.states]
    else:
        choice, held = fresh_variable("order", 0, len(results) - 1), list(results[0])
        for number, other in enumerate(results[1:], 1):
            held = [ite(choice.eq(number), a, b) for a, b in zip(other, held, strict=True)]
    scalars = [Scalar.of(element) for element in held]
    for scalar in scalars:
        scalar.origin = Reduced(visits, len(results or ()))
    return scalars


def _possible(visits: Visits, strict_float: bool, spend: Spend) -> list[outcomes.Held] | None:
    if (closed := visits.closed_form()) is not None:
        return [closed]
    is_float = any(holds_floats(type_of(state)) for state in visits.states)
    if visits.is_tree and not is_float:
        return None
    regroups = is_float and (visits.is_tree or not strict_float)
    plain = len(visits.states) == 1 and all(
        step == visits.states or FloatStep.of(step[0], visits.states[0]) for step in visits.steps
    )
    found: outcomes.Outcomes | None = {visits.run(): ()}
    if visits.any_order and not (regroups and plain):
        if is_float and plain and (exact := outcomes.regrouped(visits, None)) is not None:
            return exact[:1]
        found = outcomes.in_any_order(visits, spend) if visits.is_closed else None
    if regroups:
        return outcomes.regrouped(visits, found)
    return None if found is None else list(found)


def poisoning_order(visits: Visits, spend: Spend) -> tuple[int, ...] | None:
    """An order that gives poison, if row-major does not."""

    def poisons(held: Sequence[Term]) -> bool:
        return any(poison_of(part) is TRUE for part in held)

    closed = visits.closed_form()
    if (closed is not None and not poisons(closed)) or poisons(visits.run()):
        return None
    if closed is not None and len(visits.terms) == len(visits.steps):
        values = [value_of(term).low for term in visits.terms]
        rising = sorted(range(len(values)), key=values.__getitem__)
        for order in (rising[::-1], rising, sorted(rising, key=lambda at: -abs(values[at]))):
            if poisons(visits.run(order)):
                return tuple(order)
    found = outcomes.in_any_order(visits, spend) or {}
    return next((order for held, order in found.items() if poisons(held)), None)

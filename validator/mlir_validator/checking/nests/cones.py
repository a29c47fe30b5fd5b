"""Running just the statement instances that some values depend on, at fixed sizes."""

from __future__ import annotations

from dataclasses import field
from functools import cache, partial
from typing import Any

from mlir_encodings.ir import ScalarType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Inputs, Position, Special
from mlir_encodings.terms import FALSE, Term, elements
from mlir_encodings.terms.choices import has_choices
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.rewriting import replace_terms, subterms, transform
from mlir_validator.checking.nests.dataflow import Dataflow, Value
from mlir_validator.checking.nests.points import Point, PointFunction, as_function
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.sampling import fitted

Element = tuple[Any, bool]
"""A value, and whether it is poison."""
_OPEN = ("choice", "relaxed", "open", "state", "fold")
"""A fault must not rest on a choice, nor on the rounding of a fused op."""


@dataclass(eq=False)
class _Rule:
    """How to get a value at any one of its instances. It is worked out when first needed."""

    value: Value
    origins: list[tuple[PointFunction, _Rule]] | None = None
    evaluate: Evaluator | None = None
    reads: list[_Rule] = field(default_factory=list)
    symbols: tuple[Term, ...] = ()
    """They stand for the variables, and then for what the reads give."""
    slots: dict[Point, int] = field(default_factory=dict)


class _Symbols(dict[Term, Any]):
    """The values of symbols. An array's is a function that reads the inputs."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def __missing__(self, symbol: Term) -> Any:
        if symbol.kind != "array":
            raise OutOfReach("a value depends on a size that is not known")
        return self.setdefault(symbol, cache(partial(self._read, name_of(symbol), symbol.data[1])))

    def _read(self, name: str, type: ScalarType, position: Position) -> Element:
        cell = self._inputs.cell(name, type, position)
        return (fitted(type, 0), True) if isinstance(cell, Special) else (fitted(type, cell), False)


class Cone:
    """A list of steps, each after those that it needs, which can be run on input after input."""

    def __init__(self, flow: Dataflow, budget: Budget) -> None:
        """Each step is paid for once. The caller limits how often they are run."""
        self._flow, self._budget = flow, budget
        self._rules: dict[Value, _Rule] = {}
        self._steps: list[tuple[_Rule, Point, list[int]]] = []
        self.start(Inputs())

    def __len__(self) -> int:
        return len(self._steps)

    def start(self, inputs: Inputs) -> None:
        self._symbols, self._results = _Symbols(inputs), list[Element]()

    def slot(self, value: Value, point: Point) -> int:
        """Where the step for an instance of `value` is in the list, which it joins if new."""
        return self._slot(self._rule(value), point)

    def element(self, slot: int) -> Element:
        results, symbols = self._results, self._symbols
        for rule, point, operands in self._steps[len(results) : slot + 1]:
            self._budget.spend(0)
            symbols.update(
                zip(rule.symbols, (*point, *[results[x] for x in operands]), strict=True)
            )
            assert rule.evaluate is not None
            results += rule.evaluate(symbols.__getitem__)
        return results[slot]

    def _rule(self, value: Value) -> _Rule:
        return self._rules.setdefault(value, _Rule(value))

    def _work_out(self, rule: _Rule) -> None:
        flow, machine, value = self._flow, self._flow.machine, rule.value
        if (origins := flow.origins(value)) is not None:
            domain = flow.instances(value)
            rule.origins = [(as_function(back, domain), self._rule(x)) for x, back in origins]
            return
        term = flow.plain(value.element)
        term = term if machine.is_source else as_usual(term)
        nodes = list(subterms([term], lambda part: machine.read_of(part) is None))
        kinds = {part.kind for part in nodes}
        if not kinds.isdisjoint(_OPEN) or ("fma" in kinds and not machine.is_source):
            raise OutOfReach("a value depends on a choice")
        if machine.is_source and any(map(elements.is_unspecified, term.free)):
            raise OutOfReach("the source uses what was never written")
        states = {x: elements.state(elements.type_of(x)) for x in nodes if machine.read_of(x)}
        rule.evaluate = Evaluator(replace_terms([term], states))
        rule.reads = [self._rule(value.part(read)) for read in states]
        rule.symbols = (*value.variables, *states.values())

    def _slot(self, rule: _Rule, point: Point) -> int:
        while rule.evaluate is None:
            if rule.origins is None:
                self._work_out(rule)
                continue
            for function, origin in rule.origins:
                if (found := function(point)) is not None:
                    rule, point = origin, found
                    break
            else:
                raise OutOfReach("an instance has no origin")
        if (slot := rule.slots.get(point)) is None:
            self._budget.spend()
            operands = []
            for read in rule.reads:  # A comprehension would double the depth of a long chain.
                operands.append(self._slot(read, point))
            slot = rule.slots[point] = len(self._steps)
            self._steps.append((rule, point, operands))
        return slot


def as_usual(term: Term) -> Term:
    """`term`, where the target makes each of its choices in the usual way."""

    def usual(part: Term) -> Term:
        if part.kind in ("relaxed", "open"):
            return part.args[0]
        return FALSE if part.kind == "choice" else part

    return transform([term], usual)[0] if has_choices([term]) else term

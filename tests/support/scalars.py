"""Applying one scalar op to literals or to unknowns, with no program around it."""

from mlir_encodings.ir import DialectAttribute, Op, Value
from mlir_encodings.machine import CertainUB, Semantics
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, TRUE, any_of, elements
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Scalar
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.unrolling import UnrollingMachine
from support.running import POISON

UB = "undefined behaviour"


class NotingMachine(UnrollingMachine):
    """Keeps the reasons that ops give for poison and for unreliable results."""

    def __init__(self, semantics=None):
        budget = Budget(Deadline.after(600), 10**9)
        super().__init__(
            Inputs(concrete=True), semantics or Semantics(), True, Op("builtin.module"), budget
        )
        self.reasons = []
        self.choices.new_choice = lambda site, instance: FALSE

    def poisons(self, condition, reason, *details):
        if condition is TRUE:
            self.reasons.append(reason.format(*details))
        return condition

    def doubt_if(self, condition, reason):
        self.poisons(condition, reason)


def scalar_op(name, *result_types, **attributes):
    """Attributes given as strings are flags: `overflowFlags="nsw"`."""
    for key, value in attributes.items():
        attributes[key] = DialectAttribute(key, value) if isinstance(value, str) else value
    return Op(name, results=tuple(Value("", type) for type in result_types), attributes=attributes)


def on_literals(op, types, values, machine=None):
    """The results as a list of numbers or POISON, or else UB."""
    operands = [
        Scalar.poisoned(type) if value is POISON else Scalar.constant(type, value)
        for type, value in zip(types, values, strict=True)
    ]
    try:
        results = (machine or NotingMachine()).apply(op, operands)
    except CertainUB:
        return UB
    return [POISON if x.poison is TRUE else literal_value(x.value) for x in results]


def on_unknowns(op, types):
    """Encodes `op` once. Gives a function that evaluates that, and answers like `on_literals`."""
    machine, states = NotingMachine(), [elements.state(type) for type in types]
    unknowns = [Scalar(x.type, x.value, x.poison) for x in map(Scalar.of, states)]
    results = [result.element for result in machine.apply(op, unknowns)]
    evaluate = Evaluator(
        [any_of(violation.condition for violation in machine.violations), *results]
    )

    def at(values, under_poison=0):
        pairs = [(under_poison, True) if x is POISON else (x, False) for x in values]
        undefined, *found = evaluate(dict(zip(states, pairs, strict=True)).get)
        return UB if undefined else [POISON if poison else value for value, poison in found]

    return at

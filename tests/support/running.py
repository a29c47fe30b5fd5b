"""Running one function on concrete arguments, to test what ops mean."""

import itertools
from dataclasses import dataclass
from functools import cache

import numpy as np

from mlir_encodings.dialects.shared.support import check_supported
from mlir_encodings.ir.symbols import definitions
from mlir_encodings.machine import Semantics
from mlir_encodings.machine.choices import TIE, Choices
from mlir_encodings.machine.inputs import VSCALE, Contents, Inputs, Special
from mlir_encodings.terms import TRUE, boolean, integer
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Scalar
from mlir_validator.checking.freedom.following import usual
from mlir_validator.checking.obligations.arguments import size_name
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.unrolling import UnrollingMachine
from mlir_validator.syntax import Text, read_program

POISON = "poison"
_TIES = (TIE, "order of ties", "order of insertions")


class _ExactChoices(Choices):
    other_ties = False

    def relaxed(self, exact, flags, operands):
        return exact

    def new_choice(self, site, instance):
        return boolean(self.other_ties and site.endswith(_TIES))


class _ExactMachine(UnrollingMachine):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.choices = _ExactChoices(self)

    def resolve(self, visits):
        return [Scalar.of(element) for element in usual(visits.run())]


@dataclass
class Outcome:
    """Values are Python numbers or POISON, in nested lists. Integers are read as signed."""

    results: list | None
    """None after UB."""
    memory: dict
    """The final contents of each buffer that the caller sees, by name: `%a`, `@global`."""
    ub: str | None


@cache
def _module(text):
    return read_program(Text("test.mlir", text)).module


def _listed(tensor):
    shape = [size.constant for size in tensor.shape]
    cells = np.empty(shape, dtype=object)
    for position in itertools.product(*map(range, shape)):
        scalar = tensor.at([integer(part) for part in position])
        cells[position] = POISON if scalar.poison is TRUE else literal_value(scalar.value)
    return cells.tolist()


def execute(
    text, *arguments, function="f", as_source=False, vscale=1, work=10**7, other_ties=False
):
    """Run @function sequentially. Arguments are numbers, POISON, nested lists or arrays."""
    module = _module(text) if isinstance(text, str) else text
    callee = Function(module, dict(definitions(module))[(function,)])
    problem = Problem(callee, callee, Semantics(any_order=False, strict_float=True))
    check_supported(callee.ops)
    inputs = Inputs({VSCALE: vscale}, concrete=True)
    for parameter, argument in zip(problem.parameters, arguments, strict=True):
        cells = np.array(argument, dtype=object)
        inputs.sizes |= {size_name(parameter.name, at): n for at, n in enumerate(cells.shape)}
        entries = {at: Special.POISON if x == POISON else x for at, x in np.ndenumerate(cells)}
        inputs.contents[parameter.name] = Contents(0, entries)
    with term_scope():
        budget = Budget(Deadline.after(60), work)
        machine = _ExactMachine(inputs, problem.semantics, as_source, module, budget)
        machine.choices.other_ties = other_ties
        results = run(machine, problem).results
        if results is None:
            violation = machine.violations[-1]
            return Outcome(None, {}, violation.reason.format(*violation.details))
        memory = {
            name: _listed(machine.memory.state(buffer).contents)
            for name, buffer in machine.memory.externals.items()
            if buffer.observed
        }
        return Outcome([_listed(result) for result in results], memory, None)

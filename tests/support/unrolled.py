"""Running one function on symbolic scalars, and reading off what it does for given ones."""

from mlir_encodings.ir.symbols import definitions
from mlir_encodings.machine import Semantics
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms.evaluation import Evaluator
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.unrolling import UnrollingMachine
from mlir_validator.syntax import Text, read_program


def unrolled(text, function="f", work=10**6):
    """The run of @function as a source, on symbolic arguments of static shapes."""
    module = read_program(Text("test.mlir", text)).module
    callee = Function(module, dict(definitions(module))[(function,)])
    problem = Problem(callee, callee, Semantics(any_order=False, strict_float=True))
    budget = Budget(Deadline.after(60), work)
    return run(UnrollingMachine(Inputs(), problem.semantics, True, module, budget), problem)


def evaluated(symbolic, arguments):
    """The scalar results of a run for these scalar arguments, and the kinds of its violations."""
    machine = symbolic.machine
    names = [argument.name for argument in machine.op.regions[0][0].arguments]
    values = dict(zip(names, arguments, strict=True))

    def evaluate(terms):
        return Evaluator(terms)(lambda array: lambda _: (values[array.data[0]], False))

    happened = zip(
        machine.violations, evaluate([x.condition for x in machine.violations]), strict=True
    )
    results = evaluate([result.at(()).value for result in symbolic.results])
    return results, [violation.kind for violation, holds in happened if holds]

"""The replay of one element gives what a whole run does, and owes nothing to loop summaries."""

from random import Random

import numpy as np
import pytest

from mlir_encodings.ir.symbols import members
from mlir_encodings.machine import Semantics
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import TRUE, integer
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Scalar
from mlir_validator import validate
from mlir_validator.checking.decision import Decider
from mlir_validator.checking.findings import Decision
from mlir_validator.checking.obligations.arguments import size_name
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.prover.summaries import Summary
from mlir_validator.checking.replay.one_element import SymbolicRuns, only_scalars
from mlir_validator.checking.replay.unwinding import Unwinding, Unwound
from mlir_validator.checking.search import guided
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.machine import source_machine
from mlir_validator.syntax import Text, read_program
from support.running import POISON, execute
from support.tilings import seeded_tiling
from support.tilings_trials import drawn_arguments

SCAN_OF_ROWS = """func.func @f(%a: tensor<?x?xi32>, %step: index) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %a, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %a, %c1 : tensor<?x?xi32>
  %r = scf.for %i = %c1 to %rows step %step iter_args(%t = %a) -> tensor<?x?xi32> {
    %s = scf.for %j = %i to %columns step %c1 iter_args(%u = %t) -> tensor<?x?xi32> {
      %above = arith.subi %i, %c1 : index
      %left = arith.subi %j, %c1 : index
      %x = tensor.extract %u[%above, %j] : tensor<?x?xi32>
      %y = tensor.extract %u[%i, %left] : tensor<?x?xi32>
      %z = arith.subi %x, %y : i32
      %v = tensor.insert %z into %u[%i, %j] : tensor<?x?xi32>
      scf.yield %v : tensor<?x?xi32>
    }
    scf.yield %s : tensor<?x?xi32>
  }
  return %r : tensor<?x?xi32>
}"""


def element_by_element(module, arguments):
    function = Function(module, members(module)[0])
    problem, inputs = Problem(function, function, Semantics(any_order=False)), Inputs(concrete=True)
    for parameter, array in zip(problem.parameters, map(np.array, arguments), strict=True):
        cells = {at: array[at].item() for at in np.ndindex(*array.shape)}
        inputs.contents[parameter.name] = Contents(0, cells)
        inputs.sizes |= {size_name(parameter.name, axis): n for axis, n in enumerate(array.shape)}
    solver = Solver(Deadline.after(600))
    trace = run(source_machine(problem, only_scalars(problem, inputs), solver, Unwinding), problem)
    runs = SymbolicRuns(problem, trace, trace)
    equations = [x.map(lambda term: runs.on(inputs, term)) for x in trace.machine.loops.equations]
    unwound = Unwound(equations, lambda visits: visits.run(), Budget(solver.deadline, 10**8))
    results = []
    for tensor in trace.results:
        cells = np.empty([size.constant for size in tensor.shape], object)
        for at in np.ndindex(*cells.shape):
            element = runs.on(inputs, tensor.at([integer(part) for part in at]).element)
            scalar = Scalar.of(unwound.value(element, {}))
            cells[at] = POISON if scalar.poison is TRUE else literal_value(scalar.value)
        results.append(cells.tolist())
    return results


def test_elements_of_tile_loops_are_those_of_a_whole_run():
    compared = 0
    for seed in range(1, 30):
        tiling = seeded_tiling(seed, broken=seed % 2 == 0)
        module = read_program(Text("target.mlir", tiling.target)).module
        arguments = drawn_arguments(tiling.kernel, Random(seed))
        with term_scope():
            whole = execute(module, *arguments)
            if whole.results and tiling.kernel.element != "f32":
                assert element_by_element(module, arguments) == whole.results, seed
                compared += 1
    assert compared >= 10


@pytest.mark.parametrize("step", [1, 2])
def test_a_nest_that_reads_what_it_wrote_is_run_in_order(step):
    module = read_program(Text("scan.mlir", SCAN_OF_ROWS)).module
    arguments = [(np.arange(42).reshape(6, 7) ** 2).tolist(), step]
    with term_scope():
        assert element_by_element(module, arguments) == execute(module, *arguments).results


WHOLE = """func.func @f(%a: tensor<1000000xi32>, %b: tensor<1000000xi32>) -> tensor<1000000xi32> {
  return %a : tensor<1000000xi32>
}"""
TILED = """func.func @f(%a: tensor<1000000xi32>, %b: tensor<1000000xi32>) -> tensor<1000000xi32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %end = arith.constant END : index
  %r = scf.for %i = %c0 to %end step %c8 iter_args(%t = %b) -> tensor<1000000xi32> {
    %tile = tensor.extract_slice %a[%i][8][1] : tensor<1000000xi32> to tensor<8xi32>
    %u = tensor.insert_slice %tile into %t[%i][8][1] : tensor<8xi32> into tensor<1000000xi32>
    scf.yield %u : tensor<1000000xi32>
  }
  return %r : tensor<1000000xi32>
}"""


def test_a_dropped_last_tile_is_confirmed_among_many():
    [function] = validate(WHOLE, TILED.replace("END", "999992")).functions
    assert function.verdict == "counterexample"


def test_a_wrong_summary_does_not_confirm_itself(monkeypatch):
    monkeypatch.setattr(Summary, "results", lambda _: {})
    replay, answers = guided.replay_element, []

    def noting(*arguments):
        answers.append(replay(*arguments))
        return answers[-1]

    monkeypatch.setattr(guided, "replay_element", noting)
    monkeypatch.setattr(guided, "follow_indices", lambda *_: None)
    monkeypatch.setattr(Decider, "_bounded", lambda _: Decision("unknown"))
    monkeypatch.setattr(Decider, "_prove_nests", lambda _: None)
    assert validate(WHOLE, TILED.replace("END", "1000000")).verdict == "unknown"
    assert set(answers) == {None}

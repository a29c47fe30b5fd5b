"""Running one program on whole arrays, and element by element, to compare the two."""

import itertools
from random import Random

import numpy as np

from mlir_encodings.ir import FloatType, ShapedType
from mlir_encodings.machine import ViolationKind
from mlir_encodings.machine.inputs import Contents, Inputs, Special
from mlir_encodings.terms import TRUE, integer
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.executing import InDoubt
from mlir_validator.checking.arrays.replaying import ArrayReplay
from mlir_validator.checking.modules.pairing import pair_functions
from mlir_validator.checking.obligations.arguments import argument_shape, dynamic_sizes
from mlir_validator.checking.obligations.listing import obligations, outputs_in
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.options import Options
from mlir_validator.checking.replay.judging import Failure
from mlir_validator.checking.replay.machine import Freedom, Orders, ReplayMachine
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.solving.sampling import boundary_values, fitted
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.pipelines.functions import problem_of, sealed_pair
from support.expressions import same

WORK = 30_000


def some_inputs(problem, random: Random):
    size, odd = random.randint(1, 6), random.choice([0, 0, 0.02, 0.3])
    inputs = Inputs({each.data[0]: size for each in dynamic_sizes(problem)}, concrete=True)

    def cell(type, may_be_odd):
        if may_be_odd and random.random() < odd:
            return random.choice([Special.POISON, *random.choices(boundary_values(type), k=3)])
        is_float = isinstance(type, FloatType)
        return fitted(type, random.uniform(-3, 3) if is_float else random.randint(0, 5))

    for each in problem.parameters:
        type, is_shaped = scalar_type(each.source_type), isinstance(each.source_type, ShapedType)
        shape = [n.low for n in argument_shape(inputs, each.name, each.source_type)]
        places = itertools.islice(np.ndindex(*shape), 2000)
        inputs.contents[each.name] = Contents(1, {at: cell(type, is_shaped) for at in places})
    return inputs


def by_elements(problem, is_source, inputs, solver, orders):
    budget = Budget(solver.deadline, WORK)
    return run(ReplayMachine(problem, is_source, inputs, orders, budget, Freedom.GIVEN), problem)


def spread(stored, part):
    return [np.broadcast_to(end, stored.shape[::-1]).T for end in part]


def compare(problem, inputs, solver):
    """What both ways found: "ub", "poison" or "values". None if the source leaves it open."""
    target = by_elements(problem, False, inputs, solver, Orders())
    sources = [by_elements(problem, True, inputs, solver, Orders({}, x)) for x in ("", "reversed")]
    replay = ArrayReplay(problem, inputs, solver)
    try:
        with np.errstate(all="ignore"):
            found = replay.results(inputs, Budget(solver.deadline, 10 * WORK))
    except InDoubt:
        return None
    assert all(each.results is not None for each in sources), "the source's UB was missed"
    if isinstance(found, Failure) or target.results is None:
        has_ub = target.results is None and target.violations[-1].kind is ViolationKind.UB
        is_race = has_ub and "race" in target.violations[-1].reason
        assert is_race or has_ub == (isinstance(found, Failure) and found.kind == "ub")
        return "ub" if has_ub else None
    seen = "values"
    for source in sources:
        outputs = {each.name: each for each in outputs_in(obligations(problem, source, target))}
        for output, ours, theirs in zip(replay.outputs, *found, strict=True):
            (value, _), (poison, _) = (spread(theirs, part) for part in theirs.element)
            allowed, may_be_poison = (spread(ours, part) for part in ours.element)
            for at in np.ndindex(*theirs.shape) if output.name in outputs else ():
                index = [integer(part) for part in at]
                old, new = (
                    outputs[output.name].source.at(index),
                    outputs[output.name].target.at(index),
                )
                assert poison[at] == (new.poison is TRUE), (output.name, at)
                assert poison[at] or same(value.item(*at), literal_value(new.value)), (
                    output.name,
                    at,
                )
                assert may_be_poison[0][at] <= (old.poison is TRUE) <= may_be_poison[1][at]
                ends = bounds.Bounds(*(np.asarray(end[at], end.dtype) for end in allowed))
                given = np.asarray(literal_value(old.value), ends.low.dtype)
                assert old.poison is TRUE or not bounds.excludes(ends, given), (output.name, at)
                seen = "poison" if poison[at] else seen
    return seen


def problem_for(source, target):
    """Of the first function of two modules. Call it inside a term scope."""
    pair, solver = pair_functions(source, target, None, "")[0], Solver(Deadline.after(600))
    sides = sealed_pair(Function(source, pair.source), Function(target, pair.target))
    return problem_of(sides, Options(may_alias=False), solver), solver
